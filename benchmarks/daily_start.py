"""What one more start costs a system that has many, beside the cost of a first one.

    python benchmarks/daily_start.py FOLDER [--scale small] [--starts 52]

The forecast of `make_ocean.py` gains its last start between two runs of the suite `oceanbench`.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

from against_peers import HERE, ingest
from timing import print_table, strandline, timed


def show_starts(store: Path, count: int) -> None:
    """Give the store's arrays so many starts, as an append does. The chunks stay."""
    (store / ".zmetadata").unlink(missing_ok=True)
    (store / ".zgroup").touch()
    for file in store.glob("*/.zarray"):
        dims = json.loads(file.with_name(".zattrs").read_text())["_ARRAY_DIMENSIONS"]
        if dims[0] == "first_day_datetime":
            array = json.loads(file.read_text())
            file.write_text(json.dumps(array | {"shape": [count, *array["shape"][1:]]}))


def measured(work: str, workspace: Path, words: list[str]) -> dict[str, str]:
    seconds, peak, _, cpu = strandline(workspace, "evaluate", *words)
    return {"Work": work, "Seconds": f"{seconds:.1f}", "CPU, s": f"{cpu:.1f}", "GB": f"{peak:.2f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).absolute())
    parser.add_argument("--scale", choices=["tiny", "small", "full"], default="small")
    parser.add_argument("--starts", type=int, default=52)
    arguments = parser.parse_args()
    scale, starts = arguments.scale, arguments.starts
    data, workspace = arguments.folder / f"ocean-{scale}-{starts}", arguments.folder / "daily"
    if not data.exists():
        shutil.rmtree(draft := data.with_suffix(".draft"), ignore_errors=True)
        timed(sys.executable, HERE / "make_ocean.py", draft, "--scale", scale, "--starts", starts)
        draft.rename(data)
    show_starts(data / "challenger.zarr", 1)
    words, _ = ingest(workspace, data, "ocean")
    rows = [measured("The first start", workspace, words)]
    for count, work in ((starts - 1, f"{starts - 2} more"), (starts, f"Start {starts}")):
        show_starts(data / "challenger.zarr", count)
        rows.append(measured(work, workspace, words))
    print_table(rows)


if __name__ == "__main__":
    main()
