"""The charts of a page, by the names that its links use."""

from tracker.model.phrases import choose
from tracker.model.scope import Scope
from tracker.reports.overview import Overview, lineage_overview, set_overview
from tracker.reports.timeline import FamilyTimeline, Timeline, family_timeline, timeline
from tracker.store.store import Store


def page_chart(
    store: Store, scope: Scope, kind: str, subject: str, finish: str | None
) -> Timeline | FamilyTimeline | Overview:
    """``subject`` is a card, or for the kind ``set`` a set code."""
    kind = choose("chart", kind, ["variant", "family", "lineage", "set"])
    if kind == "variant":
        return timeline(store, scope, subject, finish)
    if kind == "family":
        return family_timeline(store, scope, subject)
    return (lineage_overview if kind == "lineage" else set_overview)(store, scope, subject)
