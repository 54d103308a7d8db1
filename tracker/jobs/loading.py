"""From a feed's delivery into the store; shared by downloads and saved files."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from tracker.feeds.feed import Context, Delivery
from tracker.jobs.results import FeedResult
from tracker.matching.variants import VariantGate
from tracker.model import days as calendar
from tracker.model.errors import BadFileError, InputError
from tracker.model.observations import day_numbers
from tracker.store.writer import Writer


def context_for(writer: Writer, feed: str) -> Context:
    """What a feed may know of the store."""
    return Context(writer.store.tables, writer.memory(feed), writer.store.prices.days)


def stage(writer: Writer, delivery: Delivery, result: FeedResult) -> None:
    """Store a delivery's tables and queue its observations for the merge."""
    store = writer.store
    if delivery.simulated:
        _check_kind(delivery, store.simulated, result.feed)
    stored: Counter[str] = Counter()
    days = delivery.stored_days
    for name, rows in delivery.tables.items():
        if name != "mtgjson_ids":
            _check_kind(delivery, store.simulated, result.feed)
        store.tables.add(name, rows)
        stored[name] = len(rows)
    delivery.tables = {}
    batch = writer.incoming.start()
    try:
        gate = None
        for observations in delivery.observations:
            _check_kind(delivery, store.simulated, result.feed)
            gate = gate or VariantGate(store.tables)
            for inherited, admitted in enumerate(gate.admit(observations, delivery.skipped)):
                numbers = np.flatnonzero(np.bincount(day_numbers(admitted["day"])))
                days.update(map(calendar.numbered_day, numbers))
                if days and max(days) > calendar.latest_day():
                    raise BadFileError(f"its prices are dated {max(days)}, which is in the future")
                batch.add(admitted, bool(inherited))
                stored["prices"] += len(admitted)
        batch.seal(result.feed, delivery.memory)
    except BaseException:
        batch.discard()
        raise
    result.stored += stored
    result.days |= days
    result.skipped += delivery.skipped
    result.unreadable += delivery.unreadable
    result.notes += delivery.notes


def _check_kind(delivery: Delivery, simulated_store: bool, feed: str) -> None:
    if delivery.simulated and not simulated_store:
        raise InputError("it is simulated, and simulated data never enters a real store.")
    if simulated_store and not delivery.simulated and feed != "history":
        raise InputError("it is real, and this store is the demo's. Use another --home.")


def finish_run(
    writer: Writer, command: str, started: datetime, results: Sequence[FeedResult]
) -> None:
    """Keep the record of a run."""
    writer.record_run(
        {
            "command": command,
            "started": started.isoformat(timespec="seconds"),
            "feeds": [result.record() for result in results],
        }
    )
