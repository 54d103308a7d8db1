"""The list of the files that the store has had, by which a missing one is noticed."""

from pathlib import Path

import msgspec

from tracker.store.files import read_record, write_json
from tracker.store.layout import INVENTORY, stored_files


class Inventory(msgspec.Struct, forbid_unknown_fields=True):
    """No table or price file is ever removed, so each of ``files`` should be there."""

    simulated: bool = False  # A second copy, from which a damaged store.json is made again.
    files: list[str] = []
    lost: list[str] = []  # Found missing by a run, which may since have started them afresh.
    unlisted: list[str] = []  # Ids whose prices a repair kept, though the catalog lacks them.


def read_inventory(home: Path) -> Inventory:
    """The inventory, which is empty until the first run ends."""
    return read_record(home / INVENTORY, Inventory)


def write_inventory(home: Path, inventory: Inventory) -> None:
    """Replace the inventory."""
    write_json(home / INVENTORY, msgspec.to_builtins(inventory))


def take_inventory(home: Path, simulated: bool, accept_losses: bool = False) -> None:
    """Note the files that are new, and those that have gone."""
    before = read_inventory(home)
    present = {
        name
        for name in stored_files(home)
        if name.endswith(".parquet") and not name.startswith(("user/collections/", "incoming/"))
    }
    lost = set() if accept_losses else {*before.lost, *(set(before.files) - present)}
    after = Inventory(simulated, sorted(present), sorted(lost), before.unlisted)
    if after != before:
        write_inventory(home, after)
