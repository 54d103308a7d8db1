"""Languages, by Scryfall's codes."""

import re

from tracker.model.errors import InputError
from tracker.model.phrases import unknown

ENGLISH = "en"
LANGUAGES = {
    "en": "English", "de": "German", "es": "Spanish", "fr": "French", "it": "Italian",
    "pt": "Portuguese", "ja": "Japanese", "ko": "Korean", "ru": "Russian",
    "zhs": "Simplified Chinese", "zht": "Traditional Chinese", "he": "Hebrew", "la": "Latin",
    "grc": "Ancient Greek", "ar": "Arabic", "sa": "Sanskrit", "ph": "Phyrexian",
}  # fmt: skip
_SPELLINGS = {
    **{name.lower(): code for code, name in LANGUAGES.items()},
    "jp": "ja", "kr": "ko", "zh": "zhs", "cn": "zhs", "zh-cn": "zhs", "zh-hans": "zhs",
    "tw": "zht", "zh-tw": "zht", "zh-hant": "zht", "chinese": "zhs", "eng": "en", "deu": "de",
    "ger": "de", "spa": "es", "fra": "fr", "fre": "fr", "ita": "it", "por": "pt", "jpn": "ja",
    "kor": "ko", "rus": "ru",
}  # fmt: skip
_TAGS = {"zhs": "zh-Hans", "zht": "zh-Hant", "ph": "und"}


def check_language(text: str) -> str:
    """The code for a code or an English name. Codes that are new to us pass as they are."""
    spelling = text.strip().lower().replace("_", "-")
    if spelling in _SPELLINGS:
        return _SPELLINGS[spelling]
    if match := re.fullmatch("([a-z]{2,3})(-[a-z]{2})?", spelling):
        return match[1]
    raise InputError(unknown("language", text, [*LANGUAGES, *LANGUAGES.values()]))


def language_name(code: str) -> str:
    """``French`` for ``fr``."""
    return LANGUAGES.get(code, code)


def language_tag(code: str) -> str:
    """The code as browsers know it."""
    return _TAGS.get(code, code)
