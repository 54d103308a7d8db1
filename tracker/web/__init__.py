"""The local, read-only site."""
