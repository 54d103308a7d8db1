"""From eBay's rows to sales that count, and from those to one observation a variant and day."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from tracker.feeds.feed import Delivery
from tracker.matching.title_words import PICK
from tracker.matching.titles import TitleMatcher
from tracker.matching.variants import under_current_ids
from tracker.model.days import FIRST_DAY, latest_day
from tracker.model.errors import InputError
from tracker.model.observations import VARIANT, day_numbers, make_observations, withdrawn
from tracker.model.rates import NO_RATE, Converter
from tracker.model.tables import TABLES, Tables, make_table

ACCEPTED_OFFER = "accepted offer"
MAYBE_OFFER = "may be an accepted offer"
PRICE_RANGE = "price range"
LOOSE_MATCH = "loose match"
_NO_RATE = "no exchange rate"
REJECTED = "rejected by you"
COUNTED = "counted"

_KEY = list(TABLES["sales"].key)
_DAY = [*VARIANT, "day"]


class Sale(NamedTuple):
    """One sold listing. ``reason`` is set if more than its title keeps it from counting."""

    item_id: str
    title: str
    day: date
    cents: int
    currency: str
    source: str
    reason: str | None = None


class Judge:
    """Decides which sales count, and keeps each day's median in step with them."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    @cached_property
    def _titles(self) -> TitleMatcher:
        return TitleMatcher(self._tables)

    def deliver(self, sales: Sequence[Sale], delivery: Delivery, about: str | None = None) -> None:
        """Fill a delivery with the sales and the medians of every day that they touch."""
        possible = [sale for sale in sales if FIRST_DAY <= sale.day <= latest_day()]
        delivery.unreadable += len(sales) - len(possible)
        if not possible:
            return
        rows = self._judged(possible, about)
        stored = under_current_ids(self._tables, self._tables.read("sales"))
        before = stored.merge(rows[_KEY])
        # The user's word stands. A sale that counted goes on counting when a vaguer page shows it
        # again: it is taken back only for a fact about the sale, or given to another printing.
        firm = rows["reason"].isna() | rows["reason"].isin([ACCEPTED_OFFER, PRICE_RANGE, PICK])
        by_rank = [
            before[before["reason"] == REJECTED],
            rows[firm],
            before[before["reason"].isna()],
            rows,
        ]
        _replace(stored, pd.concat(by_rank).drop_duplicates(_KEY, ignore_index=True), delivery)

    def overrule(self, item_id: str, count: bool) -> Delivery:
        """Stop counting an item's sales, or count them again."""
        stored = under_current_ids(self._tables, self._tables.read("sales"))
        reasons = stored["reason"]
        rows = stored[
            (stored["item_id"] == item_id) & (reasons == REJECTED if count else reasons.isna())
        ]
        if rows.empty:
            which = "rejected" if count else "counted"
            raise InputError(
                f"No {which} sale has the item {item_id!r}. `tracker sales` lists them."
            )
        delivery = Delivery()
        _replace(
            stored,
            rows.assign(reason=pd.Series(None if count else REJECTED, rows.index, "str")),
            delivery,
        )
        return delivery

    def medians(self) -> list[pd.DataFrame]:
        """The observations that follow from all the stored sales."""
        stored = under_current_ids(self._tables, self._tables.read("sales"))
        counting = stored[stored["reason"].isna()]
        return _medians(counting, counting[_DAY].drop_duplicates())

    def _judged(self, sales: Sequence[Sale], about: str | None) -> pd.DataFrame:
        rows = pd.DataFrame(sales).astype({"reason": "str"})
        matches = pd.DataFrame(
            [self._titles.match(sale.title, about) for sale in sales], dtype="str"
        )
        rows = make_table(
            "sales",
            rows.assign(
                scryfall_id=matches["scryfall_id"],
                finish=matches["finish"],
                reason=rows["reason"].fillna(matches["reason"]),
                usd_cents=0,
            ),
        )
        dollars = Converter(self._tables, "USD", set(rows["currency"])).convert(
            rows.astype({"currency": "category"})
        )
        rows["usd_cents"] = pd.Series(dollars, dtype="Int64").mask(dollars == NO_RATE)
        rows["reason"] = rows["reason"].mask(rows["reason"].isna() & (dollars == NO_RATE), _NO_RATE)
        return rows


def _replace(stored: pd.DataFrame, rows: pd.DataFrame, delivery: Delivery) -> None:
    before = stored.merge(rows[_KEY])
    both = pd.concat([before, rows])
    delivery.rows.update(rows["reason"].fillna(COUNTED))
    news = rows[~both.duplicated().to_numpy()[len(before) :]]
    delivery.repeat = news.empty
    if len(news):
        delivery.tables["sales"] = news
    touched = both.loc[both["reason"].isna(), _DAY].drop_duplicates()
    everything = pd.concat([rows, stored]).drop_duplicates(_KEY)
    delivery.observations = _medians(everything[everything["reason"].isna()], touched)


def _medians(counting: pd.DataFrame, touched: pd.DataFrame) -> list[pd.DataFrame]:
    medians = counting.merge(touched).groupby(_DAY, as_index=False)["usd_cents"].median()
    days = touched.merge(medians, how="left")
    if days.empty:
        return []
    left = days["usd_cents"].notna().to_numpy()
    observations = make_observations(
        scryfall_id=days["scryfall_id"],
        finish=days["finish"],
        market="ebay",
        measure="price",
        day=day_numbers(days["day"]),
        cents=(days["usd_cents"].fillna(1) + 0.5).to_numpy(float).astype(np.int64),
        feed="ebay",
    )
    return [observations[left], withdrawn(observations[~left])]
