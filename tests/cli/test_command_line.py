import os

import pytest
from click.testing import CliRunner

from tests.support.feeds import SPARK, card
from tests.support.running import in_a_process
from tracker.cli import main

HEAVY = "{'pandas', 'numpy', 'pyarrow', 'matplotlib', 'requests', 'rich', 'msgspec'}"
SAY_HEAVY = (
    f"import atexit, sys; atexit.register(lambda: print(sorted({HEAVY} & set(sys.modules))))"
)


def test_help_loads_nothing_heavy():
    assert in_a_process("--help", before=SAY_HEAVY).stdout.endswith("\n[]\n")


@pytest.mark.parametrize(
    "command", ["show x", "variants x", "history x", "chart x", "ranges", "report"]
)
def test_an_empty_store_says_what_to_do_and_stays_empty(cli, command):
    assert "Run `tracker update`" in cli(*command.split(), status=1).stderr
    assert not cli.home.exists()


def test_the_home_is_the_flag_in_either_place_else_the_variable(shop, tmp_path):
    def status(*words, **env):
        return CliRunner().invoke(main, words, env=env).exit_code

    home, nowhere = str(shop.home), str(tmp_path / "nowhere")
    assert status("ranges") == 1
    assert status("ranges", TRACKER_HOME=home) == 0
    assert status("ranges", "--home", home, TRACKER_HOME=nowhere) == 0
    assert status("--home", nowhere, "ranges", TRACKER_HOME=home) == 1


def test_the_output_files_extension_chooses_the_format(shop, tmp_path):
    shop.prices(SPARK, {0: 1})
    assert shop("ranges", "--output", "new/out.csv").stdout == ""
    assert (tmp_path / "new/out.csv").read_text().startswith("scryfall_id,")
    shop("ranges", "--output", "out.txt")
    assert "$1.00" in (tmp_path / "out.txt").read_text()


def test_a_file_that_cannot_be_written_is_explained(shop, tmp_path):
    (tmp_path / "file").touch()
    assert "Check the path" in shop("ranges", "--output", "file/out.csv", status=1).stderr
    assert "is a folder" in shop("ranges", "--output", tmp_path, status=2).stderr


@pytest.mark.parametrize(
    "flags",
    [
        "--market tcg",
        "--currency dollars",
        "--days 0",
        "--as-of 3/4/26",
        "--finish shiny",
        "--set x",
    ],
)
def test_a_wrong_flag_value_is_bad_usage(shop, flags):
    assert flags.split()[1] in shop("ranges", *flags.split(), status=2).stderr


def test_a_console_without_unicode_still_gets_its_answer(shop):
    shop.catalog([card("Spark", "abc/7★")])
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    result = in_a_process("--home", shop.home, "show", "abc/7*", env=environment, encoding="cp437")
    assert result.stdout.startswith("Spark (abc/7?)")
