"""Noticing that a feed's whole list looks broken, before it is merged."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd

from tracker.model.days import numbered_day
from tracker.model.observations import SERIES, codes, day_numbers
from tracker.store.prices import Prices

_SAMPLE = 400  # Printings: those with the lowest ids, which is as good as at random.
_REFERENCE_DAYS = 14
_FEWEST = 10  # Prices, below which nothing can be said against an earlier list.
_FEWEST_ALONE = 100  # The same, with no earlier list.
_FLAT_SHARE = 0.95
_SHIFT = 5


class Screening:
    """Watches one delivery's prices go by, then judges each market's list of each day."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, date]] = Counter()
        self._ids: list[str] = []
        self._samples: list[pd.DataFrame] = []

    def add(self, observations: pd.DataFrame) -> None:
        """Count the prices, and keep a sample of them."""
        is_price = (observations["measure"] == "price").to_numpy()
        if observations.empty:
            return
        markets = observations["market"].cat.categories
        lists = day_numbers(observations["day"]) * len(markets) + codes(observations["market"])
        counts = np.bincount(lists[is_price])
        for key in np.flatnonzero(counts):
            day, market = divmod(int(key), len(markets))
            self._counts[markets[market], numbered_day(day)] += int(counts[key])
        ids, code = observations["scryfall_id"].cat.categories, codes(observations["scryfall_id"])
        present = ids[np.flatnonzero(np.bincount(code))]
        self._ids = sorted({*self._ids, *present.sort_values()[:_SAMPLE]})[:_SAMPLE]
        sample = observations.loc[ids.isin(self._ids)[code], [*SERIES, "day", "cents"]]
        self._samples.append(sample.astype(dict.fromkeys(SERIES, "str")))

    def sizes(self) -> dict[tuple[str, date], int]:
        """The length of each market's list on the newest day."""
        newest = max((day for _, day in self._counts), default=None)
        return {key: count for key, count in self._counts.items() if key[1] == newest}

    def faults(self, prices: Prices, usual: Mapping[str, Any]) -> dict[tuple[str, date], str]:
        """What is wrong with which list. ``usual`` has each market's last accepted length."""
        found = {}
        for (market, day), size in self.sizes().items():
            if usual.get(market, 0) >= _FEWEST and size < usual[market] / 2:
                found[market, day] = f"it has {size:,} prices where the last had {usual[market]:,}"
        if self._samples:
            sample = self._with_reference(prices)
            for (market_key, day_key, measure), rows in sample.groupby(
                ["market", "day", "measure"]
            ):
                if fault := _fault(rows, can_be_flat=measure != "price"):
                    found[str(market_key), date.fromisoformat(str(day_key))] = fault
        return found

    def _with_reference(self, prices: Prices) -> pd.DataFrame:
        sample = pd.concat(self._samples)
        sample = sample[sample["scryfall_id"].isin(self._ids)]
        sample = sample.drop_duplicates([*SERIES, "day"], keep="last")
        first, last = sample["day"].min(), sample["day"].max()
        where = {"market": set(sample["market"])}
        stored = prices.read(self._ids, first - timedelta(days=_REFERENCE_DAYS), last, where)
        stored = stored.astype(dict.fromkeys(SERIES, "str"))
        # A file of many days is also its own reference.
        known = pd.concat([stored, sample] if last > first else [stored])
        typical = known.groupby(SERIES)["cents"].median().rename("typical")
        return sample.join(typical, on=SERIES)


def _commonest_share(values: pd.Series) -> float:
    return float(values.value_counts(normalize=True).max())


def _fault(rows: pd.DataFrame, can_be_flat: bool) -> str | None:
    """Buy prices and cheapest offers ``can_be_flat``: most cards sit at a floor."""
    compared = rows.dropna(subset="typical")
    enough = len(compared) >= _FEWEST
    was_varied = enough and _commonest_share(compared["typical"]) < 0.5
    if (was_varied or (len(rows) >= _FEWEST_ALONE and not can_be_flat)) and _commonest_share(
        rows["cents"]
    ) >= _FLAT_SHARE:
        return "nearly every card has the same price"
    if enough:
        shift = float((compared["cents"] / compared["typical"]).median())
        if (times := max(shift, 1 / shift)) >= _SHIFT:
            return f"most cards are {times:,.0f} times {'dearer' if shift > 1 else 'cheaper'}"
    return None
