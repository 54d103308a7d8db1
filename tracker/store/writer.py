"""Changing a store: the lock, the merge, and what each feed has collected."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout

from tracker.matching.variants import survivors
from tracker.model import days
from tracker.model.errors import InputError, StoreError
from tracker.store.files import read_json, release_memory, write_json
from tracker.store.prices import in_threads
from tracker.store.staging import Incoming
from tracker.store.store import FORMAT, Store
from tracker.store.tables import StoredTables

_COLLECTED = ("runs", "incoming", "prices", "catalog", "sales", "rates.parquet")


class Writer:
    """The one process that may change a store; get it from ``writing``."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.incoming = Incoming(store.home / "incoming")
        self.aside = store.aside
        self.downloads = store.home / "downloads"
        self._runs = store.home / "runs"
        self._memory = self._runs / "collected.json"

    def memory(self, feed: str) -> dict[str, Any]:
        """What a feed noted about the builds that have been merged."""
        return dict(self._all_memory().get(feed, {}))

    def _all_memory(self) -> dict[str, Any]:
        return read_json(self._memory) if self._memory.exists() else {}

    def merge(self) -> None:
        """Merge every waiting batch, then follow id migrations. Safe to repeat after a kill."""
        batches = self.incoming.sealed()
        release_memory()

        def merge_part(part: tuple[str, str]) -> None:
            month, shard = part
            self.store.prices.merge(month, shard, pa.concat_tables(b.load(*part) for b in batches))
            release_memory()

        in_threads(merge_part, sorted({part for batch in batches for part in batch.parts()}))
        for batch in batches:
            manifest = batch.manifest()
            if manifest["memory"]:
                memory = self._all_memory()
                memory.setdefault(manifest["feed"], {}).update(manifest["memory"])
                write_json(self._memory, memory)
            batch.discard()
        self._follow_migrations()
        release_memory()

    def _follow_migrations(self) -> None:
        # An old id leaves the catalog last, so it marks a move that is still to be finished.
        tables = self.store.tables
        merged = survivors(tables)
        if merged:
            listed = tables.read("printings", ["scryfall_id"], {"scryfall_id": merged})
            due = {old: merged[old] for old in listed["scryfall_id"]}
            if due:
                self.store.prices.move(due)
                tables.drop("printings", listed)

    def record_run(self, record: Mapping[str, Any]) -> None:
        """Keep the outcome of a run."""
        stamp = f"{days.now():%Y%m%dT%H%M%SZ}"
        write_json(
            self._runs / f"{stamp}-{len(list(self._runs.glob(f'{stamp}-*'))):03}.json", record
        )

    def clear_simulation(self) -> None:
        """Empty a simulated store of everything that was collected."""
        if not self.store.simulated:
            raise StoreError(f"The store in {self.store.home} is real, and is never cleared.")
        for name in _COLLECTED:
            _remove(self.store.home / name)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def writing(home: Path, simulated: bool = False) -> Iterator[Writer]:
    """Lock the store, making it if need be. ``simulated`` insists on a store of the demo's kind."""
    store = Store(home)
    holds_data = store.marker.exists() or any((home / name).exists() for name in _COLLECTED)
    if simulated and holds_data and not store.simulated:
        raise InputError(
            f"{home} holds a real store, and simulated prices never enter one. "
            "Leave out --home, or name an empty folder."
        )
    home.mkdir(parents=True, exist_ok=True)
    with locked(home):
        if not store.marker.exists():
            write_json(store.marker, {"format": FORMAT, "simulated": simulated})
        writer = Writer(Store(home))
        writer.incoming.sweep()
        writer.aside.sweep()
        for draft in [*home.glob("prices/*/*.parquet.tmp"), *home.glob("catalog/*.parquet.tmp")]:
            draft.unlink()
        _remove(writer.downloads)
        try:
            yield writer
        finally:
            shutil.rmtree(writer.downloads, ignore_errors=True)


@contextmanager
def editing(home: Path) -> Iterator[StoredTables]:
    """Lock the user's own tables, which can be changed while a run holds the store."""
    (home / "user").mkdir(exist_ok=True)
    with FileLock(home / "user" / "user.lock"):
        yield StoredTables(home)


@contextmanager
def locked(home: Path, name: str = "store") -> Iterator[None]:
    """Hold one of the home's locks, or say at once who does."""
    holder = home / f"{name}.lock.holder"
    lock = FileLock(home / f"{name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        who = "another process"
        with suppress(OSError):
            who = holder.read_text() or who
        raise StoreError(
            f"The store in {home} is being written by {who}. Try again when it has finished."
        ) from None
    try:
        holder.write_text(f"process {os.getpid()}, since {days.now():%Y-%m-%d %H:%M} UTC")
        yield
    finally:
        holder.unlink(missing_ok=True)
        lock.release()
