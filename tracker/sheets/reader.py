"""From a CSV or JSON file to text cells under known column names."""

import _csv
import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from tracker.model.errors import InputError
from tracker.model.phrases import listed
from tracker.model.text import decode_text

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # Rows; above the header there may be a title or an export's notes.
OVERFLOW = "_overflow"


def column_name(heading: str) -> str:
    """A heading without its case, spacing and punctuation: ``Scryfall ID`` is ``scryfall_id``."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold()
    return re.sub(r"[\W_]+", "_", words).strip("_")


def read_sheet(
    path: Path,
    required: Collection[str],
    optional: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """The named columns as trimmed text, indexed by the row's line in the file.

    Blank rows and repeats of the header are left out. The column ``OVERFLOW`` marks rows with more
    cells than the header, whose values may have slipped into the wrong columns.
    """
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError("this is a workbook or an archive. Save or unpack it as CSV first.")
    text = unicodedata.normalize("NFC", decode_text(data, "this")).replace("\0", "")
    wanted = [*required, *optional]

    def known(heading: str) -> str:
        name = column_name(heading)
        return (aliases or {}).get(name, name)

    try:
        is_json = re.match(r"\s*\[\s*[{\]]", text)
        header, rows = _json_rows(text) if is_json else _csv_rows(text, set(required), known)
    except (csv.Error, ValueError) as error:
        raise InputError(f"it cannot be read ({error}). Save it again as CSV.") from None
    names = [known(heading) for heading in header]
    if missing := [name for name in required if name not in names]:
        raise InputError(
            f"no column is headed {listed(missing, 'or')}. "
            f"The header row needs: {', '.join(required)}."
        )
    if doubled := [name for name in wanted if names.count(name) > 1]:
        raise InputError(f"two columns are headed {doubled[0]}. Remove or rename one.")
    columns = zip_longest(header, *rows.values(), fillvalue="")
    cells = pd.DataFrame(
        {
            i: pd.Series(column[1:], list(rows), "str").str.strip()
            for i, column in enumerate(columns)
        }
    )
    filled = cells != ""
    first = names.index(wanted[0])
    sheet = pd.DataFrame(
        {name: cells[names.index(name)] if name in names else "" for name in wanted}, cells.index
    )
    # Undo the apostrophe that keeps a spreadsheet from running text as a formula.
    for name in wanted:
        sheet[name] = sheet[name].str.replace(r"^'([=+@-])", r"\1", regex=True)
    sheet[OVERFLOW] = filled.iloc[:, len(names) :].any(axis=1)
    wanted_rows: pd.Series = filled.any(axis=1) & (cells[first] != header[first].strip())
    return sheet[wanted_rows]


def _csv_rows(
    text: str, required: set[str], known: Callable[[str], str]
) -> tuple[list[str], dict[int, list[str]]]:
    def reader(separator: str) -> "_csv.Reader":
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    candidates = [
        (len(required & set(map(known, row))), -position, separator)
        for separator in _SEPARATORS
        for position, row in enumerate(islice(reader(separator), _HEADER_WITHIN))
    ]
    if not candidates:
        raise InputError("it is empty. Check that this is the right file.")
    _, position, separator = max(candidates)
    source = reader(separator)
    header = next(islice(source, -position, None))
    return header, {source.line_num: row for row in source}  # noqa: B035


def _json_rows(text: str) -> tuple[list[str], dict[int, list[str]]]:
    objects = json.loads(text, parse_float=str, parse_int=str)
    if not all(isinstance(item, dict) for item in objects):
        raise ValueError("not a list of objects")
    header = list(dict.fromkeys(key for item in objects for key in item))
    return header, {
        number: ["" if item.get(key) is None else str(item[key]) for key in header]
        for number, item in enumerate(objects, 1)
    }
