"""The commands for what the user brings: typed prices, eBay sales and the watch list."""

from typing import TYPE_CHECKING, Any

import click

from tracker.cli.options import (
    CARD_HELP,
    Output,
    card_argument,
    home_options,
    open_store,
    output_options,
    price_options,
)
from tracker.model.errors import InputError

if TYPE_CHECKING:
    from tracker.model.scope import Scope
    from tracker.store.store import Store

_finish = click.option(
    "--finish", metavar="F", help="Default: nonfoil, or the printing's only finish."
)


@click.command(epilog=CARD_HELP)
@card_argument(required=False)
@click.option("--market", metavar="NAME", help="Where you saw the price.")
@click.option("--price", metavar="AMOUNT", help="The price, in that market's currency.")
@_finish
@click.option("--date", "day", metavar="DAY", help="When you saw it. Default: today in UTC.")
@click.option("--url", metavar="URL", help="The page it was on; kept, and never fetched.")
@click.option("--remove", is_flag=True, help="Take back the price of that market and day.")
@click.option("--list", "list_", is_flag=True, help="List the prices that you have typed.")
@output_options
@home_options
def observe(
    card: str | None,
    market: str | None,
    price: str | None,
    finish: str | None,
    day: str | None,
    url: str | None,
    remove: bool,
    list_: bool,
    output: Output,
) -> None:
    """Record a price that you saw, or take it back.

    Example: tracker observe pmkm/127s --market starcity --price 0.49
    """
    from tracker.cli.printing import print_report, print_text
    from tracker.jobs import observe as job
    from tracker.model.words import SIMULATED_LABEL
    from tracker.render.tables import typed_table
    from tracker.reports.lists import typed_prices

    store = open_store()
    if list_:
        if card or market or price or finish or day or remove:
            raise InputError("--list shows every typed price. Give it on its own.")
        print_report(typed_prices(store), store.settings.scope(), typed_table, output)
        return
    if card is None or market is None or (price is None and not remove):
        raise InputError("Give a card, --market, and either --price or --remove.")
    seen = job.sighting(store, card, market, finish, day)
    lines = job.take_back(store, seen) if remove else job.observe(store, seen, str(price), url)
    print_text(lines, (SIMULATED_LABEL,) * store.simulated, output)


@click.command(epilog=CARD_HELP)
@card_argument(required=False)
@click.option("--left-out", is_flag=True, help="Only the sales that do not count.")
@click.option("--reject", metavar="ITEM", help="Stop counting this item's sales.")
@click.option("--restore", metavar="ITEM", help="Count a rejected item's sales again.")
@output_options
@home_options
def sales(
    card: str | None, left_out: bool, reject: str | None, restore: str | None, output: Output
) -> None:
    """The stored eBay sales, and why some do not count."""
    from tracker.cli.printing import print_report
    from tracker.render.tables import sales_table
    from tracker.reports import lists

    store = open_store()
    if reject or restore:
        from tracker.cli.printing import say
        from tracker.jobs.observe import overrule_sale

        for item, count in (reject, False), (restore, True):
            if item:
                overrule_sale(store, item, count)
                say(f"Item {item} {'counts again' if count else 'no longer counts'}.")
        return
    print_report(lists.sales(store, card, left_out), store.settings.scope(), sales_table, output)


@click.group()
@home_options
def watch() -> None:
    """Keep a list of cards to follow, and hear when they move.

    Reprints and bans are reported for all of them. With your own eBay keys, their sales are looked
    up each day.
    """


@watch.command("add", epilog=CARD_HELP)
@card_argument()
@_finish
@click.option("--below", metavar="AMOUNT", help="Alert when the price is under this.")
@click.option("--above", metavar="AMOUNT", help="Alert when it is over this.")
@click.option("--currency", metavar="CODE", help="Of those amounts. Default: the settings'.")
@click.option("--move", type=float, metavar="PERCENT", help="Alert on a rise or fall this large.")
@click.option("--days", type=int, metavar="N", help="The length of that move. Default: 7.")
@click.option("--low", is_flag=True, help="Alert on a new 90-day low.")
@click.option("--high", is_flag=True, help="Alert on a new 90-day high.")
@home_options
def watch_add(card: str, finish: str | None, **wishes: Any) -> None:
    """Watch a printing, or add conditions to it; a bare name means the ordinary one.

    With no conditions, a move of 20% in 7 days is reported.
    """
    from tracker.cli.printing import print_text
    from tracker.jobs import watch as job
    from tracker.model.words import SIMULATED_LABEL

    store = open_store()
    said = job.watch(store, card, finish, job.Wishes(**wishes))
    print_text([said], (SIMULATED_LABEL,) * store.simulated, Output("table", None))


@watch.command("list")
@price_options
@output_options
def watch_list(store: "Store", scope: "Scope", output: Output) -> None:
    """The watched cards with their prices."""
    from tracker.cli.printing import print_report
    from tracker.render.tables import watch_table
    from tracker.reports import lists

    print_report(lists.watch_list(store, scope), scope, watch_table, output)


@watch.command("remove", epilog=CARD_HELP)
@card_argument()
@click.option("--finish", metavar="F", help="Default: every finish.")
@home_options
def watch_remove(card: str, finish: str | None) -> None:
    """Stop watching; a bare name means all its printings."""
    from tracker.cli.printing import say
    from tracker.jobs import watch as job
    from tracker.model.phrases import counted

    say(f"No longer watching {counted(job.unwatch(open_store(), card, finish), 'variant')}.")
