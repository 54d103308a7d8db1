"""``show``: the answer first, then the evidence, then the relatives."""

from collections.abc import Iterator
from dataclasses import asdict

import msgspec

from tracker.model import days as calendar
from tracker.model.money import format_money
from tracker.model.phrases import counted, listed
from tracker.model.scope import Scope
from tracker.model.tables import records
from tracker.model.words import SHOPS, feed_title, market_title, market_titles
from tracker.render.tables import (
    address,
    crosscheck_line,
    format_change,
    market_columns,
    money,
    variant_columns,
    window_line,
)
from tracker.render.text import Column, Row, aligned
from tracker.reports.series import CHANGES
from tracker.reports.summary import FinishSummary, Summary

_MOST_RELATIVES = 24


def summary_json(summary: Summary) -> bytes:
    """The same facts for programs."""
    scope = summary.scope
    document = {
        **summary.printing,
        "as_of": scope.as_of,
        "days": scope.days,
        "currency": scope.currency,
        "markets": scope.markets,
        "finishes": [asdict(finish) for finish in summary.finishes],
        "lineage": records(summary.lineage.rows),
        "notes": summary.lineage.notes,
        "simulated": summary.simulated,
    }
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def summary_lines(summary: Summary) -> Iterator[str]:
    """The text of ``show``."""
    printing, scope = summary.printing, summary.scope
    facts = [printing["set_name"], printing["rarity"], printing["treatment"]]
    yield f"{printing['name']} ({address(printing)})"
    yield " · ".join(filter(None, facts))
    for finish in summary.finishes:
        yield ""
        headline, *details = _answer(finish, scope)
        yield f"{finish.finish.capitalize()}: {headline}"
        if finish.markets:
            details += [*_doubts(finish), "", *aligned(_market_columns(scope), finish.markets)]
        yield from (f"  {line}".rstrip() for line in details)
    yield from _relatives(summary)
    yield ""
    yield f"Window: {window_line(scope)}."
    if scope.paper:
        yield "eBay's sold listings, to open and save:"
        yield from (f"  {finish.finish}: {finish.ebay_search}" for finish in summary.finishes)
        yield f"  Load a saved page with: tracker ingest ebay FILE --card {address(printing)}"


def _observed(row: Row, scope: Scope) -> str:
    price = format_money(row["price"], scope.currency)
    if row["native_currency"] != scope.currency:
        price += f" ({format_money(row['native_price'], row['native_currency'])})"
    age = (scope.as_of - row["price_day"]).days
    if scope.as_of == calendar.today():
        when = f" ({counted(age, 'day')} ago)" if age else " (today)"
    else:
        when = f" ({counted(age, 'day')} before {scope.as_of})" if age else ""
    asking = ", an asking price" if row["price_market"] in SHOPS else ""
    via = "its own feed" if row["feed"] == row["price_market"] else feed_title(row["feed"])
    source = f"{market_title(row['price_market'])} via {via}"
    return f"{price}{asking}, last observed on {source}, {row['price_day']}{when}"


def _answer(finish: FinishSummary, scope: Scope) -> Iterator[str]:
    row = finish.current
    if row is None:
        markets = listed(market_titles(scope.markets), "or")
        yield f"no price on {markets} in the last {counted(scope.days, 'day')}."
        if finish.earlier:
            yield f"Before that (stale): {_observed(finish.earlier, scope)}."
        if any(market["price_market"] in SHOPS for market in finish.markets):
            yield "The shops' asking prices below can be far above what a cheap card is worth."
        return

    def span(prefix: str) -> str:
        low, high = (money(prefix + end, scope.currency)(row) for end in ("low", "high"))
        return f"low {low}, high {high}, {counted(row[f'{prefix}observations'], 'observation')}"

    yield _observed(row, scope) + (". This price is stale." if row["stale"] else "")
    if row["observations"]:
        mean = money("mean", scope.currency)(row)
        market = market_title(row["price_market"])
        yield f"{scope.days}-day range on {market}: {span('')}, mean {mean}"
    changes = [(days, format_change(row[name])) for name, days in CHANGES.items()]
    if any(text for _, text in changes):
        yield "Change: " + ", ".join(f"{text} in {days} days" for days, text in changes if text)
    pool = [at["price_market"] for at in finish.markets if at["observations"]]
    if pool := [market for market in pool if market in scope.markets]:
        alone = " alone" if len(pool) == 1 else ""
        yield f"Pooled range over {listed(market_titles(pool))}{alone}: {span('pooled_')}"


def _doubts(finish: FinishSummary) -> Iterator[str]:
    yield crosscheck_line(finish.markets, finish.verdict, finish.spread)
    if glitches := sum(market["excluded"] for market in finish.markets):
        yield f"Left out as a glitch: {counted(glitches, 'observation')}; --raw puts glitches back."


def _market_columns(scope: Scope) -> list[Column]:
    def native(row: Row) -> str:
        if row["native_currency"] in (None, scope.currency):
            return ""
        return format_money(row["native_price"], row["native_currency"])

    market, price, *rest = market_columns(scope)
    return [market, price, Column("As listed", native, right=True), *rest]


def _relatives(summary: Summary) -> Iterator[str]:
    printing, rows = summary.printing, summary.lineage.rows
    others = rows[rows["scryfall_id"] != printing["scryfall_id"]]
    in_family = others["set"] == printing["set"]
    groups = {
        f"Other treatments in {printing['set_name'] or printing['set']}": others[in_family],
        "In other sets": others[~in_family],
    }
    for title, group in groups.items():
        if len(group):
            yield ""
            yield title
            shown = records(group.tail(_MOST_RELATIVES))
            yield from (f"  {line}" for line in aligned(variant_columns(summary.scope), shown))
        if (hidden := len(group) - _MOST_RELATIVES) > 0:
            yield f"  and {counted(hidden, 'earlier variant')}; `tracker variants` lists them all."
