"""Where each card would bring the most, after fees and postage."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tracker.model.errors import InputError
from tracker.model.holdings import counted_rows
from tracker.model.languages import ENGLISH
from tracker.model.money import EUROPEAN
from tracker.model.observations import SERIES, VARIANT
from tracker.model.rates import NO_RATE, Converter
from tracker.model.scope import Scope
from tracker.model.settings import Fees
from tracker.model.words import SHOP_FLOOR_CENTS, SHOPS
from tracker.reports import ranges
from tracker.reports.holdings import (
    IDENTITY,
    all_rows,
    chosen_collections,
    doubtful_binders,
    in_game,
    without_blanks,
)
from tracker.reports.prices import ended_offers, map_prices
from tracker.reports.report import Report, make_report
from tracker.reports.valuation import discounted, discounts
from tracker.store.store import Store

SELL, LIST, BULK, NO_PRICE = "sell to shop", "list", "bulk", "no price"
COLUMNS = [
    *IDENTITY, "currency", "verdict", "market", "price", "price_day", "fees", "net", "total",
    "next_market", "next_net", "collection", "guessed",
]  # fmt: skip
_BUYERS = ("cardkingdom", "starcity")  # They buy; on every other market the user lists.
_AMERICAN = ("tcgplayer", "manapool", *_BUYERS)


def selling_scope(store: Store, scope: Scope, named: Sequence[str]) -> Scope:
    """The markets that were ``named``, else those of the settings, else the currency's region's."""
    if not scope.paper:
        raise InputError("Only paper cards can be sold here. Choose a paper market and currency.")
    region = ("cardmarket",) if scope.currency in EUROPEAN else _AMERICAN
    return scope if named else scope.on(*(store.settings.sell.markets or region))


def best_sales(store: Store, scope: Scope, name: str | None) -> Report:
    """A row for each paper holding, with its best and next best offer of the last seven days."""
    rows = counted_rows(all_rows(store, chosen_collections(store, name)))
    rows = rows[in_game(rows, scope)].reset_index(drop=True)
    rows["discount"] = discounts(rows["condition"], store.settings.discounts)
    offers = rows[[*VARIANT, "discount"]].assign(
        holding=rows.index,
        english=rows["language"].isin(["", ENGLISH]) | (rows["language"] == rows["printed_in"]),
    )
    offers = offers.merge(_newest(store, scope, set(rows["scryfall_id"])))
    offers = offers[offers["english"] | ~offers["market"].isin(_BUYERS)]
    gross = discounted(offers["cents"], offers["discount"])
    net = gross.copy()
    for market in scope.markets:
        there = offers["market"] == market
        net[there] -= _fees(gross[there], getattr(store.settings.sell, market))
    # What a shop-like market asks for a cheap card is its floor, which no seller can count on.
    at_floor = offers["market"].isin(set(SHOPS) - set(_BUYERS)) & (gross <= SHOP_FLOOR_CENTS)
    worthwhile = (net >= round(store.settings.sell.min_net * 100)) & (net > 0) & ~at_floor

    converter = Converter(store.tables, scope.currency)
    priced = offers.astype({"currency": "category"})
    price = converter.convert(priced.assign(cents=gross))
    notes = converter.notes() + doubtful_binders(rows)
    if rows["discount"].any():
        notes.append("Prices are after your discounts for condition.")
    kept = converter.convert(priced.assign(cents=net.clip(lower=0)))
    offers = offers.assign(
        verdict=np.select([~worthwhile, offers["market"].isin(_BUYERS)], [BULK, SELL], LIST),
        worthwhile=worthwhile,
        price=price / 100,
        price_day=offers["day"],
        fees=np.where(worthwhile, price - kept, np.nan) / 100,
        net=np.where(worthwhile, kept, np.nan) / 100,
        rank=offers["market"].map(scope.markets.index),
    )[price != NO_RATE]
    offers = offers.sort_values(["net", "rank"], ascending=[False, True], kind="stable")
    place = offers.groupby("holding").cumcount()
    best = offers[place == 0].set_index("holding")
    second = offers[(place == 1) & offers["worthwhile"]].set_index("holding")
    rows = rows.join(best[["verdict", "market", "price", "price_day", "fees", "net"]])
    rows = rows.join(second[["market", "net"]].add_prefix("next_")).fillna({"verdict": NO_PRICE})
    rows["total"] = (np.rint(rows["net"] * 100) * rows["quantity"]).astype(float) / 100
    rows = rows.assign(currency=scope.currency).sort_values(
        ["total", "price", "name"], ascending=[False, False, True], kind="stable"
    )
    if best.empty and (advice := ranges.why_window_is_empty(store, scope)):
        notes.append(advice)
    return make_report(store, without_blanks(rows[COLUMNS].astype({"verdict": "str"})), notes)


def _newest(store: Store, scope: Scope, ids: set[str]) -> pd.DataFrame:
    """Each variant's fresh buy price at a shop, and its fresh price on a marketplace."""

    def of_piece(rows: pd.DataFrame) -> pd.DataFrame:
        wanted = rows["market"].isin(_BUYERS) == (rows["measure"] == "buy")
        rows = rows[
            wanted & ~rows["excluded"] & (rows["day"] >= scope.first_fresh_day).astype(bool)
        ]
        rows = rows.drop_duplicates(SERIES, keep="last")
        rows = rows[~ended_offers(store, scope, rows)]
        return rows.astype(dict.fromkeys([*SERIES, "currency"], "str"))

    found = pd.concat(map_prices(store, scope, ids, of_piece, ("price", "buy")), ignore_index=True)
    return found[[*VARIANT, "market", "day", "cents", "currency"]]


def _fees(cents: pd.Series, fees: Fees) -> pd.Series:
    """What the market and the post take of one copy, sold as an order of its own."""
    commission = discounted(cents, 100 - fees.commission)
    commission = commission.clip(upper=round(fees.commission_cap * 100) or None)
    fixed = round(fees.order_fee * 100) + round(fees.postage * 100)
    return commission + discounted(cents, 100 - fees.payment) + fixed
