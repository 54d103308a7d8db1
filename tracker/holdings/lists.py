"""Files without a header: text lists, Magic Online's .dek, and Card Kingdom's sell list."""

import re
from itertools import islice

import pandas as pd
from lxml import etree

from tracker.holdings.apps import CARD_KINGDOM, MAGIC_ONLINE, TEXT
from tracker.holdings.layout import App
from tracker.model.errors import InputError
from tracker.sheets.grids import Grid, csv_rows
from tracker.sheets.reader import take_columns

# A word such as [Ramp] or (Used) is a category or part of a name, not a set.
_CODE = r"(?![A-Z][a-z]{3,}[)\]])[A-Za-z0-9_]{2,8}"
_LINE = re.compile(
    rf"""(?:SB:\s*)?(?:(?P<quantity>\d+)\s*[xX×]?\s+)?(?P<name>.+?)
    (?:\s+[(\[](?P<set>{_CODE})[)\]](?:\s+(?P<number>\#?[^\s*\[\#^][^\s\[]*))?)?
    (?:\s+[xX×](?P<after>\d+))?
    (?:\s+(?:\*(?P<mark>[FE])\*|\((?P<word>(?i:foil|etched))\)))?
    (?:\s+[\[\#^*].*)?""",
    re.VERBOSE,
)
_HEADING = re.compile(
    r"""//.*|\#.*|\[.*\]|[-=_*~\s]+|[^\d].*:|name\s.*|
    (about|deck|main(\s?(deck|board))?|side\s?board|maybe\s?board|considering|wish\s?list|commander
    |companion|creature|land|instant|sorcer(y|ie)|artifact|enchantment|planeswalker|battle|spell
    |token|other)s?(\s*\(\d+\))?""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST = 400  # Characters of a line; the longest name has 141.
_FIELDS = ["quantity", "name", "set", "number", "finish", "binder_type"]


def read_headless(text: str) -> tuple[App, pd.DataFrame]:
    """The app, and the fields of each row as text, indexed by line."""
    if text.lstrip().startswith("<"):
        return MAGIC_ONLINE, _dek(text)
    lines = dict(enumerate(re.split(r"\r\n?|\n", text), 1))
    top = list(islice(filter(str.strip, lines.values()), 20))
    for separator in ",;\t":
        pattern = rf'(?i).*{separator}"?(0|1|true|false)"?{separator}"?\d+"?'
        if sum(bool(re.fullmatch(pattern, line)) for line in top) > len(top) / 2:
            grid = Grid(list(CARD_KINGDOM.columns), 0, csv_rows(text, separator, 4))
            fields = CARD_KINGDOM.columns.values()
            return CARD_KINGDOM, take_columns(grid, {name: i for i, name in enumerate(fields)})
    if (
        sum(len(re.findall(r"[;\t|]|,(?! )", line.rstrip(",;\t"))) > 1 for line in top)
        > len(top) / 2
    ):
        raise no_header()
    return TEXT, _list(lines)


def no_header() -> InputError:
    """The error for a table that does not say what its columns are."""
    return InputError(
        "no row is a header that names the cards. Head the columns with words such as "
        "Name, Set, Collector Number, Quantity and Foil."
    )


def _list(lines: dict[int, str]) -> pd.DataFrame:
    rows, section = {}, ""
    for number, line in lines.items():
        line = " ".join(line[:_LONGEST].strip(",;\t ").split())
        if line[:1] == line[-1:] == '"':  # A spreadsheet saved it.
            line = line[1:-1].replace('""', '"')
        if line and _HEADING.fullmatch(line):
            section = "list" if re.search("(?i)maybe|considering|wish", line) else ""
        elif match := _LINE.fullmatch(line):
            count = match["quantity"] or match["after"] or ""
            finish = match["mark"] or match["word"] or ""
            address = match["set"] or "", match["number"] or ""
            rows[number] = count, match["name"], *address, finish, section
    sheet = pd.DataFrame(list(rows.values()), list(rows), _FIELDS, "str")
    # Among lines with quantities, one without may be a heading that is also a card's name.
    return sheet if (sheet["quantity"] != "").any() else sheet.drop(columns="quantity")


def _dek(text: str) -> pd.DataFrame:
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8")
    try:
        cards = list(etree.fromstring(text.strip().encode(), parser).iter("{*}Cards"))
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not a whole .dek file ({error.msg}). Export it again.") from None
    fields = {"quantity": "Quantity", "name": "Name", "mtgo_id": "CatID"}
    rows = [[card.get(name, "").strip() for name in fields.values()] for card in cards]
    lines = pd.Index([card.sourceline for card in cards])
    index = lines if lines.is_unique else pd.RangeIndex(1, len(cards) + 1)
    return pd.DataFrame(rows, index, list(fields), "str")
