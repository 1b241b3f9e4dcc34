"""A known ocean on a model's own grid scores only its interpolation error."""

import numpy as np
import pandas as pd
import pytest

from support import native
from support.files import on_grid, save

# The ocean is linear in latitude, longitude and depth, so that little error is left at the
# centres of cells.
LIMITS = {"temperature": 2e-4, "eastward_velocity": 5e-5, "northward_velocity": 5e-5}
UNITS = {"thetao": "degC", "uo": "m s-1", "vo": "m s-1"}


def exact(lat, lon, depth):
    flow = native.current(lat, lon, depth)
    return {"thetao": native.temperature(lat, lon, depth), "uo": flow.real, "vo": flow.imag}


def table(row, column, depth, time, **more):
    lat, lon, _ = native.place(row, column)
    measured = {f"{name} ({UNITS[name]})": one for name, one in exact(lat, lon, depth).items()}
    return pd.DataFrame({"time": time, "lat": lat, "lon": lon, "depth": depth, **measured, **more})


def with_halo(data):
    """The first column twice, and unfilled in its copy."""
    data = data.isel({dim: [0, *range(data.sizes[dim])] for dim in ("xi_rho", "xi_u", "xi_v")})
    data["temp"][..., 0] = 0
    return data


def scores(workspace):
    rows = workspace.sql("select variable, value, n from scores where metric = 'rmse'")
    return rows.groupby("variable").agg({"value": "max", "n": "sum"})


@pytest.fixture(params=["roms", "roms forecast", "nemo"])
def model(request, workspace, tmp_path):
    files = native.nemo()[0] if request.param == "nemo" else {"his.nc": with_halo(native.roms())}
    for name, data in files.items():
        save(data, tmp_path / "run" / name)
    workspace.ingest("m", tmp_path / "run", role="model", forecast="forecast" in request.param)


def test_casts_and_currents(model, workspace, tmp_path):
    random, count = np.random.default_rng(0), 200
    row, column = random.integers(1, 8, count), random.integers(5, 13, count)
    time = native.TIMES[0] + pd.to_timedelta(random.integers(0, 6 * 3600, count), "s")
    casts = table(row, column, random.uniform(6, 29, count), time)
    strays = table(np.array([10.5, 3]), np.array([12, 6]), np.array([10, 900]), native.TIMES[0])
    pd.concat([casts, strays]).to_csv(tmp_path / "casts.csv", index=False)  # on land, and too deep
    workspace.ingest("o", tmp_path / "casts.csv", role="reference", settings={"layout": "moving"})
    workspace.evaluate("m")
    found = scores(workspace)
    assert found.n.to_dict() == dict.fromkeys(LIMITS, count)
    assert (found.value < pd.Series(LIMITS)[found.index]).all(), found


def test_moorings(model, workspace, tmp_path):
    row, column, depth = np.repeat([[3, 5], [6, 9], [12.0, 25]], 2, axis=1)
    moorings = table(row, column, depth, [*native.TIMES] * 2, site=[*"AABB"])
    moorings.to_csv(tmp_path / "moorings.csv", index=False)
    workspace.ingest("o", tmp_path / "moorings.csv", role="reference")
    workspace.evaluate("m")
    found = scores(workspace)
    assert found.n.to_dict() == dict.fromkeys(LIMITS, 4)
    assert (found.value < pd.Series(LIMITS)[found.index]).all(), found


def test_a_grid_with_fixed_depths(model, workspace, tmp_path):
    lat, lon, _ = native.place(4.0, 8.0)
    lat, lon, depth = lat + np.array([-0.025, 0.025]), lon + np.array([-0.05, 0.05]), [10.0, 25]
    held = exact(*np.meshgrid(depth, lat, lon, indexing="ij")[1:], np.reshape(depth, (2, 1, 1)))
    dims = "time", "depth", "lat", "lon"
    variables = {name: (dims, [one] * 2, {"units": UNITS[name]}) for name, one in held.items()}
    data = on_grid(variables, lat, lon, time=native.TIMES, depth=("depth", depth, native.DOWN))
    workspace.ingest("o", save(data, tmp_path / "o.nc"), role="reference")
    workspace.evaluate("m", grid="reference")
    found = scores(workspace)
    assert found.n.to_dict() == dict.fromkeys(LIMITS, 16)
    # A cell stands for its whole area, over which the temperature changes by about 0.1 degrees.
    assert (found.value < 100 * pd.Series(LIMITS)[found.index]).all(), found


@pytest.mark.parametrize("levels", [[0, 1], [6, 7]], ids=["lowest", "top"])
def test_some_levels_do_not_stand_for_the_whole_column(workspace, tmp_path, levels):
    run = save(native.roms().isel(s_rho=levels), tmp_path / "his.nc")
    workspace.ingest("m", run, role="model")
    row, column = np.array([1, 1, 1.01]), np.array([1, 1, 1.01])  # where it is 106 m deep
    table(row, column, np.array([3, 50, 95]), native.TIMES[1]).to_csv(
        tmp_path / "o.csv", index=False
    )
    workspace.ingest("o", tmp_path / "o.csv", role="reference", settings={"layout": "moving"})
    workspace.evaluate("m", variables=["temperature"])
    assert scores(workspace).n.tolist() == [1]
    assert scores(workspace).value.max() < 0.3  # 10 m of the gradient; 50 m would give 1.3
