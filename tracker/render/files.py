"""Naming and writing the files that users ask for."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tracker.store.files import replacing


def file_stem(*words: str) -> str:
    """Words from a feed as a file name that is safe on every system."""
    text = "-".join(words).replace("★", "-star").replace("†", "-dagger").replace("Φ", "-phi")
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9]+", "-", text.replace("'", "")).strip("-")[:120] or "card"


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """Replace a file in one step; a device or a pipe is written as it is."""
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
    else:
        with replacing(path.resolve()) as file:
            yield file
