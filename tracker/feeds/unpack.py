"""Reading a download in blocks, whichever way it is compressed."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO

from tracker.model.errors import BadFileError

BLOCK = 8 << 20


def _open(path: Path, stack: ExitStack) -> IO[bytes] | io.BufferedIOBase:
    file = stack.enter_context(path.open("rb"))
    magic = file.read(6)
    file.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return stack.enter_context(gzip.open(file))
    if magic == b"\xfd7zXZ\0":
        return stack.enter_context(lzma.open(file))
    if magic.startswith(b"BZh"):
        return stack.enter_context(bz2.open(file))
    if magic.startswith(b"PK"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1:
            raise BadFileError(f"the archive holds {len(names)} files where one is expected")
        return stack.enter_context(archive.open(names[0]))
    return file


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes] | io.BufferedIOBase]:
    """A file's unpacked content. Whatever shows it to be broken becomes a ``BadFileError``."""
    try:
        with ExitStack() as stack:
            yield _open(path, stack)
    except EOFError:
        raise BadFileError("it is cut short") from None
    except (gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise BadFileError(f"it cannot be unpacked ({error})") from None


def blocks(path: Path, size: int = BLOCK) -> Generator[bytes, None, None]:
    """A file's unpacked bytes. The next block is unpacked while the caller parses this one."""
    with opened(path) as file, ThreadPoolExecutor(1) as pool:
        block = file.read(size).removeprefix(codecs.BOM_UTF8)
        while block:
            ahead = pool.submit(file.read, size)
            yield block
            block = ahead.result()


def head(path: Path) -> bytes:
    """The start of a file, for telling what kind it is."""
    with closing(blocks(path, 1 << 16)) as source:
        return next(source, b"")


def whole(path: Path, limit: int = 400 << 20) -> bytes:
    """All of a file that is small enough to hold."""
    data = io.BytesIO()
    with closing(blocks(path)) as source:
        for block in source:
            if data.tell() + len(block) > limit:
                raise BadFileError(f"it is over {limit >> 20:,} MiB, far more than its feed sends")
            data.write(block)
    return data.getvalue()


def lines(path: Path) -> Iterator[bytes]:
    """The lines of a file that are not blank."""
    rest = b""
    for block in blocks(path):
        first, *others = block.split(b"\n")
        *complete, rest = [rest + first, *others]
        yield from (line for line in complete if line and not line.isspace())
    if rest.strip():
        yield rest
