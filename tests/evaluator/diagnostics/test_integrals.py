"""Heat content, transport and overturning."""

import gsw
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from strandline import StrandlineError
from support import native
from support.ocean import daily, dates, forecast

PER_DEGREE = 1025 * 3991.86795711963
KM = 6371 * np.pi / 180  # of a degree
EDGES = np.array([0, 10, 50, 300, 800.0])
BASIN = {"lat": 20.5 + np.arange(10), "lon": 175.5 + np.arange(10)}


def layered(data):
    data["depth_bnds"] = ("depth", "nv"), np.column_stack([EDGES[:-1], EDGES[1:]])
    data.depth.attrs["bounds"] = "depth_bnds"
    return data


def sea(make=daily, when=([0, 1],), **values):
    """Each value is one for all, or one for each layer."""
    values = {name: np.reshape(own, (-1, 1, 1)) for name, own in values.items()}
    return layered(make(*when, depth=(EDGES[:-1] + EDGES[1:]) / 2, **BASIN, **values))


def test_heat_is_the_integral_over_each_range(scored, workspace):
    model, truth = sea(thetao=[24, 22, 11, 4.5]), sea(thetao=[20, 20, 10, 4])
    found = scored(model, truth, "heat_content", by="metric, layer")["bias"] / PER_DEGREE
    assert found.to_dict() == pytest.approx({"0-300m": 40 + 80 + 250, "0-700m": 370 + 200})
    assert workspace.sql("SELECT layer FROM exclusions").layer.tolist() == ["0-2000m"]
    # TEOS-10's potential enthalpy, which is the exact heat of a kilogram.
    heat = workspace.pairs("model", "reference", "heat_content", depth="0-50m").reference.mean()
    assert float(heat) == pytest.approx(1025 * 50 * gsw.enthalpy_t_exact(35.165, 20, 0), 1e-3)
    with pytest.raises(StrandlineError, match="over a range such as 0-700m, which 100m is not"):
        scored(None, None, "heat_content", depth="100m")


def test_the_heat_of_a_basin_is_a_total(scored):
    area = 6.371e6**2 * np.radians(10) * np.diff(np.sin(np.radians([20, 30])))[0]
    asked = {"depth": "0-700m", "total_over": "global", "by": "metric, layer"}
    found = scored(sea(thetao=11), sea(thetao=10), "heat_content", **asked)
    assert found["bias", "0-700m"] == pytest.approx(area * 700 * PER_DEGREE / 1e21)


def test_a_reference_with_its_own_heat_content_names_its_range(scored):
    truth = daily([0, 1], zos=1e9, **BASIN).rename(zos="heat_content")
    truth.heat_content.attrs = {"units": "J m-2"}
    with pytest.raises(StrandlineError, match="Say which depths that covers"):
        scored(sea(forecast, ([0], 1), thetao=10), truth, "heat_content")
    found = scored(None, None, "heat_content", depth="0-30m")
    assert found["bias"] == pytest.approx(300 * PER_DEGREE - 1e9)


def test_levels_that_begin_deep_do_not_stand_for_the_surface(scored):
    deep = daily([0, 1], depth=[200, 400], thetao=10)
    with pytest.raises(StrandlineError, match="its levels do not cover 0-300m"):
        scored(deep, deep, "heat_content")


def test_heat_on_levels_that_follow_the_floor(scored, native_run, workspace):
    scored(native_run("roms"), native_run("roms"), "heat_content", depth="20-80m")
    heat = workspace.pairs("model", "reference", "heat_content", depth="20-80m").model.squeeze()
    found = heat / (60 * PER_DEGREE) - native.temperature(heat.lat, heat.lon, 50)
    assert found.count() == 2 * (native.ROWS * native.COLUMNS - 12)
    assert abs(found).max() < 0.04  # a level stands for its whole layer, which the range cuts


def transports(workspace):
    rows = workspace.sql("SELECT station, model_mean FROM station_metrics")
    return dict(rows.to_numpy())


def test_transport_is_to_the_left_of_the_line(scored, workspace):
    model = sea(uo=0.2, vo=[0.5, 0.25, 0.1, -0.02])
    model["vo"][..., 3:, :, 2] = np.nan  # a ridge
    sections = {
        "north": "176,25.3,184.5,25.3",
        "east": [[180.2, 28], [180.2, 21]],
        "slanted": "183,21,179,29",
    }
    scored(model, sea(uo=0, vo=0), "volume_transport", sections=sections, depth="0-800m")
    column, sine = 5 + 10 + 25 - 10, np.sin(np.radians([21, 29]))
    expected = {
        "north": (8.5 * column + 10) * np.cos(np.radians(25.3)),
        "east": 7 * 0.2 * 800,
        "slanted": -8 * 0.2 * 800 - column * 4 * np.diff(sine)[0] / np.radians(8),
    }
    assert transports(workspace) == pytest.approx(
        {name: value * KM / 1000 for name, value in expected.items()}, 1e-4
    )


def test_the_upper_levels_do_not_pass_for_the_whole_column(scored, workspace):
    model, line = sea(uo=0, vo=0.1), {"26N": "176,26,184,26"}
    with pytest.raises(StrandlineError, match=r"end at 800 m, .* give --depth 0-800m"):
        scored(model, model, "volume_transport", sections=line)
    for name in ("uo", "vo"):  # the last level is now wet only in a trench, of one cell in eight
        model[name][..., 3, :, :4] = model[name][..., 3, :, 5:] = np.nan
    scored(model, model, "volume_transport", sections=line)
    expected = 0.1 * (7 * 300 + 800) * KM * np.cos(np.radians(26)) / 1000
    assert transports(workspace)["26N"] == pytest.approx(expected, 1e-4)


def test_overturning_against_an_array_of_moorings(scored, workspace, tmp_path):
    table = pd.DataFrame({"time": dates([0, 1]), "overturning (Sv)": [17, 19]})
    table.to_csv(tmp_path / "array.csv", index=False)
    model, line = sea(uo=1, vo=[-0.5, 0.25, 0.1, -0.02]), {"26N": "176,26,184,26"}
    width = 8 * KM * np.cos(np.radians(26)) / 1000
    found = scored(model, tmp_path / "array.csv", "overturning", sections=line, depth="0-800m")
    assert found["bias"] == pytest.approx(30 * width - 18)
    found = scored(None, None, "overturning", sections=line, depth="500-800m")
    assert found["bias"] == pytest.approx(26 * width - 18)
    with pytest.raises(StrandlineError, match="lies outside its grid"):
        scored(None, None, "overturning", sections={"swapped": "26,17,27,18"})
    with pytest.raises(StrandlineError, match="either way round"):
        scored(None, None, "overturning", sections={"26N": "176,26,-176,26"})


@pytest.mark.parametrize(("model", "depth"), [("roms", None), ("nemo", "0-20m")])
def test_transport_on_a_native_grid(scored, native_run, workspace, model, depth):
    """Against the known current, integrated along the line by the midpoint rule."""
    row, column = np.linspace([1, 1], [7.3, 11.6], 201).T
    lat, lon, _ = native.place(row, column)
    line = {"line": np.column_stack([lon, lat])[::100].tolist()}
    run = native_run(model)
    scored(run, run, "volume_transport", sections=line, depth=depth)
    deep = native.floor(row, column) if depth is None else 20
    flow = native.current(lat, lon, deep / 2) * deep
    way = np.diff(lon) * np.cos(np.radians(lat[1:] + lat[:-1]) / 2) + 1j * np.diff(lat)
    expected = ((flow[1:] + flow[:-1]) / 2 * way.conj()).imag.sum() * KM / 1000
    assert transports(workspace)["line"] == pytest.approx(expected, 0.005)


def test_nemos_own_faces_carry_the_same_transport(scored, workspace, shared):
    """Along a row of its turned grid: the mean of the flow through the faces on either side."""
    folder, row = shared / "data" / "raw" / "nemo", 8
    mesh = xr.open_dataset(folder / "mesh_mask.nc", decode_times=False).squeeze()
    v = xr.open_dataset(next(folder.glob("*grid_V.nc")), decode_times=False).voce.values[0]
    faces = (v * (mesh.e3t_1d * mesh.e1v * mesh.vmask).values)[:, row - 1 : row + 1, :12]
    line = np.column_stack([mesh.glamu[row, :12], mesh.gphiu[row, :12]]).tolist()
    scored(folder, folder, "volume_transport", sections={"row": line})
    assert transports(workspace)["row"] == pytest.approx(faces.sum() / 2e6, 0.02)
