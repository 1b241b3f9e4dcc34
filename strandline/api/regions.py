"""Region sets, by which scores are sliced and places are chosen.

At the limits on size in `docs/limits.md`, adding a set takes about 6 s and 1.5 GB.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from strandline.api.stores import Stores
from strandline.common.notes import note

if TYPE_CHECKING:
    from strandline.evaluator.matching.places import RegionTest


def add_regions(
    stores: Stores,
    name: str,
    source: str | os.PathLike[str],
    *,
    key: str | None = None,
    labels: Mapping[Any, str] | None = None,
    replace: bool = False,
) -> None:
    """Add a region set, by which `sliced_scores` then slices every run, old or new."""
    from strandline.api.class_maps import read_class_map
    from strandline.warehouse.regions import geojson, region_sets

    region_sets.check_name(name)
    if Path(source).suffix.lower() in geojson.ENDINGS:
        region_set = geojson.read_regions(Path(source).expanduser(), key)
    else:
        region_set = read_class_map(stores.catalog, os.fspath(source), key, labels or {})
    stores.warehouse.create()
    region_sets.add(stores.path, name, region_set, os.fspath(source), replace)
    note(f"Added {name}, with {len(region_set.legend)} regions. See `regions list {name}`.")


def region_rows(stores: Stores, name: str | None) -> list[dict[str, Any]]:
    from strandline.warehouse.regions.lookup import regions_of

    if name is not None:
        return regions_of(stores.warehouse, name)
    return stores.warehouse.rows(
        "SELECT region_set, count(*) AS regions, source FROM regions GROUP BY ALL ORDER BY ALL"
    )


def remove_regions(stores: Stores, name: str) -> None:
    """Remove a region set that `add_regions` added."""
    from strandline.warehouse.regions import region_sets

    stores.warehouse.layout.require_current()
    region_sets.remove(stores.path, name)


class ChosenRegion(NamedTuple):
    """The region of `--region SET:REGION`. A box needs neither field, as its name says all."""

    digest: str = ""  # a hash of its shapes
    contains: RegionTest | None = None


def chosen_region(stores: Stores, text: str) -> ChosenRegion:
    if ":" not in text:
        return ChosenRegion()
    from strandline.warehouse.regions.lookup import find_region

    # The sets lie in the workspace itself, even where `stores` keeps its runs elsewhere.
    region = find_region(Stores(stores.path).warehouse, *text.split(":", 1))
    return ChosenRegion(region.digest(), region.contains)
