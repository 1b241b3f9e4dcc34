"""What the catalog hands the evaluator: one variable, with its places, times and a reader.

All of it can be pickled and is cheap to pickle, and readers may be called from many threads.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Space
from strandline.catalog.time_axis import TimeAxis
from strandline.catalog.variable import Variable


class Slab(NamedTuple):
    """Values [step, level, point] in C order: float32 or float64, NaN where missing.

    They stay in the file's unit and dtype, so that only points with data pay for conversion:
    the value in the variable's unit is `values * scale[step] + offset`, in float64.
    """

    values: NDArray[Any]
    scale: Floats
    offset: float = 0.0

    def converted(self) -> Floats:
        values = np.multiply(self.values, self.scale[:, None, None], dtype=np.float64)
        values += self.offset
        return values


class Reader(Protocol):
    """What gives a `Part` its values, from files or from other parts."""

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        """Read ascending steps, levels and points of a part (None: all). No depth is one level."""


@dataclass(frozen=True, eq=False)
class Part:
    """Points that share one time axis: a whole grid, one station's file, or one forecast start."""

    time: TimeAxis
    read: Reader
    chunk_of_step: Ints  # ascending; steps with one number are decompressed together
    points: Ints | None = None  # ascending indexes into the field's space; None: all
    issued: int | None = None  # a forecast's start: the time at which lead day 1 begins
    # A digest of the stored bytes and recipe behind some steps. None: they may always have changed.
    stamp: Callable[[Ints], str] | None = None
    file_starts: Ints | None = None  # steps that begin a file; a read across one costs a copy


@dataclass(frozen=True, eq=False)
class Field:
    """One variable in one stream of a dataset."""

    dataset: str  # NAME[@VERSION], for messages
    variable: Variable
    space: Space
    parts: tuple[Part, ...]
    depths: Floats | None = None  # metres below the surface, ascending
    depth_bounds: Floats | None = None  # [level, 2]
    members: int = 1
    ratio_of: tuple[Field, Field] | None = None  # numerator and denominator, where known
    details: Mapping[str, str] = field(default_factory=dict)  # recorded with each run
    # Where levels follow the sea floor or the water's density: a field with the same parts, levels,
    # points and members, which reads each level's depth in metres below the free surface. Depths
    # ascend, and are NaN on land and below the floor. `depths` is then only typical of each level:
    # it gives their count and serves in messages, and nothing may be scored on it.
    local_depths: Field | None = None
    floor: Floats | None = None  # the depth of the water at rest at each point, in metres
    # The range that a model's files declare, in the variable's unit. Values beyond it are scored.
    valid_range: tuple[float, float] | None = None
    chunk_of_level: Ints | None = None  # as a part's `chunk_of_step`; None: one chunk has them all

    @property
    def is_forecast(self) -> bool:
        return self.parts[0].issued is not None


class ObservationRows(NamedTuple):
    """Measurements that passed quality control, in the variable's unit."""

    time: Ints  # UTC seconds, standard calendar
    lat: Floats
    lon: Floats  # in [-180, 180)
    depth: Floats  # metres; 0 at the surface
    value: Floats
    # Model values that the file carries for these rows: [row, lead day], or [row] without leads.
    equivalent: Floats | None = None
    # The name of the float, drifter or ship, as str. It is "" where the files give none.
    platform: NDArray[np.object_] | None = None

    def taken(self, chosen: Ints | NDArray[np.bool_]) -> ObservationRows:
        """Some of the rows, by number or by mask."""
        return ObservationRows._make(None if column is None else column[chosen] for column in self)


class ObservationReader(Protocol):
    """What gives `Observations` their rows. Times are UTC seconds since 1970."""

    def __call__(self, start: int, end: int) -> ObservationRows:
        """The rows with a time in [start, end)."""


@dataclass(frozen=True, eq=False)
class Observations:
    """One variable measured by platforms that move."""

    dataset: str
    variable: Variable
    start: int
    end: int  # just after the last row
    read: ObservationReader
    has_depth: bool = False
    details: Mapping[str, str] = field(default_factory=dict)
    stamp: Callable[[int, int], str] | None = None  # as `Part.stamp`, for rows in [start, end)
