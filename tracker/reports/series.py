"""The inner loop of every price report: one row of figures for each variant and market."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from tracker.model.days import day_number
from tracker.model.observations import (
    VARIANT,
    Flags,
    Ints,
    day_column,
    day_numbers,
    reduce_between,
    run_starts,
    series_bounds,
)
from tracker.model.rates import NO_RATE, Converter, divide_half_up
from tracker.model.scope import Scope

CHANGES = {f"change_{days}d": days for days in (7, 30, 90)}
CHANGE_SLACK = 7  # The earlier price may be this many days older than asked.
DAY_BITS = 24
_REDUCTIONS = np.minimum, np.maximum, np.add
_WORDS = {name: name for name in (*VARIANT, "feed")}
_WORDS |= {"price_market": "market", "native_currency": "currency"}
_MONEY = {"low", "high", "mean", "price", "native_price", "pooled_low", "pooled_high"}

# Further columns, from each observation's series and day as one key, its cents, and the places of
# the series' newest observations.
More: TypeAlias = Callable[[Ints, Ints, Ints], dict[str, np.ndarray]]


def summarise(
    prices: pd.DataFrame,
    scope: Scope,
    converter: Converter,
    current_only: bool = False,
    more: More | None = None,
) -> pd.DataFrame:
    """Each series' newest price, range and changes; or only the one with a variant's current price.

    ``prices`` is sorted by series and day, and ends at the as-of day. A series with nothing
    current gets no row. ``pooled_*`` and ``markets`` describe all of a variant's series.
    """
    figures = _figures(prices, scope, converter, more)
    figures |= _pooled(figures)
    market = figures["price_market"]
    rank = np.array([*map(scope.rank, market.categories)], int)[market.codes]
    variants = np.cumsum(run_starts(*(figures[name].codes for name in VARIANT)))
    if current_only:  # The first fresh market, or else the one observed last.
        age = np.where(figures["stale"], -figures["price_day"], 0)
        order = np.lexsort((rank, age, figures["stale"], variants))
        order = order[run_starts(variants[order])]
    else:
        order = np.lexsort((rank, variants))
    columns = {name: _finished(name, values, order) for name, values in figures.items()}
    return pd.DataFrame(columns, copy=False)


def _finished(name: str, values: Any, order: Ints) -> Any:
    if isinstance(values, pd.Categorical):
        return values.categories.astype("str").array.take(values.codes[order])
    if name == "price_day":
        return day_column(values[order])
    if name == "stale":
        return pd.array(values[order], "boolean")
    return values[order] / 100 if name in _MONEY else values[order]


def _figures(
    prices: pd.DataFrame, scope: Scope, converter: Converter, more: More | None
) -> dict[str, Any]:
    bounds = series_bounds(prices)
    days, cents = day_numbers(prices["day"]), prices["cents"].to_numpy()
    series = np.arange(len(bounds) - 1) << DAY_BITS
    keys = np.repeat(series, np.diff(bounds))
    keys += days

    oldest = day_number(min(scope.first_day, scope.first_fresh_day))
    values = converter.convert(prices, days >= oldest)
    rated = np.flatnonzero(values != NO_RATE)
    values, rated_keys = values[rated], keys[rated]
    starts, inside, ends = (
        np.searchsorted(rated_keys, series + day)
        for day in (0, day_number(scope.first_day), 1 << DAY_BITS)
    )
    current_ones = starts < ends
    inside, ends = inside[current_ones], ends[current_ones]
    count = ends - inside
    low, high, total = (reduce_between(how, values, inside, ends) for how in _REDUCTIONS)

    newest = rated[ends - 1]
    stale = days[newest] < day_number(scope.first_fresh_day)
    figures: dict[str, Any] = {new: prices[old].array[newest] for new, old in _WORDS.items()}
    figures |= {
        "price_day": days[newest],
        "native_price": cents[newest],
        "price": values[ends - 1],
        "stale": stale,
        "observations": count,
        "low": np.where(count > 0, low, np.nan),
        "high": np.where(count > 0, high, np.nan),
        "mean": np.where(count > 0, divide_half_up(total, count.clip(1)), np.nan),
    }
    for name, back in CHANGES.items():
        earlier, found = earlier_rows(keys, newest, back)
        figures[name] = np.where(found & ~stale, per_cent(cents[earlier], cents[newest]), np.nan)
    return figures | (more(keys, cents, newest) if more else {})


def earlier_rows(keys: Ints, newest: Ints, back: int) -> tuple[Ints, Flags]:
    """The observation that a change over so many days is from, and whether there is one."""
    target = keys[newest] - back
    earlier = np.searchsorted(keys, target, "right") - 1
    return earlier, (earlier >= 0) & (keys[earlier] >= target - CHANGE_SLACK)


def per_cent(before: Ints, after: Ints) -> np.ndarray:
    """A change to one decimal; halves round away from zero."""
    moved = after - before
    return np.asarray(np.sign(moved) * divide_half_up(np.abs(moved) * 1000, before) / 10)


def _pooled(figures: dict[str, Any]) -> dict[str, np.ndarray]:
    first = run_starts(*(figures[name].codes for name in VARIANT))
    starts, variants = np.flatnonzero(first), np.cumsum(first) - 1
    return {
        "pooled_low": np.fmin.reduceat(figures["low"], starts)[variants],
        "pooled_high": np.fmax.reduceat(figures["high"], starts)[variants],
        "pooled_observations": np.add.reduceat(figures["observations"], starts)[variants],
        "markets": np.add.reduceat(figures["observations"].clip(max=1), starts)[variants],
    }
