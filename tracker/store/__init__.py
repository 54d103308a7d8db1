"""The only code that knows the data directory."""
