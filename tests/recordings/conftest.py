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
def replay(recordings, shared_folder):
    """A store after the daily job on the replay, made once for all workers. Do not change it."""
    cli = Cli(shared_folder / "replay" / "home")
    with FileLock(shared_folder / "replay.lock"):
        if not cli.home.exists():
            cli.home.parent.mkdir()
            cli.settings("[report]\nmovers = 1")
            with serving(recordings / "replay/mirror") as url:
                feeds = ["--feed", "scryfall", "--feed", "mtgjson", "--feed", "ecb"]
                feeds += ["--feed", "languages"]
                cli("run", "--mirror", url, *feeds, "--as-of", "2026-08-08")
            cli("ingest", "translations", recordings / "replay/ruling-translations.csv")
    return cli


@pytest.fixture
def replay_copy(replay, tmp_path, web):
    return Cli(shutil.copytree(replay.home, tmp_path / "home"), web.url)
