"""The ``price`` observations that a report works from."""

from collections.abc import Collection
from datetime import date

import pandas as pd

from tracker.model.observations import KEY
from tracker.model.scope import Scope
from tracker.store.files import Between
from tracker.store.store import Store


def read_prices(
    store: Store, scope: Scope, ids: Collection[str] | Between, first: date
) -> pd.DataFrame:
    """The scope's markets from ``first`` through the as-of day, sorted by series and day."""
    where = {"measure": ("price",), "market": scope.markets}
    return store.prices.read(ids, first, scope.as_of, where, [*KEY, "cents", "currency", "feed"])
