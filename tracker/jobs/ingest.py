"""Load files that the user saved."""

from pathlib import Path

from tracker.feeds import history
from tracker.feeds.feed import Saved
from tracker.feeds.registry import REGISTRY
from tracker.jobs.loading import context_for, finish_run, stage
from tracker.jobs.results import FeedResult
from tracker.model import days
from tracker.model.errors import BadFileError, InputError
from tracker.model.phrases import choose
from tracker.store.store import Store
from tracker.store.writer import writing

_UNDATED = ("scryfall",)


def ingest(home: Path, kind: str, saved: Saved) -> FeedResult:
    """Load each file through its feed's parser. A bad file stores nothing and stops no other."""
    kind = choose("kind of file", kind, (*REGISTRY, "history"))
    if saved.day and kind not in _UNDATED:
        raise InputError(f"{kind} files carry their own dates. Leave out --date.")
    if saved.day and saved.day > days.latest_day():
        raise InputError(f"{saved.day} is in the future. Give the day that the prices are from.")
    feed = REGISTRY.get(kind)
    if feed is None or feed.needs_catalog:
        Store(home).require_catalog()
    started = days.now()
    result = FeedResult(kind)
    with writing(home) as writer:
        for step in (feed.read if feed else history.read)(saved, context_for(writer, kind)):
            try:
                stage(writer, step.run(), result)
            except BadFileError as error:
                result.errors.append(
                    f"{step.name}: {error}. Check that it is a whole file from {kind}."
                )
            except InputError as error:
                result.errors.append(f"{step.name}: {error}")
        writer.merge()
        finish_run(writer, "ingest", started, [result])
    return result
