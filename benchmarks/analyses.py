"""Time each analysis, and each metric of the whole series.

    python benchmarks/analyses.py SMALL FULL

SMALL and FULL are folders of make_land.py at those scales. Every dataset is taken on the model's
grid, so that each holds equally many values. Seconds are CPU time, user and system, of the process.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from timing import print_table, python, strandline

from strandline.config.analyses import METHODS, Method
from strandline.metrics.of_series import OF_SERIES

DATASETS = {"model": "model", "ref_fine": "reference", "ref_coarse": "reference"}
VARIABLE = "evapotranspiration"
PERIOD = "2001/2005"  # half of the full record, which keeps the whole script under four minutes


def ingested(data: Path, workspace: Path) -> Path:
    for name, role in DATASETS.items():
        strandline(workspace, "ingest", name, data / "grid" / name, "--role", role)
    return workspace


def analysis_row(method: Method, small: Path, full: Path) -> dict[str, object]:
    names = list(DATASETS)[: method.fewest]
    options = {"variable": VARIABLE, "grid": "0.25", "period": PERIOD}
    words = ["analyse", method.id, *names, *(f"--{key}={value}" for key, value in options.items())]
    call = f"analyse({method.id!r}, *{names!r}, **{options!r})"
    on_small = ["analyse", method.id, *names]
    strandline(small, *on_small)  # this may compile
    quick = strandline(small, *on_small)
    timing = strandline(full, *words)
    in_python = python(full, call)
    for stored in (full / "analyses").glob("[!.]*"):
        shutil.rmtree(stored)
    return {
        "Analysis": f"`{method.id}`",
        "Datasets": len(names),
        "Small, s": f"{quick.cpu_seconds:.1f}",
        "Full, s": f"{timing.cpu_seconds:.1f}",
        "Full in Python, s": f"{in_python.cpu_seconds:.1f}",
        "GB": f"{max(timing.peak_gb, in_python.peak_gb):.2f}",
    }


def metric_row(metric: str | None, full: Path) -> dict[str, object]:
    words = ["evaluate", "model", "--against=ref_fine", f"--period={PERIOD}", "--force"]
    shutil.rmtree(full / "cache", ignore_errors=True)
    timing = strandline(full, *words, f"--metric={metric or 'rmse'}")
    return {
        "`--metric`": f"`{metric}`" if metric else "none",
        "Full, s": f"{timing.cpu_seconds:.1f}",
        "GB": f"{timing.peak_gb:.2f}",
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, full = (
            ingested(Path(data).absolute(), Path(folder, name))
            for data, name in zip(sys.argv[1:], ("small", "full"), strict=True)
        )
        print_table([analysis_row(method, small, full) for method in METHODS.values()])
        print(flush=True)
        strandline(small, "evaluate", "model", "--metric=all")  # this may compile
        print_table(
            [metric_row(metric, full) for metric in (None, *(m.id for m in OF_SERIES), "all")]
        )


if __name__ == "__main__":
    main()
