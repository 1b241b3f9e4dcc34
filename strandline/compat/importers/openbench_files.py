"""Find the files that OpenBench would read for a variable of a dataset."""

import glob
import os
from pathlib import Path, PureWindowsPath

from strandline.catalog.io.base import naming_faults
from strandline.catalog.io.tables import read_table
from strandline.catalog.io.tables.roles import find
from strandline.common.errors import StrandlineError
from strandline.compat.importers.openbench_formats import Layers, OpenBenchCase, family_of

SEARCH_DEPTH = 6


def find_files(
    case: OpenBenchCase, name: str, variable: str, settings: Layers
) -> tuple[list[str], str]:
    """Paths and globs, and the station list if there is one."""
    root_dir = settings.text("root_dir") or settings.text("dir")
    if not root_dir and not settings.text("fulllist"):
        return [str(_folder_named(case, name, variable))], ""
    root = case.locate(root_dir)
    folder = root / settings.text("sub_dir")
    if listing := settings.text("fulllist"):
        table = case.locate(listing, root)
        return _listed_files(case, table, folder), str(table)
    if not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        raise StrandlineError(f"{folder} is not a folder. Run this where OpenBench was run.")
    if single := settings.holder("station_matching").section("station_matching"):
        return [str(folder / single.text("dataset_file"))], ""
    if settings.text("data_type").lower() == "stn":
        return [str(folder)], ""
    date = "" if settings.text("data_groupby").lower() == "single" else "[0-9][0-9][0-9][0-9]*"
    stem = glob.escape(settings.text("prefix")) + date + glob.escape(settings.text("suffix"))
    # Files may also lie in a folder for each year.
    patterns = [f"{place}{stem}{end}" for place in ("", "[0-9]*/") for end in (".nc", ".nc4")]
    found = [item for item in patterns if glob.glob(item, root_dir=folder)]  # noqa: PTH207
    below = sorted(glob.glob(f"*/{stem}.nc", root_dir=folder))  # noqa: PTH207
    if not found and len({Path(file).parent for file in below}) == 1:  # such as 0p25deg-daily/
        return [str(folder / Path(below[0]).parent / f"{stem}.nc")], ""
    if not found:
        raise StrandlineError(f"No file matches {folder / patterns[0]}. Mend its prefix or suffix.")
    return [str(folder / pattern) for pattern in found], ""


def _listed_files(case: OpenBenchCase, table: Path, folder: Path) -> list[str]:
    """Only the listed stations count. A list that has moved is read by the files' names."""
    with naming_faults(str(table)):
        rows = read_table(str(table), table, {})
        column = find(rows, "file")
        names = list(filter(None, rows.texts(column).tolist())) if column else []
    if not names:
        return [str(folder)]
    files = []
    for name in names:
        short = PureWindowsPath(name).name  # which takes either slash
        places = (case.locate(name), folder / short, table.parent / short)
        files.append(str(next(filter(os.path.isfile, places), places[0])))
    return files


def _folder_named(case: OpenBenchCase, name: str, variable: str) -> Path:
    """For a reference of OpenBench's own catalog, whose data lie in .../VARIABLE/NAME."""
    found: list[Path] = []
    if root := case.data_root or os.environ.get("OPENBENCH_REF_ROOT"):
        top, family = case.locate(root), family_of(name)
        resolution = name[len(family) + 1 :].lower()
        found = [
            top / match
            for depth in range(SEARCH_DEPTH)
            for match in glob.glob(f"{'*/' * depth}{glob.escape(family)}/", root_dir=top)  # noqa: PTH207
            if not resolution or resolution in map(str.lower, (top / match).parts)
        ]
        found = [folder for folder in found if folder.parent.name == variable] or found
    if len(found) != 1:
        cause = f"may lie in {' or '.join(map(str, found))}" if found else "has no root_dir"
        raise StrandlineError(
            f"{name} {cause}. Give it a root_dir, or name the reference_catalog.yaml that defines "
            "it with --references."
        )
    return found[0]
