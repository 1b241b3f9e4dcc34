"""What `ingest` learns of a file of moving observations."""

from typing import Any

import numpy as np

from strandline.catalog.cf.doubts import without_doubtful
from strandline.catalog.ingest_options import IngestOptions
from strandline.catalog.io.raw import RawFile
from strandline.catalog.observations.recognition import (
    is_in_situ,
    measured_in,
    points_of,
    valid_samples,
)
from strandline.catalog.registry import Registry
from strandline.catalog.registry.matching import match_variables
from strandline.catalog.settings import choice
from strandline.catalog.sources import argo, drogues
from strandline.catalog.sources.class4 import EQUIVALENT
from strandline.catalog.sources.towers import with_formulas
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.errors import StrandlineError

_USED_OPTIONS = {"profile", "variables", "units", "settings"}
_SWELL = 1.0  # metres by which a sensor at the surface may seem to lie above it


def describe(raw: RawFile, registry: Registry, options: IngestOptions) -> dict[str, Any] | None:
    """None for a grid or for stations. Else plain data, which `observations` takes."""
    points = points_of(raw, options.settings)
    if points is None:
        return None
    for name in sorted(options.given().keys() - _USED_OPTIONS):
        raise StrandlineError(
            f"{raw.path} holds moving observations, to which the option {name.replace('_', '-')} "
            "does not apply. Their times are instants in UTC, unless they name a zone."
        )
    attrs = points.raw.attrs
    matches = match_variables(
        registry, raw.path, attrs, measured_in(points),
        profile=options.profile, formulas=options.variables, units=options.units,
    )  # fmt: skip
    matches = without_doubtful(matches, points.raw.variables)
    # For each variable, the blocks that hold it: first and last row, first and last second.
    spans: dict[str, list[list[int]]] = {name: [] for name in matches.recipes}
    counts, deep, shallowest, deepest = dict.fromkeys(spans, 0), set(), 0.0, 0.0
    for block in points.blocks():
        where = points.coordinates(block)
        if (np.abs(where.lat) > 90).any():
            raise StrandlineError(f"{raw.path}: {points.lat.name} goes beyond ±90 degrees.")
        for name, recipe in matches.recipes.items():
            samples, depths, _ = valid_samples(points, block, recipe, where, options.settings)
            if samples.size:
                times = where.time[samples]
                spans[name].append([*block, int(times.min()), int(times.max())])
                counts[name] += samples.size
                low, high = (float(f.reduce(depths, initial=0)) for f in (np.fmin, np.fmax))
                shallowest, deepest = min(shallowest, low), max(deepest, high)
                if low or high:
                    deep.add(name)
    vertical = points.vertical
    is_above = shallowest < -(SURFACE_REACH if deepest else _SWELL)
    if vertical and is_above and "positive" not in vertical.attrs:
        raise StrandlineError(
            f"{raw.path}: {vertical.name} goes to {shallowest:g} m, and does not say which way is "
            'down. Write depths as positive numbers, or give it the attribute positive = "up".'
        )
    temperature, protocol = matches.recipes.get("temperature"), dict(attrs.get("protocol", {}))
    if choice(options.settings, "temperature") == "in_situ":
        temperature, protocol["temperature"] = None, "in_situ"
    if raw.variables.keys() & drogues.MARKS and choice(options.settings, "quality") == "all":
        protocol["quality"] = "all"
    every = [span for listed in spans.values() for span in listed]
    return {
        "variables": list(spans),
        "start": min((span[2] for span in every), default=0),
        "end": max((span[3] + 1 for span in every), default=0),
        "rows": max(counts.values(), default=0),
        "rows_of": counts,
        "conventions": protocol,
        "to_potential": bool(temperature and is_in_situ(points.measured, temperature)),
        "skipped": matches.skipped,
        "unknown": list(matches.unknown),
        "recipes": {name: recipe.to_json() for name, recipe in matches.recipes.items()},
        "spans": spans,
        "with_depth": sorted(deep),
        "has_equivalents": any(
            EQUIVALENT.format(n) in points.raw.variables for n in points.measured
        ),
        "cycles": argo.cycles_of(raw) if argo.is_argo(raw) else {},
        "as_model": attrs.get("as_model", {}),
        "settings": {**with_formulas(options.settings, options.variables), "layout": "moving"},
    }
