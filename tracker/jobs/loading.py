"""From a feed's delivery into the store; shared by downloads and saved files."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from functools import cache, partial
from pathlib import Path

import pandas as pd

from tracker.feeds.feed import Context, Delivery
from tracker.jobs.importing import match_again
from tracker.jobs.results import FeedResult
from tracker.jobs.screening import Screening
from tracker.matching.offers import OfferMatcher
from tracker.matching.variants import VariantGate
from tracker.model import days as calendar
from tracker.model.errors import BadFileError, InputError, StoreError
from tracker.model.phrases import listed
from tracker.model.scope import make_scope
from tracker.model.words import FEEDS, market_title
from tracker.reports.valuation import value_collection
from tracker.store.files import DamagedError
from tracker.store.staging import Batch
from tracker.store.store import Store
from tracker.store.writer import Writer, writing

_COVERED = "covered"  # In a feed's memory: for each recent day, the shards that it filled.
_USUAL = "usual"  # Also there: the length of each market's last accepted list.
_LOST = "lost"  # And the days of which a repair found rows to be missing.
_REMEMBERED_DAYS = 100
_UNMARKED = ("mtgjson_ids", "wordings")  # Their files cannot say that they are simulated.
_PART_OF_A_LIST = ("unavailable", "contested")  # Tables that are set aside with their prices.
_NOT_A_LIST = ("ebay",)  # A few sales a day; the screening is for whole price lists.


def one_matcher(store: Store) -> Callable[[], OfferMatcher]:
    """A matcher for several feeds, all of which come after any change to the catalog."""
    return cache(partial(OfferMatcher, store.tables))


def context_for(
    writer: Writer, feed: str, matcher: Callable[[], OfferMatcher] | None = None
) -> Context:
    """What a feed may know of the store."""
    store, memory = writer.store, writer.memory(feed)
    covered = {date.fromisoformat(day): set(of) for day, of in memory.get(_COVERED, {}).items()}
    held = store.prices.coverage(min(covered), max(covered), sound_only=True) if covered else {}
    lost = {day for day, shards in covered.items() if not shards <= held.get(day, set())}
    lost |= set(map(date.fromisoformat, memory.get(_LOST, ())))
    return Context(
        store.tables,
        store.settings,
        memory,
        set(covered) - lost,
        lost,
        partial(_dearest, store),
        matcher or one_matcher(store),
    )


def mark_lost(writer: Writer, month: str) -> list[str]:
    """Have the feeds that filled days of a month deliver them again, and name those feeds."""
    feeds = []
    for feed in FEEDS:
        memory = writer.memory(feed)
        if days := {day for day in memory.get(_COVERED, {}) if day.startswith(month)}:
            writer.set_memory(feed, memory | {_LOST: sorted(days.union(memory.get(_LOST, ())))})
            feeds.append(feed)
    return feeds


def stage(
    writer: Writer, delivery: Delivery, result: FeedResult, collected: Context | None = None
) -> None:
    """Store a delivery's tables and queue its observations for the merge.

    A download, as against a saved file, comes with the context that it was ``collected`` in. It is
    screened, and what it covers is remembered.
    """
    store = writer.store
    stored: Counter[str] = Counter()
    for name in list(delivery.tables):
        if name not in _UNMARKED or delivery.simulated:
            _check_kind(delivery, store.simulated, result.feed)
        if name not in _PART_OF_A_LIST:
            _store_table(store, name, delivery.tables, stored)
    batch = writer.incoming.start()
    try:
        gate, screening = None, Screening()
        for observations in delivery.observations:
            _check_kind(delivery, store.simulated, result.feed)
            gate = gate or VariantGate(store.tables)
            own, inherited = gate.admit(observations, delivery.skipped)
            batch.add(own)
            batch.add(inherited, inherited=True)
            if collected and result.feed not in _NOT_A_LIST:
                screening.add(own)
        if (newest := max(batch.coverage, default=date.min)) > calendar.latest_day():
            raise BadFileError(f"its prices are dated {newest}, which is in the future")
        if collected and gate:
            batch = _screened(writer, batch, screening, delivery, result.feed, collected)
            _remember_coverage(batch, delivery, collected)
        for name in list(delivery.tables):
            _store_table(store, name, delivery.tables, stored)
        batch.seal(result.feed, delivery.memory)
    except BaseException:
        batch.discard()
        raise
    if not delivery.repeat:
        result.stored += stored + Counter(prices=batch.size)
        result.days |= set(batch.coverage)
    result.skipped += delivery.skipped
    result.rows.update(delivery.rows)
    result.unreadable += delivery.unreadable
    result.notes += delivery.notes
    result.errors += delivery.errors


def _store_table(
    store: Store, name: str, tables: dict[str, pd.DataFrame], stored: Counter[str]
) -> None:
    stored[name] = len(tables[name])
    store.tables.add(name, tables.pop(name))  # Popped, so that its memory goes as it is written.


def _check_kind(delivery: Delivery, simulated_store: bool, feed: str) -> None:
    if delivery.simulated and not simulated_store:
        raise InputError("it is simulated, and simulated data never enters a real store.")
    if simulated_store and not delivery.simulated and feed in FEEDS:
        raise InputError("it is real, and this store is the demo's. Use another --home.")


def _screened(
    writer: Writer,
    batch: Batch,
    screening: Screening,
    delivery: Delivery,
    feed: str,
    context: Context,
) -> Batch:
    """Set aside the lists that look broken, and return the rest."""
    usual = dict(context.memory.get(_USUAL, {}))
    faults = screening.faults(writer.store.prices, usual if delivery.whole else {})
    sizes = screening.sizes() if delivery.whole else {}
    delivery.memory[_USUAL] = usual | {key[0]: n for key, n in sizes.items() if key not in faults}
    if not faults:
        return batch
    (market, day), fault = max(faults.items(), key=lambda item: item[0][1])
    others = (
        f" (and {len(faults) - 1} more of {listed(sorted({market_title(m) for m, _ in faults}))})"
    )
    why = (
        f"{market_title(market)}'s list of {day}{others * (len(faults) > 1)} looks broken: {fault}"
    )
    sound, doubtful = writer.incoming.start(), writer.aside.start()
    batch.split(set(faults), doubtful, sound)
    while delivery.tables:
        doubtful.keep_table(*delivery.tables.popitem())
    doubtful.seal(feed, {_USUAL: usual | {key[0]: n for key, n in sizes.items()}}, why)
    batch.discard()
    delivery.errors.append(f"{why}. It was set aside; if it is right, run `tracker accept {feed}`.")
    return sound


def _remember_coverage(batch: Batch, delivery: Delivery, context: Context) -> None:
    before = context.memory.get(_COVERED, {})
    covered = {day: set(before[day.isoformat()]) for day in context.held_days}
    for day, shards in batch.coverage.items():
        covered[day] = covered.get(day, set()) | shards
    if _LOST in context.memory:
        delivery.memory[_LOST] = []
    delivery.memory[_COVERED] = {
        day.isoformat(): "".join(sorted(shards))
        for day, shards in sorted(covered.items())
        if max(covered) - day < timedelta(days=_REMEMBERED_DAYS)
    }


def _match_collections(store: Store, results: Sequence[FeedResult]) -> None:
    for result in [each for each in results if {"printings", "translations"} & set(each.stored)][
        :1
    ]:
        try:
            result.notes += match_again(store)
        except StoreError as error:  # The prices are stored, and their run must be recorded.
            result.errors.append(str(error))


def _dearest(store: Store) -> list[str]:
    """The printings of the user's dearest holdings."""
    if not (store.settings.ebay.holdings and store.has_catalog and store.collections.all()):
        return []
    rows = value_collection(store, make_scope(None, 90, "USD", (), False)).rows
    rows = rows[rows["price"].notna()].sort_values("price", ascending=False, kind="stable")
    return rows.drop_duplicates("name")["scryfall_id"].head(store.settings.ebay.holdings).tolist()


@contextmanager
def recorded_run(home: Path, command: str, results: Sequence[FeedResult]) -> Iterator[Writer]:
    """Lock the store for a job, and keep the record of its ``results`` when it ends."""
    started = calendar.now()
    with writing(home) as writer:
        # Whatever an interrupted run left waiting. A damaged file must not cost the day's
        # downloads: they wait too, and the job's own merge names it.
        with suppress(DamagedError):
            writer.merge()
        yield writer
        _match_collections(writer.store, results)
        writer.record_run(
            {
                "command": command,
                "started": started.isoformat(timespec="seconds"),
                "feeds": [result.record() for result in results],
            }
        )
