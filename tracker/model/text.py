"""Bytes that a person saved, as text."""

import codecs

from tracker.model.errors import InputError

_NARROW = ["utf_8", "cp1252"]
_WIDE = [*_NARROW, "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decode_text(data: bytes, name: str) -> str:
    """Decode a file saved by an editor or a spreadsheet; ``name`` is for the message."""
    if b"\0" not in data:
        try:
            return codecs.decode(data, "utf-8-sig")
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    wide = b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    match = from_bytes(data, cp_isolation=_WIDE if wide else _NARROW).best()
    if match is None:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text and try again.")
    return str(match).removeprefix("\ufeff")
