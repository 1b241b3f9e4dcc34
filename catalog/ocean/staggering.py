"""The geometry of rows and columns: where one grid lies within another, and which way it runs."""

import math
from dataclasses import dataclass

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.entries.packing import ArrayPool
from strandline.catalog.records import Places
from strandline.catalog.space import Floats, degrees_of, unit_vectors, wrap_longitude

Positions = tuple[Floats, Floats]  # latitudes and longitudes, [row, column]
_SAMPLE = 40  # rows and columns that are looked at


@dataclass(frozen=True, eq=False)
class Plane:
    """How the points of a field, which may be sorted or cut, lie in its file's rows and columns."""

    shape: tuple[int, ...]
    orders: tuple[Ints | None, ...]

    @classmethod
    def of(cls, places: Places, pool: ArrayPool) -> "Plane":
        orders = (None if order is None else pool.unpack(order) for order in places.orders)
        return cls(tuple(places.shape), tuple(orders))

    @property
    def sizes(self) -> tuple[int, ...]:
        pairs = zip(self.shape, self.orders, strict=True)
        return tuple(size if order is None else order.size for size, order in pairs)

    @property
    def size(self) -> int:
        return math.prod(self.sizes)

    def in_file(self, points: Ints) -> tuple[Ints, ...]:
        pairs = zip(np.unravel_index(points, self.sizes), self.orders, strict=True)
        return tuple(index if order is None else order[index] for index, order in pairs)

    def along(self, axis: int) -> Ints:
        """The file's index of each of the field's rows, or of its columns."""
        order = self.orders[axis]
        return np.arange(self.shape[axis]) if order is None else order

    def in_field(self, axis: int, indexes: Ints) -> Ints:
        """The reverse: -1 outside the file, and at a column that was cut."""
        size = self.shape[axis]
        place = np.full(size + 1, -1)
        place[self.along(axis)] = np.arange(self.sizes[axis])
        return place[np.where((indexes >= 0) & (indexes < size), indexes, size)]

    def by_point(self, values: Floats) -> Floats:
        """From the file's [..., row, column] to [..., point]."""
        for axis, order in enumerate(self.orders, start=-len(self.orders)):
            values = values if order is None else values.take(order, axis)
        return values.reshape(*values.shape[: -len(self.orders)], -1)

    def by_row(self, values: Floats) -> Floats:
        """From [..., point] to the file's [..., row, column], with NaN in columns that were cut."""
        whole = values
        if any(order is not None for order in self.orders):
            whole = np.full((*values.shape[:-1], math.prod(self.shape)), np.nan, values.dtype)
            whole[..., np.ravel_multi_index(self.in_file(np.arange(self.size)), self.shape)] = (
                values
            )
        return whole.reshape(*values.shape[:-1], *self.shape)


def positions_of(places: Places, pool: ArrayPool) -> Positions:
    """In the file's order."""
    lat, lon = (pool.unpack(places.arrays[axis]) for axis in ("lat", "lon"))
    if places.kind == "grid":
        lat, lon = lat.repeat(lon.size), np.tile(lon, lat.size)
    plane = Plane.of(places, pool)
    return plane.by_row(lat), plane.by_row(lon)


def offset_from(centres: Positions, others: Positions) -> tuple[float, float] | None:
    """By how many rows and columns, in halves, points lie past the centres with their indexes.

    None if they are not the same grid.
    """
    shapes = np.array([centres[0].shape, others[0].shape])
    if np.ptp(shapes, axis=0).max() > 1:
        return None
    rows, columns = (np.arange(0, max(n - 1, 1), n // _SAMPLE + 1) for n in shapes.min(axis=0))

    def at(positions: Positions, down: int, across: int) -> Floats:
        taken = (rows + down) % shapes[0, 0], (columns + across) % shapes[0, 1]
        return np.stack([axis[np.ix_(*taken)].ravel() for axis in positions], axis=-1)

    here = at(centres, 0, 0)
    scale = np.column_stack([np.ones(len(here)), np.cos(np.radians(here[:, 0]))])
    down, across, apart = (
        wrap_longitude(there - here)[..., None] * scale[..., None]
        for there in (at(centres, 1, 0), at(centres, 0, 1), at(others, 0, 0))
    )
    axes = np.concatenate([down, across], axis=-1)
    known = np.isfinite(axes.sum(axis=(1, 2)) + apart.sum(axis=(1, 2)))
    if not known.any():
        return None
    steps = np.linalg.pinv(axes[known]) @ apart[known]
    halves = np.rint(2 * np.median(steps, axis=0)) / 2
    astray = np.linalg.norm(apart[known] - axes[known] @ halves, axis=(1, 2))
    spacing = np.linalg.norm(axes[known], axis=1).max(axis=1)
    if np.abs(halves).max() > 1.5 or np.median(astray - 0.3 * spacing) > 1e-5:
        return None
    return float(halves[0, 0]), float(halves[1, 0])


def shifted(positions: Positions, axis: int, offset: float, size: int) -> Positions:
    """`size` points that lie `offset` past these along an axis, continued where it ends."""
    wanted, last = np.arange(size) + offset, max(positions[0].shape[axis] - 2, 0)

    def on_line_from(before: Floats | Ints) -> Floats:
        first = before.astype(np.int64).clip(0, last)
        one, other = (
            [values.take(index, axis, mode="clip") for values in positions]
            for index in (first, first + 1)
        )
        share = np.expand_dims(wanted - first, (1 - axis, 2))
        lat, lon = degrees_of(unit_vectors(*one) * (1 - share) + unit_vectors(*other) * share)
        is_parallel = np.abs(one[0] - other[0]) < 1e-9  # which is no great circle
        return np.stack([np.where(is_parallel, one[0], lat), lon])

    found = on_line_from(np.floor(wanted))
    if np.isnan(found).any():  # beside a blank, a point goes by the one with its index
        found = np.where(np.isnan(found), on_line_from(np.arange(size) - (offset > 0)), found)
    return found[0], found[1]


def columns_around(positions: Positions) -> list[int] | None:
    """The first and the count of the columns that close around the globe, within any halo."""
    placed = np.flatnonzero(np.isfinite(positions[0]).any(axis=0))
    if placed.size < 4:
        return None
    ends = unit_vectors(*(axis[:, placed[[-2, -1, 0]]] for axis in positions))
    step, seam = np.linalg.norm(np.diff(ends, axis=1), axis=-1).T
    closes = (np.abs(seam - step) < 0.3 * step).sum() > np.isfinite(seam + step).sum() / 2
    return [int(placed[0]), int(np.ptp(placed)) + 1] if closes else None


def angle_of(positions: Positions, x_axis: int) -> Floats:
    """Radians anticlockwise from east to the grid's x axis, which is `x_axis` of the arrays.

    Where the axes are not quite at right angles, each has half the say.
    """
    points, (lat, lon) = unit_vectors(*positions), np.radians(positions)

    def direction(axis: int) -> np.ndarray:
        steps = np.nan_to_num(np.diff(points, axis=axis))
        ends = [(1, 1) if other == axis else (0, 0) for other in range(3)]
        padded = np.moveaxis(np.pad(steps, ends), axis, 0)
        x, y, z = np.moveaxis(np.moveaxis(padded[1:] + padded[:-1], 0, axis), -1, 0)
        east = y * np.cos(lon) - x * np.sin(lon)
        north = z * np.cos(lat) - (x * np.cos(lon) + y * np.sin(lon)) * np.sin(lat)
        return (east + 1j * north) * (1 / np.hypot(east, north).clip(min=1e-30))

    along_x, by_y = direction(x_axis), direction(1 - x_axis) * -1j
    runs_back = np.nansum((along_x * by_y.conj()).real) < 0  # as rows from north to south do
    both = along_x - by_y if runs_back else along_x + by_y
    return np.where(both == 0, np.nan, np.angle(both))
