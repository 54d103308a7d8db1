"""What each market says about a variant, and whether they agree."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from tracker.matching.cards import find_card
from tracker.model.observations import VARIANT
from tracker.model.rates import NO_RATE, Converter
from tracker.model.scope import Scope
from tracker.model.words import SHOP_FLOOR_CENTS, SHOPS
from tracker.reports import ranges
from tracker.reports.prices import ended_offers, read_prices
from tracker.reports.report import Report, make_report
from tracker.store.store import Store

COLUMNS = [
    "scryfall_id", "name", "set", "collector_number", "finish", "currency", "market", "price",
    "price_day", "stale", "low", "high", "observations", "stock", "buy", "buy_day", "feed",
    "excluded", "spread", "verdict",
]  # fmt: skip
AGREE, DIVERGE, SINGLE, STALE = "agree", "diverge", "single market", "stale"

# Two prices disagree when the dearer is this many times the other, and the gap is worth noticing.
_MARKET_RATIO = 1.5
_SHOP_RATIO = 2.0  # When the dearer is a shop's asking price, which carries its margin.
_LEAST_GAP = 0.5  # In the dearer market's own dollars or euros.
_AT_MARKET = [*VARIANT, "market"]


def crosscheck(store: Store, scope: Scope, card: str, finish: str | None = None) -> Report:
    """A row for each variant of the card and each of the scope's markets that has a figure."""
    store.require_catalog()
    variants = ranges.variants_in_order(find_card(store.tables, card).printings, scope)
    if finish is not None:
        variants = variants[variants["finish"] == ranges.check_finish(finish, variants)]
    converter = Converter(store.tables, scope.currency)
    markets = market_rows(store, scope, set(variants["scryfall_id"]), converter)
    rows = variants.merge(markets, on=VARIANT).assign(currency=scope.currency)
    notes = converter.notes()
    if rows.empty:
        notes += ranges.why_no_prices(store, scope, variants.assign(price=np.nan))
    return make_report(store, rows[COLUMNS], notes)


def market_rows(
    store: Store, scope: Scope, ids: Collection[str], converter: Converter
) -> pd.DataFrame:
    """Each market's figures with its stock and buy price, and the variant's spread and verdict."""
    figures = ranges.market_figures(store, scope, ids, converter)
    recent = read_prices(store, scope, ids, ("price", "buy"), stock=True)
    recent = recent[(recent["day"] >= scope.first_fresh_day).astype(bool) & ~recent["excluded"]]
    ended = ended_offers(store, scope, recent)
    recent = recent.assign(stock=recent["stock"].mask(ended & (recent["measure"] == "price"), 0))
    bids = recent[(recent["measure"] == "buy") & ~ended]
    cents = converter.convert(bids)
    bids = bids.assign(buy=cents / 100, buy_day=bids["day"])[cents != NO_RATE]

    def newest(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        rows = rows[[*_AT_MARKET, *columns]].astype(dict.fromkeys(_AT_MARKET, "str"))
        return rows.dropna().drop_duplicates(_AT_MARKET, keep="last")

    rows = figures.assign(market=figures["price_market"])
    rows = rows.merge(newest(bids, ["buy", "buy_day"]), how="outer", on=_AT_MARKET)
    rows = rows.merge(newest(recent, ["stock"]), how="left", on=_AT_MARKET)
    rows[["observations", "excluded"]] = (
        rows[["observations", "excluded"]].fillna(0).astype("int64")
    )
    rows = rows.join(_verdicts(rows), on=VARIANT)
    return rows.sort_values("market", key=lambda at: at.map(scope.markets.index), kind="stable")


def _verdicts(rows: pd.DataFrame) -> pd.DataFrame:
    priced = rows[rows["observations"] > 0]
    fresh = priced.loc[~priced["stale"].astype(bool), [*_AT_MARKET, "price", "native_price"]]
    pairs = fresh.merge(fresh, on=VARIANT, suffixes=("", "_other"))
    shop = pairs["market"].isin(SHOPS)
    at_floor = shop & (pairs["native_price"] <= SHOP_FLOOR_CENTS / 100)
    # In whole cents, so that a pair exactly on a limit is judged the same everywhere.
    dear, cheap = (pairs["price"] * 100).round(), (pairs["price_other"] * 100).round()
    gap = (dear - cheap) * pairs["native_price"] / dear
    pairs["diverges"] = (
        (dear > cheap * np.where(shop, _SHOP_RATIO, _MARKET_RATIO))
        & (gap.round(2) > _LEAST_GAP)
        & ~at_floor
    )
    verdicts = fresh.groupby(VARIANT)["price"].agg(["size", "min", "max"])
    verdicts = verdicts.join(pairs.groupby(VARIANT)["diverges"].any())
    verdicts = verdicts.reindex(priced.groupby(VARIANT).size().index)
    conditions = [verdicts["size"].isna(), verdicts["size"] == 1, verdicts["diverges"].eq(True)]
    spread = (verdicts["max"] / verdicts["min"] - 1) * 100
    return pd.DataFrame(
        {
            "spread": spread.where((verdicts["size"] > 1) & (verdicts["min"] > 0)).round(1),
            "verdict": np.select(conditions, [STALE, SINGLE, DIVERGE], AGREE),
        },
        verdicts.index,
    )
