"""The rules for numbers in plain Python, sharing nothing with the product."""

from datetime import timedelta
from fractions import Fraction
from math import floor


def half_up(value):
    return floor(value + Fraction(1, 2))


def money(cents):
    return f"{cents // 100}.{cents % 100:02}"


def convert(cents, source, target, day, rates):
    if source == target:
        return cents
    known = [when for when in rates if when <= day]
    table = {"EUR": "1", **rates[max(known)]} if known else {}
    if source not in table or target not in table:
        return None
    return half_up(cents * Fraction(table[target]) / Fraction(table[source]))


def change(series, day, back):
    earlier = [when for when in series if back <= (day - when).days <= back + 7]
    if not earlier:
        return ""
    before = series[max(earlier)]
    tenths = half_up(Fraction(abs(series[day] - before) * 1000, before))
    return f"{'-' * (series[day] < before and tenths > 0)}{tenths // 10}.{tenths % 10}"


def market_rows(prices, rates, as_of, days, currency, markets):
    """One variant's figures on each market. ``prices`` maps market to day to cents."""
    rows, pooled = {}, []
    for market in markets:
        series = {day: cents for day, cents in prices.get(market, {}).items() if day <= as_of}
        source = "EUR" if market == "cardmarket" else "USD"
        values = {
            day: convert(cents, source, currency, day, rates) for day, cents in series.items()
        }
        values = {day: value for day, value in values.items() if value is not None}
        window = [value for day, value in values.items() if (as_of - day).days < days]
        fresh = [day for day in values if day > as_of - timedelta(days=7)]
        if not window and not fresh:
            continue
        pooled += window
        day = max(values)
        rows[market] = {
            "price": money(values[day]),
            "price_day": str(day),
            "price_market": market,
            "stale": "false" if fresh else "true",
            "observations": str(len(window)),
            "low": money(min(window)) if window else "",
            "high": money(max(window)) if window else "",
            "mean": money(half_up(Fraction(sum(window), len(window)))) if window else "",
            **{f"change_{n}d": change(series, day, n) if fresh else "" for n in (7, 30, 90)},
        }
    shared = {
        "pooled_low": money(min(pooled)) if pooled else "",
        "pooled_high": money(max(pooled)) if pooled else "",
        "pooled_observations": str(len(pooled)),
        "markets": str(sum(row["observations"] != "0" for row in rows.values())),
    }
    return [row | shared for row in rows.values()]


def current_row(rows):
    """The row of ``market_rows`` that holds the current price."""
    fresh = [row for row in rows if row["stale"] == "false"]
    if fresh or not rows:
        return fresh[0] if fresh else {"price": "", "low": "", "observations": "0", "markets": "0"}
    return max(rows, key=lambda row: row["price_day"])
