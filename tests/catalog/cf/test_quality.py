"""Quality flags work alike for grids, stations and moving observations."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from strandline.catalog.cf import quality
from strandline.catalog.io import open_raw
from strandline.common.errors import StrandlineError
from support.files import WATTS, field_of, grid, save, series, tower

NAN = np.nan
DAYS, VALUES = [0.5, 1.5, 2.5, 3.5], [10.0, 20, 30, 40]
OCEANSITES = {
    "flag_values": [0, 1, 2, 4, 8],
    "flag_meanings": "no_qc_performed Good_data probably_good_data bad_data interpolated_value",
}
QARTOD = {
    "flag_values": "1, 2, 3, 4, 9",
    "flag_meanings": "PASS NOT_EVALUATED SUSPECT FAIL MISSING",
}
LEVELS = {"flag_values": [1, 3, 5], "flag_meanings": "bad_data low_quality best_quality"}
# Each marks the third value as bad.
FLAGS = {
    "hfls_QC": ([1, 0, 4, 8], OCEANSITES),
    "hfls_qc_agg": ([1, 2, 3, 1], QARTOD),
    "hfls_quality_control": ([1, 2, 4, 0], {"conventions": "OceanSITES reference table 2"}),
    "qc_hfls": ([0, 0, 6, NAN], {"flag_masks": [2, 4], "flag_meanings": "spike out_of_range"}),
    "quality_level": ([5, 3, 1, 5], LEVELS),
    "state": ([1, 1, 4, 1], OCEANSITES),
    "time_qc": ([1, 0, 4, 1], OCEANSITES),
}


def flagged(make, name, codes, attrs):
    data = make(
        VALUES, DAYS, attrs=WATTS | ({"ancillary_variables": name} if name == "state" else {})
    )
    along = data.time.copy(data=np.float32(codes))
    flag = along if name == "time_qc" else along.broadcast_like(data.hfls)
    data[name] = flag.dims, flag.values, attrs
    return data


@pytest.mark.parametrize("name", FLAGS)
@pytest.mark.parametrize("make", [grid, tower])
def test_bad_values_are_dropped_by_default(workspace, tmp_path, make, name):
    path = save(flagged(make, name, *FLAGS[name]), tmp_path / "a.nc")
    assert_array_equal(series(field_of(workspace, path)), [10, 20, NAN, 40])


@pytest.mark.parametrize(
    ("level", "kept"),
    [("measured", [10]), ("good", [10, 20]), ("medium", [10, 20, 40]), ("all", VALUES)],
)
def test_a_level_is_the_lowest_quality_kept(tmp_path, level, kept):
    raw = open_raw(flagged(tower, "hfls_qc", [1, 2, 4, 8], OCEANSITES), {"quality": level})
    values = raw.read("hfls").ravel()
    assert (values[~np.isnan(values)].tolist(), raw.attrs["protocol"]) == (kept, {"quality": level})


def test_a_flag_of_unknown_meaning_stops_its_variable_alone(workspace, tmp_path):
    data = flagged(tower, "hfls_flag", [1, 1, 4, 1], {})
    path = save(data.assign(hfss=data.hfls), tmp_path / "a.nc")
    workspace.ingest("a", path, role="reference")
    index = workspace._open("a").index
    assert list(index.variables) == ["sensible_heat"]
    assert "with 1, 4, and" in index.skipped["latent_heat"]
    assert "--set good_flags=" in index.skipped["latent_heat"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"settings": {"good_flags": "1"}}, [10, 20, NAN, 40]),
        ({"settings": {"ignore": "hfls_flag"}}, VALUES),
        ({"variables": {"latent_heat": "where(hfls_flag > 1, hfls)"}}, [NAN, NAN, 30, NAN]),
    ],
)
def test_the_user_says_what_such_a_flag_means(workspace, tmp_path, options, expected):
    path = save(flagged(tower, "hfls_flag", [1, 1, 4, 1], {}), tmp_path / "a.nc")
    assert_array_equal(series(field_of(workspace, path, **options)), expected)


def test_a_large_flag_of_unknown_meaning_stops_when_it_is_read(monkeypatch):
    monkeypatch.setattr(quality, "_CHECKED_AT_INGEST", 0)
    with pytest.raises(StrandlineError, match="good_flags"):
        open_raw(flagged(grid, "hfls_flag", [0, 0, 4, 0], {})).read("hfls")


@pytest.mark.parametrize(
    ("name", "codes", "attrs"),
    [
        ("hfls_flag", [1, 1, 1, 1], {}),
        ("Qf", [1, 2, 3, 4], {}),
        ("state", [0, 1, 1, 0], {"flag_values": [0, 1], "flag_meanings": "realtime delayed"}),
    ],
)
def test_what_says_nothing_of_quality_changes_nothing(name, codes, attrs):
    assert open_raw(flagged(tower, name, codes, attrs)).read("hfls").ravel().tolist() == VALUES


@pytest.mark.parametrize("fault", ["no_valid_estimate", "non_valid", "not_accepted", "not_passed"])
def test_a_denied_word_of_praise_is_a_fault(fault):
    attrs = {"flag_values": [1, 2], "flag_meanings": f"{fault} unreliable"}
    values = open_raw(flagged(tower, "hfls_flag", [0, 1, 2, 0], attrs)).read("hfls")
    assert np.isnan(values).ravel().tolist() == [False, True, True, False]


def test_published_flags(shared):
    [path] = (shared / "data/raw/imos").glob("*ALL_FLAGGED_BAD*")
    assert np.isnan(open_raw(path).read("TEMP")).all()
    assert np.isfinite(open_raw(path, {"quality": "all"}).read("TEMP")).sum() == 727
    [path] = (shared / "data/raw/plumber2").glob("DK-Fou*Flux.nc")
    assert np.isfinite(open_raw(path).read("Qle")).all()
    measured = open_raw(path, {"quality": "measured"}).read("Qle").astype(float)
    assert np.isfinite(measured).sum() == 9031
    assert np.nanmean(measured) == pytest.approx(8.108995)


def test_a_flag_that_cannot_be_laid_over_its_values_is_a_stop(workspace, tmp_path):
    data = tower(VALUES, DAYS).assign(hfls_qc=(("time", "test"), np.ones((4, 2)), OCEANSITES))
    with pytest.raises(StrandlineError, match="--set ignore=hfls_qc"):
        field_of(workspace, path := save(data, tmp_path / "a.nc"))
    assert list(series(field_of(workspace, path, settings={"ignore": "hfls_qc"}))) == VALUES


def test_the_users_own_array_is_left_as_it_was():
    data = flagged(grid, "hfls_qc", [1, 1, 4, 1], OCEANSITES).copy(deep=True)
    assert np.isnan(open_raw(data).read("hfls")).any() and data.hfls.notnull().all()
