"""A plan's pairs as a CF dataset, whose values are matched when they are asked for.

Every chunk comes from the plan's own matchers, so these are the pairs that its run measures.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
import xarray as xr

from strandline.catalog.as_xarray import place_coordinates, place_shape
from strandline.catalog.calendars import ENDLESS
from strandline.catalog.registry.plausible import check_plausible
from strandline.catalog.space import Floats
from strandline.common.machine import Resources
from strandline.common.version import VERSION
from strandline.evaluator.execution.align import align
from strandline.evaluator.execution.aligned import Aligned
from strandline.evaluator.execution.scratch import SpillFile
from strandline.evaluator.execution.tiles import scratch_for
from strandline.evaluator.execution.windows import TILE_VALUES
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.particles import Particles
from strandline.evaluator.matching.time.lead_days import TimeBlock
from strandline.evaluator.pairs import LayerDay, Pairs, Times
from strandline.evaluator.plan import Plan
from strandline.evaluator.transforms.chunk_cache import ChunkCache

_CACHE_SHARE = 0.25  # of the memory budget, for all threads
_FEWEST_JUDGED = 10  # moving observations, of which a block may hold a single odd one
_DEPTH = {"standard_name": "depth", "units": "m", "positive": "down"}
_START = {"standard_name": "forecast_reference_time"}
_LEAD = {"long_name": "Forecast day"}
_TITLES = {
    "model": "Model",
    "reference": "Reference",
    "weight": "Weight of the pair in a pooled score",
    "lower": "Lower bound of the reference",
    "upper": "Upper bound of the reference",
    "climatology": "Climatology of the reference",
    "model_eastward": "Eastward component of the model",
    "model_northward": "Northward component of the model",
    "reference_eastward": "Eastward component of the reference",
    "reference_northward": "Northward component of the reference",
}
_SIDES = ("model", "reference", "weight")


def pairs_of(plan: Plan, resources: Resources) -> xr.Dataset:
    """Where there is no pair, both sides are NaN and the weight is 0."""
    first = plan.matchers[0]
    if plan.on_fixed_places:
        layers = [_of_fixed_places(matcher, resources) for matcher in plan.on_fixed_places]
        data = xr.concat(
            layers, "layer", data_vars="minimal", coords="minimal", compat="override", join="outer"
        )
        data = data if data.layer[0].item() else data.isel(layer=0, drop=True)
    elif isinstance(first, Particles):
        data = _of_particles(first, resources)
    else:
        data = _of_observations(first, resources)
    variable, request = plan.variable, plan.request
    for name in data.data_vars.keys() & {*_TITLES, "members"}:
        title = _TITLES.get(str(name), "Members of the model")
        data[name].attrs = {"long_name": f"{title}: {variable.title}", "units": variable.unit}
    data["weight"].attrs = {"long_name": _TITLES["weight"], "units": "1"}
    return data.assign_attrs(
        Conventions="CF-1.11",
        title=f"{variable.title}: {request.model.label} against {request.reference.label}",
        source=f"Strandline {VERSION}",
        variable=request.variable,
        step=first.step,
    )


def _stacked(pairs: Pairs) -> Floats:
    """[quantity, step, place]: the `_SIDES`, the auxiliary values, and then any members."""
    lacking = np.isnan(pairs.model)
    members = () if pairs.members is None else pairs.members
    weight = np.outer(pairs.weight, pairs.places.weight)
    values = np.stack([pairs.model, pairs.reference, weight, *pairs.auxiliary.values(), *members])
    np.copyto(values, _blank(len(values), 1, 1), where=lacking)
    return values


def _require_possible(matcher: Matcher, pairs: Pairs) -> None:
    """Stop as a run would. A block is only part of a run, so all its values must be impossible."""
    fewest = _FEWEST_JUDGED if pairs.observations else 1
    for side, values in ((matcher.reference, pairs.reference), (matcher.model, pairs.model)):
        limits = side.variable.plausible
        if limits and matcher.has_own_values and values.size >= fewest:
            lowest, highest = (float(end.reduce(values, axis=None)) for end in (np.fmin, np.fmax))
            if highest < limits[0] or lowest > limits[1]:
                check_plausible(side, lowest, highest, None)


def _blank(*shape: int) -> Floats:
    values = np.full(shape, np.nan)
    values[_SIDES.index("weight")] = 0
    return values


def _quantities(matcher: Matcher) -> list[str]:
    auxiliary = matcher.auxiliary if isinstance(matcher, FixedPlaces) else ()
    is_ensemble = matcher.members > 1 and not isinstance(matcher, Particles)
    members = ["members"] * matcher.members if is_ensemble else []
    return [*_SIDES, *auxiliary, *matcher.components, *members]


def _unstacked(values: da.Array, names: list[str], dims: Sequence[str], coords: Any) -> xr.Dataset:
    variables = {name: (dims, values[n]) for n, name in enumerate(names) if name != "members"}
    if "members" in names:
        variables["members"] = ("member", *dims), values[names.index("members") :]
    return xr.Dataset(variables, coords)


@dataclass(frozen=True, eq=False)
class _Chunks:
    """Gives each chunk by its numbers. Dask would otherwise hash, and so pickle, a whole plan."""

    make: Callable[..., Floats]

    def __call__(self, block_id: tuple[int, ...]) -> Floats:
        return self.make(*block_id[1:])

    def array(self, *chunks: Sequence[int]) -> da.Array:
        name, meta = f"pairs-{np.random.default_rng().bytes(8).hex()}", np.empty((0,) * len(chunks))
        return da.map_blocks(self, name=name, chunks=tuple(map(tuple, chunks)), meta=meta)


def _read(matcher: Matcher, blocks: Sequence[TimeBlock], resources: Resources) -> list[Pairs]:
    """The pairs of consecutive blocks of one start."""
    memory = int(resources.memory * _CACHE_SHARE / resources.workers)
    found: list[Pairs] = []
    with ChunkCache(blocks[0].start, blocks[-1].end, memory).in_use() as cache:
        for block in blocks:
            cache.advance_to(block.start)
            found += matcher.pairs_in(block, cache)
    return found


def _dates(seconds: Any) -> Any:
    return np.asarray(seconds).astype("datetime64[s]")


def _placed(matcher: FixedPlaces, found: Iterable[Pairs], starts: Any, points: range) -> Floats:
    """[quantity, layer, step, place...] for these ascending `starts` of steps, and some points."""
    layers, shape = [*matcher.layers], place_shape(matcher.places.space)
    values = _blank(len(_quantities(matcher)), len(layers), len(starts), len(points))
    for pairs in found:
        assert pairs.places.points is not None
        _require_possible(matcher, pairs)
        layer = values[:, layers.index(pairs.layer_day._replace(lead_day=None))]
        rows, own = np.searchsorted(starts, pairs.times.start), pairs.places.points
        if own.size == len(points):
            layer[:, rows] = _stacked(pairs)
        else:
            layer[:, rows[:, None], own - points.start] = _stacked(pairs)
    return values.reshape(*values.shape[:-1], -1, *shape[1:])


def _of_fixed_places(matcher: FixedPlaces, resources: Resources) -> xr.Dataset:
    space, names = matcher.places.space, _quantities(matcher)
    dims, coords = place_coordinates(space)
    coords["layer"] = "layer", [layer_day.layer or "" for layer_day in matcher.layers]
    depths = np.array([layer_day.depth for layer_day in matcher.layers], float)
    coords["depth"] = "layer", depths, _DEPTH
    if matcher.is_forecast:
        values, steps, times = _by_start(matcher, resources)
    else:
        is_tiled = matcher.kind == "stations" or matcher.adjustments or matcher.steps.is_climatology
        values, steps = (_by_tile if is_tiled else _by_time)(matcher, resources), ["time"]
        limits = _dates(np.column_stack([matcher.steps.real_start, matcher.steps.real_end]))
        encoding = {"units": "seconds since 1970-01-01", "dtype": "float64"}
        times = {"time": xr.Variable("time", limits[:, 0], {"standard_name": "time"}, encoding)}
        if matcher.steps.step.length:
            times["time_end"] = "time", limits[:, 1], {"long_name": "End of the step"}
    return _unstacked(values, names, ["layer", *steps, *dims], coords | times)


def _by_time(matcher: FixedPlaces, resources: Resources) -> da.Array:
    """A chunk is a few steps of all places."""
    blocks = [block for own in matcher.starts.values() for block in own]
    steps, space = matcher.steps, matcher.places.space
    firsts = np.searchsorted(steps.real_start, [*(block.start for block in blocks), ENDLESS])

    def make(_: int, number: int, *__: int) -> Floats:
        starts = steps.real_start[firsts[number] : firsts[number + 1]]
        found = _read(matcher, [blocks[number]], resources)
        return _placed(matcher, found, starts, range(space.size))

    leading = [len(_quantities(matcher))], [len(matcher.layers)], np.diff(firsts).tolist()
    return _Chunks(make).array(*leading, *([size] for size in place_shape(space)))


def _by_tile(matcher: FixedPlaces, resources: Resources) -> da.Array:
    """A chunk is the whole series of a few places. The first that is asked for reads the files."""
    rows, (height, *others) = range(len(matcher.steps)), place_shape(matcher.places.space)
    needed, width = matcher.ground.aligned_rows(rows), int(np.prod(others))
    lines = max(TILE_VALUES // (width * matcher.members * max(len(needed), len(rows))), 1)
    edges = np.append(np.arange(0, height, lines), height)
    aligned: dict[Alignment, Aligned] = {}
    lock = threading.Lock()

    def make(_: int, __: int, tile: int, *___: int) -> Floats:
        with lock:
            if not aligned:
                wanted = dict.fromkeys(matcher.alignments, needed)
                aligned.update(align(wanted, scratch_for(resources), resources))
        for values in aligned.values():
            if values.error:
                raise values.error
        own = range(edges[tile] * width, edges[tile + 1] * width)
        points = np.arange(own.start, own.stop)
        places = matcher.weights.at(points)
        shares = [aligned[matcher.of_model].filling.shares()]
        pairs = matcher.pairs_from(lambda one, _: aligned[one].dense(points), shares, rows, places)
        found = map(matcher.adjusted, matcher.by_layer(pairs))
        return _placed(matcher, found, matcher.steps.real_start, own)

    leading = [len(_quantities(matcher))], [len(matcher.layers)], [len(rows)]
    return _Chunks(make).array(*leading, np.diff(edges).tolist(), *([size] for size in others))


def _by_start(
    matcher: FixedPlaces, resources: Resources
) -> tuple[da.Array, list[str], dict[str, Any]]:
    """A chunk is a lead day of one start, or of all starts where whole series are adjusted."""
    steps, space, starts = matcher.steps, matcher.places.space, sorted(matcher.starts)
    blocks = {(b.time, b.lead_day or 0): b for own in matcher.starts.values() for b in own}
    valid = {key: steps.real_start[steps.rows_within(b.start, b.end)] for key, b in blocks.items()}
    counts: dict[int, int] = {}  # of steps in each lead day
    for (_, day), own in sorted(valid.items(), key=lambda item: item[0][1]):
        counts[day] = max(counts.get(day, 0), own.size)
    days, together = [*counts], len(starts) if matcher.adjustments else 1
    leading = len(_quantities(matcher)), len(matcher.layers)

    def make(_: int, first: int, lead: int, *__: int) -> Floats:
        keys = [(start, days[lead]) for start in starts[first : first + together]]
        values = _blank(*leading, len(keys), counts[days[lead]], *place_shape(space))
        if known := [key for key in keys if key in blocks]:
            found = [pairs for key in known for pairs in _read(matcher, [blocks[key]], resources)]
            found = [*map(matcher.adjusted, _as_series(found))] if matcher.adjustments else found
            times = np.concatenate([valid[key] for key in known])
            row = [keys.index(key) for key in known for _ in valid[key]]
            column = np.concatenate([np.arange(valid[key].size) for key in known])
            values[:, :, row, column] = _placed(matcher, found, times, range(space.size))
        return values

    chunks = [[leading[0]], [leading[1]], [together] * (len(starts) // together), counts.values()]
    values = _Chunks(make).array(*map(list, chunks), *([size] for size in place_shape(space)))
    lead_days = np.repeat(days, [*counts.values()])
    times = np.full((len(starts), lead_days.size), np.datetime64("NaT", "s"))
    for (start, day), own in valid.items():
        times[starts.index(start), lead_days.searchsorted(day) :][: own.size] = _dates(own)
    lead = "lead_day" if lead_days.size == len(days) else "lead"
    coords = {
        "start": ("start", _dates(starts), _START),
        "lead_day": (lead, lead_days, _LEAD),
        "time": (("start", lead), times, {"standard_name": "time"}),
    }
    return values, ["start", lead], coords


def _as_series(blocks: Sequence[Pairs]) -> Iterator[Pairs]:
    """For each layer and lead day, its blocks one after another."""
    for layer_day in dict.fromkeys(block.layer_day for block in blocks):
        own = [block for block in blocks if block.layer_day == layer_day]
        beside = zip(*(block.arrays for block in own), strict=True)
        arrays = [np.concatenate(one, axis=-2, dtype=float) for one in beside]
        times = Times(*map(np.concatenate, zip(*(block.times for block in own), strict=True)))
        yield own[0].with_arrays(arrays, times=times, coverage=None)


def _of_particles(matcher: Particles, resources: Resources) -> xr.Dataset:
    """A chunk is a start, since each day builds on the one before."""
    starts, released = sorted(matcher.starts), matcher.released
    days = range(2, max(map(len, matcher.starts.values())) + 1)

    def make(number: int, *_: int) -> Floats:
        values = _blank(len(_SIDES), 1, len(days), released.lat.size)
        for pairs in _read(matcher, matcher.starts[starts[number]], resources):
            values[:, :, days.index(pairs.layer_day.lead_day or 0)] = _stacked(pairs)
        return values

    values = _Chunks(make).array([len(_SIDES)], [1] * len(starts), [len(days)], [released.lat.size])
    coords = {
        "start": ("start", _dates(starts), _START),
        "lead_day": ("lead_day", np.array(days), _LEAD),
        **_positions("particle", released.lat, released.lon),
    }
    return _unstacked(values, [*_SIDES], ["start", "lead_day", "particle"], coords)


def _positions(dim: str, lat: Any, lon: Any) -> dict[str, Any]:
    return {
        "lat": (dim, lat, {"standard_name": "latitude", "units": "degrees_north"}),
        "lon": (dim, lon, {"standard_name": "longitude", "units": "degrees_east"}),
    }


def _of_observations(matcher: Matcher, resources: Resources) -> xr.Dataset:
    """Only matching tells how many there are. So that is done now, into memory or scratch."""
    spill, names = SpillFile(scratch_for(resources)), _quantities(matcher)
    texts: dict[str, int] = {"": 0}  # of layers and platforms, each with its code
    kept, sizes, layer_days = [], [], {LayerDay()}

    def coded(own: Iterable[str]) -> list[int]:
        return [texts.setdefault(text, len(texts)) for text in own]

    for blocks in matcher.starts.values():
        parts = []
        for pairs in _read(matcher, blocks, resources):
            rows, layer_day = pairs.observations, pairs.layer_day
            assert rows
            _require_possible(matcher, pairs)
            platform = 0 if rows.platform is None else coded(rows.platform)
            about = (
                rows.time,
                rows.lat,
                rows.lon,
                rows.depth,
                platform,
                coded([layer_day.layer or ""]),
            )
            where = np.broadcast_arrays(*about, pairs.times.stored_as, layer_day.lead_day or 0)
            parts.append(np.vstack([_stacked(pairs)[:, 0], *where])[:, ~np.isnan(pairs.model[0])])
            layer_days.add(layer_day)
        if size := sum(part.shape[1] for part in parts):
            kept.append(spill.keep(np.hstack(parts)))
            sizes.append(size)
    count = len(names) + 8
    values = _Chunks(lambda n: kept[n]()).array([count], sizes) if kept else da.empty((count, 0))
    time, lat, lon, depth, platform, layer, start, lead_day = values[len(names) :]
    words = np.array([*texts], object)

    def spelt(codes: da.Array) -> da.Array:
        return codes.astype(np.int64).map_blocks(partial(np.take, words), dtype=object)

    coords = _positions("obs", lat, lon) | {
        "time": ("obs", time.astype("datetime64[s]"), {"standard_name": "time"}),
        "depth": ("obs", depth, _DEPTH),
        "platform": ("obs", spelt(platform), {"long_name": "Platform"}),
    }
    if any(layer_day.layer for layer_day in layer_days):
        coords["layer"] = "obs", spelt(layer), {"long_name": "Layer"}
    if any(layer_day.lead_day for layer_day in layer_days):
        coords["start"] = "obs", start.astype("datetime64[s]"), _START
        coords["lead_day"] = "obs", lead_day.astype(np.int32), _LEAD
    data = _unstacked(values[: len(names)], names, ["obs"], coords)
    return data.assign_attrs(featureType="point")
