"""A simulated mirror of the feeds, in their real shapes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tracker.demo.catalog import CARD
from tracker.demo.mirror import write_mirror
from tracker.demo.server import serving
from tracker.model import days
from tracker.model.words import FEEDS
from tracker.store.writer import writing

__all__ = ["CARD", "FEEDS", "demo_mirror"]

_PRINTINGS = 320


@contextmanager
def demo_mirror(home: Path) -> Iterator[str]:
    """Make ``home`` an empty simulated store, and serve a mirror for it at the yielded URL."""
    with writing(home, simulated=True) as writer:
        # Each demo's prices end today, and must not be spliced onto an earlier demo's.
        writer.clear_simulation()
    with TemporaryDirectory() as folder:
        write_mirror(Path(folder), days.today(), _PRINTINGS)
        with serving(Path(folder)) as url:
            yield url
