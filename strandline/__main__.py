"""The process behind the `strandline` command."""

import gc
import os
import signal
import sys


def run() -> None:
    # Importing the array stack makes millions of lasting objects, which the collector would
    # scan again and again. And our own threads use the cores: idle BLAS threads only spin.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A batch system's time limit then clears drafts away, as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    from strandline.cli import main
    from strandline.common.machine import default_workers

    os.environ.setdefault("OMP_NUM_THREADS", str(default_workers()))  # Arrow's pool heeds it
    try:
        main()
    finally:
        gc.freeze()  # nothing is left to collect on the way out


if __name__ == "__main__":
    run()
