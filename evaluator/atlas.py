"""Make each set of places and each map between grids once, however many datasets share it."""

from contextlib import suppress
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Grid, Mesh, Space, Stations
from strandline.common import cache_files
from strandline.common.atomic import staged
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.common.version import METHOD_VERSION, VERSION
from strandline.config.options import Options
from strandline.evaluator.matching.places import Places, RegionTest, map_onto, places_in
from strandline.evaluator.matching.space import SpaceMap, space_map
from strandline.evaluator.matching.space.geometry import same_points

MAX_TOTAL_BYTES = 1_000_000_000


class Atlas:
    """Grids are equal by content. Stations' places note what became of each, so none is shared."""

    def __init__(self, options: Options, region: RegionTest | None, cache: Path | None) -> None:
        self._options, self._region, self._cache = options, region, cache
        self._digests: dict[Space, str] = {}
        self._places: dict[str, Places] = {}
        self._maps: dict[tuple[str, Places, str], SpaceMap] = {}

    def places(self, space: Space) -> Places:
        if isinstance(space, Stations):
            return places_in(space, self._options, self._region)
        key = self._digest(space)
        if key not in self._places:
            self._places[key] = places_in(space, self._options, self._region)
        return self._places[key]

    def map_onto(self, source: Field, places: Places, drainage_area: Field | None) -> SpaceMap:
        make = partial(map_onto, source, places, self._options, drainage_area, self._kept)
        if isinstance(source.space, Stations) or isinstance(places.space, Stations):
            return make()
        key = self._digest(source.space), places, source.variable.aggregation
        if key not in self._maps:
            self._maps[key] = make()
        return self._maps[key]

    def _digest(self, space: Grid | Mesh) -> str:
        if space not in self._digests:
            parts = (getattr(space, declared.name) for declared in fields(space))
            self._digests[space] = digest(
                *(part.tobytes() if isinstance(part, np.ndarray) else part for part in parts)
            )
        return self._digests[space]

    def _kept(
        self, source: Grid | Mesh, target: Grid | Mesh, method: str, min_area: float
    ) -> SpaceMap:
        """A mesh's map goes in `cache/`. One between rows and columns is made as fast as read."""
        has_mesh = isinstance(source, Mesh) or isinstance(target, Mesh)
        if not (self._cache and has_mesh) or same_points(source, target):
            return space_map(source, target, method, min_area)
        grids = self._digest(source), self._digest(target)
        name = digest(VERSION, METHOD_VERSION, grids, method, min_area)
        path = self._cache / "weights" / name
        mapping = _load(path)
        if mapping is None:
            mapping = space_map(source, target, method, min_area)
            _store(path, mapping)
        return mapping


def _load(path: Path) -> SpaceMap | None:
    with suppress(OSError, EOFError, ValueError, BadZipFile), path.open("rb") as file:
        stored = {name: a if a.ndim else a.item() for name, a in np.load(file).items()}
        cache_files.mark_used(path)
        return SpaceMap(**stored)
    return None


def _store(path: Path, mapping: SpaceMap) -> None:
    known: dict[str, Any] = {name: v for name, v in vars(mapping).items() if v is not None}
    with suppress(StrandlineError), staged(path) as draft, draft.open("wb") as file:
        np.savez(file, **known)
    cache_files.trim(path.parent, MAX_TOTAL_BYTES)
