"""The watch list: variants that the user wants followed closely."""

import pandas as pd

from tracker.matching.cards import choose_finish, find_card
from tracker.matching.variants import under_current_ids
from tracker.model import days
from tracker.model.errors import InputError
from tracker.model.tables import make_table
from tracker.store.store import Store
from tracker.store.writer import editing


def watch(store: Store, card: str, finish: str | None) -> str:
    """Add a variant; a bare name means the card's ordinary printing."""
    store.require_catalog()
    printing = find_card(store.tables, card).one_printing(days.today())
    finish = choose_finish(printing, finish)
    row = {"scryfall_id": [printing["scryfall_id"]], "finish": [finish], "added": [days.today()]}
    with editing(store.home) as tables:
        tables.add("watch", make_table("watch", row))
    return (
        f"Watching {printing['name']} ({printing['set']}/{printing['collector_number']}, {finish})."
    )


def unwatch(store: Store, card: str, finish: str | None) -> int:
    """Remove every watched variant that ``card`` names, and count them."""
    store.require_catalog()
    ids = find_card(store.tables, card).printings["scryfall_id"]
    with editing(store.home) as tables:
        watched = tables.read("watch")
        named: pd.Series = under_current_ids(tables, watched)["scryfall_id"].isin(ids)
        if finish is not None:
            named &= watched["finish"] == finish.lower().replace("-", "")
        if not named.any():
            raise InputError(f"{card!r} is not watched. `tracker watch list` shows what is.")
        tables.drop("watch", watched[named])
    return int(named.sum())
