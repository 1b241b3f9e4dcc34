"""Compressed files, wave spectra, and the NetCDF of MET Norway and t-route."""

import bz2
import gzip

import numpy as np
import pytest
import xarray as xr

from strandline import StrandlineError
from support.files import EAST, NORTH, field_of, grid, intervals, pooled, save, series, timed

AIR = {"standard_name": "air_temperature", "units": "K"}


@pytest.mark.parametrize(("packer", "suffix"), [(gzip, "gz"), (bz2, "bz2")])
def test_compressed_netcdf_is_read_from_a_folder(workspace, tmp_path, packer, suffix):
    packed = packer.compress(save(grid([3, 4], [0, 1]), tmp_path / "a.nc").read_bytes())
    (folder := tmp_path / "packed").mkdir()
    (path := folder / f"a.nc.{suffix}").write_bytes(packed)
    assert series(field_of(workspace, folder)) == [3, 4]
    path.write_bytes(packed[:-30])
    with pytest.raises(StrandlineError, match="cannot be unpacked"):
        field_of(workspace, path)


def test_a_lone_map_whose_resolution_is_monthly_is_its_month(workspace):
    data = grid([3], [15]).assign_attrs(time_resolution="monthly")
    assert intervals(field_of(workspace, data)) == [("2001-01-01", "2001-02-01")]


def weather(kelvin, height="2m"):
    about = AIR | {"cell_methods": f"time: point height: {height}"}
    return grid([kelvin] * 2, [0, 0.5], name="air", attrs=about)


@pytest.mark.parametrize("height", ["2m", "p"])
def test_a_height_among_the_methods_is_no_statistic(workspace, height):
    assert series(field_of(workspace, weather(280, height))) == [280, 280]


def test_a_height_among_the_methods_may_be_aloft(workspace):
    with pytest.raises(StrandlineError, match="80 m above the ground"):
        field_of(workspace, weather(280, "80m"))


def test_weather_is_scored_on_a_grid_with_no_land(workspace):
    model = weather(282).assign(land_fraction=(("lat", "lon"), np.zeros((2, 2)), {"units": "1"}))
    assert pooled(workspace, model, weather(280))["bias"] == pytest.approx(2)


def test_t_routes_flow_needs_no_option(workspace):
    data = xr.Dataset({"flow": (("feature_id", "time"), [[1.0, 2]], {"units": "m3 s-1"})})
    data = timed(data.assign_coords(feature_id=[7]), [0.25, 0.5])
    field = field_of(workspace, data.assign_attrs(TITLE="OUTPUT FROM T-ROUTE"), "streamflow")
    assert (series(field), field.space.ids) == ([1, 2], ("7",))


def spectra(hertz, unit, circle):
    """Flat ones, whose density is 1 and then 4 m2 s."""
    about = {"standard_name": "sea_surface_wave_directional_variance_spectral_density"}
    density = np.reshape([1, 4], (2, 1, 1, 1)) * np.ones((2, 1, len(hertz), 4)) / circle
    data = xr.Dataset(
        {"efth": (("time", "site", "freq", "dir"), density, about | {"units": unit})},
        {"freq": ("freq", hertz, {"units": "Hz"}), "dir": [90, 0, 270, 180]},
    )
    data = data.assign_coords(lat=("site", [10.0], NORTH), lon=("site", [30.0], EAST))
    return timed(data, [0, 0.25])


@pytest.mark.parametrize(("unit", "circle"), [("m2 s degree-1", 360), ("m2 s rad-1", 2 * np.pi)])
def test_spectra_give_the_wave_height(workspace, tmp_path, unit, circle):
    path = save(spectra([0.25, 0.5, 0.75, 1], unit, circle), tmp_path / "a.nc")
    assert series(field_of(workspace, path, "significant_wave_height")) == pytest.approx([4, 8])


def test_spectra_that_lack_the_wind_waves_must_be_named(workspace, tmp_path):
    path = save(spectra([0.125, 0.25], "m2 s degree-1", 360), tmp_path / "a.nc")
    with pytest.raises(StrandlineError, match="hs_of_long_waves_only"):
        field_of(workspace, path)
    named = {"significant_wave_height": "hs_of_long_waves_only"}
    assert series(field_of(workspace, path, variables=named)) == pytest.approx([2, 4])
