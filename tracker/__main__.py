"""The program as a process: ``tracker``, or ``python -m tracker``."""

import gc
import os
import sys


def run() -> None:
    """Run the command line, without the start-up and shutdown work that it has no use for."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # There is no linear algebra here.
    # Imports make some 200,000 objects that all live on, so collecting early finds nothing.
    gc.set_threshold(500_000)
    # A thread that is back from Arrow or NumPy should not wait 5 ms for one that parses.
    sys.setswitchinterval(0.0005)
    from tracker.cli import main

    try:
        # On Windows, click would take `$` and `*` in any argument for a variable or a pattern.
        main(prog_name="tracker", windows_expand_args="ingest" in sys.argv)
    finally:
        gc.freeze()  # Or the exit would search all of them for cycles.


if __name__ == "__main__":
    run()
