"""Matching a translation to its ruling by the English text."""

import pandas as pd

_FORMS = {
    "[‘’‚′`´]": "'",
    "[“”„″]": '"',
    "\\s*[-‐‑‒–—―−]+\\s*": "-",
    "\\s*(…|\\. ?\\. ?\\.)\\s*": "...",
    "[\\s\u00a0\u202f]+": " ",
}


def ruling_keys(english: pd.Series) -> pd.Series:
    """English texts with one form of quotes, dashes, dots, spaces and case."""
    for pattern, plain in _FORMS.items():
        english = english.str.replace(pattern, plain, regex=True)
    return english.str.strip().str.lower()
