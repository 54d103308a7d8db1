"""How fresh each feed is."""

from datetime import timedelta
from typing import Any

from tracker.model import days
from tracker.model.scope import FRESH_DAYS
from tracker.model.words import FEEDS
from tracker.store.store import Store

_RUNS = 400  # Over a year of daily runs.


def freshness(store: Store) -> list[dict[str, Any]]:
    """For each feed: its last outcome, when it last worked, and the newest day it delivered."""
    rows: dict[str, dict[str, Any]] = {
        feed: {"feed": feed, "status": None, "error": None, "worked": None, "newest_day": None}
        for feed in FEEDS
    }
    for run in store.recent_runs(_RUNS):
        for result in (result for result in run["feeds"] if result["feed"] in rows):
            row = rows[result["feed"]]
            # A feed without its key can still be fed from files.
            if row["status"] is None or (row["status"] == "not set up" and result["stored"]):
                row["status"], row["error"] = result["status"], " ".join(result["errors"]) or None
            if result["status"] in ("stored", "unchanged"):
                row["worked"] = row["worked"] or run["started"][:10]
            row["newest_day"] = max(row["newest_day"] or "", result.get("newest_day") or "") or None
    last_stale_day = (days.today() - timedelta(days=FRESH_DAYS)).isoformat()
    return [row | {"stale": (row["newest_day"] or "9") <= last_stale_day} for row in rows.values()]
