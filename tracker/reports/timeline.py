"""One printing's prices day by day, ready to be drawn."""

from dataclasses import dataclass

import pandas as pd

from tracker.matching.cards import choose_finish, find_card
from tracker.matching.treatments import treatments
from tracker.model.rates import NO_RATE, Converter
from tracker.model.scope import ONLINE, Scope
from tracker.model.words import SHOPS
from tracker.reports import ranges
from tracker.reports.prices import in_window, read_prices
from tracker.store.store import Store


@dataclass(frozen=True)
class Panel:
    """One variant: its row of ``ranges``, and ``points`` with a market, day and price each."""

    finish: str
    figures: pd.Series
    points: pd.DataFrame


@dataclass(frozen=True)
class Timeline:
    """A panel for each finish of a printing."""

    printing: pd.Series
    scope: Scope
    panels: list[Panel]
    simulated: bool
    notes: list[str]


def timeline(store: Store, scope: Scope, card: str, finish: str | None = None) -> Timeline:
    """The user's markets; for a finish that has no price there, the shops' asking prices."""
    store.require_catalog()
    found = find_card(store.tables, card)
    printing = found.one_printing(scope.as_of)
    if scope.paper and not printing["paper"]:
        scope = scope.on(ONLINE)
    printings = found.lineage[found.lineage["scryfall_id"] == printing["scryfall_id"]]
    variants = ranges.variants_in_order(printings, scope)
    if finish is not None:
        variants = variants[variants["finish"] == choose_finish(printing, finish)]
    converter = Converter(store.tables, scope.currency)
    panels = _panels(store, scope, variants, converter)
    if scope.paper and any(panel.points.empty for panel in panels):
        at_shops = scope.on(*SHOPS)
        others = _panels(store, at_shops, variants, converter)
        panels = [b if a.points.empty else a for a, b in zip(panels, others, strict=True)]
    notes = converter.notes()
    if not notes and all(panel.points.empty for panel in panels):
        notes.append(ranges.why_window_is_empty(store, scope) or "This printing has no prices.")
    printing["treatment"] = treatments(printings).iloc[0]
    return Timeline(printing, scope, panels, store.simulated, notes)


def _panels(
    store: Store, scope: Scope, variants: pd.DataFrame, converter: Converter
) -> list[Panel]:
    ids = set(variants["scryfall_id"])
    figures = ranges.market_figures(
        store, scope, ids, Converter(store.tables, scope.currency), True
    )
    prices = read_prices(store, scope, ids)
    prices = prices[in_window(prices, scope) & ~prices["excluded"]]
    cents = converter.convert(prices)
    points = prices.assign(price=cents / 100)[cents != NO_RATE]
    return [
        Panel(row["finish"], row, points[points["finish"] == row["finish"]])
        for _, row in ranges.with_figures(variants, figures, scope).iterrows()
    ]
