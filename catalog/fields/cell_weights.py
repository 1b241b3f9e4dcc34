"""Cell areas and land fractions that lie in files of their own, such as CMIP's `fx`."""

from dataclasses import replace

from strandline.catalog.entries.index import Index
from strandline.catalog.fields.same_grid import same_places
from strandline.catalog.records import Places
from strandline.common.errors import StrandlineError

_WEIGHTS = ("cell_area", "land_fraction")


def with_weights(index: Index, places: Places, *, marine: bool) -> Places:
    """The places with the weights that they lack, from the files on the same grid."""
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
    return places
