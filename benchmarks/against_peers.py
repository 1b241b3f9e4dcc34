"""Time Strandline beside its peers, and check that both sides give the same numbers.

    python benchmarks/against_peers.py FOLDER [--only grid,ocean] [--peer-python python3.13]

Each peer is installed in an environment of its own under FOLDER, beside the workloads (5 GB).
A second call reuses both. Run it on Linux with nothing else running; it takes about 15 minutes.
"""

import argparse
import csv
import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import Timing, print_table, strandline, timed

HERE = Path(__file__).parent
PEERS = {
    "OpenBench": ["colm-openbench==3.0.9", "psutil"],
    "ilamb3": ["ilamb3==2026.6.15"],
    "OceanBench": ["oceanbench==0.6.1", "pyarrow"],
}
CASES = [
    ("grid", "OpenBench"),
    ("grid", "ilamb3"),
    ("stations", "OpenBench"),
    ("daily-stations", "OpenBench"),
    ("daily-grid", "OpenBench"),
    ("ocean", "OceanBench"),
]
SAME_WORK = (
    "--metric index_agreement --time-weights equal --min-coverage 0 --min-area 0.999999 "
    "--convention averaging=separate"
)
OCEAN = {
    "challenger.zarr": "model", "reanalysis.zarr": "reference", "analysis.zarr": "reference",
    "observations.parquet": "reference", "ocean_mask.zarr": "static", "mdt.zarr": "static",
}  # fmt: skip
# The peer's faults, which the manual lists, change these.
KNOWN_TO_DIFFER = {"kgess", "spatial_score", "iav_score", "overall_score"}
# ilamb3 weighs steps by their length and has its own scores, so only its bias is comparable.
TOLERANCES = {"OpenBench": 1e-4, "ilamb3": 5e-3, "OceanBench": 1e-4}
REPEATS = 5


def peer_python(folder: Path, peer: str, python: str) -> Path:
    environment = folder / "peers" / peer
    if not environment.exists():
        draft = environment.with_suffix(".draft")
        subprocess.run([python, "-m", "venv", "--clear", draft], check=True)
        subprocess.run(
            [draft / "bin/python", "-m", "pip", "install", "-q", *PEERS[peer]], check=True
        )
        draft.rename(environment)
    return environment / "bin" / "python"


def workload(folder: Path, kind: str, scale: str) -> Path:
    path = folder / f"{kind}-{scale}"
    if not path.exists():
        draft = path.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        timed(sys.executable, HERE / f"make_{kind}.py", draft, "--scale", scale)
        draft.rename(path)
    return path


def without_network() -> list[str]:
    for prefix in (["unshare", "-n"], ["unshare", "-rn"]):
        if subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode == 0:
            return prefix
    sys.exit("The peers run with no network, which needs the right to `unshare -n`.")


def run_peer(peer: str, python: Path, data: Path, case: str, out: Path) -> tuple[float, float]:
    """Seconds and peak GB. The numbers go to out/results.csv."""
    out.mkdir(parents=True, exist_ok=True)
    command = [*without_network(), python, HERE / f"run_{peer.lower()}.py", data]
    if peer == "OceanBench":
        return timed(*command, out / "results.csv")[:2]
    timed(*command, case, out, *(["--no-plots"] if peer == "OpenBench" else []))
    timing = json.loads((out / "timing.json").read_text())
    shutil.rmtree(out / "work", ignore_errors=True)
    return timing["wall_seconds"], timing["peak_rss_mb"] / 1000


def ingest(workspace: Path, data: Path, case: str) -> tuple[list[str], float]:
    """The words of the case's `evaluate`, and the slowest ingest."""
    if case == "ocean":
        roles, words = OCEAN, ["challenger", "--suite", "oceanbench"]
    else:
        spec = json.loads((data / "manifest.json").read_text())["cases"][case]
        roles = {spec["model"]: "model"} | dict.fromkeys(spec["references"], "reference")
        words = ["model", "--variable", spec["variable"], "--step", spec["step"]]
        words += SAME_WORK.split() + (["--grid", "model"] if case == "grid" else [])
    shutil.rmtree(workspace, ignore_errors=True)
    timings = [
        strandline(workspace, "ingest", Path(path).stem, data / path, "--role", role)
        for path, role in roles.items()
    ]
    return words, max(timing.seconds for timing in timings)


def evaluate(workspace: Path, words: list[str]) -> Timing:
    """The median of several, each with no run stored and no cache. A first one compiles."""
    ingested = workspace.with_suffix(".ingested")
    shutil.rmtree(ingested, ignore_errors=True)
    shutil.copytree(workspace, ingested, ignore=shutil.ignore_patterns("cache"))
    timings = []
    for _ in range(1 + REPEATS):
        shutil.rmtree(workspace)
        shutil.copytree(ingested, workspace)
        timings.append(strandline(workspace, "evaluate", *words))
    return statistics.median_low(timings[1:])


def floor(data: Path, case: str) -> float:
    manifest = json.loads((data / "manifest.json").read_text())
    spec = manifest["cases"][case]
    names = [spec["model"], *spec["references"]]
    sources = [f"{manifest['datasets'][name]['variable']}={data / name}" for name in names]
    return statistics.median(
        timed(sys.executable, HERE / "floor.py", *sources).seconds for _ in range(REPEATS)
    )


def both_numbers(workspace: Path, peer: str, results: Path) -> Iterator[tuple[Any, float, float]]:
    def query(sql: str) -> list[dict[str, Any]]:
        return json.loads(strandline(workspace, "sql", sql, "--format", "json").output)

    with results.open() as file:
        theirs = [row for row in csv.DictReader(file) if row["value"] not in ("", "nan")]
    if peer == "OceanBench":
        scores = {
            (s["reference"], s["variable"], s["layer"], str(s["lead_day"] or ""), s["metric"]): s
            for s in query("FROM scores")
        }
        for row in theirs:
            key = tuple(row[n] for n in ("reference", "variable", "depth", "lead_day", "metric"))
            value = scores[key]["value"]
            if row["metric"] == "n":
                value += scores[*key[:-1], "missing"]["value"]
            yield key, value, float(row["value"])
        return
    scores = {(s["reference"], s["metric"]): s for s in query("FROM scores")}
    for row in theirs:
        comparable = row["metric"] == "bias" or peer == "OpenBench"
        if comparable and row["where"] == "global" and row["metric"] not in KNOWN_TO_DIFFER:
            key = row["reference"], row["metric"]
            yield key, scores[key]["mean"], float(row["value"])


def agreement(workspace: Path, peer: str, results: Path) -> str:
    numbers = list(both_numbers(workspace, peer, results))
    gaps = {key: abs(ours - theirs) / max(1, abs(theirs)) for key, ours, theirs in numbers}
    worst = max(gaps, key=gaps.__getitem__)
    if gaps[worst] > TOLERANCES[peer]:
        sys.exit(f"{peer} differs on {worst} by {gaps[worst]:.2g}")
    return f"{len(gaps)} within {gaps[worst]:.0e}"


def rows(
    folder: Path, only: str | None = None, scale: str = "full", python: str = "python3.13"
) -> Iterator[dict[str, object]]:
    for case, peer in CASES:
        if only and case not in only.split(","):
            continue
        print(f"{case} against {peer}", file=sys.stderr)
        data = workload(folder, "ocean" if case == "ocean" else "land", scale)
        workspace, out = folder / "workspace", folder / "results" / f"{case}-{peer}"
        words, slowest_ingest = ingest(workspace, data, case)
        ours = evaluate(workspace, words)
        seconds, peak = run_peer(peer, peer_python(folder, peer, python), data, case, out)
        yield {
            "Workload": case,
            "Peer": peer,
            "Peer, s": f"{seconds:.1f}",
            "Ours, s": f"{ours.seconds:.2f}",
            "Times faster": f"{seconds / ours.seconds:.1f}",
            "Peer, GB": f"{peak:.1f}",
            "Ours, GB": f"{ours.peak_gb:.1f}",
            "Floor, s": "" if case == "ocean" else f"{floor(data, case):.2f}",
            "Slowest ingest, s": f"{slowest_ingest:.2f}",
            "Numbers that agree": agreement(workspace, peer, out / "results.csv"),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).absolute())
    parser.add_argument("--only", help="workloads, separated by commas")
    parser.add_argument("--peer-python", dest="python", default="python3.13")
    parser.add_argument("--scale", choices=["small", "full"], default="full")
    print_table([*rows(**vars(parser.parse_args()))])


if __name__ == "__main__":
    main()
