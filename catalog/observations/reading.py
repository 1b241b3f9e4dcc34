"""Read one variable of many files of moving observations, by time."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY
from strandline.catalog.entries.files import FileStat
from strandline.catalog.field import ObservationRows, Observations
from strandline.catalog.io import open_raw
from strandline.catalog.io.open_files import require_unchanged
from strandline.catalog.observations.points import Coordinates, Points
from strandline.catalog.observations.recognition import (
    Samples,
    points_of,
    valid_samples,
    warming_by_pressure,
)
from strandline.catalog.registry import Registry
from strandline.catalog.registry.recipe import Recipe
from strandline.catalog.sources.class4 import EQUIVALENT
from strandline.catalog.space import Floats, wrap_longitude
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError, unknown

Described = tuple[FileStat, Mapping[str, Any]]  # a file, and what `describe` gave for it

_LONG_BLOCK = 16 * DAY
_ROW_BYTES = 64  # of one that is read ahead, with room for joining them
# The last blocks' coordinates: a forecast's days, which all its variables share.
_recent: dict[tuple[Points, tuple[int, int]], Coordinates] = {}
_MOST_RECENT = 12
_lock = threading.Lock()


class _File(NamedTuple):
    stat: FileStat
    settings: tuple[tuple[str, str], ...]
    superseded: frozenset[str]  # Argo cycles of which another file has a better version
    downloads: Path | None


class _Block(NamedTuple):
    file: _File
    recipe: Recipe
    rows: tuple[int, int]
    first: int  # second
    last: int
    size: float  # about how many rows have a value
    in_situ: tuple[Recipe, Recipe | None] | None  # of a temperature to convert, and the salinity


def observations(
    label: str,
    files: Sequence[Described],
    variable_id: str,
    registry: Registry,
    unit: str | None,
    role: str,
    downloads: Path | None,
    memory: int,
) -> Observations:
    """As a model, a Class 4 file also gives its system's values."""
    blocks, has_depth, details = [], False, dict[str, str]()
    for (stat, described), superseded in zip(files, _superseded(files), strict=True):
        if variable_id not in described["recipes"]:
            continue
        recipe = Recipe.from_json(described["recipes"][variable_id])
        in_situ = None
        if variable_id == "temperature" and described["to_potential"]:
            salinity = described["recipes"].get("salinity")
            in_situ = recipe, salinity and Recipe.from_json(salinity)
            details["converted"] = "in-situ to potential temperature"
        if unit:
            from strandline.catalog.registry.conversion import in_unit

            recipe = in_unit(registry, recipe, unit)
        file = _File(stat, tuple(described["settings"].items()), superseded, downloads)
        spans, count = described["spans"][variable_id], described["rows_of"][variable_id]
        for start, stop, first, last in spans:
            size = count / len(spans)
            blocks.append(_Block(file, recipe, (start, stop), first, last, size, in_situ))
        has_depth |= variable_id in described["with_depth"]
        details |= {"source": recipe.describe()} | (
            described["as_model"] if role == "model" else {}
        )
    if not blocks:
        known = {name for _, described in files for name in described["variables"]}
        if variable_id in known:
            raise StrandlineError(f"{label} has no {variable_id} that passes quality control.")
        raise unknown(f"variable of {label} called", variable_id, known)
    with_equivalents = role == "model" and all(about["has_equivalents"] for _, about in files)
    reader = _Reader(tuple(blocks), has_depth, with_equivalents, memory)
    start, end = min(block.first for block in blocks), max(block.last for block in blocks) + 1
    variable = blocks[0].recipe.variable
    return Observations(label, variable, start, end, reader, has_depth, details)


def _superseded(files: Sequence[Described]) -> list[frozenset[str]]:
    best: dict[str, tuple[list[Any], int]] = {}
    for at, (_, described) in enumerate(files):
        for cycle, rank in described["cycles"].items():
            best[cycle] = max(best.get(cycle, (rank, at)), (rank, at))
    return [
        frozenset(cycle for cycle in described["cycles"] if best[cycle][1] != at)
        for at, (_, described) in enumerate(files)
    ]


@dataclass(eq=False)
class _Reader:
    """Files that span months, such as one for each float, are read for many days at a time."""

    blocks: tuple[_Block, ...]
    has_depth: bool
    with_equivalents: bool
    memory: int
    _ahead: tuple[int, int, ObservationRows] | None = None

    def __call__(self, start: int, end: int) -> ObservationRows:
        ahead = self._ahead
        if not (ahead and ahead[0] <= start and end <= ahead[1]):
            reach = self._worth_reading(start, end)
            if reach <= end:
                return self._read(start, end)
            ahead = self._ahead = start, reach, self._read(start, reach)
        rows = ahead[2]
        wanted = np.flatnonzero((rows.time >= start) & (rows.time < end))
        return ObservationRows._make([*(column[wanted] for column in rows[:-1]), None])

    def _worth_reading(self, start: int, end: int) -> int:
        longest = max((block.last - block.first for block in self._within(start, end)), default=0)
        reach = end if self.with_equivalents or longest < _LONG_BLOCK else start + longest
        while reach > end and self._about_how_many(start, reach) > self.memory / _ROW_BYTES:
            reach = (start + reach) // 2
        return reach

    def _about_how_many(self, start: int, end: int) -> float:
        return sum(
            b.size * (min(b.last + 1, end) - max(b.first, start)) / (b.last + 1 - b.first)
            for b in self._within(start, end)
        )

    def _read(self, start: int, end: int) -> ObservationRows:
        parts = [self._rows(block, start, end) for block in self._within(start, end)]
        if not parts:
            parts = [self._rows(self.blocks[0], 0, 0)] if self.with_equivalents else [_NO_ROWS]
        if len(parts) == 1:
            return parts[0]
        *columns, equivalents = zip(*parts, strict=True)
        joined = _joined(equivalents) if self.with_equivalents else None
        return ObservationRows._make([*map(np.concatenate, columns), joined])

    def _within(self, start: int, end: int) -> list[_Block]:
        return [block for block in self.blocks if block.first < end and block.last >= start]

    def _rows(self, block: _Block, start: int, end: int) -> ObservationRows:
        require_unchanged(block.file.stat)
        points = _opened(block.file)
        where = _coordinates(points, block.rows, self.memory)
        found = valid_samples(points, block.rows, block.recipe, where, dict(block.file.settings))
        time = where.time[found.numbers]
        is_wanted = (
            (time >= start) & (time < end) & (np.isfinite(found.depth) | (not self.has_depth))
        )
        if not is_wanted.all():
            found, time = Samples._make(column[is_wanted] for column in found), time[is_wanted]
        (samples, depth, values), lat = found, where.lat[found.numbers]
        if block.in_situ:
            values = values - warming_by_pressure(points, block.rows, found, lat, *block.in_situ)
        depth = depth if self.has_depth else np.zeros(samples.size)
        seconds, recipe = time.astype(np.int64), block.recipe
        scales = recipe.scales(TimeAxis(seconds, seconds, kind="snapshot"))
        equivalent = None
        if self.with_equivalents:
            stored = recipe.compute(
                lambda name, _: points.raw.read(EQUIVALENT.format(name), (samples + block.rows[0],))
            )
            equivalent = (stored.T * scales).T + recipe.offset
        require_unchanged(block.file.stat)
        lon = wrap_longitude(where.lon[samples])
        return ObservationRows(
            seconds, lat, lon, depth, values * scales + recipe.offset, equivalent
        )


_NO_ROWS = ObservationRows(
    np.empty(0, np.int64), np.empty(0), np.empty(0), np.empty(0), np.empty(0)
)


@lru_cache(maxsize=16)
def _opened(file: _File) -> Points:
    settings = dict(file.settings)
    raw = open_raw(file.stat.path, settings, downloads=file.downloads)
    points = points_of(raw, settings, file.superseded)
    if points is None:
        raise StrandlineError(
            f"{file.stat.path} no longer holds moving observations. Ingest it again."
        )
    return points


def _coordinates(points: Points, rows: tuple[int, int], memory: int) -> Coordinates:
    where = _recent.get((points, rows)) or points.coordinates(rows)
    with _lock:
        _recent.pop((points, rows), None)
        _recent[points, rows] = where
        sizes = np.cumsum([sum(c.nbytes for c in one) for one in reversed(_recent.values())])
        for key in [*_recent][: -np.clip((sizes <= memory).sum(), 1, _MOST_RECENT)]:
            del _recent[key]
    return where


def _joined(equivalents: Sequence[Floats]) -> Floats:
    """Files may differ in their number of lead days."""
    if equivalents[0].ndim == 1:
        return np.concatenate(equivalents)
    leads = max(part.shape[1] for part in equivalents)
    padding = [((0, 0), (0, leads - part.shape[1])) for part in equivalents]
    padded = (
        np.pad(a, pad, constant_values=np.nan) for a, pad in zip(equivalents, padding, strict=True)
    )
    return np.concatenate(list(padded))
