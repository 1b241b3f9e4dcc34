"""Read named polygons from a GeoJSON file."""

from __future__ import annotations

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from strandline.common.errors import StrandlineError
from strandline.warehouse.regions.shapes import MOST_REGIONS, RegionShapes, from_polygons

ENDINGS = (".geojson", ".json")
MOST_BYTES = 100_000_000
_SLACK = 1e-3  # degrees by which an outline may overshoot the globe


def read_regions(path: Path, key: str | None) -> RegionShapes:
    """Features with one name form one region."""
    import shapely

    features = _features(path)
    parts = defaultdict(list)
    for number, (feature, name) in enumerate(
        zip(features, _names(path, features, key), strict=True), 1
    ):
        parts[name].append(_polygons(feature.get("geometry"), f"{path}, feature {number} ({name})"))
    if len(parts) > MOST_REGIONS:
        raise StrandlineError(f"{path} has more regions than the limit of {MOST_REGIONS:,}.")
    return from_polygons({name: shapely.union_all(shapes) for name, shapes in parts.items()})


def _features(path: Path) -> list[dict[str, Any]]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise StrandlineError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB.")
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise StrandlineError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise StrandlineError(f"{path} is not JSON: {error}.") from error
    match document:
        case {"type": "FeatureCollection", "features": [_, *_] as features}:
            pass
        case {"type": "Feature"}:
            features = [document]
        case {"coordinates": _} | {"geometries": _}:
            features = [{"geometry": document}]
        case _:
            raise StrandlineError(f"{path} holds no GeoJSON features.")
    if not all(
        isinstance(f, dict) and isinstance(f.get("properties") or {}, dict) for f in features
    ):
        raise StrandlineError(f"{path} has a feature that is not an object with properties.")
    return features


def _names(path: Path, features: list[dict[str, Any]], key: str | None) -> list[str]:
    rows = [{"id": f.get("id"), **(f.get("properties") or {})} for f in features]
    shared = [name for name in rows[0] if all(row.get(name) not in (None, "") for row in rows)]
    if key is None:
        if not shared and len(rows) == 1:
            return [path.stem]
        likely = [name for name in shared if name.lower() == "name"] or shared
        key = likely[0] if len(likely) == 1 else None
    if key not in shared:
        raise StrandlineError(
            f"{path}: Say with --key which property names the regions. "
            f"Those that every feature has: {', '.join(shared) or 'none'}."
        )
    return [str(row[key]) for row in rows]


def _polygons(geometry: Any, where: str) -> Any:
    import shapely

    try:
        shape = shapely.force_2d(shapely.from_geojson(json.dumps(geometry)))
    except shapely.errors.ShapelyError as error:
        raise StrandlineError(f"{where} has no valid geometry: {error}.") from error
    shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
    if not shape.area:
        raise StrandlineError(f"{where} is no polygon. Remove it.")
    west, south, east, north = shape.bounds
    if max(-south, north) > 90 + _SLACK or max(-west, east) > 360 + _SLACK:
        raise StrandlineError(
            f"{where} is not in degrees of longitude and latitude, in that order. "
            "Save the file in WGS 84 (EPSG:4326)."
        )
    return shape
