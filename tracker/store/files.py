"""Files that are replaced in one step, and read with a clear error when damaged."""

import errno
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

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
        rename(draft, path)
    except OSError as error:
        error.filename = error.filename or str(path)  # A full disk names no file.
        raise
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def rename(source: Path, path: Path) -> None:
    """Give a file or folder its name. Windows refuses while another program has either open."""
    for _ in range(_RENAME_TRIES):  # Our own readers and virus scanners are quick.
        try:
            source.replace(path)
        except PermissionError:
            time.sleep(0.1)
        else:
            return
    raise StoreError(
        f"{path} cannot be replaced. If it is open in another program, close it and try again."
    )


def sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut, where the system lets a folder be synced."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # As some network disks answer.
                raise
        finally:
            os.close(descriptor)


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
