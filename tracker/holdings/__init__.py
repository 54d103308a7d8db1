"""Collectors' files: the apps' formats, read and written from one declaration."""
