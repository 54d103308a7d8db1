"""Reports as tables for people."""

from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from tracker.model.money import format_money
from tracker.model.phrases import counted
from tracker.model.scope import Scope
from tracker.model.tables import records
from tracker.model.words import MARKETS, market_title
from tracker.render.text import Column, Row, aligned
from tracker.reports.series import CHANGES


def address(row: Row) -> str:
    """A printing as it is typed: ``pmkm/127s``."""
    return f"{row['set']}/{row['collector_number']}"


def market_label(market: str) -> str:
    """A market's name; a shop's says that its prices are asked, not paid."""
    asking = market in MARKETS and MARKETS[market].kind == "shop"
    return market_title(market) + (" (asking)" if asking else "")


def format_change(change: float | None) -> str:
    """``+4.2%``."""
    return "" if change is None else f"{change:+,.1f}%" if change else "0.0%"


def plain(name: str) -> Callable[[Row], str]:
    """A cell that shows a value as it is."""
    return lambda row: "" if row[name] is None else str(row[name])


def money(name: str, currency: str) -> Callable[[Row], str]:
    """A cell that shows an amount."""
    return lambda row: "" if row[name] is None else format_money(row[name], currency)


def price_columns(scope: Scope) -> list[Column]:
    """The current price with its market and day, and the range."""

    def day(row: Row) -> str:
        if row["price_day"] is None:
            return ""
        age = (scope.as_of - row["price_day"]).days
        return f"{row['price_day']}" + (f" stale, {age} days" if row["stale"] else "")

    return [
        Column("Price", lambda row: money("price", scope.currency)(row) or "no price", right=True),
        Column("Market", lambda row: market_label(row["price_market"] or "")),
        Column("Day", day),
        Column("Low", money("low", scope.currency), right=True),
        Column("High", money("high", scope.currency), right=True),
        Column("Obs.", lambda row: str(row["observations"] or ""), right=True),
    ]


def variant_columns(scope: Scope) -> list[Column]:
    """Which variant of a card, and what it costs."""
    return [
        Column("Printing", address),
        Column("Treatment", plain("treatment")),
        Column("Finish", plain("finish")),
        *price_columns(scope),
    ]


def _change_columns() -> list[Column]:
    def column(name: str, days: int) -> Column:
        return Column(f"{days} days", lambda row: format_change(row[name]), right=True)

    return [column(name, days) for name, days in CHANGES.items()]


def window_line(scope: Scope) -> str:
    """The terms of a table."""
    return f"{scope.days} days from {scope.first_day} to {scope.as_of}, in {scope.currency}"


def ranges_table(rows: pd.DataFrame, scope: Scope) -> Iterator[str]:
    """The rows of ``ranges``."""

    def pooled(row: Row) -> str:
        if row["markets"] < 2:
            return ""
        return " to ".join(money(f"pooled_{end}", scope.currency)(row) for end in ("low", "high"))

    columns = [
        Column("Card", plain("name")),
        Column("Printing", address),
        Column("Finish", plain("finish")),
        *price_columns(scope),
        *_change_columns(),
        Column("Pooled range", pooled),
    ]
    return _titled(window_line(scope), columns, rows)


def variants_table(rows: pd.DataFrame, scope: Scope) -> Iterator[str]:
    """The rows of ``variants``."""
    name = min(rows["name"], key=len, default="")
    printings = counted(rows["scryfall_id"].nunique(), "printing")
    title = f"{name}: {counted(len(rows), 'variant')} of {printings}"
    columns = [*variant_columns(scope), _change_columns()[0], Column("Set", plain("set_name"))]
    return _titled(f"{title}; {window_line(scope)}", columns, rows)


def history_table(rows: pd.DataFrame, scope: Scope) -> Iterator[str]:
    """The rows of ``history``."""
    columns = [
        Column("Printing", address),
        Column("Finish", plain("finish")),
        Column("Market", lambda row: market_title(row["market"])),
        Column("Measure", plain("measure")),
        Column("Day", plain("day")),
        Column("Price", lambda row: format_money(row["price"], row["currency"]), right=True),
        Column("Feed", plain("feed")),
    ]
    return _titled(f"Observations from {scope.first_day} to {scope.as_of}", columns, rows)


def _titled(title: str, columns: Sequence[Column], rows: pd.DataFrame) -> Iterator[str]:
    if len(rows):
        yield title
        yield ""
        yield from aligned(columns, records(rows))
