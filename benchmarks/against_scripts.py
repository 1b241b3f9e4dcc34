"""Time Strandline beside the script that a user would write, and on its hardest shapes of input.

    python benchmarks/against_scripts.py FOLDER [--only scripts,record,shapes,daily,demo,peers]

The workloads take 30 GB in FOLDER, and a second call reuses them. CDO is timed if it is on the
PATH. Run it on Linux with nothing else running. All parts together take about 40 minutes.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import against_peers
import breadth
from timing import Timing, forget_runs, print_table, strandline, timed

SCRIPT = Path(__file__).with_name("run_scripts.py")
# The options of `run_scripts.py make`, and the goal in times the fastest script's speed.
RECORDS = {
    "deflated, 12 years at 0.5°": (["--years=12"], 2),
    "deflated, 4 years at 0.25°": (["--years=4", "--degrees=0.25"], 2),
    "uncompressed, 8 years at 0.5°": (["--years=8", "--plain"], 1),
}
SHAPES = ("0.1°, no empty cells, 12 steps in a year", "the same, a file a station")
TOLERANCE = 1e-5  # xarray and CDO work in single precision
REPEATS = 3

Rows = Iterator[dict[str, object]]


def record(folder: Path, options: list[str]) -> Path:
    """A daily model and reference, which are written at first need."""
    path = folder / "".join(["record", *options]).replace("=", "-")
    if not path.exists():
        draft = folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        timed(sys.executable, SCRIPT, "make", draft, *options)
        draft.rename(path)
    return path


def ingested(folder: Path, model: Path, reference: Path) -> Path:
    workspace = folder / "workspace"
    shutil.rmtree(workspace, ignore_errors=True)
    for role, path in (("model", model), ("reference", reference)):
        strandline(workspace, "ingest", role, path, "--role", role)
    return workspace


def anew(workspace: Path, *words: str) -> Timing:
    """With no run stored, and no cache."""
    forget_runs(workspace, "cache")
    return strandline(workspace, *words)


def best(workspace: Path, *words: str) -> Timing:
    return min(anew(workspace, *words) for _ in range(REPEATS))


def scripts(folder: Path) -> Rows:
    peers = {"NumPy": REPEATS, "xarray": 1} | ({"CDO": 1} if shutil.which("cdo") else {})
    for name, (options, goal) in RECORDS.items():
        data = record(folder, options)
        workspace = ingested(folder, data / "model", data / "reference")
        ours = best(workspace, "evaluate", "model")
        query = strandline(workspace, "sql", "SELECT metric, mean FROM scores", "--format=json")
        means = {row["metric"]: row["mean"] for row in json.loads(query.output)}
        theirs = {
            peer: min(timed(sys.executable, SCRIPT, peer.lower(), data) for _ in range(repeats))
            for peer, repeats in peers.items()
        }
        gap = max(
            abs(means[metric] / value - 1)
            for timing in theirs.values()
            for metric, value in json.loads(timing.output).items()
        )
        if gap > TOLERANCE:
            sys.exit(f"A script differs on {name} by {gap:.2g}")
        yield {
            "Record": name,
            **{f"{peer}, s": f"{timing.seconds:.1f}" for peer, timing in theirs.items()},
            "Ours, s": f"{ours.seconds:.1f}",
            "Times the fastest": f"{min(theirs.values()).seconds / ours.seconds:.1f}",
            "Goal": goal,
            "Ours, GB": f"{ours.peak_gb:.1f}",
            "Numbers agree within": f"{gap:.0e}",
        }


def longer_record(folder: Path) -> Rows:
    data = record(folder, ["--years=12"])
    workspace = ingested(folder, data / "model", data / "reference")
    for years in (1, 10):
        timing = best(workspace, "evaluate", "model", f"--period=2001/{2000 + years}")
        yield {"Years": years, "s": f"{timing.seconds:.1f}", "GB": f"{timing.peak_gb:.1f}"}


def shapes(folder: Path) -> Rows:
    for name in SHAPES:
        yield {**breadth.run_case(folder, name), "Goal, ns": 25}


def daily(folder: Path) -> Rows:
    data = against_peers.workload(folder, "land", "full") / "daily"
    workspace = ingested(folder, data / "model", data / "ref_daily")
    for words, goal in (
        ("evaluate model --variable latent_heat --baseline climatology", 4.5),
        ("analyse mann_kendall model --variable latent_heat", 5.8),
    ):
        timings = (anew(workspace, *words.split()) for _ in range(2))
        timing = min(timings, key=lambda one: one.cpu_seconds)
        yield {
            "Three years of days at 0.5°": f"`{words}`",
            "CPU, s": f"{timing.cpu_seconds:.1f}",
            "Goal, s": goal,
            "GB": f"{timing.peak_gb:.1f}",
        }


def demo(folder: Path) -> Rows:
    with tempfile.TemporaryDirectory(dir=folder) as empty:
        os.environ["NUMBA_CACHE_DIR"] = f"{empty}/compiled"
        for name, goal in (("first", 20), ("second", "")):
            timing = timed(sys.executable, "-m", "strandline", "demo", f"{empty}/{name}")
            yield {"`demo`": name, "s": f"{timing.seconds:.0f}", "Goal, s": goal}
        del os.environ["NUMBA_CACHE_DIR"]


PARTS = {
    "scripts": scripts,
    "record": longer_record,
    "shapes": shapes,
    "daily": daily,
    "demo": demo,
    "peers": against_peers.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).absolute())
    parser.add_argument("--only", type=lambda text: text.split(","), default=PARTS)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    for name in arguments.only:
        print_table([*PARTS[name](arguments.folder)])
        print(flush=True)


if __name__ == "__main__":
    main()
