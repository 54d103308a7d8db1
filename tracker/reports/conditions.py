"""The conditions that the user wants to hear of, and whether each holds."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from tracker.model.holdings import Collection
from tracker.model.observations import VARIANT
from tracker.model.scope import FRESH_DAYS, Scope
from tracker.model.tables import records
from tracker.reports.freshness import freshness
from tracker.reports.lists import watched_variants
from tracker.reports.movers import with_moves
from tracker.reports.valuation import value_collection
from tracker.reports.value_history import value_history
from tracker.store.store import Store

BELOW, ABOVE, RISE, FALL, HIGH, LOW = "below", "above", "rise", "fall", "high", "low"
COLLECTION, FEED = "collection", "feed"


@dataclass(frozen=True)
class Condition:
    """``holds`` is ``None`` where it cannot be known, as for a stale price.

    A condition is about a change unless it is a ``level``. A change is news only against an earlier
    day on the same ``basis``: the same market, or the same cards.
    """

    key: str
    kind: str
    holds: bool | None
    day: date
    facts: dict[str, Any]
    basis: str = ""
    level: bool = False


def watch_conditions(store: Store, scope: Scope) -> Iterator[Condition]:
    """Each watched variant's own conditions; one that has none gets the settings' move."""
    watched = watched_variants(store)
    own = watched[["below_cents", "above_cents", "move"]].notna().any(axis=1)
    own |= watched["new_low"] | watched["new_high"]
    watched = watched.assign(
        move=watched["move"].where(own, store.settings.alerts.move or None),
        move_days=watched["move_days"].fillna(FRESH_DAYS),
        limit_currency=watched["limit_currency"].fillna(scope.currency),
    )
    for (currency, days), part in watched.groupby(["limit_currency", "move_days"]):
        terms = store.settings.scope(scope.as_of, currency=str(currency))
        for row in records(with_moves(store, terms, part, int(str(days))).rows):
            yield from _of_variant(row | {"window": terms.days}, scope.as_of)


def _of_variant(row: dict[str, Any], as_of: date) -> Iterator[Condition]:
    fresh = row["price"] is not None and not row["stale"]
    cents, own = (round((row[name] or 0) * 100) for name in ("price", "market_price"))
    change, tests = row["change_percent"], dict[tuple[str, object], bool | None]()
    if row["below_cents"]:
        tests[BELOW, f"{row['below_cents']} {row['currency']}"] = cents < row["below_cents"]
    if row["above_cents"]:
        tests[ABOVE, f"{row['above_cents']} {row['currency']}"] = cents > row["above_cents"]
    for kind, sign in ((RISE, 1), (FALL, -1)) if row["move"] else ():
        size = f"{row['move']} {row['move_days']}"
        tests[kind, size] = None if change is None else sign * change >= row["move"]
    # An extreme holds for as long as it is under a week old, so a slow climb is told once.
    for kind, sign in ((HIGH, 1), (LOW, -1)):
        settled, prior = row[f"settled_{kind}"], row[f"prior_{kind}"]
        if row[f"new_{kind}"]:
            beyond = settled and sign * (own - settled) > 0 and sign * (own - prior) >= 0
            tests[kind, ""] = None if settled is None else bool(beyond)
    for (kind, term), holds in tests.items():
        key = " ".join([*(row[name] for name in VARIANT), kind, str(term)]).strip()
        day, level = row["price_day"] or as_of, kind in (BELOW, ABOVE)
        yield Condition(
            key, kind, holds if fresh else None, day, row, row["price_market"] or "", level
        )


def fingerprint(collection: Collection) -> str:
    """A short text that changes whenever the collection's cards do."""
    held = collection.judged()[[*VARIANT, "quantity", "fate"]]
    return hashlib.sha256(pd.util.hash_pandas_object(held).to_numpy().tobytes()).hexdigest()[:12]


def collection_conditions(store: Store, scope: Scope, collection: Collection) -> list[Condition]:
    """Whether the total rose, or fell, by the settings' per cent in a week."""
    limit = store.settings.alerts.collection_move
    if not limit:
        return []
    valuation = value_collection(store, scope, collection.name)
    values, day = value_history(store, valuation).days["value"], valuation.totals.last_day
    change, facts = None, dict[str, Any]()
    if day and day >= scope.first_fresh_day and len(values) > FRESH_DAYS:
        before = values.iloc[-1 - FRESH_DAYS]
        change = round((values.iloc[-1] / before - 1) * 100, 1) if before else None
        facts = {"valuation": valuation, "change": change, "before": before}
        facts |= {"low": values.min(), "high": values.max()}
    return [
        Condition(
            f"{COLLECTION} {kind} {collection.name}",
            COLLECTION,
            None if change is None else bool(sign * change >= limit),
            day or scope.as_of,
            facts,
            fingerprint(collection),
        )
        for kind, sign in ((RISE, 1), (FALL, -1))
    ]


def feed_conditions(store: Store, day: date) -> Iterator[Condition]:
    """Whether each feed is stale. That is known only on a day on which it was tried."""
    for row in freshness(store, day):
        holds = bool(row["stale"]) if row["last_run"] and row["last_run"] >= day else None
        yield Condition(f"{FEED} {row['feed']}", FEED, holds, day, row, level=True)
