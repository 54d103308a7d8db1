"""Where the store lives."""

import os
from pathlib import Path

from platformdirs import user_data_path

# Not plain "tracker": GNOME's file indexer keeps a data folder of that name.
_FOLDER = "mtg-tracker"


def find_home(home: str | os.PathLike[str] | None = None, demo: bool = False) -> Path:
    """The given folder, else the demo's own, else ``TRACKER_HOME``, else the platform's."""
    chosen = home or (None if demo else os.environ.get("TRACKER_HOME"))
    if chosen:
        return Path(chosen).expanduser().absolute()
    return user_data_path(f"{_FOLDER}-demo" if demo else _FOLDER, appauthor=False)
