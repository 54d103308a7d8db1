"""The command that draws charts."""

from typing import TYPE_CHECKING

import click

from tracker.cli.options import (
    CARD_HELP,
    card_argument,
    output_path,
    price_options,
)
from tracker.model.errors import InputError

if TYPE_CHECKING:
    from tracker.model.scope import Scope
    from tracker.store.store import Store


@click.command(epilog=CARD_HELP)
@card_argument()
@click.option("--finish", metavar="F", help="Draw only this finish.")
@click.option(
    "--output", metavar="FILE", help="A .png, .svg or .pdf file. Default: a PNG named for the card."
)
@price_options
def chart(
    store: "Store", scope: "Scope", card: str, finish: str | None, output: str | None
) -> None:
    """Draw a printing's prices, and print the file's name."""
    from tracker.cli.printing import say, warn
    from tracker.model.settings import CHART_FORMATS
    from tracker.model.words import SIMULATED_LABEL
    from tracker.render.chart import chart_name, save_chart
    from tracker.reports.timeline import timeline

    lines = timeline(store, scope, card, finish)
    path = output_path(output or chart_name(lines, "png"))
    if path.suffix.lower()[1:] not in CHART_FORMATS:
        raise InputError(f"{path} is not a kind of picture. End its name in .png, .svg or .pdf.")
    save_chart(lines, path)
    warn([SIMULATED_LABEL] * store.simulated + lines.notes)
    say(str(path))
