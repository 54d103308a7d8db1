"""A column of amounts of money in whatever spelling, without guessing at the decimal mark."""

import re
from decimal import ROUND_HALF_UP, Decimal

import pandas as pd

from tracker.model.errors import InputError
from tracker.model.money import CURRENCIES, MAX_CENTS, SYMBOLS, TIX

_SIGNS = {
    **{code: code for code in (*CURRENCIES, TIX)},
    **{symbol: code for code, symbol in SYMBOLS.items()},
    "US$": "USD", "C$": "CAD", "CA$": "CAD", "AU$": "AUD", "A$": "AUD",
}  # fmt: skip
_AMOUNT = re.compile(r"([^\d.,-]*)([\d.,]*\d[\d.,]*)(\D*)", re.ASCII)
# Spaces around the figure, and spaces or apostrophes between its thousands.
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))|(?<![\d\s])\s+|\s+(?![\d\s])")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBERS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?"),
}


def currency_of(sign: str) -> str | None:
    """The currency that a code or symbol names."""
    return _SIGNS.get(sign.strip().upper())


def read_amounts(cells: pd.Series) -> pd.DataFrame:
    """``cents`` for each cell, missing if unreadable, and the ``currency`` that it names."""
    spellings = cells.drop_duplicates()
    parts = {text: _split(text) for text in spellings}
    marks = {text: _possible_marks(number) for text, (number, _) in parts.items()}
    proven = {found[0] for found in marks.values() if len(found) == 1}
    cents = {}
    for row, text in spellings.items():
        possible = marks[text]
        if _EITHER.fullmatch(parts[text][0]):
            if len(proven) != 1:
                raise InputError(
                    f"row {row}: {text!r} could have a decimal mark or a thousands separator. "
                    "Write the amounts with two decimals."
                )
            possible = list(proven)
        cents[text] = _cents(parts[text][0], possible[0]) if possible else None
    texts = cells.astype(object)
    return pd.DataFrame(
        {
            "cents": texts.map(cents).astype("Int64"),
            "currency": texts.map({text: sign for text, (_, sign) in parts.items()}).astype("str"),
        }
    )


def read_price(text: str) -> tuple[int, str | None]:
    """The cents and the named currency of one amount, which must be beyond doubt."""
    number, currency = _split(text)
    marks = _possible_marks(number)
    cents = _cents(number, marks[0]) if marks and not _EITHER.fullmatch(number) else None
    if not cents:
        raise InputError(
            f"{text!r} is not a price. Give an amount above zero with at most two decimals, "
            "such as 12.50, and no currency sign that tracker does not know."
        )
    return cents, currency


def _split(text: str) -> tuple[str, str | None]:
    match = _AMOUNT.fullmatch(_GROUPING.sub("", text))
    if not match:
        return "", None
    named = {currency_of(sign) for sign in (match[1], match[3]) if sign}
    if None in named or len(named) > 1:
        return "", None
    return match[2], next(iter(named), None)


def _possible_marks(number: str) -> list[str]:
    return [mark for mark, pattern in _NUMBERS.items() if number and pattern.fullmatch(number)]


def _cents(number: str, mark: str) -> int | None:
    plain = number.replace("," if mark == "." else ".", "").replace(",", ".")
    cents = (Decimal(plain) * 100).to_integral_value(ROUND_HALF_UP)
    return int(cents) if cents <= MAX_CENTS else None
