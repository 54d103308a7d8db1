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
_CODE = r"(?![A-Z][a-z]{3,}[)\]]|(?i:foil|etched|proxy)[)\]])[A-Za-z0-9_]{2,8}"
_LINE = re.compile(
    rf"""(?:SB:\s*)?(?:(?P<quantity>\d+)\s*[xX×]?\s+)?(?P<name>.+?)
    (?:\s+[(\[](?P<set>{_CODE})[)\]](?:\s+(?P<number>\#?(?![xX×]\d)[\w-]*\d[^\s\[]*|[A-Z]{{1,3}}\b))?)?
    (?:\s+[xX×](?P<after>\d+))?
    (?P<tail>\s+(?:[\[\#^*]|(?i:\(?(?:foil|etched|proxy)\)?(?!\S))).*)?""",
    re.VERBOSE,
)
_SECTIONS = {
    "list": "maybe ?board|considering|wish ?list|wishes|wants?|to buy",
    "proxy": "prox(?:y|ies)",
}
_HEADING = re.compile(
    r"""//.*|\#.*|\[.*\]|[-=_*~\s]+|[^\d].*:|name\s.*|
    (about|deck|main(\s?(deck|board))?|side\s?board|maybe\s?board|considering|wish\s?list|commander
    |wishe|want|prox(y|ie)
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
            section = _section(line, r"\W*(?:{})\W*\d*\W*$")
        elif match := _LINE.fullmatch(line):
            name, tail = match["name"], match["tail"] or ""
            if not match["set"] and (bracket := re.match(r"\s+\[[^\]]*\]", tail)):
                name += bracket[0]  # It may name the set.
            count = match["quantity"] or match["after"] or ""
            mark = re.search(r"(?i)\*([fe])\*|(?<![\w-])(etched|foil(?! etched))\b", tail)
            finish = (mark[1] or mark[2]) if mark else ""
            kind = _section(tail, r".*\b(?:{})\b") or section
            rows[number] = count, name, match["set"] or "", match["number"] or "", finish, kind
    sheet = pd.DataFrame(list(rows.values()), list(rows), _FIELDS, "str")
    # Among lines with quantities, one without may be a heading that is also a card's name.
    return sheet if (sheet["quantity"] != "").any() else sheet.drop(columns="quantity")


def _section(text: str, pattern: str) -> str:
    """Whether a heading or a tag says that cards are wishes, or proxies."""
    found = (k for k, words in _SECTIONS.items() if re.match(pattern.format(words), text, re.I))
    return next(found, "")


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
