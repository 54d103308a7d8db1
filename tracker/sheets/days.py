"""A column of dates in whatever spelling, without guessing which number is the month."""

import re
from datetime import date, datetime, timedelta

import pandas as pd
from dateutil import parser

from tracker.model.days import utc_day
from tracker.model.errors import InputError

_YEAR_LAST = re.compile(r"(\d{1,2})([./ -]) ?(\d{1,2})[./ -] ?(\d{4}|\d{2})(?!\d)")
_SPREADSHEET_SERIAL = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def read_days(cells: pd.Series, order: str | None = None) -> pd.Series:
    """Each cell as a date, or missing. The index gives row numbers for the message."""
    spellings = cells.drop_duplicates()
    day_first = order == "dmy" if order else _day_comes_first(spellings)
    # 26-07-02 may also have its year first.
    readable = spellings if order else spellings[~spellings.str.match(r"\d\d-\d\d?-\d\d(?!\d)")]
    days = {text: _read_day(text, day_first) for text in readable}
    return cells.astype(object).map(days)


def _day_comes_first(spellings: pd.Series) -> bool:
    orders = set()
    open_question = None
    for row, text in spellings.items():
        if match := _YEAR_LAST.match(text):
            first, second = int(match[1]), int(match[3])
            # Nobody writes the month first with dots.
            if first > 12 >= second or match[2] == ".":
                orders.add("dmy")
            elif second > 12 >= first:
                orders.add("mdy")
            elif first != second:
                open_question = open_question or (row, text)
    if open_question and len(orders) != 1:
        raise InputError(
            f"row {open_question[0]}: {open_question[1]!r} could be day-first or month-first. "
            "Say which with --date-order dmy or --date-order mdy."
        )
    return orders == {"dmy"}


def _read_day(text: str, day_first: bool) -> date | None:
    if _SPREADSHEET_SERIAL.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    day_first = day_first and bool(_YEAR_LAST.match(text))
    try:
        # Parsed against two defaults: a part that the text leaves out makes them differ.
        one, other = (
            parser.parse(text, default=datetime.fromisoformat(default), dayfirst=day_first)
            for default in ("2000-01-01", "2004-03-03")
        )
    except (ValueError, OverflowError):
        return None
    if one != other:
        return None
    return utc_day(one) if one.tzinfo else one.date()
