"""Every variant of one card, family by family."""

import pandas as pd

from tracker.matching.cards import find_card
from tracker.matching.treatments import treatments
from tracker.model.rates import Converter
from tracker.model.scope import Scope
from tracker.reports import ranges
from tracker.reports.report import Report, make_report
from tracker.store.store import Store

COLUMNS = [*ranges.COLUMNS, "treatment", "set_name"]


def variants(store: Store, scope: Scope, card: str) -> Report:
    """The whole lineage of the card, whichever of its printings was named."""
    store.require_catalog()
    converter = Converter(store.tables, scope.currency)
    rows = priced_lineage(store, scope, find_card(store.tables, card).lineage, converter)
    notes = converter.notes() + ranges.why_no_prices(store, scope, rows)
    return make_report(store, rows[COLUMNS], notes)


def priced_lineage(
    store: Store, scope: Scope, printings: pd.DataFrame, converter: Converter
) -> pd.DataFrame:
    """The printings' variants with their treatments and current figures, oldest set first."""
    # A reversible printing repeats the card's name, and belongs with its set all the same.
    named = printings.assign(treatment=treatments(printings), own_name=printings["name"], name="")
    named["released"] = named.groupby("set")["released"].transform("min")
    rows = ranges.variants_in_order(named, scope)
    rows["name"] = rows.pop("own_name")
    ids = set(rows["scryfall_id"])
    figures = ranges.market_figures(store, scope, ids, converter, current_only=True)
    return ranges.with_figures(rows, figures, scope)
