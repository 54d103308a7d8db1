"""Commands that the user can paste, whether or not tracker is on their PATH."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from tracker.model.phrases import shell_line


def program(windowless: bool = False) -> list[str]:
    """The words that start this installation from any folder, whatever the PATH."""
    quiet = Path(sys.executable).with_name("pythonw.exe")
    if windowless and quiet.exists():
        return [str(quiet), "-P", "-m", "tracker"]
    own = Path(sysconfig.get_path("scripts"), "tracker.exe" if os.name == "nt" else "tracker")
    return [str(own)] if own.is_file() else [sys.executable, "-P", "-m", "tracker"]


def command_line(*arguments: str) -> str:
    """This installation's command with its arguments, ready to paste."""
    words, on_path = program(), shutil.which("tracker")
    if on_path and Path(on_path).parent != Path() and Path(on_path).samefile(words[0]):
        words = ["tracker"]
    return shell_line([*words, *arguments])
