"""Deciding which observations belong to a variant that the catalog knows."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tracker.model.observations import codes
from tracker.model.tables import Tables

UNKNOWN_ID = "for an id that the catalog lacks"
NO_SUCH_FINISH = "for a finish that the printing lacks"
UNSURE_FINISH = "whose finish is unsure"
_REASONS = ("", UNKNOWN_ID, NO_SUCH_FINISH, UNSURE_FINISH)


def survivors(tables: Tables) -> dict[str, str]:
    """For each id that Scryfall merged away, the id in the catalog that replaces it."""
    merges = tables.read("migrations", ["old_id", "new_id"], {"strategy": ["merge"]}).dropna()
    step = dict(zip(merges["old_id"], merges["new_id"], strict=True))
    if not step:
        return {}
    known = tables.read("printings", ["scryfall_id"], {"scryfall_id": set(step.values())})
    listed = set(known["scryfall_id"])
    found = {}
    for old in step:
        chain = [old]
        while chain[-1] in step and step[chain[-1]] not in chain:
            chain.append(step[chain[-1]])
        ends = [scryfall_id for scryfall_id in chain[1:] if scryfall_id in listed]
        if ends and chain[-1] not in step:  # A circle of merges names no survivor.
            found[old] = ends[-1]
    return found


def under_current_ids(tables: Tables, rows: pd.DataFrame) -> pd.DataFrame:
    """Rows that were stored with ids which Scryfall may since have merged away."""
    ids = rows["scryfall_id"]
    return rows.assign(scryfall_id=ids.map(survivors(tables)).astype("str").fillna(ids))


def list_variants(printings: pd.DataFrame) -> pd.DataFrame:
    """A row for each finish of each printing."""
    finishes = pa.chunked_array(printings["finishes"].array.__arrow_array__()).combine_chunks()
    at = np.asarray(pc.list_parent_indices(finishes))
    columns = {name: printings[name].array.take(at) for name in printings.columns.drop("finishes")}
    return pd.DataFrame(
        columns | {"finish": pd.array(pc.list_flatten(finishes), "str")}, copy=False
    )


class VariantGate:
    """Every observation passes here on its way into the store."""

    def __init__(self, tables: Tables) -> None:
        printings = tables.read("printings", ["scryfall_id", "finishes"])
        variants = list_variants(printings)
        self._survivors = survivors(tables)
        self._ids = pd.Index(printings["scryfall_id"], dtype=object)
        self._finishes = pd.Index(sorted({*variants["finish"], "foil"}), dtype=object)
        # The spare last row and column answer for the -1 of an unknown id or finish.
        self._exists = np.zeros((len(self._ids) + 1, len(self._finishes) + 1), bool)
        self._exists[
            self._ids.get_indexer(pd.Index(variants["scryfall_id"], dtype=object)),
            self._finishes.get_indexer(pd.Index(variants["finish"], dtype=object)),
        ] = True

    def objections(self, observations: pd.DataFrame) -> "pd.Categorical[str]":
        """For each row, why it cannot be stored; the empty text where it can."""
        printing = self._ids.get_indexer(self._current_ids(observations))
        printing = printing[codes(observations["scryfall_id"])]
        finish = self._finishes.get_indexer(observations["finish"].cat.categories.astype(object))
        reason = np.where(self._exists[printing, finish[codes(observations["finish"])]], 0, 2)
        reason[printing < 0] = 1
        # Cardmarket has one foil figure a product, and none for etched.
        doubtful = np.flatnonzero(
            (observations["market"] == "cardmarket")
            & (observations["feed"] != "user")
            & (
                (observations["finish"] == "etched")
                | ((observations["finish"] == "nonfoil") & (observations["measure"] == "low"))
            )
        )
        has_foil = self._exists[printing[doubtful], self._finishes.get_loc("foil")]
        reason[doubtful[has_foil & (reason[doubtful] == 0)]] = 3
        return pd.Categorical.from_codes(reason, pd.Index(_REASONS))

    def admit(
        self, observations: pd.DataFrame, skipped: Counter[str]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows that can be stored, and apart from them those inherited from merged ids.

        Both carry current ids. The rows left out are added to ``skipped``.
        """
        reasons = self.objections(observations).codes
        counts = np.bincount(reasons, minlength=len(_REASONS))
        skipped.update({_REASONS[i]: int(counts[i]) for i in range(1, len(_REASONS)) if counts[i]})
        rows = observations[reasons == 0] if counts[1:].any() else observations
        old_ids, new_ids = rows["scryfall_id"].cat.categories, self._current_ids(rows)
        moved = np.asarray(old_ids.astype(object) != new_ids)[codes(rows["scryfall_id"])]
        known = new_ids.where(self._ids.get_indexer(new_ids) >= 0)
        rows = rows.assign(scryfall_id=pd.Categorical(known).take(codes(rows["scryfall_id"])))
        return (rows[~moved], rows[moved]) if moved.any() else (rows, rows[:0])

    def _current_ids(self, observations: pd.DataFrame) -> pd.Index:
        ids = observations["scryfall_id"].cat.categories.tolist()
        return pd.Index([self._survivors.get(old, old) for old in ids], dtype=object)
