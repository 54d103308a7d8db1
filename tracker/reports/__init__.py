"""Answers as DataFrames. Prints nothing."""
