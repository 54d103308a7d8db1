"""Commands that the user can paste, whether or not tracker is on their PATH."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path


def program() -> list[str]:
    """The words that start this installation from any folder, whatever the PATH."""
    own = shutil.which("tracker", path=sysconfig.get_path("scripts"))
    return [own] if own else [sys.executable, "-P", "-m", "tracker"]


def command_line(*arguments: str) -> str:
    """This installation's command with its arguments, quoted for the platform's shell."""
    words, on_path = program(), shutil.which("tracker")
    if on_path and Path(on_path).samefile(words[0]):
        words = ["tracker"]
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return quote([*words, *arguments])
