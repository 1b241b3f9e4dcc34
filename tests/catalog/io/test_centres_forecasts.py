"""Forecasts as MOS bulletins, as CPT's text, and as grib_to_netcdf leaves ECMWF's."""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

from strandline import StrandlineError
from support.files import field_of, grid, intervals, save, series, values

MOS = """FOUS46 KWNO 311200
 KAAA   NAM MOS GUIDANCE   12/31/2017  1200 UTC
 DT /DEC  31/JAN   1
 HR   18 21 00 06
 TMP  32-13999104
 WSP  04 03 01 99
"""


def test_a_bulletins_hours_run_on_over_midnight(workspace, tmp_path):
    (path := tmp_path / "met.txt").write_text(MOS)
    field = field_of(workspace, path, "air_temperature")
    assert_allclose(values(field).ravel(), [273.15, 248.15, np.nan, 313.15], rtol=1e-6)
    assert (field.space.ids, intervals(field)[-1][0]) == (("KAAA",), "2018-01-01 06:00")
    path.write_text(MOS[:-4] + "\n")
    with pytest.raises(StrandlineError, match="KAAA is not whole"):
        field_of(workspace, path)


def test_a_bulletin_with_leads_above_its_hours_begins_on_the_next_day(workspace, tmp_path):
    (path := tmp_path / "lev.txt").write_text(
        "KAAA   GFS LAMP GUIDANCE   7/13/2020  1230 UTC\nHR   26 27 28\nUTC  14 15 16\n"
        "WSP  09 99 18\n"
    )
    field = field_of(workspace, path, "wind_speed")
    assert intervals(field)[0][0] == "2020-07-14 14:00"
    assert_allclose(values(field).ravel(), [4.63, np.nan, 9.26], rtol=1e-6)


def cpt(path, units, first, second):
    rows = "\t10\t11\n6\t{0}\t{0}\n5\t{0}\t-999\n"
    path.write_text(
        "xmlns:cpt=http://iri.columbia.edu/CPT/v10/\ncpt:nfields=1\n"
        f"cpt:field=prcp, {first}, cpt:nrow=2, cpt:ncol=2, cpt:row=Y, cpt:col=X, "
        f"cpt:units={units}, cpt:missing=-999\n{rows.format(270)}{second}\n{rows.format(540)}"
    )
    return path


def test_cpts_seasons_are_totals_over_their_months(workspace, tmp_path):
    path = cpt(tmp_path / "seen.tsv", "mm", "cpt:T=2000-12/2001-02", "cpt:T=2001-12/2002-02")
    field = field_of(workspace, path)
    assert intervals(field)[1] == ("2001-12-01", "2002-03-01")
    assert_allclose(values(field)[:, 0], [[3, np.nan, 3, 3], [6, np.nan, 6, 6]], rtol=1e-6)


def test_cpts_totals_under_the_unit_of_a_rate_ask_for_their_unit(workspace, tmp_path):
    tags = (f"cpt:S={year}-12-01T00:00, cpt:T={year + 1}-01/03" for year in (2000, 2003))
    path = cpt(tmp_path / "hindcast.tsv", "mm/day", *tags)
    with pytest.raises(StrandlineError, match=r"labelled mm/day, but reaches 540.*--unit precip"):
        field_of(workspace, path)
    field = field_of(workspace, path, units={"precipitation": "mm"})
    assert intervals(field, 1) == [("2004-01-01", "2004-04-01")]
    assert values(field, 1)[0, 0, 0] == pytest.approx(540 / 91)


@pytest.mark.parametrize(("name", "first"), [("20010101_rain.nc", 1), ("rain.nc", 0)])
def test_ecmwfs_growing_totals_are_a_forecast_from_its_start(workspace, tmp_path, name, first):
    days, about = np.arange(first, 11), {"units": "m", "long_name": "Total precipitation"}
    data = grid(0.002 * days, days, name="tp", attrs=about)
    data.attrs["history"] = "2018-11-15 14:03:13 GMT by grib_to_netcdf-2.8.0"
    field = field_of(workspace, save(data, tmp_path / name))
    assert intervals(field)[0] == ("2001-01-01", "2001-01-02")
    assert series(field) == pytest.approx([2] * 10, rel=1e-4)


SINCE_START = {"forecast": True, "accumulated": {"precipitation": "start"}}


def rain_so_far(tmp_path, days):
    """Of a forecast from 1 January that names no start, with 2 mm a day."""
    data = grid(2 * np.array(days), days, name="pr", attrs={"units": "mm"})
    return save(data, tmp_path / "rain.nc")


@pytest.mark.parametrize(
    ("days", "label", "first_end"),
    [
        ([1, 2, 3], "end", "2001-01-02"),
        ([0, 1, 2, 3], "instant", "2001-01-02"),
        ([0.25, 0.5, 1], "end", "2001-01-01 06:00"),
        ([31, 59, 90], "end", "2001-02-01"),
    ],
)
def test_totals_with_no_start_keep_their_first_step(workspace, tmp_path, days, label, first_end):
    field = field_of(workspace, rain_so_far(tmp_path, days), time_label=label, **SINCE_START)
    assert intervals(field)[0] == ("2001-01-01", first_end)
    assert field.parts[0].issued == field.parts[0].time.start[0]
    assert series(field) == pytest.approx([2, 2, 2])


@pytest.mark.parametrize(
    ("days", "label", "advice"),
    [([0, 1, 2], "end", "instant"), ([1, 2, 3], "instant", "end"), ([0.25, 0.5], None, "end")],
)
def test_a_first_total_that_belies_the_start_stops(workspace, tmp_path, days, label, advice):
    with pytest.raises(StrandlineError, match=f"names no start.*--time-label {advice}"):
        field_of(workspace, rain_so_far(tmp_path, days), time_label=label, **SINCE_START)


def test_multimets_basins_have_their_published_units(workspace, tmp_path):
    stored = {"total_precipitation": [1.5, 12], "temperature_2m": [-1, 2]}
    stored |= {"surface_pressure": [98, 99], "snow_depth_water_equivalent": [3, 4]}
    data = xr.Dataset(
        {
            f"era5land_{name}": (("basin", "date"), [np.float32(own)])
            for name, own in stored.items()
        },
        {"basin": ["camels_1"], "date": ("date", [0, 1], {"units": "days since 2001-01-01"})},
    )
    path = save(data, tmp_path / "timeseries.nc")
    expected = {"precipitation": [1.5, 12], "air_temperature": [272.15, 275.15]}
    expected |= {"surface_pressure": [98_000, 99_000], "snow_water_equivalent": [3, 4]}
    for name, own in expected.items():
        field = field_of(workspace, path, name, role="reference")
        assert series(field) == pytest.approx(own)
        assert intervals(field)[0] == ("2001-01-01", "2001-01-02")
