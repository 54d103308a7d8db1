"""Commands that the user can paste, whether or not tracker is on their PATH."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path


def command_line(*arguments: str) -> str:
    """This installation's command with its arguments, quoted for the platform's shell."""
    own, on_path = (
        shutil.which("tracker", path=sysconfig.get_path("scripts")),
        shutil.which("tracker"),
    )
    if own is None:
        program = [sys.executable, "-m", "tracker"]
    else:
        program = ["tracker" if on_path and Path(on_path).samefile(own) else own]
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return quote([*program, *arguments])
