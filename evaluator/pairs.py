"""Matched values of a model and a reference: what a matcher gives, and a statistic takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import ObservationRows
from strandline.catalog.io import buffers
from strandline.catalog.space import Floats, Space
from strandline.common.compiled import kernel
from strandline.config.conventions import Conventions

T = TypeVar("T")
Values = NDArray[Any]  # float32 or float64, with NaN in the gaps
Keys = NDArray[np.uint32]

ALL_COUNTED = np.empty(0, bool)  # in place of a flag for each place


class LayerDay(NamedTuple):
    """The layer and lead day that some pairs belong to. Each has scores of its own."""

    layer: str | None = None
    depth: float | None = None  # metres
    lead_day: int | None = None


class Times(NamedTuple):
    """What is known of each step. Times are seconds since 1970, UTC."""

    start: Ints
    stored_as: Ints  # its row of the table "steps": its start, or its forecast's initial time
    weight: Floats  # its length in days, or 1
    months: Ints  # since January 1970, so `months % 12` is 0 in January


class ScoredPlaces(NamedTuple):
    """What is known of each place: a cell, a station, an observation or a particle.

    The layers of a fine grid share one array of weights and one of keys, and differ in `counted`.
    """

    given_weight: Floats
    given_keys: Keys
    space: Space | None = None  # None for places that move
    points: Ints | None = None  # ascending indexes into the space
    counted: NDArray[np.bool_] = ALL_COUNTED

    @property
    def weight(self) -> Floats:
        """A place of weight 0 has no pairs."""
        return self.given_weight * self.counted if self.counted.size else self.given_weight

    @property
    def keys(self) -> Keys:
        """A hash of where each is; 0 where the weight is."""
        return self.given_keys * self.counted if self.counted.size else self.given_keys

    def at(self, chosen: Ints) -> ScoredPlaces:
        """Some of them, by their positions here."""
        points = None if self.points is None else self.points[chosen]
        counted = self.counted[chosen] if self.counted.size else self.counted
        weight, keys = self.given_weight[chosen], self.given_keys[chosen]
        return ScoredPlaces(weight, keys, self.space, points, counted)


class Tide(NamedTuple):
    """The constituents at one gauge. Each side's are complex: amplitude, and lag on Greenwich."""

    names: list[str]
    hours: Floats  # their periods
    model: Values
    reference: Values


@dataclass(frozen=True, eq=False)
class Pairs:
    """A block of matched values [step, place], in the variable's unit.

    A matcher yields such blocks, and every statistic is measured on them. A block may be a few
    places with their whole series, or all places at a few steps. Moving observations come as
    one step, with each observation as a place.

    Most statistics need only `model`, `reference` and `weight`.
    """

    given_model: Values  # with its own gaps; of an ensemble, the mean. Never to be changed
    given_reference: Values
    times: Times
    places: ScoredPlaces
    layer_day: LayerDay = field(default_factory=LayerDay)
    conventions: Conventions = field(default_factory=Conventions)
    members: Values | None = None  # [member, step, place] of an ensemble
    # Further values [step, place] of the reference: "lower", "upper" and "climatology".
    auxiliary: dict[str, Values] = field(default_factory=dict)
    observations: ObservationRows | None = None  # one for each place, where they move
    origins: Ints | None = None  # [step, place]: each value's cell, where a place gathers several
    # [space or time, step]: how much of a pair's cell and step the model covers. None: all.
    coverage: Floats | None = None
    year_start: int = 1  # the month in which a year begins, for the metrics of whole series
    tides: Sequence[Tide | None] = ()  # of each place, where --detide has taken them out
    _results: dict[Any, Any] = field(default_factory=dict, init=False)

    @property
    def model(self) -> Floats:
        """In float64, and NaN wherever there is no pair."""
        return self._paired[0]

    @property
    def reference(self) -> Floats:
        """In float64, and NaN wherever there is no pair."""
        return self._paired[1]

    @property
    def weight(self) -> Floats:
        """Of each step. A pair's weight is this times its place's."""
        return self.times.weight

    @property
    def months(self) -> Ints:
        return self.times.months

    @property
    def cells(self) -> Ints | None:
        """For each value, its point of the common places; broadcasts to [step, place]."""
        return self.places.points if self.origins is None else self.origins

    @cached_property
    def _paired(self) -> tuple[Floats, Floats]:
        model, reference = map(np.ascontiguousarray, (self.given_model, self.given_reference))
        is_double, keys = model.dtype == reference.dtype == np.float64, self.places.keys
        if is_double and _same_gaps(model, reference, keys):
            return model, reference
        blanked = buffers.empty(model.shape, np.float64), buffers.empty(model.shape, np.float64)
        _blank(model, reference, keys, *blanked)
        return blanked

    @property
    def arrays(self) -> list[Values]:
        """All that holds values. The last two axes of each are [step, place]."""
        members = [] if self.members is None else [self.members]
        return [self.given_model, self.given_reference, *members, *self.auxiliary.values()]

    def with_arrays(self, arrays: Sequence[Any], **changes: Any) -> Pairs:
        """The same block with other `arrays`."""
        model, reference, *others = arrays
        members = None if self.members is None else others.pop(0)
        auxiliary = dict(zip(self.auxiliary, others, strict=True))
        return replace(
            self, given_model=model, given_reference=reference, members=members,
            auxiliary=auxiliary, **changes,
        )  # fmt: skip

    def at(self, chosen: Ints) -> Pairs:
        """Some of the places, by their positions in this block."""
        return self.with_arrays(
            [array.take(chosen, axis=-1) for array in self.arrays],
            places=self.places.at(chosen),
            observations=self.observations and self.observations.taken(chosen),
        )


def once_per_block(function: Callable[..., T]) -> Callable[..., T]:
    """Keep the result of `function(pairs, ...)` for as long as the pairs live."""

    @wraps(function)
    def cached(pairs: Pairs, *arguments: Any) -> T:
        key = function, *arguments
        if key not in pairs._results:
            pairs._results[key] = function(pairs, *arguments)
        return pairs._results[key]

    return cached


@kernel
def _same_gaps(model: Floats, reference: Floats, keys: Keys) -> bool:
    for step in range(len(model)):
        s, o, differs = model[step], reference[step], False
        for i in range(keys.size):
            differs |= ((s[i] == s[i]) != (o[i] == o[i])) | ((keys[i] == 0) & (o[i] == o[i]))
        if differs:
            return False
    return True


@kernel
def _blank(model: Values, reference: Values, keys: Keys, first: Floats, second: Floats) -> None:
    for step in range(len(model)):
        s, o, s_out, o_out = model[step], reference[step], first[step], second[step]
        for i in range(keys.size):
            a, b = s[i], o[i]
            paired = (a == a) & (b == b) & (keys[i] != 0)
            s_out[i], o_out[i] = (a if paired else np.nan), (b if paired else np.nan)
