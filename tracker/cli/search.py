"""The command that finds cards by their description."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from tracker.cli.options import Output, number, output_options, price_options

if TYPE_CHECKING:
    from tracker.model.scope import Scope
    from tracker.store.store import Store


@click.command()
@click.argument("name", nargs=-1, metavar="[NAME]")
@click.option("--set", metavar="CODE", help="Only this set, by its code or whole name.")
@click.option("--artist", metavar="NAME", help="Any part of the artist's name.")
@click.option("--rarity", metavar="R", help="common, uncommon, rare, special, mythic or bonus.")
@click.option("--type", metavar="WORDS", help='Words of the type line, such as "legendary elf".')
@click.option(
    "--colour",
    "--color",
    "colour",
    metavar="C",
    help='The colour identity includes these, and may have more: wu, "white blue". '
    "Or colourless, or multicolour.",
)
@click.option("--finish", metavar="F", help="Only this finish: nonfoil, foil or etched.")
@click.option("--legal", metavar="FORMAT", help="Legal or restricted in this game format.")
@click.option("--min-price", type=number, metavar="N", help="A current price of at least this.")
@click.option("--max-price", type=number, metavar="N", help="A current price of at most this.")
@click.option(
    "--sort",
    metavar="KEY",
    default="name",
    help="name (the default), price, number, released, rarity, rank (on EDHREC), change_7d, "
    "change_30d or change_90d. Missing values come last.",
)
@click.option("--descending", is_flag=True, help="Sort from the highest down.")
@click.option("--limit", type=int, metavar="N", help="Keep only the first N rows; 0 is all.")
@price_options
@output_options
def search(
    store: "Store",
    scope: "Scope",
    name: tuple[str, ...],
    output: Output,
    **conditions: Any,
) -> None:
    """Find variants by name, set, type, price and more.

    NAME is any parts of a card's name, in any language and order. A variant must fit every
    condition. Price bounds are in the currency shown, and leave out whatever has no price.
    """
    from tracker.cli.output import print_report
    from tracker.render.search import search_table
    from tracker.reports import search as report

    query = report.Query(name=" ".join(name), **conditions)
    table = partial(search_table, query=query)
    print_report(report.search(store, scope, query), scope, table, output)
