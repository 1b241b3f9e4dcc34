"""A forecast's errors by place, pooled over its starts: at stations, or in cells of a degree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Space, Stations
from strandline.common.compiled import kernel
from strandline.evaluator import moments
from strandline.evaluator.forecast.shelf import Values
from strandline.evaluator.matching.space.geometry import cell_size, positions
from strandline.evaluator.place_columns import land_areas, place_columns
from strandline.evaluator.sample import keys_of
from strandline.evaluator.tables import table
from strandline.evaluator.terms.of_pairs import stored

MapKey = tuple[str | None, float | None, int]  # layer, depth, lead day

_COARSE_ENOUGH = 0.9  # square degrees
_GATHERED = 2**16  # pairs at a time, which stay in the cache


@dataclass(frozen=True, eq=False)
class Cells:
    """The places of a map. Within one, the points count equally."""

    members: Ints  # [place, member] points; -1 pads
    weight: Floats  # of each place
    point_weight: Floats  # of each of its members
    columns: dict[str, Any]

    @classmethod
    def of(cls, space: Space, weight: Floats) -> "Cells":
        points = np.flatnonzero(weight > 0)
        if isinstance(space, Stations) or cell_size(space) >= _COARSE_ENOUGH:
            return cls(
                points[:, None], weight[points], weight[points], place_columns(space, points)
            )
        lat, lon = positions(space, points)
        cell = (lat.clip(max=89.5) + 90).astype(np.int64) * 360 + (lon + 180).astype(np.int64)
        counts = np.bincount(cell)
        used = np.flatnonzero(counts)
        members = np.full((used.size, counts.max(initial=1)), -1)
        filled = np.arange(members.shape[1]) < counts[used, None]
        members[filled] = points[np.argsort(cell.astype(np.uint16), kind="stable")]
        total, area = np.bincount(cell, weight[points])[used], land_areas(space, points)
        columns = {
            "lat": used // 360 - 89.5,
            "lon": used % 360 - 179.5,
            "height": 1.0,
            "width": 1.0,
            "area": None if area is None else np.bincount(cell, area)[used],
        }
        return cls(members, total.astype(np.float64), total / counts[used], columns)

    def measure(self, model: Values, reference: Values, time_weight: float) -> Floats:
        """The moments of each place, from [time, point]."""
        dtype, (places, count) = np.result_type(model, reference), self.members.shape
        sides = [np.ascontiguousarray(side, dtype) for side in (model, reference)]
        measured, rows = np.empty((moments.SIZE, places)), len(model) * count
        width = max(_GATHERED // rows, 1)
        for first in range(0, places, width):
            some = slice(first, first + width)
            s, o = _gather(*sides, self.members[some])
            measured[:, some] = moments.by_point(s, o, np.full(rows, time_weight))
        return measured

    def total(self, values: Floats) -> Floats:
        """The sum over each place's points."""
        return np.where(self.members >= 0, values[self.members], 0).sum(axis=1)


@kernel
def _gather(model: Values, reference: Values, members: Ints) -> Floats:
    """[side, time and member, place], with both sides blank where either is."""
    places, count = members.shape
    out = np.empty((2, len(model) * count, places))
    for time in range(len(model)):
        for i in range(count):
            for place in range(places):
                point = members[place, i]
                s, o = model[time, point], reference[time, point]
                paired = (point >= 0) & (abs(s) < np.inf) & (abs(o) < np.inf)
                out[0, time * count + i, place] = s if paired else np.nan
                out[1, time * count + i, place] = o if paired else np.nan
    return out


@dataclass(frozen=True, eq=False)
class ErrorMaps:
    """Which maps a run keeps, and their stored form."""

    cells: dict[str | None, Cells]  # by layer
    lead_days: frozenset[int]
    attributes: dict[str, list[str | None]]  # of stations

    def tabulate(
        self, sums: dict[MapKey, Floats], terms: dict[MapKey, dict[str, Floats]]
    ) -> pa.Table:
        tables = []
        for layer, depth, lead_day in sorted(sums, key=lambda key: (key[2], key[0] or "")):
            cells, measured = self.cells[layer], sums[layer, depth, lead_day]
            points = cells.members[:, 0]
            columns = {
                "layer": layer,
                "depth": depth,
                "lead_day": np.int32(lead_day),
                **cells.columns,
                **moments.base_columns(measured),
                "place_weight": cells.weight,
                "time_weight": measured[moments.WEIGHT] * cells.point_weight / cells.weight,
                "extra": stored(terms.get((layer, depth, lead_day), {})),
                "attributes": {k: [v[p] for p in points] for k, v in self.attributes.items()},
            }
            paired = table({"paired": (measured[moments.N] > 0).nonzero()[0]})["paired"]
            tables.append(table(columns).take(paired))
        return pa.concat_tables(tables)

    def restore(self, kept: pa.Table) -> dict[MapKey, Floats]:
        """The sums that `tabulate` was given."""
        import pyarrow.compute as pc

        sums = {}
        names = ["layer", "depth", "lead_day"]
        for group in kept.group_by(names).aggregate([]).to_pylist():
            layer, depth, lead_day = (group[name] for name in names)
            own = pc.field("lead_day") == lead_day
            rows = kept.filter(own & (pc.field("layer") == layer) if layer else own)
            numbers = ("n", "lat", "lon", "time_weight", *moments.DERIVED)
            columns = {name: rows[name].to_numpy().astype(np.float64) for name in numbers}
            cells = self.cells[layer]
            if "station" in cells.columns:
                ids, points = cells.columns["station"]
                known, given = np.array(ids)[points], np.array(rows["station"].to_pylist())
            else:
                known, given = (keys_of(c["lat"], c["lon"]) for c in (cells.columns, columns))
            order = np.argsort(known)
            places = order[np.searchsorted(known, given, sorter=order)]
            weight = columns["time_weight"] * (cells.weight / cells.point_weight)[places]
            sums[layer, depth, lead_day] = whole = moments.empty(cells.weight.size)
            whole[:, places] = moments.from_columns(columns, weight)
        return sums
