"""The inner loop of every price report: one row of figures for each variant and market."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd

from tracker.model.days import day_number
from tracker.model.observations import VARIANT, Flags, Ints, codes, day_numbers, run_starts
from tracker.model.rates import NO_RATE, Converter, divide_half_up
from tracker.model.scope import Scope

CHANGES = {f"change_{days}d": days for days in (7, 30, 90)}
CHANGE_SLACK = 7  # The earlier price may be this many days older than asked.
DAY_BITS = 24

# Further columns, from each observation's series and day as one key, its cents, and the places of
# the series' newest observations.
More: TypeAlias = Callable[[Ints, Ints, Ints], dict[str, np.ndarray]]


def summarise(
    prices: pd.DataFrame, scope: Scope, converter: Converter, more: More | None = None
) -> pd.DataFrame:
    """Each series' newest price, range and changes, with money in cents.

    ``prices`` is sorted by series and day, and ends at the as-of day. A series with nothing
    current gets no row. ``pooled_*`` and ``markets`` describe all of a variant's rows.
    """
    series = np.cumsum(run_starts(*(codes(prices[name]) for name in (*VARIANT, "market"))))
    days = day_numbers(prices["day"])
    rows = np.flatnonzero(days >= day_number(min(scope.first_day, scope.first_fresh_day)))
    values = converter.convert(prices[["day", "cents", "currency"]].take(rows))
    rows, values = rows[values != NO_RATE], values[values != NO_RATE]

    starts = np.flatnonzero(run_starts(series[rows]))
    ends = np.append(starts, len(rows))[1:] - 1
    inside = days[rows] >= day_number(scope.first_day)
    count = np.add.reduceat(inside, starts, dtype=np.int64)
    total = np.add.reduceat(values * inside, starts)
    low = np.minimum.reduceat(np.where(inside, values, np.iinfo(np.int64).max), starts)
    high = np.maximum.reduceat(values * inside, starts)

    newest = rows[ends]
    stale = days[newest] < day_number(scope.first_fresh_day)
    figures = prices.take(newest).reset_index(drop=True)
    figures = figures.rename(
        columns={
            "market": "price_market",
            "day": "price_day",
            "cents": "native_price",
            "currency": "native_currency",
        }
    ).assign(
        price=values[ends],
        stale=stale,
        observations=count,
        low=np.where(count > 0, low, np.nan),
        high=np.where(count > 0, high, np.nan),
        mean=np.where(count > 0, divide_half_up(total, count.clip(1)), np.nan),
    )
    keys, cents = (series << DAY_BITS) + days, prices["cents"].to_numpy()
    for name, back in CHANGES.items():
        earlier, found = earlier_rows(keys, newest, back)
        figures[name] = np.where(found & ~stale, per_cent(cents[earlier], cents[newest]), np.nan)
    return _with_pooled(figures.assign(**more(keys, cents, newest)) if more else figures)


def earlier_rows(keys: Ints, newest: Ints, back: int) -> tuple[Ints, Flags]:
    """The observation that a change over so many days is from, and whether there is one."""
    target = keys[newest] - back
    earlier = np.searchsorted(keys, target, "right") - 1
    return earlier, (earlier >= 0) & (keys[earlier] >= target - CHANGE_SLACK)


def per_cent(before: Ints, after: Ints) -> np.ndarray:
    """A change to one decimal; halves round away from zero."""
    moved = after - before
    return np.asarray(np.sign(moved) * divide_half_up(np.abs(moved) * 1000, before) / 10)


def variant_numbers(figures: pd.DataFrame) -> Ints:
    """Number the variants of rows that are sorted by variant."""
    return np.cumsum(run_starts(*(codes(figures[name]) for name in VARIANT)))


def _with_pooled(figures: pd.DataFrame) -> pd.DataFrame:
    variants = variant_numbers(figures)
    groups = figures.groupby(variants)
    return figures.assign(
        pooled_low=groups["low"].transform("min"),
        pooled_high=groups["high"].transform("max"),
        pooled_observations=groups["observations"].transform("sum"),
        markets=groups["low"].transform("count"),
    )


def current(figures: pd.DataFrame, scope: Scope) -> pd.DataFrame:
    """Of each variant's rows: the first fresh market, or else the one observed last."""
    markets = figures["price_market"]
    rank = pd.Index(scope.markets).get_indexer(markets.cat.categories)[codes(markets)]
    stale = figures["stale"].to_numpy()
    age = np.where(stale, -day_numbers(figures["price_day"]), 0)
    variants = variant_numbers(figures)
    order = np.lexsort((rank, age, stale, variants))
    return figures.take(order[run_starts(variants[order])])
