"""Every variant of one card, side by side on price, scarcity and demand."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tracker.matching.cards import find_card
from tracker.matching.treatments import ORDINARY, ordinary_printing, treatments
from tracker.matching.variants import under_current_ids
from tracker.model.observations import VARIANT
from tracker.model.rates import Converter
from tracker.model.scope import Scope
from tracker.model.words import SHOPS
from tracker.reports import ranges
from tracker.reports.crosscheck import market_rows
from tracker.reports.report import Report, make_report
from tracker.store.store import Store

COLUMNS = [
    *ranges.COLUMNS, "treatment", "set_name", "premium", "ask", "ask_market", "ask_day", "stock",
    "rarity", "promo", "serialized", "reserved", "edhrec_rank", "buy_ratio", "sales",
]  # fmt: skip


@dataclass(frozen=True)
class Lineage:
    """A row for each variant, and in ``markets`` a row for each variant and paper market."""

    rows: pd.DataFrame
    markets: pd.DataFrame
    notes: list[str]


def variants(store: Store, scope: Scope, card: str) -> Report:
    """The whole lineage of the card, whichever of its printings was named."""
    store.require_catalog()
    lineage = compared_lineage(store, scope, find_card(store.tables, card).lineage)
    notes = lineage.notes + ranges.why_no_prices(store, scope, lineage.rows)
    return make_report(store, lineage.rows[COLUMNS], notes)


def priced_lineage(
    store: Store, scope: Scope, printings: pd.DataFrame, converter: Converter
) -> pd.DataFrame:
    """The printings' variants with their treatments and current figures, oldest set first."""
    # A reversible printing repeats the card's name, and belongs with its set all the same.
    named = printings.assign(treatment=treatments(printings), own_name=printings["name"], name="")
    named["released"] = named.groupby("set")["released"].transform("min")
    rows = ranges.variants_in_order(named, scope)
    rows["name"] = rows.pop("own_name")
    return ranges.priced_variants(store, scope, rows, converter)


def compared_lineage(store: Store, scope: Scope, printings: pd.DataFrame) -> Lineage:
    """The priced lineage, with what speaks for each variant's scarcity and demand."""
    # A converter for each question, so that no observation is counted twice as left out.
    own, wide = Converter(store.tables, scope.currency), Converter(store.tables, scope.currency)
    rows = priced_lineage(store, scope, printings, own)
    markets = market_rows(store, scope.on_every_market(), set(rows["scryfall_id"]), wide)
    fresh = markets[~markets["stale"].fillna(True).astype(bool)]
    shops = fresh[fresh["market"].isin(SHOPS)]
    asks = shops.sort_values("price", kind="stable").drop_duplicates(VARIANT)
    asks = asks.rename(columns={"price": "ask", "market": "ask_market", "price_day": "ask_day"})
    ratios = shops.assign(buy_ratio=(shops["buy"] / shops["price"] * 100).round(1))
    cards = store.tables.read(
        "cards", ["oracle_id", "reserved", "edhrec_rank"], {"oracle_id": set(rows["oracle_id"])}
    )
    rows = (
        rows.merge(cards, how="left", on="oracle_id")
        .merge(asks[[*VARIANT, "ask", "ask_market", "ask_day"]], how="left", on=VARIANT)
        .join(markets.groupby(VARIANT)["stock"].sum(min_count=1), on=VARIANT)
        .join(ratios.groupby(VARIANT)["buy_ratio"].max(), on=VARIANT)
    )
    rows["serialized"] = rows["treatment"].str.contains("serialized")
    rows["premium"] = _premiums(store, scope, rows, fresh)
    rows["sales"] = _sales_seen(store, scope, rows)
    return Lineage(rows, markets, own.notes() or wide.notes())


def _premiums(store: Store, scope: Scope, rows: pd.DataFrame, fresh: pd.DataFrame) -> pd.Series:
    """Per cent over the plain copy, both freshly priced on the variant's own market.

    The plain copy is the ordinary nonfoil of the set, else of its parent set, else of the card.
    """
    plain = rows[(rows["treatment"] == ORDINARY) & (rows["finish"] == "nonfoil")]
    if plain.empty:
        return pd.Series(np.nan, rows.index)
    of_set = plain.drop_duplicates("set").set_index("set")["scryfall_id"]
    sets = store.tables.read("sets", ["set", "parent_set"], {"set": set(rows["set"])})
    parents = rows["set"].map(sets.set_index("set")["parent_set"])
    usual = ordinary_printing(plain, scope.as_of)
    base = rows["set"].map(of_set).fillna(parents.map(of_set)).fillna(usual["scryfall_id"])
    prices = fresh[fresh["finish"] == "nonfoil"].set_index(["scryfall_id", "market"])[
        "native_price"
    ]
    wanted = pd.MultiIndex.from_arrays([base, rows["price_market"]])
    premium = (rows["native_price"] / prices.reindex(wanted).to_numpy() - 1) * 100
    is_base = (rows["scryfall_id"] == base) & (rows["finish"] == "nonfoil")
    return premium.round(1).mask(is_base | rows["stale"].fillna(True).astype(bool))


def _sales_seen(store: Store, scope: Scope, rows: pd.DataFrame) -> pd.Series:
    """eBay sales that count, in the window; unknown where no sale of any card was loaded."""
    if "ebay" in scope.hidden or not store.tables.has("sales"):
        return pd.Series(pd.NA, rows.index, "Int64")
    sales = under_current_ids(store.tables, store.tables.read("sales", [*VARIANT, "day", "reason"]))
    sales = sales[sales["reason"].isna() & sales["day"].between(scope.first_day, scope.as_of)]
    counts = rows[VARIANT].join(sales.groupby(VARIANT).size().rename("sales"), on=VARIANT)
    return counts["sales"].astype("Int64")
