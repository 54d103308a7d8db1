"""Files that are replaced in one step, and read with a clear error when damaged."""

import json
import os
import time
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tracker.model.errors import StoreError

_RENAME_TRIES = 50

_Record = TypeVar("_Record", bound=msgspec.Struct)


class DamagedError(StoreError):
    """A file of the store cannot be read."""

    def __init__(self, path: Path, cause: object) -> None:
        self.path = path
        self.cause = str(cause).strip().partition("\n")[0][:200] or "it cannot be parsed"
        super().__init__(
            f"{path} is damaged ({self.cause}). It was left as it is. "
            "Put back a copy from a backup, or run `tracker verify --repair`."
        )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write ``path`` so that a reader, or a kill at any instant, finds the old or the new file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, path)
    except OSError as error:
        error.filename = error.filename or str(path)  # A full disk names no file.
        raise
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def _rename(draft: Path, path: Path) -> None:
    # Windows refuses while a reader has the old file open, which is never for long.
    for _ in range(_RENAME_TRIES):
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(0.1)
        else:
            return
    draft.replace(path)


def sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut, where the system lets a folder be synced."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def release_memory() -> None:
    """Hand back what Arrow holds for reuse, which other threads and NumPy cannot draw on."""
    pa.default_memory_pool().release_unused()


def write_json(path: Path, value: object) -> None:
    """Replace a small JSON file."""
    with replacing(path) as file:
        file.write(json.dumps(value, indent=1).encode() + b"\n")


def read_json(path: Path) -> dict[str, Any]:
    """A small JSON file that holds one object."""
    try:
        value = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise DamagedError(path, error) from None
    if not isinstance(value, dict):
        raise DamagedError(path, "not a JSON object")
    return value


def read_record(path: Path, kind: type[_Record]) -> _Record:
    """A small JSON file of a known shape; the defaults if there is none."""
    try:
        return msgspec.convert(read_json(path) if path.exists() else {}, kind)
    except msgspec.ValidationError as error:
        raise DamagedError(path, error) from None


@contextmanager
def open_parquet(path: Path, dictionaries: Sequence[str] = ()) -> Iterator[pq.ParquetFile]:
    """Open a Parquet file, reading the ``dictionaries`` columns as dictionary arrays."""
    with path.open("rb") as file:
        try:
            yield pq.ParquetFile(
                file, read_dictionary=list(dictionaries), page_checksum_verification=True
            )
        except MemoryError:
            raise
        except (pa.ArrowException, OSError, KeyError, ValueError) as error:
            raise DamagedError(path, error) from None


class Between(NamedTuple):
    """Text from ``low`` up to, but not including, ``high``."""

    low: str
    high: str


class Containing(NamedTuple):
    """Text that has this in it, in any case."""

    part: str


Where: TypeAlias = Mapping[str, Collection[str] | Between]


def read_parquet(
    path: Path,
    columns: Sequence[str],
    where: Where | None = None,
    dictionaries: Sequence[str] = (),
) -> pa.Table:
    """The rows whose ``where`` columns hold one of the given values."""
    where = where or {}
    table = read_groups(path, list(dict.fromkeys([*columns, *where])), where, dictionaries)
    return rows_where(table, where).select(list(columns))


def read_groups(
    path: Path, columns: Sequence[str], where: Where, dictionaries: Sequence[str] = ()
) -> pa.Table:
    """The whole of each row group that may have such rows."""
    with open_parquet(path, dictionaries) as file:
        groups = _groups_with(file, where)
        table = file.read_row_groups(groups, columns, use_threads=False).select(columns)
        # The footer has no checksum, and a wrong count in it would drop rows in silence.
        metadata = file.metadata
        sizes = [metadata.row_group(index).num_rows for index in range(file.num_row_groups)]
        if sum(sizes) != metadata.num_rows or sum(sizes[i] for i in groups) != len(table):
            raise DamagedError(path, "its footer counts other rows than it holds")
    return table


def rows_where(table: pa.Table, where: Where) -> pa.Table:
    """The rows whose ``where`` columns hold one of the given values."""
    found = [_matches(table[name], values) for name, values in where.items()]
    return table.filter(reduce(pc.and_, found)) if found else table


def _matches(column: pa.ChunkedArray, values: Collection[str] | Between) -> pa.ChunkedArray:
    wanted = pa.array(list(values), pa.string())

    def test(texts: pa.Array) -> pa.Array:
        if isinstance(values, Between):
            return pc.and_(pc.greater_equal(texts, wanted[0]), pc.less(texts, wanted[1]))
        if isinstance(values, Containing):
            encoded = pc.dictionary_encode(texts)
            return pc.match_substring(encoded.dictionary, values.part, ignore_case=True).take(
                encoded.indices
            )
        return pc.is_in(texts, wanted)

    if not pa.types.is_dictionary(column.type):
        return test(column.combine_chunks())
    found = [test(chunk.dictionary).take(chunk.indices) for chunk in column.chunks]
    return pa.chunked_array(found, pa.bool_())


def _first_column(file: pq.ParquetFile) -> pq.ColumnSchema:
    # Not `file.schema`, which ties the large footer into a cycle that only the collector frees.
    return pq.ParquetSchema(file.metadata).column(0)


def first_column_bounds(file: pq.ParquetFile, index: int) -> tuple[str, str] | None:
    """The lowest and highest text in a row group's first column, if the footer gives them."""
    # Arrow aborts the process, where it should raise, if a group disagrees with the schema.
    declared = _first_column(file)
    flat = declared.max_definition_level <= 1 and not declared.max_repetition_level
    if declared.physical_type != "BYTE_ARRAY" or not flat:
        return None
    column = file.metadata.row_group(index).column(0)
    if column.physical_type != declared.physical_type:
        raise ValueError("its footer contradicts itself")
    statistics = column.statistics
    if statistics is None or not statistics.has_min_max or not isinstance(statistics.min, str):
        return None
    return statistics.min, statistics.max


def _groups_with(file: pq.ParquetFile, where: Where) -> list[int]:
    # Only the first column, which is always flat and text, has statistics worth pruning by.
    values = where.get(_first_column(file).path)
    if values is None:
        return list(range(file.num_row_groups))
    ordered = sorted(values)

    def may_hold(low: str, high: str) -> bool:
        if isinstance(values, Between):
            return low < values.high and high >= values.low
        return bisect_left(ordered, low) < bisect_right(ordered, high)

    bounds = (first_column_bounds(file, index) for index in range(file.num_row_groups))
    return [index for index, ends in enumerate(bounds) if ends is None or may_hold(*ends)]
