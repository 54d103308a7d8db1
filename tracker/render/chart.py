"""One printing's prices over the window, a panel for each finish."""

import textwrap
from datetime import timedelta
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import dates, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tracker.model.money import format_money
from tracker.model.phrases import counted
from tracker.model.scope import Scope
from tracker.model.words import SIMULATED_LABEL, market_title
from tracker.render.files import file_stem, output_file
from tracker.render.tables import address, market_label
from tracker.render.text import printable
from tracker.reports.timeline import Panel, Timeline

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
_COLOURS = {
    "tcgplayer": "#0072B2", "cardmarket": "#D55E00", "ebay": "#009E73", "starcity": "#CC79A7",
    "cardkingdom": "#E69F00", "manapool": "#56B4E9", "cardhoarder": "#000000",
}  # fmt: skip
_INK, _MUTED, _GRID, _WARNING = "#1b1f24", "#59636e", "#e4e7eb", "#b42318"
_WIDTH, _HEAD, _PANEL, _ABOVE, _BELOW = 8.0, 0.85, 2.35, 0.7, 0.5  # Inches.
_RIGHT = 0.97
_LETTER = 0.0112  # The width of an axis label's letter, as a share of the figure's.


def chart_name(timeline: Timeline, extension: str) -> str:
    """A file name that says which printing, and which finish if it shows only one of several."""
    printing = timeline.printing
    words = [printing["name"][:60], printing["set"], printing["collector_number"]]
    if len(timeline.panels) < len(printing["finishes"]):
        words += [panel.finish for panel in timeline.panels]
    return f"{file_stem(*words)}.{extension}"


def save_chart(timeline: Timeline, path: Path) -> None:
    """Draw the chart in the format of the path's extension."""
    style: Any = {
        "font.size": 10, "text.parse_math": False, "svg.fonttype": "none", "text.color": _INK,
        "xtick.color": _MUTED, "ytick.color": _MUTED, "axes.edgecolor": _MUTED,
    }  # fmt: skip
    with rc_context(style), output_file(path) as file:
        _figure(timeline).savefig(file, format=path.suffix[1:].lower(), dpi=150)


def _figure(timeline: Timeline) -> Figure:
    printing, scope = timeline.printing, timeline.scope
    step = _ABOVE + _PANEL + _BELOW
    height = _HEAD + step * len(timeline.panels) + 0.2 * timeline.simulated
    figure = Figure((_WIDTH, height))
    title = textwrap.shorten(printable(printing["name"]), 58, placeholder="…")
    figure.text(0.03, 1 - 0.4 / height, title, size=15, weight="bold")
    facts = [
        address(printing.to_dict()),
        printing["treatment"],
        f"{counted(scope.days, 'day')} to {scope.as_of}",
    ]
    if pd.notna(printing["set_name"]):
        facts.insert(0, textwrap.shorten(printing["set_name"], 40, placeholder="…"))
    figure.text(0.03, 1 - 0.67 / height, printable(" · ".join(facts)), color=_MUTED)
    if timeline.simulated:
        figure.text(0.03, 0.12 / height, SIMULATED_LABEL, color=_WARNING, weight="bold")
    dearest = max(
        (panel.points["price"].max() for panel in timeline.panels if len(panel.points)), default=0
    )
    left = 0.035 + _LETTER * len(format_money(dearest * 1.2, scope.currency))
    for index, panel in enumerate(timeline.panels):
        top = height - _HEAD - step * index
        figure.text(0.03, (top - 0.25) / height, _headline(panel, scope), size=11, weight="bold")
        bottom = (top - _ABOVE - _PANEL) / height
        _draw(figure.add_axes((left, bottom, _RIGHT - left, _PANEL / height)), panel, scope)
    return figure


def _headline(panel: Panel, scope: Scope) -> str:
    row, finish = panel.figures, printable(panel.finish).capitalize()
    if pd.isna(row["price"]):
        return finish
    price, market = format_money(row["price"], scope.currency), market_label(row["price_market"])
    return f"{finish}: {price} on {market}, {row['price_day']}{' (stale)' * bool(row['stale'])}"


def _draw(axes: Axes, panel: Panel, scope: Scope) -> None:
    margin = timedelta(days=max(1, scope.days // 60))
    axes.set_xlim(*dates.date2num([scope.first_day - margin, scope.as_of + margin]))
    locator = dates.AutoDateLocator(minticks=2, maxticks=8)
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(dates.DateFormatter("%b %Y" if scope.days > 300 else "%d %b"))
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    if panel.points.empty:
        axes.set_yticks([])
        message = f"No price in these {counted(scope.days, 'day')}"
        axes.text(0.5, 0.5, message, ha="center", color=_MUTED, transform=axes.transAxes)
        return
    for market, points in panel.points.groupby("market", observed=True):
        _draw_market(axes, str(market), points, market == panel.figures["price_market"])
    if panel.figures["observations"]:
        _draw_range(axes, panel, scope)
    low, high = panel.points["price"].min(), panel.points["price"].max()
    room = max((high - low) * 0.18, high * 0.02, 0.02)
    axes.set_ylim(low - room, high + room)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True).tick_values(
        (low - room) * 100, (high + room) * 100
    )
    axes.set_yticks([t / 100 for t in ticks if max(0, low - room) <= t / 100 <= high + room])
    axes.yaxis.set_major_formatter(FuncFormatter(lambda at, _: format_money(at, scope.currency)))
    axes.grid(axis="y", color=_GRID)
    axes.set_axisbelow(True)
    axes.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, fontsize=8.5,
        borderaxespad=0.1, handlelength=1.4, columnspacing=1.2,
    )  # fmt: skip


def _draw_market(axes: Axes, market: str, points: pd.DataFrame, leading: bool) -> None:
    days = pd.DatetimeIndex(points["day"].astype("datetime64[s]"))
    prices = points["price"].set_axis(days).asfreq("D")  # A missing day breaks the line.
    alone = prices.notna() & prices.shift(1).isna() & prices.shift(-1).isna()
    axes.plot(
        prices.index, prices.to_numpy(), color=_COLOURS.get(market, _MUTED),
        label=market_label(market), linewidth=2.2 if leading else 1.3, zorder=3 if leading else 2,
        marker="o" if alone.any() else "", markersize=3.5, markevery=alone.tolist(),
    )  # fmt: skip


def _draw_range(axes: Axes, panel: Panel, scope: Scope) -> None:
    row = panel.figures
    colour = _COLOURS.get(row["price_market"], _MUTED)
    label = (
        f"{market_title(row['price_market'])} range, {counted(row['observations'], 'observation')}"
    )
    axes.axhspan(row["low"], row["high"], color=colour, alpha=0.08, linewidth=0, label=label)
    own = panel.points[panel.points["market"] == row["price_market"]]
    ends = {"low": -14, "high": 7} if row["low"] < row["high"] else {"high": 7}
    for end, lift in ends.items():
        day = own.loc[own["price"] == row[end], "day"].iloc[-1]
        along = (day - scope.first_day).days / scope.days
        words = end if len(ends) > 1 else "low and high"
        axes.plot(day, row[end], "o", color=colour, markeredgecolor="white", markersize=7, zorder=4)
        axes.annotate(
            f"{words} {format_money(row[end], scope.currency)}", (day, row[end]), (0, lift),
            textcoords="offset points", size=9, weight="bold", color=colour, zorder=5,
            ha="left" if along < 0.1 else "right" if along > 0.9 else "center",
            bbox={"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 1},
        )  # fmt: skip
