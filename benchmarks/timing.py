"""Time whole processes, and print what was measured as a Markdown table."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    peak_gb: float
    output: str
    cpu_seconds: float = 0


def timed(*command: object) -> Timing:
    """Run a command to its end. The peak is that of its largest process."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()[-3000:]}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Timing(
            seconds, usage.ru_maxrss * unit / 1e9, output.read(), usage.ru_utime + usage.ru_stime
        )


def forget_runs(workspace: Path, *folders: str) -> None:
    """Delete the stored runs and these folders, so that the next command does all the work."""
    for path in [path for pattern in ("runs/2*", *folders) for path in workspace.glob(pattern)]:
        shutil.rmtree(path)


def strandline(workspace: Path, *words: object) -> Timing:
    return timed(sys.executable, "-m", "strandline", "--workspace", workspace, *words)


def python(workspace: Path, call: str) -> Timing:
    """A script that makes one call of the `Workspace`."""
    script = f"from strandline import Workspace; Workspace({str(workspace)!r}).{call}"
    return timed(sys.executable, "-c", script)


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    names = list(rows[0])
    for cells in (names, ["---"] * len(names), *([row[name] for name in names] for row in rows)):
        print("|", " | ".join(map(str, cells)), "|")
