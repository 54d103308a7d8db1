"""Tests on real recorded data, which is not ours to ship. They are skipped without it."""

import shutil

import pytest
from filelock import FileLock

from tests.support.running import RECORDINGS, Cli
from tracker.demo.server import serving


@pytest.fixture(scope="session", autouse=True)
def recordings():
    if not (RECORDINGS / "replay").is_dir():
        pytest.skip("no recordings; set TRACKER_RECORDINGS")
    return RECORDINGS


@pytest.fixture(scope="session")
def replay(recordings, tmp_path_factory):
    """A store after the daily job on the replay, made once for all workers. Do not change it."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if base.name.startswith("popen-") else base
    cli = Cli(shared / "replay" / "home")
    with FileLock(shared / "replay.lock"):
        if not cli.home.exists():
            with serving(recordings / "replay/mirror") as url:
                feeds = ["--feed", "scryfall", "--feed", "mtgjson", "--feed", "ecb"]
                cli("run", "--mirror", url, *feeds, "--as-of", "2026-08-08")
    return cli


@pytest.fixture
def replay_copy(replay, tmp_path, web):
    return Cli(shutil.copytree(replay.home, tmp_path / "home"), web.url)
