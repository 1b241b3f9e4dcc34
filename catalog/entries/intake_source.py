"""The driver and arguments with which plain Intake opens a dataset."""

import re
from pathlib import Path, PurePath
from typing import Any

from strandline.catalog.dataset import Dataset
from strandline.catalog.entries.files import is_url
from strandline.catalog.io.held import is_held
from strandline.catalog.ocean.fields import facts_of

MOST_LISTED = 50
# What a glob, a template or a chained URL would take for syntax.
_SPECIAL = re.compile(r"[\[\]{}*?]|::")


def intake_source(dataset: Dataset, workspace: Path) -> dict[str, Any]:
    """intake-xarray's drivers where xarray alone reads the files rightly, else our own."""
    paths = [record.stat.path for record in dataset.index.files]
    engines = {record.engine for record in dataset.index.files}
    movable = any(
        is_url(path) or is_held(path) or Path(path).is_relative_to(workspace) for path in paths
    )
    if not movable and not any(map(_SPECIAL.search, paths)) and _needs_no_help(dataset):
        if engines == {"zarr"} and len(paths) == 1:
            arguments = {"urlpath": paths[0], "consolidated": False}
            return {"driver": "zarr", "args": arguments}
        if engines == {"netcdf4"} and (urlpath := _urlpath(paths)):
            keywords: dict[str, Any] = {"engine": "netcdf4"}
            if len(paths) > 1:
                keywords |= {"data_vars": "minimal", "coords": "minimal", "compat": "override"}
                keywords |= {"combine": "by_coords", "join": "outer", "combine_attrs": "override"}
            arguments = {"urlpath": urlpath, "path_as_pattern": False, "xarray_kwargs": keywords}
            return {"driver": "netcdf", "args": arguments}
    arguments = {
        "catalog": "{{ CATALOG_DIR }}",
        "dataset": f"{dataset.entry.name}@{dataset.entry.version}",
    }
    return {"driver": "strandline.catalog.driver.StrandlineSource", "args": arguments}


def _needs_no_help(dataset: Dataset) -> bool:
    """One file, or files of one grid and time axis that are split only by time and variable."""
    index, options, files = dataset.index, dataset.entry.options, dataset.index.files
    if dataset.kind == "observations" or options.calendar or options.year_offset:
        return False
    if options.coordinates or "missing" in options.settings:
        return False
    streams = (stream for plan in index.variables.values() for stream in index.plans[plan])
    if options.time_origin or any(facts_of(index, stream) for stream in streams):
        return False
    if len(files) == 1:
        return True
    if dataset.kind != "grid" or any(len(plan) != 1 for plan in index.plans):
        return False
    axes, used = set(), set()
    for part in (plan[0].parts[0] for plan in index.plans if plan[0].parts[0].kind != "constant"):
        runs = [run for track in part.tracks for run in track]
        blocks = [index.records[run.file].blocks[run.block] for run in runs]
        whole = (b.series[0].positions == r.positions for b, r in zip(blocks, runs, strict=True))
        if not all(whole) or len({index.records[run.file].skipped for run in runs}) > 1:
            return False
        used |= {run.file for run in runs}
        axes |= {repr((part.start, len(part.tracks), b.places, b.clock)) for b in blocks}
    has_time_axis = files[0].blocks and files[0].blocks[0].clock.dim == "time"
    return len(axes) == 1 and bool(has_time_axis) and used >= set(range(len(files)))


def _urlpath(paths: list[str]) -> str | list[str] | None:
    if len(paths) == 1:
        return paths[0]
    folder, pattern = Path(paths[0]).parent, "*" + PurePath(paths[0]).suffix
    if set(map(str, folder.glob(pattern))) == set(paths):
        return str(folder / pattern)
    return paths if len(paths) <= MOST_LISTED else None
