"""Observations that are stored but not believed.

A glitch is a tenfold rise or fall of more than a dollar (or euro) from the series' last believed
observation; a series' first is judged against the other markets instead. It is believed after all
once another market has a price near it, or once it has been observed on four days. A price of a
million or more is never believed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tracker.model.money import TIX
from tracker.model.observations import (
    SERIES,
    VARIANT,
    Flags,
    Ints,
    codes,
    day_numbers,
    run_starts,
    series_bounds,
    spans,
)
from tracker.model.words import SHOP_FLOOR_CENTS, SHOPS

LOOK_BACK_DAYS = 14  # How far before a window its first observations find something to go by.
_FACTOR = 10
_LEAST_CENTS = 100
_DAYS_TO_BELIEVE = 4
_ABSURD_CENTS = 100_000_000
_WITNESS_DAYS = 3
_WITNESS_FACTOR = 3  # Wide enough for shops' margins, and for euros against dollars.
_SAME_THING = ["scryfall_id", "finish", "measure"]


class _Witness(NamedTuple):
    market: str
    days: Ints
    cents: Ints

    def near(self, day: int) -> Ints:
        return self.cents[abs(self.days - day) <= _WITNESS_DAYS]

    def is_floor(self, cents: Any) -> Any:
        return (cents <= SHOP_FLOOR_CENTS) & (self.market in SHOPS)


def _is_jump(before: Any, after: Any) -> Any:
    """For two prices, or two arrays of them."""
    tenfold = (after >= before * _FACTOR) | (before >= after * _FACTOR)
    return tenfold & (abs(after - before) > _LEAST_CENTS)


def _series(observations: pd.DataFrame, bounds: Ints, numbers: Ints) -> pd.DataFrame:
    """The first row of some series, with their ``start`` and ``end``."""
    rows = observations[[*SERIES, "currency", "cents"]].iloc[bounds[numbers]]
    rows = rows.astype(dict.fromkeys([*SERIES, "currency"], "str"))
    return rows.assign(start=bounds[numbers], end=bounds[numbers + 1])


def find_glitches(
    observations: pd.DataFrame, every_market: Callable[[Collection[str]], pd.DataFrame]
) -> Flags:
    """Which rows are glitches. They are sorted by series and day, and end at the as-of day.

    ``every_market`` gives the same days on all markets, for the few printings that are in doubt.
    """
    cents, bounds = observations["cents"].to_numpy(), series_bounds(observations)
    glitches = cents >= _ABSURD_CENTS
    jumpy = _jumpy(cents, bounds)
    young = np.flatnonzero(np.diff(bounds) < _DAYS_TO_BELIEVE)
    if not len(jumpy) and not len(young):
        return glitches
    ids = observations["scryfall_id"].iloc[bounds[np.append(jumpy, young)]]
    everywhere = _with_a_jump(every_market(ids.unique().tolist()))
    if everywhere.empty:
        return glitches
    everywhere = everywhere[everywhere["currency"] != TIX]
    newcomers = _far_from_others(_series(observations, bounds, young), everywhere)
    suspects = pd.concat([_series(observations, bounds, jumpy), newcomers]).drop_duplicates("start")
    witnesses = _witnesses(everywhere[everywhere["scryfall_id"].isin(suspects["scryfall_id"])])
    days = day_numbers(observations["day"])
    for series in suspects.to_dict("records"):
        rows = np.arange(series["start"], series["end"])
        rows = rows[~glitches[rows]]
        others = [
            witness
            for witness in witnesses[tuple(series[name] for name in _SAME_THING)]
            if witness.market != series["market"] and series["currency"] != TIX
        ]
        glitches[rows[list(_unbelieved(days[rows].tolist(), cents[rows].tolist(), others))]] = True
    return glitches


def _jumpy(cents: Ints, bounds: Ints) -> Ints:
    """The numbers of the series that jump from one observation to the next, or are absurd."""
    low, high = (how.reduceat(cents, bounds[:-1]) for how in (np.minimum, np.maximum))
    wide = np.flatnonzero(_is_jump(low, high))
    steps = np.diff(bounds)[wide] - 1
    rows = spans(bounds[wide], steps)
    jumping = np.repeat(wide, steps)[_is_jump(cents[rows], cents[rows + 1])]
    return np.union1d(jumping, np.flatnonzero(high >= _ABSURD_CENTS))


def _with_a_jump(rows: pd.DataFrame) -> pd.DataFrame:
    """The believable prices of the few variants whose extremes are a jump apart."""
    starts = np.flatnonzero(run_starts(*(codes(rows[name]) for name in VARIANT)))
    cents = rows["cents"].to_numpy()
    apart = _is_jump(np.minimum.reduceat(cents, starts), np.maximum.reduceat(cents, starts))
    wanted = np.repeat(apart, np.diff(np.append(starts, len(rows))))
    return rows[wanted & (cents < _ABSURD_CENTS)] if wanted.any() else rows[:0]


def _far_from_others(newcomers: pd.DataFrame, everywhere: pd.DataFrame) -> pd.DataFrame:
    """The young series that an established one is, or once was, a jump away from."""
    bounds, cents = series_bounds(everywhere), everywhere["cents"].to_numpy()
    numbers = np.flatnonzero(np.diff(bounds) >= _DAYS_TO_BELIEVE)
    established = _series(everywhere, bounds, numbers)[_SAME_THING].assign(
        low=np.minimum.reduceat(cents, bounds[:-1])[numbers],
        high=np.maximum.reduceat(cents, bounds[:-1])[numbers],
    )
    pairs = newcomers.merge(established, on=_SAME_THING)
    far: pd.Series = _is_jump(pairs["low"], pairs["cents"]) | _is_jump(
        pairs["high"], pairs["cents"]
    )
    return pairs[far].drop(columns=["low", "high"])


def _witnesses(observations: pd.DataFrame) -> dict[tuple[str, ...], list[_Witness]]:
    days, cents = day_numbers(observations["day"]), observations["cents"].to_numpy()
    bounds, found = series_bounds(observations), defaultdict(list)
    for series in _series(observations, bounds, np.arange(len(bounds) - 1)).to_dict("records"):
        rows = slice(series["start"], series["end"])
        key = tuple(series[name] for name in _SAME_THING)
        found[key].append(_Witness(series["market"], days[rows], cents[rows]))
    return found


def _opening_level(day: int, cents: int, witnesses: Sequence[_Witness]) -> float:
    """What a first observation is judged against: itself, unless all other markets differ."""
    levels = [
        level
        for witness in witnesses
        if len(witness.days) >= _DAYS_TO_BELIEVE and len(near := witness.near(day))
        if not (witness.is_floor(level := float(np.median(near))) and cents < level)
    ]
    return levels[0] if levels and all(_is_jump(level, cents) for level in levels) else cents


def _unbelieved(days: list[int], cents: list[int], witnesses: Sequence[_Witness]) -> Iterator[int]:
    position = 0
    believed = _opening_level(days[0], cents[0], witnesses) if cents else 0
    while position < len(cents):
        level, end = cents[position], position
        while (
            end < len(cents) and _is_jump(believed, cents[end]) and not _is_jump(level, cents[end])
        ):
            end += 1
        episode = range(position, end)
        if 0 < len(episode) < _DAYS_TO_BELIEVE and not any(
            _confirms(witness, days[i], cents[i], level > believed)
            for witness in witnesses
            for i in episode
        ):
            yield from episode
            position = end
        else:
            believed, position = level, position + 1


def _confirms(witness: _Witness, day: int, level: int, rise: bool) -> bool:
    cents = witness.near(day)
    alike = (cents * _WITNESS_FACTOR >= level) & (cents <= level * _WITNESS_FACTOR)
    # A shop's floor is no sign that a cheap card has risen.
    return bool((alike & ~witness.is_floor(cents) if rise else alike).any())
