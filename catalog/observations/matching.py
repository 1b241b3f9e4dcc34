"""Pair two sets of moving observations row by row, at equal time, position and depth.

Positions must agree to 0.0001°, and depths to 1 cm. Repeats of one time and place pair in their
order.
"""

from dataclasses import dataclass, replace

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import ObservationRows, Observations
from strandline.catalog.space import Floats

# Within these, two rows are at one place: more than single precision loses.
_DEGREES, _METRES = 1e-4, 0.01


def matched(model: Observations, reference: Observations) -> Observations:
    """The reference's rows, each with the model's value there as its equivalent."""
    pair = _Pair(model, reference)
    return replace(
        model,
        start=max(model.start, reference.start),
        end=min(model.end, reference.end),
        read=pair.read,
        stamp=pair.stamp if model.stamp and reference.stamp else None,
        details={**model.details, "pairing": "rows at equal time, position and depth"},
    )


@dataclass(frozen=True, eq=False)
class _Pair:
    model: Observations
    reference: Observations

    def read(self, start: int, end: int) -> ObservationRows:
        ours, theirs = self.model.read(start, end), self.reference.read(start, end)
        nearest = partners(ours, theirs, start)
        return theirs._replace(equivalent=np.append(ours.value, np.nan)[nearest])

    def stamp(self, start: int, end: int) -> str:
        return "".join(s.stamp(start, end) for s in (self.model, self.reference) if s.stamp)


def partners(ours: ObservationRows, theirs: ObservationRows, start: int) -> Ints:
    """For each of their rows, ours at the same time and place, or else the index past our last."""
    if all(map(np.array_equal, ours[:4], theirs[:4])):
        return np.arange(ours.time.size)
    from scipy.spatial import KDTree

    tree = KDTree(_keys(ours, start))
    return tree.query(_keys(theirs, start), p=np.inf, distance_upper_bound=1)[1]


def _keys(rows: ObservationRows, start: int) -> Floats:
    """Rows that match are less than 1 apart. Repeats of a time and place match in their order."""
    east, scale = np.radians(rows.lon), np.radians(_DEGREES)
    keys = np.stack([
        2.0 * (rows.time - start), rows.lat / _DEGREES, np.cos(east) / scale, np.sin(east) / scale,
        rows.depth / _METRES,
    ])  # fmt: skip
    order = np.lexsort(keys)
    is_new = np.diff(keys[:, order], prepend=np.nan).any(axis=0)
    counted, repeat = np.arange(order.size), np.empty(order.size)
    repeat[order] = counted - np.maximum.accumulate(counted * is_new)
    return np.column_stack([*keys, 2 * repeat])
