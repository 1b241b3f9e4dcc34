import numpy as np
import pytest
import xarray as xr

from strandline import StrandlineError
from strandline.catalog.space import Grid, Mesh
from support.files import EAST, NORTH, WATTS, field_of, on_grid, timed, values


def flat(lat, lon):
    """A grid whose value is 100 x row + column, as the file has them."""
    cells = 100.0 * np.arange(len(lat))[:, None] + np.arange(len(lon))
    return on_grid({"hfls": (("lat", "lon"), cells, WATTS)}, lat, lon)


@pytest.mark.parametrize(
    ("stored", "lon", "columns"),
    [
        ([45, 135, 225, 315], [-135, -45, 45, 135], [2, 3, 0, 1]),
        ([0, 120, 240, 360], [-120, 0, 120], [2, 0, 1]),
        ([170, 180, 190], [170, 180, 190], [0, 1, 2]),
        ([-175, -165, 165, 175], [165, 175, 185, 195], [2, 3, 0, 1]),
        ([0, 10, 350], [-10, 0, 10], [2, 0, 1]),
    ],
)
def test_grids_come_south_to_north_and_west_to_east(workspace, stored, lon, columns):
    field = field_of(workspace, flat([45.0, 15.0], stored).transpose("lon", "lat"))
    assert (field.space.lat.tolist(), field.space.lon.tolist()) == ([15, 45], lon)
    expected = np.array([100 + column for column in columns] + columns)
    assert values(field).ravel().tolist() == expected.tolist()
    points = np.array([0, 2, len(lon) + 1])
    assert values(field, points=points).ravel().tolist() == expected[points].tolist()


def test_the_files_own_bounds_areas_and_land_fractions(workspace):
    data = flat([50.0, 10.0], [0.0, 350.0])
    data["lat_bnds"] = ("lat", "nv"), [[70, 20], [20, 0]]
    data["lon_bnds"] = ("lon", "nv"), [[355, 5], [345, 355]]
    data["area"] = ("lat", "lon"), [[1e6, 2e6], [2.3e6, 2.4e6]], {"units": "km^2"}
    data["sftlf"] = ("lat", "lon"), [[10.0, 20.0], [30.0, 40.0]], {"units": "%"}
    space = field_of(workspace, data, "latent_heat").space
    assert space.lat_bounds.tolist() == [[0, 20], [20, 70]]
    assert space.lon_bounds.tolist() == [[-15, -5], [-5, 5]]
    assert space.cell_area.tolist() == [2.4e12, 2.3e12, 2e12, 1e12]
    assert space.land_fraction == pytest.approx([0.4, 0.3, 0.2, 0.1])


def curvilinear(lat, lon):
    coords = {"lat": (("y", "x"), lat, NORTH), "lon": (("y", "x"), lon, EAST)}
    return xr.Dataset({"hfls": (("y", "x"), np.ones(np.shape(lat)), WATTS)}, coords)


def test_two_dimensional_coordinates_of_a_regular_grid_are_a_grid(workspace):
    lon, lat = np.meshgrid([1.0, 2.0, 3.0], [5.0, 4.0])
    assert isinstance(field_of(workspace, curvilinear(lat, lon)).space, Grid)


def test_corners_of_a_curvilinear_grid_are_derived_across_the_seam(workspace):
    column, row = np.meshgrid(np.arange(3), np.arange(3))
    lon = (179.9 + 0.1 * column + 0.02 * (row - 1) + 180) % 360 - 180
    mesh = field_of(workspace, curvilinear(0.1 * row, lon)).space
    assert mesh.shape == (3, 3)
    assert mesh.corner_lat[4] == pytest.approx([0.05, 0.05, 0.15, 0.15], abs=1e-4)
    assert mesh.corner_lon[4] == pytest.approx([179.94, -179.96, -179.94, 179.96], abs=1e-4)


def in_plane(y, x, unit, names=("y", "x"), **mapping):
    data = xr.Dataset(
        {"hfls": (names, np.ones((len(y), len(x))), WATTS | {"grid_mapping": "crs"})},
        {names[0]: (names[0], y, {"units": unit}), names[1]: (names[1], x, {"units": unit})},
    )
    return data.assign(crs=((), 0, mapping)) if mapping else data


def test_a_projection_gives_centres_and_corners(workspace):
    data = in_plane([3210.0, 3220.0], [4321.0, 4331.0], "km")
    with pytest.raises(StrandlineError, match="--crs"):
        field_of(workspace, data)
    mesh = field_of(workspace, data, crs="EPSG:3035").space
    assert (mesh.lat[0], mesh.lon[0]) == pytest.approx((52, 10))  # the projection's origin
    assert mesh.corner_lat[0] - 52 == pytest.approx(np.array([-5, -5, 5, 5]) / 111.27, abs=1e-4)


def test_a_rotated_pole(workspace):
    data = in_plane(
        [0.0, 1.0], [0.0, 1.0], "degrees", ("rlat", "rlon"),
        grid_mapping_name="rotated_latitude_longitude",
        grid_north_pole_latitude=39.25, grid_north_pole_longitude=-162.0,
    )  # fmt: skip
    mesh = field_of(workspace, data).space
    assert [mesh.lat[0], mesh.lon[0], mesh.lat[2]] == pytest.approx([50.75, 18, 51.75])


@pytest.mark.parametrize("gathered", [False, True])
def test_land_only_vectors_get_the_corners_of_their_grid(workspace, gathered):
    lat, lon, land = np.array([10.0, 10.5]), np.array([20.0, 20.5, 21.0]), np.array([0, 1, 4, 5])
    flux = {"hfls": ("land", [1.0, 2.0, 3.0, 4.0], WATTS)}
    if gathered:
        data = on_grid(flux, lat, lon, land=("land", land, {"compress": "lat lon"}))
    else:
        data = xr.Dataset(flux | {"lat": ("land", lat[land // 3]), "lon": ("land", lon[land % 3])})
    mesh = field_of(workspace, data).space
    assert isinstance(mesh, Mesh)
    assert mesh.corner_lat[3].tolist() == [10.25, 10.25, 10.75, 10.75]
    assert mesh.corner_lon[3].tolist() == [20.75, 21.25, 21.25, 20.75]


def test_tiles_reduce_by_their_fraction(workspace):
    tiles = np.array([10.0, 30.0, np.nan])[None, :, None, None] * np.ones((2, 1, 2, 2))
    shares = np.array([0.6, 0.2, 0.0])[:, None, None] * np.ones((2, 2))
    data = on_grid({"hfls": (("time", "kind", "lat", "lon"), tiles, WATTS)})
    data = timed(data.assign(cover=(("kind", "lat", "lon"), shares)), [15, 45])
    with pytest.raises(StrandlineError, match=r"dimension kind.*--tile-fraction"):
        field_of(workspace, data)
    assert values(field_of(workspace, data, tile_fraction="cover")) == pytest.approx(15)
    assert values(field_of(workspace, data.rename(kind="tile", cover="frac"))) == pytest.approx(15)


def test_static_maps_that_the_registry_lacks_keep_their_names(workspace):
    data = on_grid({"basins": (("lat", "lon"), np.array([[1, 2], [3, 4]], "i2"))})
    field = field_of(workspace, data, role="static")
    assert (field.variable.id, field.variable.aggregation) == ("basins", "class")
    assert field.parts[0].time.kind == "constant"
    assert values(field).ravel().tolist() == [1, 2, 3, 4]


def test_the_land_fraction_does_not_weigh_the_sea(workspace):
    data = flat([10.0, 20.0], [30.0, 40.0]).assign(landfrac=(("lat", "lon"), np.eye(2)))
    data["tos"] = data["hfls"].assign_attrs(units="degC")
    assert field_of(workspace, data, "latent_heat").space.land_fraction.tolist() == [1, 0, 0, 1]
    assert field_of(workspace, data, "sea_surface_temperature").space.land_fraction is None


def test_a_grid_in_degrees_west(workspace):
    data = xr.Dataset(
        {"hfls": (("time", "lat", "lon"), [[[1.0, 2.0], [1.0, 2.0]]], {"units": "W m-2"})},
        {"time": np.array(["2001-01-01"], "M8[ns]"), "lat": [10.0, 11.0], "lon": [100.0, 101.0]},
    )
    data["lon"].attrs["units"] = "degrees_west"
    field = field_of(workspace, data)
    assert field.space.lon.tolist() == [-101, -100]
    assert values(field).ravel().tolist() == [2, 1, 2, 1]


def test_a_track_in_degrees_west(workspace):
    data = xr.Dataset(
        {
            "sst": (
                "obs",
                [290.0, 291.0],
                {"standard_name": "sea_surface_temperature", "units": "K"},
            )
        },
        {
            "time": ("obs", [0, 60], {"units": "seconds since 2001-01-01"}),
            "lat": ("obs", [10.0, 11.0]),
            "lon": ("obs", [40.0, 41.0], {"units": "degrees_west"}),
        },
    )
    workspace.ingest("ship", data, role="reference")
    track = workspace._open("ship").observations("sea_surface_temperature")
    assert track.read(track.start, track.end).lon.tolist() == [-40, -41]
