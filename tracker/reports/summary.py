"""Everything that ``show`` says about one printing."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from tracker.matching.cards import find_card
from tracker.matching.names import FACE_JOINT
from tracker.matching.treatments import marks, treatments
from tracker.model.days import FIRST_DAY
from tracker.model.rates import Converter
from tracker.model.scope import ONLINE, Scope
from tracker.model.tables import records
from tracker.model.words import EBAY_CATEGORY
from tracker.reports import lineage, ranges
from tracker.reports.crosscheck import market_rows
from tracker.reports.report import Report, make_report
from tracker.store.store import Store

Row = dict[str, Any]

_PRINTING = [
    "scryfall_id", "oracle_id", "name", "set", "set_name", "collector_number", "rarity",
    "released", "language", "treatment",
]  # fmt: skip
_PRICE = ["price", "price_day", "price_market", "feed", "native_price", "native_currency", "stale"]
_MARKET = [
    "market", *_PRICE, "low", "high", "mean", "observations", "stock", "buy", "buy_day", "excluded",
]  # fmt: skip
_CURRENT = list(dict.fromkeys([*_PRICE, *ranges.COLUMNS[ranges.COLUMNS.index("low") :]]))


@dataclass(frozen=True)
class FinishSummary:
    """One variant. ``earlier`` is its last price before the window, when it has no current one."""

    finish: str
    current: Row | None
    earlier: Row | None
    markets: list[Row]
    verdict: str | None
    spread: float | None
    ebay_search: str | None


@dataclass(frozen=True)
class Summary:
    """A printing, its finishes and its lineage. The lineage's notes hold for all of it."""

    printing: Row
    scope: Scope
    finishes: list[FinishSummary]
    lineage: Report
    simulated: bool

    @property
    def own_rows(self) -> pd.DataFrame:
        """The lineage's rows for this printing."""
        rows = self.lineage.rows
        return rows[rows["scryfall_id"] == str(self.printing["scryfall_id"])]


def summarise_card(store: Store, scope: Scope, card: str) -> Summary:
    """The printing that ``card`` names, or the ordinary one for a bare name."""
    store.require_catalog()
    found = find_card(store.tables, card)
    chosen = found.one_printing(scope.as_of)
    notes = []
    if scope.paper and not chosen["paper"]:
        notes.append("This printing is digital, so it has no paper price; tickets are shown.")
        scope = scope.on(ONLINE)
    printings = found.lineage[found.lineage["oracle_id"] == chosen["oracle_id"]]
    scryfall_id = chosen["scryfall_id"]
    if len(
        store.tables.read("migrations", where={"old_id": [scryfall_id], "strategy": ["delete"]})
    ):
        notes.append("Scryfall has deleted this printing from its catalog; its history is kept.")

    # A converter for each question, so that no observation is counted twice as left out.
    def converter() -> Converter:
        return Converter(store.tables, scope.currency)

    relatives = lineage.priced_lineage(store, scope, printings, of_lineage := converter())
    own = relatives[relatives["scryfall_id"] == scryfall_id]
    markets = market_rows(store, scope.on_every_market(), [scryfall_id], of_markets := converter())
    unpriced = own["price"].isna()
    earlier = _earlier(store, scope, scryfall_id, converter()) if unpriced.any() else own[:0]
    earlier = earlier[earlier["finish"].isin(own.loc[unpriced, "finish"])].dropna(subset="price")
    finishes = []
    for finish in own["finish"]:
        judged = _first(markets, finish, ["verdict", "spread"]) or {}
        finishes.append(
            FinishSummary(
                finish,
                _first(own[~unpriced], finish, _CURRENT),
                _first(earlier, finish, _PRICE),
                records(markets.loc[markets["finish"] == finish, _MARKET]),
                judged.get("verdict"),
                judged.get("spread"),
                _ebay_search(chosen, finish) if scope.paper else None,
            )
        )
    notes += of_lineage.notes() or of_markets.notes()
    if markets.empty and (advice := ranges.why_window_is_empty(store, scope)):
        notes.append(advice)
    facts = printings[printings["scryfall_id"] == scryfall_id]
    return Summary(
        records(facts.assign(treatment=treatments(facts))[_PRINTING])[0],
        scope,
        finishes,
        make_report(store, relatives[lineage.COLUMNS], notes),
        store.simulated,
    )


def _ebay_search(printing: pd.Series, finish: str) -> str:
    """The link to eBay's sold listings, for the user to open. It is never fetched."""
    name = printing["name"].split(FACE_JOINT)[0]
    family = "" if pd.isna(printing["set_name"]) else printing["set_name"].removesuffix(" Promos")
    words = [name, family, *marks(printing.to_dict())[:1], "" if finish == "nonfoil" else finish]
    search = " ".join(re.findall(r"\w[\w']*", " ".join(words)))
    query = {"_nkw": search, "_sacat": EBAY_CATEGORY, "LH_Sold": 1, "LH_Complete": 1}
    return f"https://www.ebay.com/sch/i.html?{urlencode(query)}"


def _first(rows: pd.DataFrame, finish: str, columns: list[str]) -> Row | None:
    return next(iter(records(rows.loc[rows["finish"] == finish, columns])), None)


def _earlier(store: Store, scope: Scope, scryfall_id: str, converter: Converter) -> pd.DataFrame:
    first: date = min(FIRST_DAY, scope.first_day)
    all_time = replace(scope, days=(scope.as_of - first).days + 1)
    return ranges.market_figures(store, all_time, [scryfall_id], converter, current_only=True)
