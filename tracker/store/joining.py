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
from tracker.store.parquet import Where, rows_where


def joined(tables: Sequence[pa.Table], where: Where, first: date, last: date) -> pd.DataFrame:
    """The wanted rows of tables that are each sorted by the key, with earlier months first."""
    table = rows.in_one_chunk(pa.concat_tables(tables))
    texts = [name for name in table.column_names if name in rows.TEXT_COLUMNS]
    days = rows.numbers(table, "day")
    early, late = days < day_number(first), days > day_number(last)
    places = np.flatnonzero(run_starts(early, late, *(rows.numbers(table, n) for n in texts)))
    runs = table.select(texts).take(places).append_column("at", pa.array(places))
    runs = runs.append_column("size", pa.array(np.diff(places, append=len(days))))
    runs = rows.compact(rows_where(runs.filter(~(early[places] | late[places])), where))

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
            columns[name] = table[name].to_numpy()[picked]
        else:
            columns[name] = pd.Int32Dtype().__from_arrow__(table[name].take(picked))  # type: ignore[attr-defined]
    return pd.DataFrame(columns, copy=False)


def _repeated(words: pa.DictionaryArray, order: Ints, sizes: Ints) -> "pd.Categorical[Any]":
    kind: Any = pd.CategoricalDtype(pd.Index(pd.array(words.dictionary, "str")))
    few = pd.Categorical.from_codes(np.asarray(words.indices)[order], dtype=kind, validate=False)
    return pd.Categorical.from_codes(np.repeat(few.codes, sizes), dtype=kind, validate=False)
