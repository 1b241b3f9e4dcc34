"""How to get a canonical variable from a file. Using one needs no registry and no unit library."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import month_of, month_start
from strandline.catalog.registry.arithmetic import Read, compute
from strandline.catalog.registry.formula import parse
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.catalog.variable import Variable
from strandline.common.errors import StrandlineError


@dataclass(frozen=True)
class Recipe:
    """The variable is `compute(read) * scales(time)[step] + offset`.

    Where `accumulated` is set, what `compute` gives is a running total, and the reader takes the
    difference of successive steps before scaling.
    """

    variable: Variable
    formula: str
    inputs: Mapping[str, tuple[str, ...]]  # the file's variables that it reads, with their dims
    dims: tuple[str, ...]  # of the result
    unit: str  # of the formula
    native: str | None = None  # the file's variable, where the formula is only its name
    scale: float = 1.0
    offset: float = 0.0
    # Powers of the real length in seconds of the "step", "month" or "year": {"month": -1}.
    periods: Mapping[str, int] = field(default_factory=dict)
    accumulated: str | None = None  # when a running total is zero: start, year, month or day
    ratio_of: tuple[Recipe, Recipe] | None = None  # numerator and denominator
    variant: str = ""  # such as "corrected" or "raw"; one dataset must not mix them
    found_by: str = ""
    per_cell_area: bool = False  # it gives m2, which the reader divides by the cell's area
    over_catchment: bool = False  # it gives m s-1, which the reader multiplies by the drainage area
    is_summed_rate: bool = False  # the file calls it a sum over time, yet gives a rate's unit

    @property
    def never_zero(self) -> list[str]:
        """The input in which a stretch of zeros is no data. One term of a sum may well be zero."""
        return [*self.inputs] if len(self.inputs) == 1 and self.variable.is_never_all_zero else []

    def compute(self, read: Read) -> NDArray[Any]:
        """The formula's values, along `dims`. A plain variable keeps its dtype.

        `read(name, picks)` gives an input with every dimension kept. `picks` maps dimensions to
        the one index wanted. A dimension that is neither there nor in `dims` is read whole.
        """
        if self.native is not None:
            return read(self.native, {})
        return compute(parse(self.formula), self.inputs, read)

    def scales(self, time: TimeAxis) -> Floats:
        """The factor of each step."""
        scales = np.full(len(time), self.scale)
        for period, power in self.periods.items():
            seconds = _length(period, time)
            if not seconds.all():
                raise StrandlineError(
                    f"{self.formula} is an amount per step, but its steps have no length. "
                    f"Give its rate with --unit {self.variable.id}=UNIT."
                )
            scales *= seconds**power
        return scales

    def describe(self) -> str:
        """What was understood, in a line."""
        sign = ", sign reversed" if self.scale < 0 else ""
        variant = f", {self.variant}" if self.variant else ""
        share = ", over the cell's area" if self.per_cell_area else ""
        share += ", times the drainage area" if self.over_catchment else ""
        return f"{self.formula} [{self.unit}{share}{sign}{variant}] by {self.found_by}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Recipe:
        def tupled(mapping: Mapping[str, Any]) -> dict[str, Any]:
            return {
                key: tuple(value) if isinstance(value, list) else value
                for key, value in mapping.items()
            }

        parts = data["ratio_of"]
        nested: dict[str, Any] = {
            "variable": Variable(**tupled(data["variable"])),
            "inputs": tupled(data["inputs"]),
            "ratio_of": parts and tuple(cls.from_json(part) for part in parts),
        }
        return cls(**tupled(data) | nested)


def _length(period: str, time: TimeAxis) -> Floats:
    """The seconds in each step, or in the month or year that it lies in."""
    spans = (time.end - time.start).astype(np.float64)
    if period == "step":
        return spans
    months = 12 if period == "year" else 1
    first = month_of(time.calendar, (time.start + time.end) // 2) // months * months
    seconds = month_start(time.calendar, first + months) - month_start(time.calendar, first)
    # A step of several months has their mean length.
    count = np.round(spans / seconds)
    return np.where(count > 1, spans / np.maximum(count, 1), seconds)
