"""A private price history and catalog of Magic: The Gathering.

>>> import tracker
>>> store = tracker.open_store()  # doctest: +SKIP
>>> store.variants("Fugitive Codebreaker")  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from tracker.model.errors import TrackerError
from tracker.model.version import VERSION

if TYPE_CHECKING:
    from tracker.api import Tracker, open_store

__version__ = VERSION
__all__ = ["Tracker", "TrackerError", "open_store"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `tracker --help` does not wait for pandas.
    if name in __all__:
        from tracker import api

        return getattr(api, name)
    raise AttributeError(f"module 'tracker' has no attribute {name!r}")
