"""What a card says in each language that it was printed in."""

from dataclasses import dataclass

import pandas as pd

from tracker.model.languages import ENGLISH, LANGUAGES
from tracker.model.tables import records
from tracker.store.store import Store

_PRINTED = ["printed_name", "printed_type_line", "printed_text"]
_ADDRESS = ["set", "collector_number"]


@dataclass(frozen=True)
class Wording:
    """A text as it was printed, without later corrections, and on which printings."""

    name: str | None
    text: str | None
    printings: list[str]


@dataclass(frozen=True)
class Version:
    """One language. ``wordings`` starts with that of the chosen printing, else the newest."""

    language: str
    name: str | None
    type_line: str | None
    wordings: list[Wording]


def printed_versions(store: Store, printing: pd.Series, lineage: pd.DataFrame) -> list[Version]:
    """English first, then every other language."""
    wordings = store.tables.read("wordings", where={"scryfall_id": set(lineage["scryfall_id"])})
    own = lineage.set_index("scryfall_id")
    english = own["language"] == ENGLISH
    own["printed_text"] = own["printed_text"].fillna(
        wordings.set_index("scryfall_id")["printed_text"].reindex(own.index).where(english)
    )
    own["printed_name"] = own["printed_name"].fillna(own["name"].where(english))
    translations = store.tables.read("translations", where={"oracle_id": [printing["oracle_id"]]})
    released = own.drop_duplicates(_ADDRESS)[[*_ADDRESS, "released"]]
    rows = pd.concat([translations.merge(released, how="left"), own.reset_index()])
    rows = rows.drop_duplicates("scryfall_id")[["language", *_ADDRESS, "released", *_PRINTED]]
    rows["address"] = rows["set"] + "/" + rows["collector_number"]
    rows["chosen"] = rows["address"] == f"{printing['set']}/{printing['collector_number']}"
    rows = rows.sort_values(["chosen", "released", "address"], ascending=[False, False, True])

    by_language: dict[str, list[dict[str, str]]] = {code: [] for code in LANGUAGES}
    for row in records(rows):
        by_language.setdefault(row["language"], []).append(row)
    return [_version(code, found) for code, found in by_language.items() if found]


def _version(language: str, rows: list[dict[str, str]]) -> Version:
    def first(column: str) -> str | None:
        return next((row[column] for row in rows if row[column]), None)

    name = first("printed_name")
    printings: dict[tuple[str | None, str | None], list[str]] = {}
    for row in sorted(rows, key=lambda row: not row["printed_text"]):
        if row["printed_text"] or row["printed_name"] not in (None, name):
            key = row["printed_name"] or name, row["printed_text"]
            printings.setdefault(key, []).append(row["address"])
    wordings = [Wording(*key, addresses) for key, addresses in printings.items()]
    return Version(language, name, first("printed_type_line"), wordings)
