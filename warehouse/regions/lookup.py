"""The regions that an evaluation is limited to, or whose series it scores."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from strandline.common.digest import digest
from strandline.common.errors import unknown
from strandline.warehouse.regions.membership import in_regions, in_shapes
from strandline.warehouse.regions.region_sets import folder_of
from strandline.warehouse.sql_text import literal
from strandline.warehouse.storage.store import Warehouse

if TYPE_CHECKING:
    import pyarrow as pa
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Region:
    warehouse: Warehouse
    region_set: str
    name: str
    code: int

    def digest(self) -> str:
        return _digest_of(self.warehouse, self.region_set)

    def contains(
        self, lat: NDArray[Any], lon: NDArray[Any], height: NDArray[Any], width: NDArray[Any],
        attributes: Mapping[str, Any],
    ) -> NDArray[Any]:  # fmt: skip
        """For each cell. A station has NaN for its height and width, and may name its own class."""
        import numpy as np

        if self.region_set in attributes:
            regions = RegionSet.named(self.warehouse, self.region_set)
            members = regions.members(lat, lon, height, width, attributes)
            return np.isin(np.arange(lat.size), members.get(self.name, ()))
        query = f"FROM ({in_shapes('places', 'place')}) WHERE region_set = ? AND code = ?"
        with self.warehouse.connect(query) as connection:
            connection.register("places", _places(lat, lon, height, width))
            found = connection.execute(query, [self.region_set, self.code]).fetchnumpy()
        return np.isin(np.arange(lat.size), found["place"])


@dataclass(frozen=True)
class RegionSet:
    """A set of regions that the workspace holds, such as river basins."""

    warehouse: Warehouse
    name: str
    names: tuple[str, ...]  # of its regions

    @classmethod
    def named(cls, warehouse: Warehouse, name: str) -> RegionSet:
        rows = regions_of(warehouse, name)
        return cls(warehouse, rows[0]["region_set"], tuple(row["region"] for row in rows))

    def digest(self) -> str:
        return _digest_of(self.warehouse, self.name)

    def members(
        self, lat: NDArray[Any], lon: NDArray[Any], height: NDArray[Any], width: NDArray[Any],
        attributes: Mapping[str, Any],
    ) -> dict[str, NDArray[Any]]:  # fmt: skip
        """The numbers of each region's places, by the same rule as in `sliced_scores`."""
        import numpy as np
        import pyarrow as pa

        classes = pa.array(attributes.get(self.name, [None] * lat.size), pa.string())
        table = _places(lat, lon, height, width).append_column("own", classes)
        points = f"(SELECT place, own AS station, MAP([{literal(self.name)}], [own]) AS attributes"
        found = in_regions("places", f"{points} FROM places)", "place")
        query = f"SELECT region, list(place ORDER BY place) FROM ({found}) WHERE region_set = ?"
        with self.warehouse.connect(query) as connection:
            connection.register("places", table)
            rows = connection.execute(f"{query} GROUP BY region", [self.name]).fetchall()
        return {region: np.array(places) for region, places in rows}


def _places(
    lat: NDArray[Any], lon: NDArray[Any], height: NDArray[Any], width: NDArray[Any]
) -> pa.Table:
    """Numbered, with NULL for NaN."""
    import numpy as np
    import pyarrow as pa

    columns = {"place": np.arange(lat.size), "lat": lat, "lon": lon}
    columns |= {"height": height, "width": width}
    return pa.table({name: pa.array(own, from_pandas=True) for name, own in columns.items()})


def _digest_of(warehouse: Warehouse, region_set: str) -> str:
    folder = folder_of(warehouse.layout.root, region_set)
    return digest(*(file.read_bytes() for file in sorted(folder.glob("*.parquet"))))


def regions_of(warehouse: Warehouse, region_set: str) -> list[dict[str, Any]]:
    warehouse.layout.require_current()
    known = folder_of(warehouse.layout.root, region_set).name
    query = "SELECT region_set, region, code FROM regions WHERE region_set = ? ORDER BY code"
    return warehouse.rows(query, [known])


def find_region(warehouse: Warehouse, region_set: str, name: str) -> Region:
    rows = {row["region"]: row for row in regions_of(warehouse, region_set)}
    if name not in rows:
        raise unknown(f"region of {region_set} called", name, rows)
    return Region(warehouse, rows[name]["region_set"], name, rows[name]["code"])
