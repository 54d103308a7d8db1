"""Everything that ``show`` says about one printing."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import pandas as pd

from tracker.matching.cards import find_card
from tracker.matching.treatments import treatments
from tracker.model.days import FIRST_DAY
from tracker.model.scope import ONLINE, Scope
from tracker.model.tables import records
from tracker.reports import lineage, ranges
from tracker.reports.rates import Converter
from tracker.reports.report import Report, make_report
from tracker.store.store import Store

Row = dict[str, Any]

_PRINTING = [
    "scryfall_id", "oracle_id", "name", "set", "set_name", "collector_number", "rarity",
    "released", "language", "treatment",
]  # fmt: skip
_PRICE = ["price", "price_day", "price_market", "feed", "native_price", "native_currency", "stale"]
_MARKET = [*_PRICE, "low", "high", "mean", "observations"]
_CURRENT = list(dict.fromkeys([*_PRICE, *ranges.COLUMNS[ranges.COLUMNS.index("low") :]]))


@dataclass(frozen=True)
class FinishSummary:
    """One variant. ``earlier`` is its last price before the window, when it has no current one."""

    finish: str
    current: Row | None
    earlier: Row | None
    markets: list[Row]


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
        scope = store.settings.scope(scope.as_of, scope.days, markets=[ONLINE])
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
    everywhere = scope.on_every_market()
    markets = ranges.market_figures(store, everywhere, [scryfall_id], of_markets := converter())
    markets = markets.sort_values("price_market", key=lambda at: at.map(everywhere.markets.index))
    unpriced = own["price"].isna()
    earlier = _earlier(store, scope, scryfall_id, converter()) if unpriced.any() else own[:0]
    finishes = [
        FinishSummary(
            finish,
            _first(own[~unpriced], finish, _CURRENT),
            _first(earlier[earlier["finish"].isin(own.loc[unpriced, "finish"])], finish, _PRICE),
            records(markets.loc[markets["finish"] == finish, _MARKET]),
        )
        for finish in own["finish"]
    ]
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


def _first(rows: pd.DataFrame, finish: str, columns: list[str]) -> Row | None:
    return next(iter(records(rows.loc[rows["finish"] == finish, columns])), None)


def _earlier(store: Store, scope: Scope, scryfall_id: str, converter: Converter) -> pd.DataFrame:
    first: date = min(FIRST_DAY, scope.first_day)
    all_time = replace(scope, days=(scope.as_of - first).days + 1)
    return ranges.market_figures(store, all_time, [scryfall_id], converter, current_only=True)
