"""The ``price`` observations that a report works from."""

from collections.abc import Collection, Iterable
from datetime import date

import pandas as pd

from tracker.model.observations import KEY
from tracker.model.scope import Scope
from tracker.store.store import Store


def read_prices(
    store: Store, scope: Scope, shards: Iterable[str], ids: Collection[str] | None, first: date
) -> pd.DataFrame:
    """The scope's markets from ``first`` through the as-of day, sorted by series and day."""
    where: dict[str, Collection[str]] = {"measure": ["price"], "market": scope.markets}
    if ids is not None:
        where["scryfall_id"] = ids
    return store.prices.read(shards, first, scope.as_of, where, [*KEY, "cents", "currency", "feed"])
