"""What the user's cards are worth, and how far that figure can be trusted."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from tracker.model.errors import InputError
from tracker.model.holdings import GUESSED, NOT_COUNTED, UNMATCHED, counted_rows
from tracker.model.money import TIX
from tracker.model.observations import VARIANT
from tracker.model.phrases import choose
from tracker.model.rates import NO_RATE, Converter, divide_half_up
from tracker.model.scope import Scope
from tracker.model.settings import Discounts
from tracker.reports import ranges
from tracker.reports.holdings import (
    IDENTITY,
    all_rows,
    chosen_collections,
    doubtful_binders,
    in_game,
    without_blanks,
)
from tracker.reports.report import Report, make_report
from tracker.store.store import Store

COLUMNS = [
    *IDENTITY, "currency", "price", "value", "price_day", "price_market", "stale", "cost", "gain",
    "low", "high", "collection", "rarity", "guessed", "fallback", "other_language", "discount",
    "change_7d", "change_30d",
]  # fmt: skip
GROUPS = ("binder", "set", "rarity", "collection")
_FIGURES = [
    "price", "price_day", "price_market", "stale", "low", "high", "observations", "change_7d",
    "change_30d",
]  # fmt: skip


@dataclass(frozen=True)
class Totals:
    """Money is in whole units, and everything else counts cards.

    ``cost`` and ``gain`` cover the ``costed`` cards, which have both a price and a cost.
    ``markets`` counts the priced cards. ``other_game`` are digital cards in a question about paper,
    or the reverse. ``bulk`` is what a least price left out.
    """

    value: float
    cards: int
    markets: dict[str, int]
    first_day: date | None
    last_day: date | None
    cost: float
    gain: float
    costed: int
    unpriced: int
    stale: int
    guessed: int
    fallback: int
    other_language: int
    other_game: int
    discounted: int
    bulk: int
    bulk_value: float
    not_counted: int
    unmatched: int
    unmatched_rows: int


@dataclass(frozen=True)
class Valuation:
    """``rows`` are holdings, dearest first, with more columns than a report shows."""

    names: list[str]
    scope: Scope
    rows: pd.DataFrame
    totals: Totals
    notes: list[str]


def value_collection(
    store: Store, scope: Scope, name: str | None = None, min_price: float | None = None
) -> Valuation:
    """Each holding at its own variant's current price."""
    if min_price is not None and not 0 <= min_price < np.inf:
        raise InputError(f"{min_price} is not a least price. Give an amount such as 0.50.")
    collections = chosen_collections(store, name)
    everything = all_rows(store, collections)
    rows = counted_rows(everything)
    rows = rows.assign(in_game=in_game(rows, scope))
    converter = Converter(store.tables, scope.currency)
    variants = rows.loc[rows["in_game"], VARIANT].drop_duplicates()
    figures = ranges.priced_variants(store, scope, variants, converter)
    notes = converter.notes() + (
        ranges.why_no_prices(store, scope, figures) if len(figures) else []
    )
    rows = rows.merge(figures[[*VARIANT, *_FIGURES]].assign(in_game=True), how="left")

    priced = rows["price"].notna()
    rows["discount"] = discounts(rows["condition"], store.settings.discounts).where(priced)
    cents = np.rint(rows["price"].fillna(0) * 100).astype("int64")
    value = (discounted(cents, rows["discount"].fillna(0)) * rows["quantity"]).where(priced)
    paid, cost_notes = paid_in(store, scope.currency, rows, scope.as_of)
    cost = paid * rows["quantity"]
    rows = rows.assign(
        currency=scope.currency,
        observations=rows["observations"].fillna(0).astype("int64"),
        value=value.astype(float) / 100,
        cost=cost.astype(float) / 100,
        gain=(value - cost).astype(float) / 100,
        fallback=priced & (rows["price_market"] != scope.markets[0]),
        other_language=priced & (rows["language"] != "") & (rows["language"] != rows["printed_in"]),
    ).sort_values(["value", "name", "set"], ascending=[False, True, True], kind="stable")
    bulk = rows["price"] < (min_price or 0)
    totals = _totals(rows[~bulk], rows[bulk], everything)
    shown = rows[~bulk & (rows["price"].notna() | (not min_price))]
    notes += cost_notes + doubtful_binders(rows)
    return Valuation([each.name for each in collections], scope, shown, totals, notes)


def discounts(conditions: pd.Series, settings: Discounts) -> pd.Series:
    """Per cent off for each condition."""
    by_grade = {"LP": settings.lp, "MP": settings.mp, "DMG": settings.dmg}
    by_grade |= {"MP-HP": settings.hp, "HP": settings.hp}
    return conditions.map(by_grade).astype(float).fillna(0)


def discounted(cents: pd.Series, per_cent: "pd.Series | float") -> pd.Series:
    """One copy's price after a discount, rounded half up."""
    kept = 10_000 - np.rint(np.asarray(per_cent) * 100).astype(np.int64)
    return pd.Series(divide_half_up(cents.to_numpy() * kept, np.array(10_000)), cents.index)


def paid_in(
    store: Store, currency: str, rows: pd.DataFrame, as_of: date
) -> tuple[pd.Series, list[str]]:
    """Cents paid for one copy, at the rate of its purchase day, else of its import day."""
    known = rows[rows["paid_cents"].notna() & ((rows["paid_currency"] == TIX) == (currency == TIX))]
    day = known["bought"].fillna(known["imported"])
    costs = pd.DataFrame(
        {
            "cents": known["paid_cents"],
            "currency": known["paid_currency"].astype("category"),
            "day": day.mask(day > as_of, as_of),
        }
    )
    converter = Converter(store.tables, currency, set(known["paid_currency"].unique()), "cost")
    cents = pd.Series(converter.convert(costs), known.index, "Int64")
    return cents.mask(cents == NO_RATE).reindex(rows.index), converter.notes()


def _money(amounts: pd.Series) -> float:
    return float(np.rint(amounts * 100).sum() / 100)


def _totals(rows: pd.DataFrame, bulk: pd.DataFrame, everything: pd.DataFrame) -> Totals:
    def cards(which: pd.Series, of: pd.DataFrame = rows) -> int:
        return int(of.loc[which.fillna(False).astype(bool), "quantity"].sum())

    days, costed = rows["price_day"].dropna(), rows["gain"].notna()
    markets = rows.groupby("price_market")["quantity"].sum().sort_values(ascending=False)
    return Totals(
        value=_money(rows["value"]),
        cards=int(rows["quantity"].sum()),
        markets={str(market): int(count) for market, count in markets.items()},
        first_day=days.min() if len(days) else None,
        last_day=days.max() if len(days) else None,
        cost=_money(rows.loc[costed, "cost"]),
        gain=_money(rows["gain"]),
        costed=cards(costed),
        unpriced=cards(rows["price"].isna() & rows["in_game"]),
        stale=cards(rows["stale"]),
        guessed=cards(rows["fate"] == GUESSED),
        fallback=cards(rows["fallback"]),
        other_language=cards(rows["other_language"]),
        other_game=cards(~rows["in_game"]),
        discounted=cards(rows["discount"] > 0),
        bulk=int(bulk["quantity"].sum()),
        bulk_value=_money(bulk["value"]),
        not_counted=cards(everything["fate"] == NOT_COUNTED, everything),
        unmatched=cards(everything["fate"] == UNMATCHED, everything),
        unmatched_rows=int((everything["fate"] == UNMATCHED).sum()),
    )


def holding_rows(store: Store, valuation: Valuation) -> Report:
    """A row for each holding."""
    return make_report(store, without_blanks(valuation.rows[COLUMNS]), valuation.notes)


def group_rows(store: Store, valuation: Valuation, by: str) -> Report:
    """A row for each binder, set, rarity or collection, dearest first."""
    by, rows = choose("grouping", by, GROUPS), valuation.rows
    sums = pd.DataFrame(
        {
            "quantity": rows["quantity"],
            "value": np.rint(rows["value"] * 100),
            "cost": np.rint(rows["cost"].where(rows["gain"].notna()) * 100),
            "gain": np.rint(rows["gain"] * 100),
            "unpriced": rows["quantity"].where(rows["price"].isna(), 0),
        }
    )
    groups = sums.groupby(rows[by].fillna("")).sum(min_count=1)
    groups[["value", "cost", "gain"]] /= 100
    groups.insert(1, "currency", valuation.scope.currency)
    if by == "set":
        groups["set_name"] = rows.groupby("set")["set_name"].first()
    groups = groups.sort_values("value", ascending=False, kind="stable").reset_index()
    return make_report(store, without_blanks(groups), valuation.notes)
