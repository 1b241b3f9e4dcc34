"""One region of a set, to which an evaluation is limited."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from strandline.common.digest import digest
from strandline.common.errors import unknown
from strandline.warehouse.regions.membership import in_shapes
from strandline.warehouse.regions.region_sets import folder_of
from strandline.warehouse.storage.store import Warehouse

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Region:
    warehouse: Warehouse
    region_set: str
    code: int

    def digest(self) -> str:
        folder = folder_of(self.warehouse.layout.root, self.region_set)
        return digest(*(file.read_bytes() for file in sorted(folder.glob("*.parquet"))))

    def contains(
        self, lat: NDArray[Any], lon: NDArray[Any], height: NDArray[Any], width: NDArray[Any]
    ) -> NDArray[Any]:
        """For each cell; a station has NaN for its height and width."""
        import numpy as np
        import pyarrow as pa

        columns = {"place": np.arange(lat.size), "lat": lat, "lon": lon}
        columns |= {"height": height, "width": width}
        places = pa.table({name: pa.array(v, from_pandas=True) for name, v in columns.items()})
        query = f"FROM ({in_shapes('places', 'place')}) WHERE region_set = ? AND code = ?"
        with self.warehouse.connect(query) as connection:
            connection.register("places", places)
            found = connection.execute(query, [self.region_set, self.code]).fetchnumpy()
        return np.isin(columns["place"], found["place"])


def regions_of(warehouse: Warehouse, region_set: str) -> list[dict[str, Any]]:
    warehouse.layout.require_current()
    known = folder_of(warehouse.layout.root, region_set).name
    query = "SELECT region_set, region, code FROM regions WHERE region_set = ? ORDER BY code"
    return warehouse.rows(query, [known])


def find_region(warehouse: Warehouse, region_set: str, name: str) -> Region:
    rows = {row["region"]: row for row in regions_of(warehouse, region_set)}
    if name not in rows:
        raise unknown(f"region of {region_set} called", name, rows)
    return Region(warehouse, rows[name]["region_set"], rows[name]["code"])
