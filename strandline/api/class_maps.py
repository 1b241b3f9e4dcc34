"""Read a user's class map through the catalog, for the warehouse to slice by."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np

from strandline.catalog.dataset import Dataset
from strandline.catalog.entries.entry import Entry
from strandline.catalog.entries.files import absolute
from strandline.catalog.entries.store import Catalog
from strandline.catalog.ingest_options import IngestOptions
from strandline.catalog.io import open_raw
from strandline.catalog.space import Grid
from strandline.common.errors import StrandlineError
from strandline.warehouse.regions.shapes import MOST_REGIONS, RegionShapes, from_class_map

MOST_CELLS = 100_000_000
LARGEST_CODE = 2**31 - 1


def read_class_map(
    catalog: Catalog, source: str, variable: str | None, labels: Mapping[Any, str]
) -> RegionShapes:
    dataset = _dataset(catalog, source)
    if variable is None and len(dataset.variables) > 1:
        raise StrandlineError(
            f"{source} holds {', '.join(dataset.variables)}. Name the class map with --key."
        )
    by_lower_case = {name.lower(): name for name in dataset.variables}
    variable = by_lower_case.get(variable.lower(), variable) if variable else dataset.variables[0]
    field = dataset.fields(variable)[0]
    grid, part = field.space, field.parts[0]
    if not isinstance(grid, Grid) or len(part.time) > 1 or field.depths is not None:
        raise StrandlineError(
            f"{variable} of {source} is not one map on rows and columns of latitude and longitude."
        )
    if grid.size > MOST_CELLS:
        raise StrandlineError(f"{source} has more cells than the limit of {MOST_CELLS:,}.")
    codes = part.read(np.zeros(1, np.int64)).values.reshape(grid.shape)
    present = np.unique(codes[~np.isnan(codes)])
    if (
        not 0 < present.size <= MOST_REGIONS
        or (present % 1).any()
        or abs(present).max() > LARGEST_CODE
    ):
        raise StrandlineError(
            f"{variable} of {source} is no class map: it needs 1 to {MOST_REGIONS:,} whole "
            "numbers as its values."
        )
    names = _flag_meanings(dataset, variable) | _by_code(labels)
    legend = {int(code): names.get(int(code), str(int(code))) for code in present}
    # Codes that share a name are one class, also in the count of which is most common.
    first_code = {name: code for code, name in reversed(legend.items())}
    for code in legend.keys() - first_code.values():
        codes = np.where(codes == code, first_code[legend.pop(code)], codes)
    return from_class_map(codes, grid.lat_bounds, grid.lon_bounds, legend)


def _dataset(catalog: Catalog, source: str) -> Dataset:
    if any(source in (entry.name, entry.label) for entry in catalog.entries()):
        return catalog.open(catalog.resolve(source))
    entry = Entry("map", "", "static", (absolute(source),), datetime.now(UTC), IngestOptions())
    return catalog.inspect(entry)[0]


def _flag_meanings(dataset: Dataset, variable: str) -> dict[int, str]:
    """CF's legend, where the variable has one."""
    raw = open_raw(dataset.index.records[0].stat.path)
    legends = {n.lower(): v.attrs for n, v in raw.variables.items() if "flag_meanings" in v.attrs}
    # The registry may have given the file's only map another name.
    only = next(iter(legends.values())) if len(legends) == len(dataset.variables) == 1 else {}
    attrs = legends.get(variable.lower(), only)
    values = attrs.get("flag_values", [])
    codes = values.replace(",", " ").split() if isinstance(values, str) else np.ravel(values)
    meanings = str(attrs.get("flag_meanings", "")).split()
    return _by_code(dict(zip(codes, meanings, strict=True))) if len(codes) == len(meanings) else {}


def _by_code(labels: Mapping[Any, str]) -> dict[int, str]:
    try:
        return {int(code): str(name) for code, name in labels.items()}
    except ValueError as error:
        raise StrandlineError("A --label is CODE=NAME, where CODE is a whole number.") from error
