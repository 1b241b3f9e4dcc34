"""Make each region one place, whose series is a mean or a total over its cells or stations.

The sides are first paired as usual, so both are reduced over the very same places. The series
that result are fields at stations, and the engine scores them as it does any others.

A forecast's gaps may differ from start to start. So each start has its own series of the reference
too, over the places that this start has.

A forecast's regions are scored at each lead day, and each new start has all starts read again.

If one term of a derived variable already has a series for each region, the others are each averaged
over all their own cells.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from threading import RLock
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints, relabel
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats, Space, Stations, degrees_of, unit_vectors
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.config.options import Options, default_of
from strandline.evaluator.matching.common_ground import CommonGround, common_ground
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.place_columns import land_areas
from strandline.evaluator.matching.space.geometry import extents, positions
from strandline.evaluator.pairs import LayerDay, Pairs
from strandline.evaluator.transforms.chunk_cache import ChunkCache
from strandline.evaluator.transforms.totals import WHOLE, required_total

if TYPE_CHECKING:
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.matching.derived import Terms

# For some places (lat, lon, height, width, a station's attributes), each region's own, by number.
RegionFinder = Callable[[Floats, Floats, Floats, Floats, Mapping[str, Any]], dict[str, Ints]]

# These have done their work once the places are paired.
_SPENT = ("region", "grid", "regrid", "average_over", "total_over", "where", "nearest")
_READING = RLock()


class _Series:
    """The regions' series of everything that one matcher pairs, read when first asked for."""

    def __init__(self, matcher: FixedPlaces, members: Sequence[Ints], weight: Floats) -> None:
        from scipy.sparse import csr_array

        self.matcher, points = matcher, np.concatenate(members)
        regions = np.arange(len(members)).repeat([own.size for own in members])
        self._weights = csr_array((weight[points], (regions, points)), (len(members), weight.size))
        self._arrays: dict[str, Floats] = {}

    def read(
        self, name: str, first: int, steps: Ints, levels: Ints | None = None,
        points: Ints | None = None, member: int = 0,
    ) -> Slab:  # fmt: skip
        """The steps of all starts follow one another, and `first` is where this one's begin."""
        with _READING:
            self._arrays = self._arrays or self._reduced()
        values = self._arrays[name][member][first + steps][
            :, None, slice(None) if points is None else points
        ]
        return Slab(np.ascontiguousarray(values), np.ones(len(steps)))

    def _reduced(self) -> dict[str, Floats]:
        """Each is [member, step, region]."""
        options = self.matcher.options
        means = (
            self._time_means() if self.matcher.reference.variable.aggregation == "anomaly" else {}
        )
        sums: dict[str, list[Floats]] = {}
        covered = []
        for pairs in self._blocks():
            paired = ~np.isnan(pairs.model)
            weights = self._weights
            if paired.shape[1] < weights.shape[1]:  # only some stations have this depth
                weights = weights[:, pairs.places.points]
            covered.append(paired @ weights.T)
            for name, values in _named(pairs).items():
                own = np.where(paired, values - means.get((name, pairs.layer_day.lead_day), 0), 0)
                sums.setdefault(name, []).append(np.array([one @ weights.T for one in own]))
        area = np.concatenate(covered)
        is_enough = (area > 0) & (area >= options.min_area * area.max(axis=0))
        divisor = np.where(is_enough, 1 if options.total_over else area, np.nan)
        return {name: np.concatenate(own, axis=1) / divisor for name, own in sums.items()}

    def _time_means(self) -> dict[tuple[str, int | None], Floats]:
        """Anomalies are by place, or a cell that comes and goes would move the series."""
        totals: dict[tuple[str, int | None], Any] = defaultdict(int)
        durations: dict[int | None, Any] = defaultdict(int)
        for pairs in self._blocks():
            weight = pairs.weight[:, None] * ~np.isnan(pairs.model)
            day, named = pairs.layer_day.lead_day, _named(pairs)
            durations[day] += weight.sum(axis=0)
            for name in named:
                values = named["model" if name == "model" else "reference"]
                totals[name, day] += np.nansum(values * weight, axis=1, keepdims=True)
        return {
            (name, day): own / np.where(durations[day] > 0, durations[day], 1)
            for (name, day), own in totals.items()
        }

    def _blocks(self) -> Iterator[Pairs]:
        matcher = self.matcher
        for blocks in matcher.starts.values():
            cache = ChunkCache(blocks[0].start, blocks[-1].end, matcher.resources.memory // 8)
            for block in blocks:
                cache.advance_to(block.start)
                with cache.in_use():
                    found = list(matcher.pairs_in(block, cache))
                yield from found


def _named(pairs: Pairs) -> dict[str, NDArray[Any]]:
    members = pairs.given_model[None] if pairs.members is None else pairs.members
    others = {"reference": pairs.given_reference, **pairs.auxiliary}
    return {"model": members} | {name: values[None] for name, values in others.items()}


@dataclass(frozen=True)
class _Regions:
    """The regions of one matcher's places."""

    series: _Series
    space: Stations
    times: Mapping[int | None, TimeAxis]  # of each start; a simulation's one is under None

    @classmethod
    def of(cls, matcher: FixedPlaces, inputs: Inputs) -> _Regions:
        space, weight = matcher.places.space, matcher.weights.everywhere.weight
        flag, name = _asked(inputs.options)
        if len(matcher.layers) > 1:
            raise StrandlineError(f"{flag} takes sensors at one depth. Choose it with --depth.")
        if inputs.options.total_over:
            area = None if isinstance(space, Stations) else land_areas(space, np.arange(space.size))
            if area is None:
                raise StrandlineError(f"{flag} needs cells with areas. Use --average-over.")
            condition, step = matcher.ground.condition, matcher.steps.step
            if condition and matcher.ground.paired_means and condition.cuts(step.length):
                raise StrandlineError(
                    f"{flag} cannot apply: --where selects a part of each {step.name}, whose mean "
                    "would count for all of it. Use --average-over, or a shorter --step."
                )
            weight = (
                np.where(weight > 0, area, 0) * required_total(matcher.reference.variable).factor
            )
        points = np.flatnonzero(weight > 0)
        lat, lon = positions(space, points)
        members = {WHOLE: np.arange(points.size)}
        if name != WHOLE:
            assert inputs.region_set
            sizes = (lat * np.nan,) * 2 if isinstance(space, Stations) else extents(space, points)
            own = {
                key: [texts[p] for p in points] for key, texts in matcher.places.attributes.items()
            }
            members = dict(sorted(inputs.region_set(lat, lon, *sizes, own).items()))
        if not members:
            raise StrandlineError(f"No place lies in a region of {name}.")
        vectors = np.nan_to_num(unit_vectors(lat, lon)) * weight[points, None]
        centres = degrees_of(np.array([vectors[own].sum(axis=0) for own in members.values()]))
        return cls(
            _Series(matcher, [points[own] for own in members.values()], weight),
            Stations(tuple(members), *centres),
            _time_axes(matcher),
        )

    def field(self, name: str, like: Field) -> Field:
        variable, options = like.variable, self.series.matcher.options
        if options.total_over:
            title = f"{variable.title or variable.id} totalled over the area"
            unit = required_total(variable).unit
            variable = replace(variable, title=title, unit=unit, plausible=None, peak=None)
        parts, first = [], 0
        for issued, time in self.times.items():
            read = partial(self.series.read, name, first)
            parts.append(Part(time, read, np.zeros(len(time), np.int64), issued=issued))
            first += len(time)
        members = like.members if name == "model" else 1
        details = {**like.details, _asked(options)[0][2:]: _asked(options)[1]}
        return Field(
            like.dataset, variable, self.space, (*parts,), members=members, details=details
        )


def _time_axes(matcher: FixedPlaces) -> dict[int | None, TimeAxis]:
    steps = matcher.steps
    kind: Any = "mean" if steps.step.length else "snapshot"
    if steps.is_climatology:
        kind = "climatology" if len(steps) > 1 else "constant"
    if not matcher.is_forecast:
        return {None: TimeAxis(steps.start, steps.end, steps.calendar, kind)}
    if not matcher.starts:
        names = f"{matcher.model.dataset} and {matcher.reference.dataset}"
        raise StrandlineError(f"No time is shared by {names}. Check them, and --period.")
    axes: dict[int | None, TimeAxis] = {}
    for start, blocks in matcher.starts.items():
        own = steps[np.concatenate([steps.rows_within(b.start, b.end) for b in blocks])]
        issued = int(relabel(start, "standard", steps.calendar))
        axes[issued] = TimeAxis(own.start, own.end, own.calendar, kind)
    return axes


def _asked(options: Options) -> tuple[str, str]:
    if options.total_over:
        return "--total-over", options.total_over
    return "--average-over", options.average_over


def are_regions(reference: Field, inputs: Inputs) -> bool:
    """Whether a reference already has a series for each region, named as the set names them."""
    space, name = reference.space, _asked(inputs.options)[1]
    if not (name and isinstance(space, Stations)):
        return False
    if name == WHOLE:
        return space.size == 1 and bool(np.isnan(space.lat[0]))
    return not set(inputs.region_names).isdisjoint(space.ids)


def by_region(
    shared: Callable[..., CommonGround], sides: Sequence[Field], own: int,
    auxiliary: Mapping[str, Field], layers: Mapping[LayerDay, Any], inputs: Inputs,
    terms: Terms | None = None,
) -> FixedPlaces:  # fmt: skip
    """`shared` finds the common ground of fields. The other arguments are as for `FixedPlaces`.

    A derived variable is made from the regions' means of its `terms`, which are then the `sides`.
    """
    from strandline.evaluator.inputs import Inputs

    def regions_of(ground: CommonGround, number: int, beside: Mapping[str, Field]) -> _Regions:
        return _Regions.of(FixedPlaces(ground, number, beside, layers, inputs), inputs)

    # A basin's runoff may come as one series, and its rain on a grid.
    given = [side for side in (sides if terms else sides[:1]) if are_regions(side, inputs)]
    for side in sides:
        if side.variable.aggregation in ("class", "routed", "area") and side not in given:
            raise StrandlineError(f"{side.variable.id} has no mean or total over a region's area.")
    fields, each = list(sides), {}
    if given:
        if inputs.options.total_over:
            raise StrandlineError(f"{given[0].dataset} holds means. Use --average-over.")
        for number, side in enumerate(sides):
            if side not in given:
                alone = regions_of(shared([side, side]), 1, {})
                each[number] = replace(alone, space=_unplaced(alone.space, given[0].space))
    else:
        ground = terms.apart(shared(sides, terms)) if terms else shared(sides)
        others = range(1, len(sides))
        unissued = [n for n in others if sides[own].is_forecast and not sides[n].is_forecast]
        each = {
            number: regions_of(ground, number, auxiliary)
            for number in others
            if number not in unissued
        }
        fields[0] = each[own].field("reference", sides[0])
        # A term that has no starts is read with each of the forecast's, as the reference is.
        for number in unissued:
            each[own].series.matcher.auxiliary[f"term {number}"] = ground.sides[number]
            fields[number] = each[own].field(f"term {number}", sides[number])
        auxiliary = {name: each[own].field(name, one) for name, one in auxiliary.items()}
    for number, regions in each.items():
        fields[number] = regions.field("model", sides[number])
    inner = (each.get(own) or next(iter(each.values()))).series.matcher
    spent = {name: default_of(name) for name in _SPENT}
    outer = Inputs(replace(inputs.options, **spent), inputs.resources)
    ground = common_ground(fields, outer)
    ground = terms.combined(ground) if terms else ground
    matcher = _OfRegions(ground, own, auxiliary, dict.fromkeys(inner.layers), outer)
    matcher.inner = inner
    matcher.grid = f"regions of {_asked(inputs.options)[1]}, from {inner.grid}"
    return matcher


def regional_means(field: Field, inputs: Inputs) -> Field:
    """One field's series in each region, over its own places."""
    if are_regions(field, inputs):
        return field
    own = inputs.varied(step="coarser", climatology="none")
    matcher = FixedPlaces(
        common_ground([field, field], own), 1, {}, {LayerDay(None, None): None}, own
    )
    regions = _Regions.of(matcher, own)
    return replace(regions, space=_unplaced(regions.space, regions.space)).field("model", field)


def _unplaced(regions: Stations, like: Space) -> Stations:
    """A basin's gauge is far from its centre, so only the names are to match."""
    assert isinstance(like, Stations)
    ids = like.ids if regions.ids == (WHOLE,) else regions.ids
    return Stations(ids, regions.lat * np.nan, regions.lon * np.nan)


class _OfRegions(FixedPlaces):
    """The matcher of the regions' series, each of which is one station."""

    inner: FixedPlaces  # that pairs the regions' own places

    @property
    def by_place(self) -> FixedPlaces:
        return self.inner

    def valid_period(self, first: int, last: int, lead_day: int | None) -> tuple[int, int]:
        if self.inner.steps.is_climatology:
            return self.inner.valid_period(first, last, lead_day)
        return super().valid_period(first, last, lead_day)
