"""Which of a home's files are the store, as against settings, locks, drafts and generated files."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from tracker.model.tables import TABLES

MARKER = "store.json"
CONFIG = "config.toml"
INVENTORY = "inventory.json"
MEMORY = "runs/collected.json"
MOVES = "catalog/moves.json"
ALERTS = "user/alerts.json"
RESTORING = ".tracker-restoring"
COLLECTED = (
    "runs", "incoming", "prices", INVENTORY,
    *sorted({t.folder or f"{name}.parquet" for name, t in TABLES.items()} - {"user"}),
)  # fmt: skip
CONTENT = (*COLLECTED, "user")


def is_litter(name: str) -> bool:
    """Whether a file is one that macOS or Windows leaves in any folder."""
    return name.startswith("._") or name.lower() in (".ds_store", "thumbs.db", "desktop.ini")


def stored_files(home: Path) -> list[str]:
    """The store's files, by their names within the home."""

    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise error

    found = [home / name for name in (MARKER, *CONTENT) if (home / name).is_file()]
    for name in CONTENT:
        for folder, _, files in os.walk(home / name, onerror=refuse, followlinks=True):
            own = (f for f in files if not f.endswith((".tmp", ".lock")) and not is_litter(f))
            found += [Path(folder, file) for file in own]
    return sorted(path.relative_to(home).as_posix() for path in found)


def drafts(home: Path) -> list[Path]:
    """Where a writer that was killed may have left half a file."""
    beside = [home / f"{name}.tmp" for name in (MARKER, *COLLECTED)]
    return beside + [path for name in COLLECTED for path in (home / name).rglob("*.tmp")]


def fingerprint(home: Path) -> dict[str, tuple[int, int, int]]:
    """Differs from an earlier one if any of the store's files has changed since."""
    found = {}
    for name in stored_files(home):
        with suppress(FileNotFoundError):
            status = (home / name).stat()
            found[name] = status.st_ino, status.st_size, status.st_mtime_ns
    return found


def half_restored(home: Path) -> bool:
    """Whether a restore is moving its files into place, or was killed at it."""
    return (home / RESTORING / MARKER).exists() and not (home / MARKER).exists()


def remove(path: Path) -> None:
    """Remove a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
