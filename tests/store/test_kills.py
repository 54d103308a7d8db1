import shutil
import signal

import pytest

from tests.support.feeds import (
    CATALOG,
    SPARK,
    ago,
    card,
    migration,
    priced,
    retail,
    serve_mtgjson,
    serve_scryfall,
)
from tests.support.running import Cli, in_a_process

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")

KILL_AT_RENAME = """
import itertools, os, signal, sys
renames = itertools.count(1)
def kill(event, arguments):
    if event == "os.rename" and {folder!r} in str(arguments[1]) and next(renames) == {number}:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)
"""


@pytest.mark.parametrize(
    ("folder", "number"),
    [
        ("catalog", 2),
        ("catalog", 3),
        ("incoming", 1),
        ("prices", 1),
        ("prices", 5),
        ("collected", 1),
        ("2025-08", 1),
        ("2025-08", 2),
        ("printings", 2),
    ],
)
def test_after_a_kill_the_store_opens_and_the_next_run_finishes(cli, web, tmp_path, folder, number):
    old = card("Spark", "abc/1x")
    cli.catalog([*CATALOG, old], day=ago(1))
    cli.prices(old, {200: 7})
    calm = Cli(shutil.copytree(cli.home, tmp_path / "calm"), web.url)
    serve_scryfall(
        web, [priced(item, usd_foil="4.00") for item in CATALOG], migrations=[migration(old, SPARK)]
    )
    points = {ago(days): 1.0 + days for days in (0, 20, 50)}
    serve_mtgjson(web, [retail(item, points, finish="foil") for item in CATALOG])
    calm.update("scryfall", "mtgjson")

    arguments = [
        "--home",
        cli.home,
        "update",
        "--mirror",
        web.url,
        "--feed",
        "scryfall",
        "--feed",
        "mtgjson",
    ]
    killed = in_a_process(*arguments, before=KILL_AT_RENAME.format(folder=folder, number=number))
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert "7.00" in {row["price"] for row in cli.rows("history", "Spark", "--days", 365)}

    cli.update("scryfall", "mtgjson")
    assert cli.stored() == calm.stored()
    assert cli.rows("ranges") == calm.rows("ranges")
    assert not [*cli.home.rglob("*.tmp"), *cli.home.glob("incoming/*")]
