"""The daily report: a folder with ``ranges.csv`` and charts."""

from dataclasses import dataclass
from pathlib import Path

from tracker.model.errors import InputError
from tracker.model.scope import Scope
from tracker.render.chart import chart_name, save_chart
from tracker.render.data import write_csv
from tracker.render.files import output_file
from tracker.reports.movers import biggest_movers
from tracker.reports.ranges import ranges
from tracker.reports.timeline import timeline
from tracker.store.store import Store


@dataclass(frozen=True)
class Written:
    """What a report holds. ``problems`` are cards of the settings that could not be charted."""

    folder: Path
    variants: int
    priced: int
    charts: list[Path]
    notes: list[str]
    problems: list[str]


def write_report(store: Store, scope: Scope) -> Written:
    """Write the report for the as-of day, replacing an earlier one for that day."""
    settings = store.settings.report
    report = ranges(store, scope)
    folder = store.report_folder(scope.as_of)
    with output_file(folder / "ranges.csv") as file:
        write_csv(report.rows, file)

    notes, problems, charts = list(report.notes), [], []
    wanted: list[tuple[str, str | None]] = [(card, None) for card in settings.cards]
    if not wanted:
        movers = biggest_movers(report.rows, settings.movers, settings.min_price)
        wanted = list(zip(movers["scryfall_id"], movers["finish"], strict=True))
        if settings.movers and not wanted:
            notes.append("No charts: nothing moved this week. Name cards under [report] for some.")
    for card, finish in wanted:
        try:
            lines = timeline(store, scope, card, finish)
        except InputError as error:
            problems.append(f"In the settings, report.cards: {error}")
            continue
        charts.append(folder / "charts" / chart_name(lines, settings.chart_format))
        save_chart(lines, charts[-1])
    _remove_earlier_charts(folder / "charts", {path.name for path in charts})
    priced = int(report.rows["price"].notna().sum())
    return Written(folder, len(report.rows), priced, sorted(set(charts)), notes, problems)


def _remove_earlier_charts(folder: Path, current: set[str]) -> None:
    """Remove the charts of an earlier report for the day, and nothing that the user put there."""
    listing = folder / ".written"
    earlier = set(listing.read_text().split()) if listing.exists() else set()
    for path in folder.glob("*"):
        if path.name in earlier - current:
            path.unlink()
    if current or earlier:
        listing.write_text("\n".join(sorted(current)))
