"""What a feed is: a plan of what to download, and a way from its files to tables."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from tracker.feeds.http import HostRules, Http
from tracker.model.errors import BadFileError
from tracker.model.tables import Tables


@dataclass
class Delivery:
    """What one download or saved file holds.

    ``tables`` are stored first. ``observations`` may be lazy, and may go on filling the other
    fields until it ends; if it raises, none of it is stored. ``memory`` is handed back to the
    feed in later runs, but only once the observations are merged.
    """

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    observations: Iterable[pd.DataFrame] = ()
    memory: dict[str, Any] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # Prices left out, by reason.
    unreadable: int = 0  # Lines that were not understood.
    notes: list[str] = field(default_factory=list)
    simulated: bool = False
    stored_days: set[date] = field(default_factory=set)  # Filled by whoever takes the rows.


@dataclass(frozen=True)
class Context:
    """What the store already holds, for a feed to plan and parse by."""

    tables: Tables
    memory: Mapping[str, Any]
    priced_days: Callable[[date, date], set[date]]


@dataclass(frozen=True)
class Step:
    """One piece of a feed's work, which can fail without the others."""

    name: str
    run: Callable[[], Delivery]
    size: int = 0  # Bytes to download, as far as they are known beforehand.


@dataclass(frozen=True)
class Saved:
    """Files that the user gave to ``ingest``, and what the user said about them."""

    paths: Sequence[Path]
    day: date | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class Feed:
    """``plan`` asks the feed what is new; ``read`` does the same work for saved files."""

    name: str
    plan: Callable[[Http, Context], Sequence[Step]]
    read: Callable[[Saved, Context], Iterator[Step]]
    needs_catalog: bool = True
    hosts: Mapping[str, HostRules] = field(default_factory=dict)


def check_mostly_readable(good: int, bad: int, what: str) -> None:
    """A bad line is skipped; a file that is empty or mostly bad lines is a bad file."""
    if not good:
        raise BadFileError(f"it holds no {what}")
    if bad > good:
        raise BadFileError(f"only {good:,} of its {good + bad:,} entries are {what}")
