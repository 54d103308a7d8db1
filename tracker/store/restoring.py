"""Putting a backup's files into a home, so that it holds no store or the whole one.

Everything is unpacked into ``restoring/``, the marker last; then moved into place, the marker
last again. While that marker waits, the home opens as no store and its files are the restore's.
"""

import shutil
from pathlib import Path

from tracker.model.errors import InputError, StoreError
from tracker.store.archive import Archive
from tracker.store.files import rename, sync_folder
from tracker.store.layout import (
    CONFIG,
    CONTENT,
    MARKER,
    RESTORING,
    half_restored,
    is_litter,
    remove,
    stored_files,
)
from tracker.store.locks import store_lock


def restore_into(home: Path, archive: Archive) -> None:
    """Make the archive's store in a home that has none. Settings that are there are kept."""
    _refuse_a_store(home)
    home.mkdir(parents=True, exist_ok=True)
    with store_lock(home):
        _refuse_a_store(home)
        staging = home / RESTORING
        for name in CONTENT:  # Empty folders, or what an interrupted restore had put in place.
            remove(home / name)
        remove(staging)
        if shutil.disk_usage(home).free < archive.size:
            raise StoreError(
                f"The backup needs {archive.size / 1e6:,.1f} MB, and the disk of {home} has less "
                "free. Make room, or name another folder with --home."
            )
        try:
            for name in sorted(archive.manifest.files, key=lambda name: name == MARKER):
                archive.unpack(name, staging)
        except BaseException:
            shutil.rmtree(staging, ignore_errors=True)
            raise
        sync_folder(home)
        for name in (*CONTENT, CONFIG):
            if (staging / name).exists() and not (name == CONFIG and (home / name).exists()):
                rename(staging / name, home / name)
        sync_folder(home)
        rename(staging / MARKER, home / MARKER)
        sync_folder(home)
        shutil.rmtree(staging, ignore_errors=True)


def _refuse_a_store(home: Path) -> None:
    if home.exists() and not home.is_dir():
        raise InputError(f"{home} is a file. Give a folder as the home.")
    if half_restored(home):
        return
    if stored_files(home) or any(_is_more_than_empty(home / name) for name in CONTENT):
        raise InputError(
            f"{home} already holds a store, which a restore never overwrites. "
            "Name an empty folder with --home, or move that store away first."
        )


def _is_more_than_empty(folder: Path) -> bool:
    return folder.is_symlink() or any(
        not path.is_dir() and path.name != "user.lock" and not is_litter(path.name)
        for path in folder.rglob("*")
    )
