"""The shared words, money, days, settings and errors. Imports nothing else of ours."""
