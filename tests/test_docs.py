"""The manual's examples run, and its lists are complete."""

import re
import shlex
import shutil

import pytest
from click.testing import CliRunner

from tests.support.running import ROOT
from tracker.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = ["README.md", "docs/pages.md", "docs/scheduling.md"]


def page(name):
    return (ROOT / name).read_text("utf-8")


def test_every_command_has_help_and_is_in_the_manual():
    for name, command in main.commands.items():
        assert command.help
        assert re.search(f"^\\| `{name}\\b", page("docs/usage.md"), re.MULTILINE), name


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.filterwarnings("ignore:Simulated prices")
def test_the_examples_run_on_the_demo(demo, tmp_path):
    def tracker(*words):
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    shutil.copytree(demo.home, tmp_path / "mtg-tracker-demo")
    examples = re.findall(
        "^tracker (?!serve|schedule  )(.*)", "".join(map(page, WITH_EXAMPLES)), re.MULTILINE
    )
    assert examples
    for example in examples:
        tracker("--demo", *shlex.split(example, comments=True))

    names = {}
    exec(page("docs/api.md").split("```python")[1].split("```")[0], names)
    assert len(names["lineage"]) == 7

    for command in "ranges", "history", "crosscheck":
        documented = re.search(
            f"^\\| `{command}` \\| `(scry.*)`", page("docs/usage.md"), re.MULTILINE
        )
        header = tracker("--demo", command, "mkm/127", "--format", "csv").splitlines()[0]
        assert header == documented[1].replace(" ", "") + ",simulated"
