"""The observations that a report works from."""

from collections.abc import Collection
from datetime import date, timedelta

import pandas as pd

from tracker.model.observations import COLUMNS, SERIES
from tracker.model.scope import FRESH_DAYS, Scope
from tracker.model.words import PAPER_MARKETS
from tracker.reports.glitches import LOOK_BACK_DAYS, find_glitches
from tracker.reports.series import CHANGE_SLACK, CHANGES
from tracker.store.files import Between
from tracker.store.store import Store


def _first_day_needed(scope: Scope) -> date:
    """The oldest day that a range, a change or the judging of a glitch depends on."""
    reach = timedelta(days=FRESH_DAYS - 1 + max(CHANGES.values()) + CHANGE_SLACK)
    return min(scope.first_day - timedelta(days=LOOK_BACK_DAYS), scope.as_of - reach)


def read_prices(
    store: Store,
    scope: Scope,
    ids: Collection[str] | Between,
    measures: Collection[str] = ("price",),
    stock: bool = False,
) -> pd.DataFrame:
    """The scope's markets through the as-of day, sorted by series and day.

    The rows start well before the window. ``excluded`` marks the glitches, unless the scope is raw.
    """
    columns = [name for name in COLUMNS if stock or name != "stock"]

    def read(ids: Collection[str] | Between, **where: Collection[str]) -> pd.DataFrame:
        where["measure"] = measures
        return store.prices.read(ids, _first_day_needed(scope), scope.as_of, where, columns)

    rows = read(ids, market=scope.markets)
    complete = set(PAPER_MARKETS) <= set(scope.markets)
    every_market = (lambda _: rows) if complete else read
    return rows.assign(excluded=False if scope.raw else find_glitches(rows, every_market))


def in_window(rows: pd.DataFrame, scope: Scope) -> pd.Series:
    """Which of the rows of ``read_prices`` lie in the window."""
    return (rows["day"] >= scope.first_day).astype(bool)


def ended_offers(store: Store, scope: Scope, observations: pd.DataFrame) -> pd.Series:
    """Which offers a later list of the shop showed to be sold out, or no longer wanted."""
    ids = set(observations["scryfall_id"].unique())
    gone = store.tables.read("unavailable", where={"scryfall_id": ids})
    rows = (
        observations[[*SERIES, "day"]].astype(dict.fromkeys(SERIES, "str")).merge(gone, how="left")
    )
    ended = (rows["last_listed"] > rows["day"]) & (rows["last_listed"] <= scope.as_of)
    return ended.fillna(False).astype(bool).set_axis(observations.index)
