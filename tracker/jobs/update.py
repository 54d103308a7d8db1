"""Collect what is new from the feeds."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from tracker.feeds.feed import Feed, Step
from tracker.feeds.http import Http, check_mirror
from tracker.feeds.registry import REGISTRY
from tracker.jobs.loading import context_for, finish_run, stage
from tracker.jobs.results import FeedResult
from tracker.model import days
from tracker.model.errors import BadFileError, InputError, TrackerError, explain
from tracker.model.progress import Progress
from tracker.model.settings import check_feeds
from tracker.store.store import Store
from tracker.store.writer import Writer, writing

_WAITING = "waiting for the catalog. It is collected after `tracker update --feed scryfall` works."


def update(
    home: Path, names: Sequence[str], mirror: str | None, progress: Progress
) -> list[FeedResult]:
    """Run the named feeds, or those in the settings. One feed's failure never stops another."""
    store = Store(home)
    names = check_feeds(names or store.settings.feeds)
    feeds = [feed for feed in REGISTRY.values() if feed.name in names]
    if mirror is not None:
        check_mirror(mirror)
    elif store.simulated:
        raise InputError(
            f"The store in {home} is the demo's, and takes no real prices. "
            "Leave out --demo, or name another folder with --home."
        )
    started = days.now()
    results = {feed.name: FeedResult(feed.name) for feed in feeds}
    rules = {host: rule for feed in feeds for host, rule in feed.hosts.items()}
    with writing(home) as writer, closing(Http(writer.downloads, rules, mirror, progress)) as http:
        writer.merge()  # Whatever an interrupted run left waiting.
        plans = _plan(writer, http, feeds, results)
        _announce(plans, not writer.store.has_catalog, progress)
        for feed in feeds:
            result = results[feed.name]
            if feed.needs_catalog and not writer.store.has_catalog:
                result.errors = result.errors or [_WAITING]
                continue
            for step in plans.get(feed.name, ()):
                if step.size:
                    progress.say(f"{feed.name}: collecting {step.name}")
                with _isolated(result, step.name):
                    stage(writer, step.run(), result)
        _merge(writer, list(results.values()), progress)
        finish_run(writer, "update", started, list(results.values()))
    return list(results.values())


def _plan(
    writer: Writer, http: Http, feeds: Sequence[Feed], results: dict[str, FeedResult]
) -> dict[str, Sequence[Step]]:
    plans: dict[str, Sequence[Step]] = {}
    for feed in feeds:
        if not feed.needs_catalog or writer.store.has_catalog or "scryfall" in plans:
            with _isolated(results[feed.name], "its listing"):
                plans[feed.name] = feed.plan(http, context_for(writer, feed.name))
    return plans


def _announce(plans: dict[str, Sequence[Step]], first_run: bool, progress: Progress) -> None:
    def megabytes(size: int) -> str:
        return f"{max(size / 1e6, 0.1):,.{int(size < 1e7)}f} MB"

    sizes = {name: sum(step.size for step in steps) for name, steps in plans.items()}
    if first_run and sizes.get("scryfall"):
        each = ", ".join(f"{name} {megabytes(size)}" for name, size in sizes.items() if size)
        progress.say(
            f"First run: about {megabytes(sum(sizes.values()))} to download ({each}). "
            "The catalog is stored first."
        )


def _merge(writer: Writer, results: Sequence[FeedResult], progress: Progress) -> None:
    priced = [result for result in results if result.stored["prices"]]
    if priced:
        progress.say("Merging the prices into the store")
    try:
        writer.merge()
    except (TrackerError, OSError) as error:
        if not priced:
            raise
        cause = explain(error) if isinstance(error, OSError) else str(error)
        for result in priced:
            result.errors.append(f"its prices wait for the next run's merge: {cause}")
            result.stored["prices"], result.days = 0, set()


@contextmanager
def _isolated(result: FeedResult, what: str) -> Iterator[None]:
    try:
        yield
    except (BadFileError, InputError) as error:
        later = ". The next run tries again." if isinstance(error, BadFileError) else ""
        result.errors.append(f"nothing of {what} was stored: {error}{later}")
    except TrackerError as error:
        result.errors.append(str(error))
    except OSError as error:
        result.errors.append(explain(error))
    except Exception as error:  # Even a fault of ours must not cost the other feeds their day.
        result.errors.append(f"tracker could not handle {what} ({error!r}). Please report this.")
