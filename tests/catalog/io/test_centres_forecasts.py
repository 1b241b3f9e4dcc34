"""Forecasts as MOS bulletins, as CPT's text, and as grib_to_netcdf leaves ECMWF's."""

import numpy as np
import pytest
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
    with pytest.raises(StrandlineError, match="--unit precipitation"):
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
