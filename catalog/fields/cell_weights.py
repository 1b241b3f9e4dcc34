"""Cell areas and land fractions that lie in files of their own, such as CMIP's `fx`.

Areas that differ from those within the cells' bounds by over a quarter, as after coarsening, give
way to the bounds. Areas that count only the land of each cell are kept, if some cells are full.
"""

from dataclasses import replace

import numpy as np

from strandline.catalog.entries.index import Index
from strandline.catalog.fields.same_grid import same_places
from strandline.catalog.records import Places
from strandline.catalog.space import EARTH_RADIUS, Floats, Grid, unit_vectors
from strandline.common.errors import StrandlineError

_WEIGHTS = ("cell_area", "land_fraction")
_MISFIT = 1.25  # a factor; map factors and the Earth's flattening stay well within it


def with_weights(index: Index, places: Places, *, marine: bool) -> Places:
    """The places with the weights that they lack, from the files on the same grid.

    Areas that do not fit the cells, as after coarsening, give way to the cells' bounds.
    """
    for weight in _WEIGHTS[:1] if marine else _WEIGHTS:
        if places.kind == "stations" or weight in places.arrays:
            continue
        offers = [
            (name, record.stat.path, own.arrays[weight])
            for record in index.records
            for name, own in record.weights.items()
            if weight in own.arrays and same_places(places, own, index.pool)
        ]
        # Where ocean and atmosphere share a grid, each has areas of its own.
        offers = [one for one in offers if (one[0] == "areacello") == marine] or offers
        for _, path, array in offers:
            if array != offers[0][2]:
                raise StrandlineError(
                    f"{offers[0][1]} and {path} give one grid different values of its "
                    f"{weight.replace('_', ' ')}. Leave one out."
                )
            places = replace(places, arrays=places.arrays | {weight: array})
    ratio = _area_over_bounds(index, places) if "cell_area" in places.arrays else 1
    if not 1 / _MISFIT < ratio < _MISFIT:
        note = (
            f"Its cell areas are {ratio:.3g} times those within the cells' bounds, which are used."
        )
        index.notes += [note] if note not in index.notes else []
        kept = {name: array for name, array in places.arrays.items() if name != "cell_area"}
        places = replace(places, arrays=kept)
    return places


def _area_over_bounds(index: Index, places: Places) -> float:
    """Of the fullest cells, since a file's areas may count only the land or sea in each."""
    arrays = index.pool.unpack_all(places.arrays)
    points = np.flatnonzero(arrays["cell_area"] > 0)
    points = points[:: 1 + points.size // 5000]
    if places.kind == "grid":
        bounds = (arrays[name] for name in ("lat", "lon", "lat_bounds", "lon_bounds"))
        within = Grid(*bounds).areas_within_bounds(points)
    elif "corner_lat" in arrays:
        within = _polygon_areas(arrays["corner_lat"][points], arrays["corner_lon"][points])
    else:
        return 1
    ratios = arrays["cell_area"][points][within > 0] / within[within > 0]
    if not ratios.size:
        return 1
    # Corners that were guessed are poor at the rim and the poles, so the middle cells may decide.
    middle, fullest = np.quantile(ratios, [0.5, 0.95])
    return float(np.clip(1, middle, fullest))


def _polygon_areas(lat: Floats, lon: Floats) -> Floats:
    """In m2, of the flat polygons through corners [cell, corner]."""
    corners = unit_vectors(lat, lon)
    spokes = corners - corners[:, :1]
    normals = np.nansum(np.cross(spokes[:, :-1], spokes[:, 1:]), axis=1)
    return np.linalg.norm(normals, axis=-1) / 2 * EARTH_RADIUS**2
