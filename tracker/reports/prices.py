"""The observations that a report works from."""

from collections.abc import Callable, Collection
from datetime import date, timedelta
from typing import TypeVar

import numpy as np
import pandas as pd

from tracker.model.days import day_number
from tracker.model.frames import key_places
from tracker.model.observations import (
    COLUMNS,
    SERIES,
    VARIANT,
    Flags,
    codes,
    day_numbers,
    series_bounds,
)
from tracker.model.scope import FRESH_DAYS, Scope
from tracker.model.words import PAPER_MARKETS, SHOPS
from tracker.reports.glitches import LOOK_BACK_DAYS, find_glitches
from tracker.reports.series import CHANGE_SLACK, CHANGES
from tracker.store.parquet import Between
from tracker.store.store import Store

_Result = TypeVar("_Result")


def _first_day_needed(scope: Scope) -> date:
    """The oldest day that a range, a change or the judging of a glitch depends on."""
    reach = timedelta(days=FRESH_DAYS - 1 + max(CHANGES.values()) + CHANGE_SLACK)
    return min(scope.first_day - timedelta(days=LOOK_BACK_DAYS), scope.as_of - reach)


def read_prices(
    store: Store,
    scope: Scope,
    ids: Collection[str] | Between,
    measures: Collection[str] = ("price",),
    detail: bool = False,
) -> pd.DataFrame:
    """The scope's markets through the as-of day, sorted by series and day.

    The rows start well before the window. ``excluded`` marks the glitches, unless the scope is raw.
    ``detail`` adds each row's stock and feed.
    """
    contested = _contested(store, scope, ids)
    left_out = () if detail else ("stock",) if contested is not None else ("stock", "feed")
    columns = [name for name in COLUMNS if name not in left_out]

    def read(ids: Collection[str] | Between, **where: Collection[str]) -> pd.DataFrame:
        where["measure"] = measures
        return store.prices.read(ids, _first_day_needed(scope), scope.as_of, where, columns)

    rows = read(ids, market=scope.markets)
    complete = set(PAPER_MARKETS) <= set(scope.markets)
    every_market = (lambda _: rows) if complete else read
    rows["excluded"] = False if scope.raw else find_glitches(rows, every_market)
    if contested is not None:
        rows["excluded"] |= _relayed_for(rows, contested)
    return rows if detail else rows.drop(columns="feed", errors="ignore")


def _contested(store: Store, scope: Scope, ids: Collection[str] | Between) -> pd.DataFrame | None:
    """The ids that a shop had on a wrong row by the as-of day, if there are any."""
    if scope.raw or set(scope.markets).isdisjoint(SHOPS) or not store.tables.has("contested"):
        return None
    rows = store.tables.read("contested", where={"scryfall_id": ids})
    rows = rows[rows["first_listed"] <= scope.as_of]
    return rows if len(rows) else None


def _relayed_for(rows: pd.DataFrame, contested: pd.DataFrame) -> Flags:
    """Which rows MTGJSON relayed for those ids, up to a week after each was last seen so."""
    bounds = series_bounds(rows)
    places = key_places(rows.take(bounds[:-1]), contested, [*VARIANT, "market"])
    last_days = np.append(day_numbers(contested["last_listed"]) + FRESH_DAYS, 0)[places]
    in_time = day_numbers(rows["day"]) <= np.repeat(last_days.astype(np.int32), np.diff(bounds))
    return np.asarray(in_time & (rows["feed"] == "mtgjson"))


def map_prices(
    store: Store,
    scope: Scope,
    ids: Collection[str] | None,
    work: Callable[[pd.DataFrame], _Result],
    measures: Collection[str] = ("price",),
) -> list[_Result]:
    """Work on what ``read_prices`` gives, in pieces. ``None`` is the whole catalog."""
    return store.prices.map(
        lambda piece: work(read_prices(store, scope, piece, measures)),
        ids,
        _first_day_needed(scope),
        scope.as_of,
    )


def in_window(rows: pd.DataFrame, scope: Scope) -> Flags:
    """Which of the rows of ``read_prices`` lie in the window."""
    return day_numbers(rows["day"]) >= day_number(scope.first_day)


def only(observations: pd.DataFrame, **wanted: Collection[str]) -> pd.DataFrame:
    """The observations that have one of the given words in each of those columns."""
    keep = np.ones(len(observations), bool)
    for name, words in wanted.items():
        column = observations[name]
        keep &= np.array([word in words for word in column.cat.categories], bool)[codes(column)]
    return observations if keep.all() else observations.take(np.flatnonzero(keep))


def ended_offers(store: Store, scope: Scope, observations: pd.DataFrame) -> Flags:
    """Which offers a later list of the shop showed to be sold out, or no longer wanted."""
    bounds = series_bounds(observations)
    series = list(zip(*(observations[name].array[bounds[:-1]] for name in SERIES), strict=True))
    gone = store.tables.read("unavailable", where={"scryfall_id": {key[0] for key in series}})
    keys = zip(*(gone[name].tolist() for name in SERIES), strict=True)
    lacked = dict(zip(keys, day_numbers(gone["last_listed"]), strict=True))
    days = np.repeat([lacked.get(key, 0) for key in series], np.diff(bounds))
    return (days > day_numbers(observations["day"])) & (days <= day_number(scope.as_of))
