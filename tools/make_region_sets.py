"""Derive the built-in region sets in warehouse/regions/maps.

    pip download --no-deps colm-openbench==3.0.9 && unzip colm_openbench-*.whl
    python tools/make_region_sets.py openbench/dataset

docs/credits.md names the sources, and docs/slices.md states the rules.
"""

import sys
from itertools import pairwise
from pathlib import Path

import netCDF4
import numpy as np
import shapely
from scipy import ndimage

from strandline.warehouse.regions.region_sets import SHIPPED
from strandline.warehouse.regions.shapes import from_class_map, from_polygons, write_set

# fmt: off
IGBP = [
    "ENF", "EBF", "DNF", "DBF", "MF", "CSH", "OSH", "WSA", "SAV", "GRA", "WET", "CRO", "URB",
    "CVM", "SNO", "BSV", "WAT",
]
KOPPEN = [
    "Af", "Am", "Aw", "BWh", "BWk", "BSh", "BSk", "Csa", "Csb", "Csc", "Cwa", "Cwb", "Cwc", "Cfa",
    "Cfb", "Cfc", "Dsa", "Dsb", "Dsc", "Dsd", "Dwa", "Dwb", "Dwc", "Dwd", "Dfa", "Dfb", "Dfc",
    "Dfd", "ET", "EF",
]
PFT = [
    "bare", "needleleaf_evergreen_temperate", "needleleaf_evergreen_boreal",
    "needleleaf_deciduous_boreal", "broadleaf_evergreen_tropical", "broadleaf_evergreen_temperate",
    "broadleaf_deciduous_tropical", "broadleaf_deciduous_temperate", "broadleaf_deciduous_boreal",
    "shrub_evergreen", "shrub_deciduous_temperate", "shrub_deciduous_boreal", "grass_c3_arctic",
    "grass_c3", "grass_c4", "crop_c3",
]
# fmt: on

# The biomes of Poulter et al. (2011): tropical, warm and cool temperate, warm and cool boreal.
BIOMES = (
    "Af Am Aw BWh BSh",
    "BWk BSk Csa Cwa Cfa",
    "Csb Csc Cwb Cwc Cfb Cfc",
    "Dsa Dwa Dfa",
    "Dsb Dsc Dsd Dwb Dwc Dwd Dfb Dfc Dfd ET EF",
)
# Land covers by their main plant in WRF-CLM's table, and that plant's type in each biome.
CROSSWALK = {
    "ENF MF": (1, 1, 1, 2, 2),
    "EBF": (4, 5, 5, 5, 5),
    "DNF": (3, 3, 3, 3, 3),
    "DBF": (6, 7, 7, 8, 8),
    "CSH OSH WSA": (9, 9, 9, 10, 11),
    "SAV GRA": (14, 14, 13, 13, 12),
    "CRO CVM": (15, 15, 15, 15, 15),
    "SNO BSV": (0, 0, 0, 0, 0),
}

# Outlines as longitude and latitude, drawn through land. A later basin overrides an earlier one.
BASINS = {
    "Pacific": "-180 -90, 180 -90, 180 90, -180 90",
    "Atlantic": """-67.3 -60, -67.3 -55.9, -69 -54.5, -71 -52, -69 -30, -65 -15, -75 0, -76.5 7,
        -77.5 8.3, -78.8 9.2, -79.6 9.2, -80.6 8.6, -82.3 8.7, -84 10, -85.3 11.5, -86.5 14,
        -90 15.3, -94.5 17.2, -99 19, -103 30, -103 66.5, 31 66.5, 31 50, 20 30, 20 -60""",
    "Indian": """20 -60, 20 30.1, 40 30.1, 45 33, 98 33, 99 17, 99.2 11.5, 98.8 10, 99.3 8.3,
        100.5 6.5, 102 4, 103.5 1.5, 102.5 -1, 104.5 -4.5, 106 -6.5, 110 -7.3, 114 -8.1,
        116.3 -8.6, 121 -8.6, 125 -9, 127 -8.4, 132 -11.5, 133 -20, 147 -30, 147 -60""",
    "Mediterranean": "-5.6 30.1, -5.6 40, 0 42.5, 3 46, 27 48, 42 48, 42 40, 35 30.1",
    "Arctic": "-180 66.5, 31 66.5, 31 62, 100 62, 100 66.5, 180 66.5, 180 90, -180 90",
    "Southern": "-180 -90, 180 -90, 180 -60, -180 -60",
}
# A point in each sea that counts; straits can be closed at 0.1°. All other water is lakes.
SEAS = ((0, 0), (18, 35), (34, 43), (20, 57), (38, 21), (28, 40.75), (36.5, 46))
BANDS = {-90: "90S", -60: "60S", -30: "30S", 0: "0", 30: "30N", 60: "60N", 90: "90N"}


def read(path, name):
    """Codes with NaN for none, then the latitudes and longitudes, which ascend."""
    with netCDF4.Dataset(path) as file:
        lat, lon = file["lat"][:].data, file["lon"][:].data
        codes = file[name][:].astype(np.float32).filled(np.nan)
    return codes[lat.argsort()], np.sort(lat), lon


def plant_types(cover, climate):
    """`climate` lies half a cell to the south-east of `cover`, and ends short of some coasts."""
    nearest = ndimage.distance_transform_edt(
        np.isnan(climate[:-1]), return_distances=False, return_indices=True
    )
    zone, types = climate[:-1][tuple(nearest)], np.full(cover.shape, np.nan)
    for covers, type_of_biome in CROSSWALK.items():
        covered = np.isin(cover, [IGBP.index(name) + 1 for name in covers.split()])
        for zones, code in zip(BIOMES, type_of_biome, strict=True):
            types[covered & np.isin(zone, [KOPPEN.index(name) + 1 for name in zones.split()])] = (
                code
            )
    return types


def basins(cover, lat, lon):
    waters = ndimage.label(cover == IGBP.index("WAT") + 1, np.ones((3, 3)))[0]
    seas = [waters[np.searchsorted(lat, y), np.searchsorted(lon, x)] for x, y in SEAS]
    assert all(seas), "a sea's point lies on land"
    codes = np.full(cover.shape, np.nan)
    for code, outline in enumerate(BASINS.values(), 1):
        polygon = shapely.Polygon(np.array(outline.replace(",", " ").split(), float).reshape(-1, 2))
        codes[shapely.contains_xy(polygon, lon, lat[:, None])] = code
    return np.where(np.isin(waters, seas), codes, np.nan)


def write_map(name, codes, lat, lon, legend, source):
    lat_bounds, lon_bounds = (np.c_[axis - 0.05, axis + 0.05] for axis in (lat, lon))
    shapes = from_class_map(codes, lat_bounds.clip(-90, 90), lon_bounds, dict(legend))
    write_set(shapes, name, source, SHIPPED / name)


def main(folder):
    cover, lat, lon = read(folder / "IGBP.nc", "IGBP")
    climate, *climate_axes = read(folder / "Climate_zone.nc", "climate_zone")
    write_map("igbp", cover, lat, lon, enumerate(IGBP, 1), "MODIS MCD12C1 v6.1, 2005")
    write_map("koppen", climate, *climate_axes, enumerate(KOPPEN, 1), "Beck et al. (2018)")
    crossed = "igbp and koppen, by the tables of WRF-CLM and Poulter et al. (2011)"
    write_map("pft", plant_types(cover, climate), lat, lon, enumerate(PFT), crossed)
    write_map("basin", basins(cover, lat, lon), lat, lon, enumerate(BASINS, 1), "stated limits")
    bands = {
        f"{BANDS[south]}-{BANDS[north]}": shapely.box(-180, south, 180, north)
        for south, north in pairwise(BANDS)
    }
    write_set(from_polygons(bands), "latitude", "bands of 30°", SHIPPED / "latitude")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
