"""Observations that are stored but not believed.

A glitch is a tenfold rise or fall of more than a dollar (or euro) from the series' last believed
observation. It is believed after all once another market has a price near it, or once it has been
observed on four days. A price of a million or more is never believed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tracker.model.money import TIX
from tracker.model.observations import SERIES, Flags, codes, day_numbers, run_starts

LOOK_BACK_DAYS = 14  # How far before a window its first observations find something to go by.
_FACTOR = 10
_LEAST_CENTS = 100
_DAYS_TO_BELIEVE = 4
_ABSURD_CENTS = 100_000_000
_WITNESS_DAYS = 3
_WITNESS_FACTOR = 3  # Wide enough for shops' margins, and for euros against dollars.

_Witness = tuple[str, Any, Any]  # A market, with its days and cents.


def _is_jump(before: Any, after: Any) -> Any:
    """For two prices, or two arrays of them."""
    tenfold = (after >= before * _FACTOR) | (before >= after * _FACTOR)
    return tenfold & (abs(after - before) > _LEAST_CENTS)


def find_glitches(
    observations: pd.DataFrame, every_market: Callable[[Collection[str]], pd.DataFrame]
) -> Flags:
    """Which rows are glitches. They are sorted by series and day, and end at the as-of day.

    ``every_market`` reads the same days on all markets, for the few printings that have a jump.
    """
    cents = observations["cents"].to_numpy()
    starts = run_starts(*(codes(observations[name]) for name in SERIES))
    absurd = cents >= _ABSURD_CENTS
    suspect = absurd.copy()
    suspect[1:] |= _is_jump(cents[:-1], cents[1:]) & ~starts[1:]
    if not suspect.any():
        return absurd
    bounds = np.append(np.flatnonzero(starts), len(cents))
    numbers = np.unique(np.searchsorted(bounds, np.flatnonzero(suspect), "right") - 1)
    series = observations.iloc[bounds[numbers]]
    witnesses = _witnesses(every_market(set(series["scryfall_id"])))
    days, glitches = day_numbers(observations["day"]), absurd.copy()
    names = series[[*SERIES, "currency"]].itertuples(index=False, name=None)
    for number, (scryfall_id, finish, market, measure, currency) in zip(
        numbers, names, strict=True
    ):
        rows = np.arange(bounds[number], bounds[number + 1])
        rows = rows[~absurd[rows]]
        others = [w for w in witnesses[scryfall_id, finish, measure] if w[0] != market]
        found = _unbelieved(days[rows].tolist(), cents[rows].tolist(), others * (currency != TIX))
        glitches[rows[list(found)]] = True
    return glitches


def _witnesses(observations: pd.DataFrame) -> dict[tuple[str, str, str], list[_Witness]]:
    rows = observations[(observations["currency"] != TIX) & (observations["cents"] < _ABSURD_CENTS)]
    days, cents = day_numbers(rows["day"]), rows["cents"].to_numpy()
    starts = np.flatnonzero(run_starts(*(codes(rows[name]) for name in SERIES)))
    names = rows.iloc[starts][SERIES].itertuples(index=False, name=None)
    found = defaultdict(list)
    for start, end, name in zip(starts, [*starts[1:], len(rows)], names, strict=False):
        scryfall_id, finish, market, measure = name
        found[scryfall_id, finish, measure].append((market, days[start:end], cents[start:end]))
    return found


def _unbelieved(days: list[int], cents: list[int], witnesses: Sequence[_Witness]) -> Iterator[int]:
    believed, position = 0, 1
    while position < len(cents):
        before, level = cents[believed], cents[position]
        end = position
        while end < len(cents) and _is_jump(before, cents[end]) and not _is_jump(level, cents[end]):
            end += 1
        episode = range(position, end)
        if 0 < len(episode) < _DAYS_TO_BELIEVE and not any(
            _confirms(witness, days[i], cents[i], level > before)
            for witness in witnesses
            for i in episode
        ):
            yield from episode
            position = end
        else:
            believed, position = position, position + 1


def _confirms(witness: _Witness, day: int, level: int, rise: bool) -> bool:
    _, days, cents = witness
    near = (cents * _WITNESS_FACTOR >= level) & (cents <= level * _WITNESS_FACTOR)
    if rise:  # A shop's floor is no sign that a cheap card has risen.
        near &= cents > _LEAST_CENTS
    return bool((near & (abs(days - day) <= _WITNESS_DAYS)).any())
