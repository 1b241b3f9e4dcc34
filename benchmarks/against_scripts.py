"""Time Strandline beside the script that a user would write, and on its hardest shapes of input.

    python benchmarks/against_scripts.py FOLDER [--only ROWS]

The rows are scripts, record, shapes, daily, demo, peers and twelfth, with commas between.

The workloads take 36 GB in FOLDER, and a second call reuses them. CDO is timed if it is on the
PATH. Run it on Linux with nothing else running. All rows together take about 80 minutes.

Half of that is OceanBench at 1/12 degree. So each of its parts is timed once and kept in
FOLDER/results, and `--peer-parts` chooses which of the missing ones to run.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import against_peers
import breadth
import run_oceanbench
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
        yield _of_record(years, timing)
    growing, (*earlier, last) = folder / "growing", sorted((data / "model").iterdir())
    shutil.rmtree(growing, ignore_errors=True)
    growing.mkdir()
    for path in earlier:
        (growing / path.name).symlink_to(path)
    workspace = ingested(folder, growing, data / "reference")
    yield _of_record(len(earlier), strandline(workspace, "evaluate", "model"))
    (growing / last.name).symlink_to(last)
    yield _of_record("and then one more", strandline(workspace, "evaluate", "model"))


def _of_record(years: object, timing: Timing) -> dict[str, object]:
    return {"Years": years, "s": f"{timing.seconds:.1f}", "GB": f"{timing.peak_gb:.1f}"}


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


def oceanbench_part(folder: Path, data: Path, results: Path) -> None:
    """Run the part that `results` is named for, and write its timing beside its numbers."""
    python = against_peers.peer_python(folder, "OceanBench", "python3.13")
    command = [*against_peers.without_network(), python, run_oceanbench.__file__, data, results]
    timing = timed(*command, "--parts", results.stem)
    seconds = dict(re.findall(r"^(\w+) ([\d.]+) s$", timing.output, re.MULTILINE))
    kept = {"setup": seconds["setup"], "work": seconds[results.stem], "peak_gb": timing.peak_gb}
    results.with_suffix(".json").write_text(json.dumps({k: float(v) for k, v in kept.items()}))


def twelfth(folder: Path, peer_parts: Sequence[str] = run_oceanbench.PARTS) -> Rows:
    """One start at 1/12 degree. The peer's start-up counts once, as in a whole run of it."""
    data = against_peers.workload(folder, "ocean", "twelfth")
    out, workspace = folder / "results" / f"{data.name}-OceanBench", folder / "workspace"
    for part in peer_parts:
        if not (out / f"{part}.json").exists():
            oceanbench_part(folder, data, out / f"{part}.csv")
    words, _ = against_peers.ingest(workspace, data, "ocean")
    ours = min(anew(workspace, "evaluate", *words) for _ in range(2))
    parts = {path: json.loads(path.read_text()) for path in sorted(out.glob("*.json"))}
    for path, part in parts.items():
        agreeing = against_peers.agreement(workspace, "OceanBench", path.with_suffix(".csv"))
        yield _beside_oceanbench(path.stem, part["work"], part["peak_gb"], None, agreeing)
    seconds = sum(part["work"] for part in parts.values())
    seconds += min((part["setup"] for part in parts.values()), default=0)
    peak = max((part["peak_gb"] for part in parts.values()), default=0)
    work = f"our whole suite, and {len(parts)} of the peer's {len(run_oceanbench.PARTS)} parts"
    yield _beside_oceanbench(work, seconds, peak, ours, "")


def _beside_oceanbench(
    work: str, seconds: float, peak_gb: float, ours: Timing | None, agreeing: str
) -> dict[str, object]:
    return {
        "One start at 1/12°": work,
        "OceanBench, s": f"{seconds:.0f}",
        "Ours, s": f"{ours.seconds:.1f}" if ours else "",
        "Times faster": f"{seconds / ours.seconds:.1f}" if ours else "",
        "Goal": "25, in 2 GB" if ours else "",
        "OceanBench, GB": f"{peak_gb:.1f}",
        "Ours, GB": f"{ours.peak_gb:.2f}" if ours else "",
        "Numbers that agree": agreeing,
    }


PARTS = {
    "scripts": scripts,
    "record": longer_record,
    "shapes": shapes,
    "daily": daily,
    "demo": demo,
    "peers": against_peers.rows,
    "twelfth": twelfth,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).absolute())
    parser.add_argument("--only", type=lambda text: text.split(","), default=PARTS)
    parser.add_argument(
        "--peer-parts", nargs="*", choices=run_oceanbench.PARTS, default=run_oceanbench.PARTS
    )
    arguments = parser.parse_args()
    parts = PARTS | {"twelfth": partial(twelfth, peer_parts=arguments.peer_parts)}
    arguments.folder.mkdir(exist_ok=True)
    for name in arguments.only:
        print_table([*parts[name](arguments.folder)])
        print(flush=True)


if __name__ == "__main__":
    main()
