"""Time Strandline on inputs and commands that nothing was tuned to.

    python benchmarks/breadth.py FOLDER [WORD...]

FOLDER keeps the generated files (13 GB). Words choose the cases whose names hold them.
"""

import shlex
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from layouts import Layout, StationFiles
from timing import Timing, forget_runs, print_table, python, strandline

BASE = Layout()
GAUGES = BASE.but(stations=10_000, steps=10_950, steps_per_file=10_950, chunks=(0, 1, 0), covered=1)
GAUGE_FILES = StationFiles(**vars(GAUGES.but(chunks=None, format="NETCDF3_CLASSIC")))
EVERYWHERE = BASE.but(degrees=0.1, steps=12, hours=720, covered=1)
# Each has the model's layout, the reference's, the number of models, and options.
CASES = {
    "a chunk a step (0.5°, a year of days)": (BASE, BASE, 1, {}),
    "chunked along time": (BASE.but(chunks=(0, 20, 20)), BASE, 1, {}),
    "not chunked": (BASE.but(chunks=None), BASE, 1, {}),
    "NetCDF 3": (BASE.but(chunks=None, format="NETCDF3_64BIT_OFFSET"), BASE, 1, {}),
    "a file a day": (BASE.but(steps_per_file=1), BASE, 1, {}),
    "packed integers": (BASE.but(packed=True), BASE, 1, {}),
    "no empty cells": (BASE.but(covered=1), BASE.but(covered=1), 1, {}),
    "days to months": (BASE, BASE, 1, {"step": "month"}),
    "0.1° on its own grid": (*[BASE.but(degrees=0.1, steps=30)] * 2, 1, {}),
    "0.1°, no empty cells, 12 steps in a year": (*[EVERYWHERE] * 2, 1, {}),
    "0.1° to 0.5°": (BASE.but(degrees=0.1, steps=30), BASE, 1, {}),
    "hours to days": (BASE.but(degrees=1, steps=2400, hours=1), BASE.but(degrees=1), 1, {}),
    "curvilinear to regular": (BASE.but(tilted=True), BASE.but(degrees=1), 1, {}),
    "10,000 stations, 30 years": (GAUGES, GAUGES, 1, {}),
    "the same, a file a station": (GAUGE_FILES, GAUGE_FILES, 1, {}),
    "a grid at 10,000 stations": (BASE, GAUGES, 1, {}),
    "20 variables in a file": (*[BASE.but(degrees=2, variables=20)] * 2, 1, {}),
    "30 models": (*[BASE.but(degrees=2)] * 2, 30, {}),
    "all metrics": (BASE, BASE, 1, {"metric": "all"}),
    "in 500 MB": (BASE, BASE, 1, {"memory": "500MB"}),
    "5 years at 1°": (*[BASE.but(degrees=1, steps=1825)] * 2, 1, {}),
    "50 years at 1°": (*[BASE.but(degrees=1, steps=18_250)] * 2, 1, {}),
}
# Each command, and the same call of a `Workspace`.
AFTER_30_MODELS = {
    "--help": "path",
    "list": "datasets()",
    "evaluate model@1": "evaluate('model@1')",
    "sql 'FROM scores'": "sql('FROM scores')",
    "compare model@2 model@1": "compare('model@2', 'model@1')",
    "leaderboard": "leaderboard()",
    "history model": "history('model')",
    "check model@2 --baseline model@1": "check('model@2', baseline='model@1')",
    "report": "report()",
}


def files(folder: Path, layout: Layout, seed: int) -> Path:
    path = folder / "-".join(str(value) for value in (*vars(layout).values(), seed))
    if not path.exists():
        draft = folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        # Apart, since a child's peak memory would begin at this process's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(layout.write, draft, seed).result()
        draft.rename(path)
    return path


def run_case(folder: Path, name: str) -> dict[str, str]:
    model, reference, count, options = CASES[name]
    workspace = folder / "workspace"
    shutil.rmtree(workspace, ignore_errors=True)
    names = [f"--variable=flux{n}=flux{n}" for n in range(model.variables)]
    models = [f"model@{number + 1}" for number in range(count)]
    strandline(
        workspace, "ingest", "reference", files(folder, reference, 1), "--role=reference", *names
    )
    for label in models:
        ingest = strandline(
            workspace, "ingest", label, files(folder, model, 2), "--role=model", *names
        )
    words = ["evaluate", *models, *(f"--{name}={value}" for name, value in options.items())]
    keywords = {"metrics" if name == "metric" else name: v for name, v in options.items()}

    def anew(run: Callable[[], Timing], *dropped: str) -> Timing:
        forget_runs(workspace, *dropped)
        return run()

    command = partial(strandline, workspace, *words)
    evaluate = min(anew(command, "cache") for _ in range(2))  # the first may compile
    from_python = anew(partial(python, workspace, f"evaluate(*{models}, **{keywords})"), "cache")
    with_cache = anew(command)
    shared_hours = min(layout.steps * layout.hours for layout in (model, reference))
    values = sum(
        times * layout.values * shared_hours / (layout.steps * layout.hours)
        for layout, times in ((model, count), (reference, 1))
    )
    return {
        "Case": name,
        "Million values": f"{values / 1e6:.0f}",
        "Ingest, s": f"{ingest.seconds:.1f}",
        "Evaluate, s": f"{evaluate.seconds:.1f}",
        "ns a value": f"{evaluate.seconds / values * 1e9:.0f}",
        "GB": f"{evaluate.peak_gb:.2f}",
        "From Python, s": f"{from_python.seconds:.1f}",
        "Next model, s": f"{with_cache.seconds:.1f}",
    }


def run_command(workspace: Path, command: str, call: str) -> dict[str, str]:
    typed = min(strandline(workspace, *shlex.split(command)) for _ in range(2))
    called = min(python(workspace, call) for _ in range(2))
    return {
        "Command": f"`{command}`",
        "s": f"{typed.seconds:.2f}",
        "From Python, s": f"{called.seconds:.2f}",
    }


def main() -> None:
    folder, words = Path(sys.argv[1]).absolute(), sys.argv[2:]
    rows, commands = [], []
    for name in CASES:
        if not words or any(word in name for word in words):
            rows.append(run_case(folder, name))
            print(*rows[-1].values(), sep=" | ", file=sys.stderr)
            if name == "30 models":
                commands = [run_command(folder / "workspace", *c) for c in AFTER_30_MODELS.items()]
    print_table(rows)
    if commands:
        print()
        print_table(commands)


if __name__ == "__main__":
    main()
