"""Time `strandline benchmark` beside `ilamb run`, and compare their scores.

    python benchmarks/against_ilamb.py FOLDER [--scale tiny|short|full] [--suite ilamb|iomb]
                                              [--only TITLE]... [--peers FOLDER] [--again ours|peer]

The workload is that of make_ilamb.py, and is kept in FOLDER. `--only` takes the titles of
categories or variables, such as "Latent Heat".

The rows `ours` and `peer` do the same work: from the model's CMIP files and the references to
the scores, with no figures, since the peer's coastlines need the network. Two further rows time
what the peer does not do here: our report, and our scores from CLM's monthly history files.
"""

import argparse
import csv
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from against_peers import HERE, peer_python, without_network
from timing import Timing, print_table, strandline, timed

from strandline import Workspace
from strandline.api.references import standard_references
from strandline.config.suites import BUILT_IN, load_suite

METRICS = {
    "Bias Score": "bias_score", "RMSE Score": "rmse_score",
    "Seasonal Cycle Score": "linear_phase_score", "Spatial Distribution Score": "spatial_score",
    "Missed Score": "missed_score", "Excess Score": "excess_score",
    "Difference Score": "difference_score", "Trajectory Score": "trajectory_score",
    "Relationship Score pr": "precipitation", "Relationship Score tas": "air_temperature",
    "Relationship Score rsds": "downward_shortwave",
}  # fmt: skip
WITHOUT_FIGURES = "from ilamb3 import cli, run; run.plot_analyses = None; cli.app()"
WITHOUT_REPORT = (
    "from strandline.__main__ import run; from strandline.api import reporting; "
    "reporting.report = lambda *_: None; run()"
)
TOLERANCE = 1e-3
Scores = dict[tuple[str, str, str], float]  # by title, source and metric


def chosen(tree: dict[str, Any], titles: list[str]) -> dict[str, Any]:
    found = {
        category: {t: own for t, own in items.items() if not titles or {category, t} & {*titles}}
        for category, items in tree.items()
        if category != "Sensitivities"  # the layout of its files is not published
    }
    return {category: items for category, items in found.items() if items}


def run_ours(data: Path, suite: str, titles: list[str], out: Path) -> dict[str, Timing]:
    settings = yaml.safe_load((BUILT_IN / f"{suite}.yaml").read_text())
    settings["rollup"] = chosen(settings["rollup"], titles)
    (out / "suite.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))

    def score(model: str, workspace: str) -> Timing:
        return timed(
            sys.executable, "-c", WITHOUT_REPORT, "--workspace", out / workspace, "benchmark",
            data / model, "--suite", out / "suite.yaml", "--from", data / "references",
            "--memory", "2GB",
        )  # fmt: skip

    timings = {"ours": score("cmip" if suite == "ilamb" else "ocean", "workspace")}
    timings["our report"] = strandline(out / "workspace", "report")
    if suite == "ilamb":
        timings["ours, from history"] = score("clm", "from-history")
    return timings


def run_peer(
    python: Path, data: Path, suite: str, titles: list[str], out: Path
) -> dict[str, Timing]:
    (standard,) = python.parents[1].glob(f"lib/*/site-packages/ilamb3/configure/{suite}.yaml")
    tree = chosen(yaml.safe_load(standard.read_text()), titles)
    (out / "study.yaml").write_text(yaml.safe_dump(tree, sort_keys=False))
    timing = timed(
        *without_network(), "env", f"ILAMB_ROOT={data / 'references'}", f"HOME={out}", python,
        "-c", WITHOUT_FIGURES, "run", out / "study.yaml",
        "--model-db", data / "models.csv", "--output-path", out / "build",
    )  # fmt: skip
    return {"peer": timing}


def our_scores(out: Path) -> Scores:
    query = """
        SELECT title, reference, metric, value FROM rollup JOIN (
            SELECT run_id, metric, value FROM scores
            UNION ALL SELECT run_id, driver, score FROM relationships WHERE region = 'global'
        ) USING (run_id) WHERE value IS NOT NULL"""
    return {
        (title.replace(" ", ""), standard_references()[reference].source, metric): value
        for title, reference, metric, value in Workspace(out / "workspace").sql(query).to_numpy()
    }


def peer_scores(out: Path) -> Iterator[tuple[tuple[str, str, str], float]]:
    for table in sorted(out.glob("build/*/*/*/model.csv")):
        title, source = table.parts[-3:-1]
        source = "CLASS-1-1" if source == "CLASS" else source
        for row in csv.DictReader(table.read_text().splitlines()):
            if (metric := METRICS.get(row["name"].split(" [")[0])) and row["value"]:
                yield (title, source, metric), float(row["value"])


def compare(ours: Scores, theirs: Scores, comparisons: int) -> None:
    differing = [
        dict(zip(("variable", "source", "score"), key, strict=True))
        | {"ours": f"{ours.get(key, float('nan')):.4f}", "ilamb3": f"{value:.4f}"}
        for key, value in theirs.items()
        if not abs(ours.get(key, -1) - value) <= TOLERANCE
    ]
    if differing:
        print_table(differing)
    counts = [len({key[:2] for key in scores}) for scores in (ours, theirs)]
    print(f"Of {comparisons} comparisons, Strandline scored {counts[0]} and ilamb3 {counts[1]}.")
    print(f"{len(theirs) - len(differing)} of its {len(theirs)} scores agree to {TOLERANCE}.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `benchmark` beside `ilamb run`.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", choices=["tiny", "short", "full"], default="short")
    parser.add_argument("--suite", choices=["ilamb", "iomb"], default="ilamb")
    parser.add_argument("--only", action="append", default=[], metavar="TITLE")
    parser.add_argument("--peers", type=Path, help="The folder that holds peers/ilamb3.")
    parser.add_argument("--again", choices=["both", "ours", "peer"], default="both")
    args = parser.parse_args()
    folder = args.folder.absolute()
    if not ((data := folder / args.scale) / "models.csv").exists():  # which is written last
        data = folder / "-".join([args.scale, *args.only]).replace(" ", "_")
    if not (data / "models.csv").exists():
        only = [f"--only={title}" for title in args.only]
        timed(sys.executable, HERE / "make_ilamb.py", data, "--scale", args.scale, *only)
    python = peer_python(args.peers or folder, "ilamb3", "python3.13")
    work = "-".join([args.scale, *args.only, args.suite]).replace(" ", "_")
    outs = {side: folder / f"{work}-{side}" for side in ("ours", "peer")}
    timings: dict[str, Timing] = {}
    for side, run in (("ours", run_ours), ("peer", partial(run_peer, python))):
        if args.again in ("both", side):
            shutil.rmtree(outs[side], ignore_errors=True)
            outs[side].mkdir()
            timings |= run(data, args.suite, args.only, outs[side])
    if all(out.exists() for out in outs.values()):
        count = len(load_suite(outs["ours"] / "suite.yaml").rollup)
        compare(our_scores(outs["ours"]), dict(peer_scores(outs["peer"])), count)
    print_table(
        [
            {"tool": side, "seconds": f"{own.seconds:.1f}", "CPU seconds": f"{own.cpu_seconds:.1f}"}
            | {"peak GB": f"{own.peak_gb:.2f}"}
            for side, own in timings.items()
        ]
    )
    if args.again == "both":
        print(
            f"{timings['peer'].seconds / timings['ours'].seconds:.1f} times the speed; 25 wanted."
        )


if __name__ == "__main__":
    main()
