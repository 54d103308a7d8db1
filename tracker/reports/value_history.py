"""What today's holdings were worth on each day of the window.

Each holding follows the one market that gives its current price. On a day without an observation it
keeps its last price, and before its first it has that first. So only a price that moves moves the
total, and the last day's value is the valuation's.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tracker.model.days import day_number
from tracker.model.frames import places_in
from tracker.model.observations import VARIANT, Ints, day_column, day_numbers, run_starts
from tracker.model.rates import NO_RATE, Converter
from tracker.reports.prices import map_prices
from tracker.reports.report import Report, make_report
from tracker.reports.valuation import Valuation, discounted
from tracker.store.store import Store

_PRICED_AT = [*VARIANT, "market"]


@dataclass(frozen=True)
class ValueHistory:
    """A valuation with its ``days``, ready to be drawn."""

    valuation: Valuation
    days: pd.DataFrame
    simulated: bool
    notes: list[str]


def value_history(store: Store, valuation: Valuation) -> ValueHistory:
    """A row for each day from the first with an observation; ``observed`` counts those cards."""
    scope, rows = valuation.scope, valuation.rows[valuation.rows["price"].notna()]
    lots = rows.assign(market=rows["price_market"]).groupby(
        [*_PRICED_AT, "discount"], as_index=False
    )
    lots_held = lots[["quantity"]].sum()
    first = day_number(min(scope.first_day, scope.first_fresh_day))
    length = day_number(scope.as_of) - first + 1
    converter = Converter(store.tables, scope.currency)

    def of_piece(prices: pd.DataFrame) -> Ints:
        prices = prices[~prices["excluded"] & (day_numbers(prices["day"]) >= first)]
        cents = converter.convert(prices)
        prices = prices.assign(cents=cents, day=day_numbers(prices["day"]) - first)[
            cents != NO_RATE
        ]
        own = places_in(lots_held["scryfall_id"], prices["scryfall_id"].cat.categories) >= 0
        return _steps(prices, lots_held[own], length)

    moves, observed = np.sum(map_prices(store, scope, set(rows["scryfall_id"]), of_piece), 0)
    days = pd.DataFrame(
        {
            "day": day_column(np.arange(length) + first),
            "currency": scope.currency,
            "value": np.cumsum(moves) / 100,
            "value_change": moves / 100,
            "quantity": int(rows["quantity"].sum()),
            "observed": observed,
        }
    )
    days = days[np.cumsum(observed) > 0].tail(scope.days).reset_index(drop=True)
    days.loc[days.index[:1], "value_change"] = np.nan
    return ValueHistory(valuation, days, store.simulated, valuation.notes)


def _steps(prices: pd.DataFrame, lots: pd.DataFrame, length: int) -> Ints:
    """For each day, by how many cents the value moved, and how many cards were observed."""
    keys = {name: pd.Categorical(lots[name], dtype=None) for name in _PRICED_AT}
    known = {name: key.set_categories(prices[name].cat.categories) for name, key in keys.items()}
    lots = lots.assign(lot=np.arange(len(lots)), **known)
    points = lots.merge(prices[[*_PRICED_AT, "day", "cents"]]).sort_values(["lot", "day"])
    worth = (discounted(points["cents"], points["discount"]) * points["quantity"]).to_numpy(
        np.int64
    )
    starts, days = run_starts(points["lot"].to_numpy()), points["day"].to_numpy()
    steps = np.zeros((2, length), np.int64)
    np.add.at(steps[0], days * ~starts, np.where(starts, worth, np.diff(worth, prepend=0)))
    np.add.at(steps[1], days, points["quantity"].to_numpy(np.int64))
    return steps


def history_rows(store: Store, history: ValueHistory) -> Report:
    """The days as a report."""
    return make_report(store, history.days, history.notes)
