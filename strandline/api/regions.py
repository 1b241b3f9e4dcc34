"""Region sets, by which scores are sliced and places are chosen."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strandline.api.base import WorkspaceBase
from strandline.common.notes import note

if TYPE_CHECKING:
    import pandas as pd

    from strandline.evaluator.matching.places import RegionTest


class Regions(WorkspaceBase):
    def add_regions(
        self,
        name: str,
        source: str | os.PathLike[str],
        *,
        key: str | None = None,
        labels: Mapping[Any, str] | None = None,
        replace: bool = False,
    ) -> None:
        """Add a region set, by which `sliced_scores` then slices every run, old or new.

        `source` is a GeoJSON file, or a class map: a gridded file or a dataset of the catalog.
        `key` is the property that names a feature, or the variable that holds the classes.
        `labels` names a map's codes, in place of its `flag_meanings`.
        """
        from strandline.api.class_maps import read_class_map
        from strandline.warehouse.regions import geojson, region_sets

        region_sets.check_name(name)
        if Path(source).suffix.lower() in geojson.ENDINGS:
            region_set = geojson.read_regions(Path(source).expanduser(), key)
        else:
            region_set = read_class_map(self._catalog, os.fspath(source), key, labels or {})
        self._warehouse.create()
        region_sets.add(self.path, name, region_set, os.fspath(source), replace)
        note(f"Added {name}, with {len(region_set.legend)} regions. See `regions list {name}`.")

    def regions(self, name: str | None = None) -> pd.DataFrame:
        """The region sets, or the regions of the one that is named."""
        from strandline.warehouse.tabular import as_frame

        return as_frame(self._region_rows(name))

    def _region_rows(self, name: str | None) -> list[dict[str, Any]]:
        from strandline.warehouse.regions.lookup import regions_of

        if name is not None:
            return regions_of(self._warehouse, name)
        return self._warehouse.rows(
            "SELECT region_set, count(*) AS regions, source FROM regions GROUP BY ALL ORDER BY ALL"
        )

    def remove_regions(self, name: str) -> None:
        """Remove a region set that `add_regions` added."""
        from strandline.warehouse.regions import region_sets

        self._warehouse.layout.require_current()
        region_sets.remove(self.path, name)

    def _region(self, text: str) -> tuple[str, RegionTest] | None:
        """For SET:REGION, a hash of its shapes and the test of which places lie in it."""
        if ":" not in text:
            return None
        from strandline.warehouse.regions.lookup import find_region

        region = find_region(self._warehouse, *text.split(":", 1))
        return region.digest(), region.contains
