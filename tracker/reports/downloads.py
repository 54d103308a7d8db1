"""The CSV files of a page, by the names that its links use."""

from tracker.model.phrases import choose
from tracker.model.scope import Scope
from tracker.reports import crosscheck, history, lineage, listings
from tracker.reports.report import Report
from tracker.store.store import Store


def download(store: Store, scope: Scope, kind: str, subject: str) -> Report:
    """``subject`` is a card, a set code or an artist, as the kind demands."""
    match choose("download", kind, ["history", "crosscheck", "variants", "set", "artist"]):
        case "history":
            return history.history(store, scope, subject)
        case "crosscheck":
            return crosscheck.crosscheck(store, scope.on_every_market(), subject)
        case "variants":
            return lineage.variants(store, scope, subject)
        case "set":
            return listings.set_listing(store, scope, subject).report
    return listings.artist_listings(store, scope, [subject])[0].report
