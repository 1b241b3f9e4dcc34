"""Currents along a grid's axes are moved to the centres of cells, and turned east and north."""

import pickle

import numpy as np
import pyproj
import pytest
import xarray as xr

from strandline import StrandlineError
from support import native
from support.files import EAST, NORTH, values

IDS = "eastward_velocity", "northward_velocity"
ROW, COLUMN = np.mgrid[: native.ROWS, : native.COLUMNS]
LAT, LON, _ = native.place(ROW.ravel(), COLUMN.ravel())
OPEN_SEA = ((ROW > 0) & (ROW < 8) & (COLUMN > 4) & (COLUMN < 13)).ravel()


def currents(field, **selection):
    return values(field(IDS[0]), **selection) + 1j * values(field(IDS[1]), **selection)


@pytest.mark.parametrize("dropped", [[], ["angle"], ["lat_u", "lon_u", "lat_v", "lon_v"]])
def test_roms_by_its_angle_or_its_geometry(ingested, dropped):
    field = ingested({"his.nc": native.roms().drop_vars(dropped)})
    depths = native.s_depths(native.floor(ROW, COLUMN), 1.5)[::-1].reshape(native.LEVELS, -1)
    found, expected = currents(field)[0], native.current(LAT, LON, depths)
    np.testing.assert_allclose(found[:, OPEN_SEA], expected[:, OPEN_SEA], atol=2e-5)
    assert (np.isnan(found[0]) == ~native.is_wet(ROW, COLUMN).ravel()).all()
    np.testing.assert_allclose(
        values(field(IDS[0]).local_depths)[0][:, OPEN_SEA], depths[:, OPEN_SEA]
    )
    some = {"levels": np.array([1, 5]), "points": np.array([0, 17, 135, 167])}
    np.testing.assert_array_equal(currents(field, **some)[0], found[np.ix_(*some.values())])
    copy = pickle.loads(pickle.dumps(field(IDS[0])))
    np.testing.assert_array_equal(values(copy)[0], found.real)


@pytest.mark.parametrize("dropped", [[], ["mesh_mask.nc"], ["mesh_mask.nc", "run_grid_T.nc"]])
def test_nemo_from_a_file_for_each_component(ingested, dropped):
    files, _ = native.nemo()
    field = ingested({name: data for name, data in files.items() if name not in dropped})
    expected = native.current(LAT, LON, np.array([[5.0], [15], [30]]))
    np.testing.assert_allclose(currents(field)[0][:, OPEN_SEA], expected[:, OPEN_SEA], atol=2e-5)
    np.testing.assert_allclose(field(IDS[0]).space.lat, LAT, atol=1e-4)


def test_no_water_crosses_a_coast_and_a_gap_stays_a_gap(ingested):
    data = native.roms(turn=0)
    data["angle"][:] = 0
    data["u"][:], data["v"][:] = 1, 0
    data["u"][:, :, 9:, 9:] = np.nan  # on land, and towards it
    data["u"][:, :, 2, 2] = np.nan  # in the open sea
    east = values(ingested({"his.nc": data})(IDS[0]))[0, 0].reshape(ROW.shape)
    np.testing.assert_array_equal(east[10, 7:11], [1, 1, 0.5, np.nan])
    np.testing.assert_array_equal(east[2, :5], [1, 1, np.nan, np.nan, 1])


def test_a_step_that_one_component_lacks_is_blank(ingested):
    files, _ = native.nemo()
    for name in ("run_grid_U.nc", "run_grid_V.nc"):
        later = files[name].assign_coords(time_counter=native.TIMES + np.timedelta64(12, "h"))
        files[name] = xr.concat([files[name], later], "time_counter")
    files["run_grid_V.nc"] = files["run_grid_V.nc"].isel(time_counter=[0, 1, 3])
    assert np.isnan(values(ingested(files)(IDS[0]))[:, 0, 20]).tolist() == [
        False,
        False,
        True,
        False,
    ]


def test_one_component_alone_serves_only_on_a_grid_that_is_not_turned(ingested):
    data = native.roms().drop_vars("v")
    assert "other component" in ingested({"his.nc": data}).skipped[IDS[0]]
    data["angle"][:] = 0
    found = values(ingested({"his.nc": data})(IDS[0]))[0, 0, 1]
    assert found == pytest.approx(data.u[0, -1, 0, :2].mean())


@pytest.mark.parametrize("first_face", [0, 90], ids=["symmetric", "east of the centres"])
def test_mom6_closes_around_the_globe(ingested, first_face):
    xq, yq = np.arange(first_face, 361.0, 90), np.array([-10.0, 0, 10])
    axes = {"xq": xq, "xh": np.arange(45.0, 360, 90), "yq": yq, "yh": np.array([-5.0, 5])}
    data = xr.Dataset(
        {
            "SSU": (("time", "yh", "xq"), np.ones((2, 2, 1)) * (xq % 360) / 900, native.SPEED),
            "SSV": (("time", "yq", "xh"), np.ones((2, 1, 4)) * yq[:, None] / 10 + 2, native.SPEED),
        },
        {name: (name, axis, EAST if "x" in name else NORTH) for name, axis in axes.items()},
    )
    field = ingested({"ocean.nc": data.assign_coords(time=native.TIMES)})
    assert field(IDS[0]).space.lon.tolist() == [-135, -45, 45, 135]
    east = [0.25, 0.15, 0.05, 0.15]
    np.testing.assert_allclose(
        currents(field)[0, 0].reshape(2, 4), np.add.outer([1.5j, 2.5j], east)
    )


@pytest.mark.parametrize("layout", ["rows first", "columns first", "rows run south"])
def test_components_at_one_place_are_only_turned(ingested, layout):
    lat, lon, angle = native.place(ROW, COLUMN)
    along = np.exp(-1j * angle) * np.ones((2, 1, 1))  # due east
    variables = {
        name: (
            ("time", "y", "x"),
            part,
            native.SPEED | {"standard_name": f"sea_water_{name}_velocity"},
        )
        for name, part in (("x", along.real), ("y", along.imag))
    }
    data = xr.Dataset(
        {f"along_{name}": variable for name, variable in variables.items()},
        {"time": native.TIMES, "lat": (("y", "x"), lat, NORTH), "lon": (("y", "x"), lon, EAST)},
    )
    data = data.transpose("time", "x", "y") if layout == "columns first" else data
    data = data.isel(y=slice(None, None, -1)) if layout == "rows run south" else data
    np.testing.assert_allclose(currents(ingested({"a.nc": data})), 1, atol=1e-3)


def test_a_projected_mesh_is_turned_by_the_convergence_of_the_meridians(ingested):
    lat, lon, nodes = native.triangles(0)
    x, y = pyproj.Proj("EPSG:3413")(lon, lat)  # whose y axis runs north along 45 degrees west
    along, dims = np.exp(1j * np.radians(lon + 45)) * np.ones((2, 1)), ("time", "node")
    topology = {"node_coordinates": "x y", "face_node_connectivity": "faces"}
    variables = {"x": ("node", x, {"units": "m"}), "y": ("node", y), "mesh": ((), 0, topology)}
    variables |= {"horizontalVelX": (dims, along.real), "horizontalVelY": (dims, along.imag)}
    variables["faces"] = ("face", "three"), nodes + 1
    files = {"a.nc": xr.Dataset(variables, {"time": native.TIMES})}
    with pytest.raises(StrandlineError, match="--crs"):
        ingested(files)
    np.testing.assert_allclose(currents(ingested(files, crs="EPSG:3413")), 1, atol=1e-6)


def test_pop_is_turned_on_its_own_points(ingested):
    lat, lon, angle = native.place(ROW + 0.5, COLUMN + 0.5)
    plane, along = ("nlat", "nlon"), 100 * np.exp(-1j * angle) * np.ones((2, 1, 1, 1))
    said = {"units": "centimeter/s", "coordinates": "ULONG ULAT z_t time"}
    variables = {
        "UVEL": (("time", "z_t", *plane), along.real, said),
        "VVEL": (("time", "z_t", *plane), along.imag, said),
        "ULAT": (plane, lat, NORTH), "ULONG": (plane, lon, EAST),
        "TLAT": (plane, LAT.reshape(lat.shape), NORTH),
        "TLONG": (plane, LON.reshape(lat.shape), EAST),
        "ANGLE": (plane, angle), "ANGLET": (plane, 0 * angle),
        "KMU": (plane, (ROW > 0) * 1), "KMT": (plane, ROW * 0 + 1),
    }  # fmt: skip
    axes = {"time": native.TIMES, "z_t": ("z_t", [500.0], native.DOWN | {"units": "centimeters"})}
    field = ingested({"a.nc": xr.Dataset(variables, axes)})
    np.testing.assert_allclose(
        currents(field)[0, 0], np.where(ROW > 0, 1, np.nan).ravel(), atol=1e-9
    )
    np.testing.assert_allclose(field(IDS[0]).space.lat, lat.ravel())


def test_the_seam_of_a_global_grid_is_crossed_without_its_halo(ingested):
    column, row = np.meshgrid(np.arange(-1.0, 13), np.arange(4.0))
    files = {}
    for name, axis, across, down in (("uo", "x", 0.5, 0), ("vo", "y", 0, 0.5)):
        lon, lat = 30 * (column + across) + 1e-3 * row, 5 * (row + down)
        stored = np.where((column < 0) | (column > 11), np.nan, column / 10 * (name == "uo"))
        said = native.SPEED | {"standard_name": f"sea_water_{axis}_velocity"}
        places = {"lat": (("j", "i"), lat, NORTH), "lon": (("j", "i"), lon % 360, EAST)}
        variables = {name: (("time", "j", "i"), [stored] * 2, said)}
        files[f"{name}_day.nc"] = xr.Dataset(variables, {"time": native.TIMES, **places})
    east = values(ingested(files)(IDS[0]))[0, 0].reshape(4, 14)[1]
    assert east[np.isfinite(east)] == pytest.approx([0.55, *np.arange(0.05, 1.1, 0.1)], abs=1e-4)


@pytest.mark.parametrize("has_angle", [True, False])
def test_mom6_on_a_turned_grid_with_its_static_file(ingested, has_angle):
    """Its faces begin west and south of the first centre, and the static file has only centres."""
    variables, axes = {}, {}
    for name, dims, down, across in (("SSU", ("yh", "xq"), 0, 0.5), ("SSV", ("yq", "xh"), 0.5, 0)):
        row, column = np.mgrid[-down : native.ROWS, -across : native.COLUMNS]
        lat, lon, angle = native.place(row, column)
        along = native.current(lat, lon, 0) * np.exp(-1j * angle)
        variables[name] = ("time", *dims), [along.real if across else along.imag] * 2, native.SPEED
        axes |= {dims[0]: (dims[0], row[:, 0], NORTH), dims[1]: (dims[1], column[0], EAST)}
    lat, lon, angle = native.place(ROW, COLUMN)
    static = {"geolat": lat, "geolon": lon, "wet": 1 + 0 * ROW}
    static |= {"sin_rot": -np.sin(angle), "cos_rot": np.cos(angle)} if has_angle else {}
    static = {name: (("yh", "xh"), plane) for name, plane in static.items()}
    files = {"ocean_static.nc": xr.Dataset(static, axes)}
    files["ocean_daily.nc"] = xr.Dataset(variables, axes | {"time": native.TIMES})
    found = currents(ingested(files))[0, 0]
    np.testing.assert_allclose(found, native.current(LAT, LON, 0), atol=2e-4)
