"""Joining price files' rows in key order, by moving whole runs of rows.

A file's rows come in runs of about 30 that agree in every text column. Choosing, sorting and
recoding are done on the runs; only days and amounts are then touched row by row, once.
"""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tracker.model.days import day_number
from tracker.model.observations import SERIES, Ints, day_column, run_starts, spans
from tracker.store import rows
from tracker.store.files import Where, rows_where


def joined(tables: Sequence[pa.Table], where: Where, first: date, last: date) -> pd.DataFrame:
    """The wanted rows of tables that are each sorted by the key, with earlier months first."""
    table = pa.concat_tables(tables)
    texts = [name for name in table.column_names if name in rows.TEXT_COLUMNS]
    days = _values(table["day"].cast(pa.int32()), np.int32)
    early, late = days < day_number(first), days > day_number(last)
    starts = run_starts(early, late)
    heads, offset = [table.select(texts).slice(0, 0)], 0
    for batch in table.select(texts).to_batches():  # Each has dictionaries of its own.
        own = starts[offset : offset + len(batch)]
        own |= run_starts(*(np.asarray(column.indices) for column in batch.columns))
        heads.append(pa.table(batch.filter(own)))
        offset += len(batch)
    places = np.flatnonzero(starts)
    runs = pa.concat_tables(heads).append_column("at", pa.array(places))
    runs = runs.append_column("size", pa.array(np.diff(places, append=len(days))))
    runs = runs.filter(~(early[places] | late[places]))
    runs = rows.compact(rows_where(runs, where))

    order = np.argsort(rows.packed(runs, SERIES), kind="stable")
    sizes = runs["size"].to_numpy()[order]
    picked = spans(runs["at"].to_numpy()[order], sizes)
    columns: dict[str, object] = {}
    for name in table.column_names:
        if name in texts:
            columns[name] = _repeated(runs[name].chunk(0), order, sizes)
        elif name == "day":
            columns[name] = day_column(days[picked])
        elif name == "cents":
            columns[name] = _values(table[name], np.int64)[picked]
        else:
            columns[name] = pd.Int32Dtype().__from_arrow__(table[name].take(picked))  # type: ignore[attr-defined]
    return pd.DataFrame(columns, copy=False)


def _values(column: pa.ChunkedArray, kind: type[np.signedinteger]) -> Ints:
    return np.asarray(column.to_numpy(), kind)


def _repeated(words: pa.DictionaryArray, order: Ints, sizes: Ints) -> "pd.Categorical[Any]":
    kind: Any = pd.CategoricalDtype(pd.Index(pd.array(words.dictionary, "str")))
    few = pd.Categorical.from_codes(np.asarray(words.indices)[order], dtype=kind, validate=False)
    return pd.Categorical.from_codes(np.repeat(few.codes, sizes), dtype=kind, validate=False)
