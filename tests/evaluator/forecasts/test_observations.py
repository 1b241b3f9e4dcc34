import csv

import numpy as np
import pytest

from strandline.common.errors import StrandlineError
from support.ocean import daily, dates, details, forecast, gridded, observed, per_step, scores

SUITE = {"suite": "oceanbench", "conventions": {"mask": "none"}}


def n_and_bias(workspace):
    return scores(workspace, "n")[None], scores(workspace, "bias")[None]


@pytest.mark.parametrize("hours", [[0, 1, 10], range(11)], ids=["absent", "blank"])
def test_snapshots_are_not_interpolated_across_a_gap(score, hours):
    values = [hour if hour in (0, 1, 10) else np.nan for hour in hours]
    model = gridded({"time": dates(np.array(hours) / 24)}, thetao=per_step(values))
    model.thetao.attrs["cell_methods"] = "time: point"
    assert n_and_bias(score(model, observed([0.5 / 24, 5 / 24], thetao=[0.5, 9]))) == (1, 0)


def test_one_observation_pairs_with_every_forecast_that_covers_it(score):
    workspace = score(
        forecast([0, 7], 10, thetao=per_step([[1], [2]])), observed([7.5], thetao=0.0)
    )
    assert (scores(workspace, "bias"), scores(workspace, "n")) == ({8: 1, 1: 2}, {8: 1, 1: 1})


@pytest.mark.parametrize(
    ("levels", "attrs"),
    [
        ([500, 1500], {"units": "cm", "positive": "down"}),
        ([-5, -15], {"units": "m", "positive": "up"}),
    ],
)
def test_levels_are_interpolated_in_metres_and_not_extended(score, levels, attrs):
    model = daily([0], depth=levels, thetao=per_step([20, 10]))
    model.depth.attrs = attrs
    assert n_and_bias(score(model, observed([0.5, 0.5], depth=[10, 20], thetao=15.0))) == (1, 0)


def test_suite_extends_the_end_levels_and_bins_by_depth(score):
    model = forecast([0], 1, depth=[5, 15], thetao=per_step([20, 10]))
    rows = observed([0.5] * 5, depth=[0.5, 1, 5, 20, 600], thetao=10.0)
    bias = scores(score(model, rows, **SUITE), "bias", "layer")
    assert bias == {"surface": 10, "0-5m": 10, "5-100m": 5}


def test_currents_are_brought_to_15_metres(score):
    rows = observed(
        [0.1, 0.1, 0.1, 0.1, 0.2, 0.3, 0.3],
        depth=[25, 10, 10, 0, 10, 15, 40],
        uo=[0.5, 0.1, 0.3, 0.9, 0.9, 0.1, 0.9],
    )
    workspace = score(forecast([0], 1, depth=[5, 50], uo=0), rows, **SUITE)
    assert scores(workspace, "n", "layer") == {"15m": 2}
    assert scores(workspace, "bias")[1] == pytest.approx(-0.2)


def test_bilinear_across_the_seam_and_not_beyond_a_regional_grid(score):
    rows = observed([0.5] * 2, lon=[0, -10], thetao=0.0)
    lon = np.arange(45.0, 360, 90)
    assert n_and_bias(score(daily([0], lon=lon, thetao=[10, 0, 0, 28]), rows)) == (2, 20)
    with pytest.raises(StrandlineError, match="has no value at any place"):
        score(daily([0], lon=lon[:2], thetao=[10, 0]), rows)


def test_height_meets_anomaly_through_a_recorded_datum(score):
    model, rows = daily([0, 1], zos=per_step([0.6, 0.8])), observed([0.5, 1.5], sla=[0, 0.2])
    workspace = score(model, rows, {"mdt": gridded(mdt=0.5)})
    found = [scores(workspace, metric)[None] for metric in ("bias", "rmse", "ubrmse")]
    assert found == pytest.approx([0.1, 0.1, 0], abs=1e-12)
    assert details(workspace).items() >= {("topography", "mdt"), ("datum_offset", "0")}


def test_height_against_anomaly_without_a_datum_is_an_error(score):
    with pytest.raises(StrandlineError, match="without a datum"):
        score(daily([0], zos=0.6), observed([0.5], sla=0.0))


def test_coastal_filter_follows_a_mask_whose_rows_are_uneven(score):
    lat = [0.0, 1, 2, 3, 10, 20, 30]
    mask = gridded(lat=lat, ocean_mask=np.array([1, 1, 1, 1, 1, 1, 0])[:, None])
    rows = observed([0.5] * 2, lat=[15, 25], thetao=[1.0, 5])
    model = daily([0], lat=lat, thetao=0)
    assert n_and_bias(score(model, rows, {"sea": mask}, conventions={"mask": "sea"})) == (1, -1)


def expected(shared, pair):
    with (shared / "data" / "expected.csv").open(newline="") as file:
        return {r["metric"]: float(r["value"]) for r in csv.DictReader(file) if r["pair"] == pair}


def assert_holds(workspace, shared, pair, where="true"):
    wanted = expected(shared, pair)
    assert len(wanted) >= 4
    found = {metric: scores(workspace, metric, "1", where)[1] for metric in wanted}
    assert found == pytest.approx(wanted, rel=1e-6), pair


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({}, {"forecast_lead0_qc0": "= 1", "forecast_lead9_qc0": "= 10"}),
        ({"quality": "all"}, {f"forecast_lead{n}": f"= {n + 1}" for n in (0, 4, 9)}),
        ({"quality": "all", "class4": "persistence"}, {"persistence_lead9": "= 10"}),
        ({"quality": "all", "class4": "best_estimate"}, {"best_estimate": "is null"}),
        ({"quality": "all", "class4": "climatology"}, {"climatology": "is null"}),
    ],
)
def test_class4_file_with_its_own_equivalents(shared, workspace, settings, rows):
    path = shared / "data" / "ocean_navigator" / "class4_20200101_GIOPS_TEST_profile.nc"
    workspace.ingest("giops", path, role="model", settings=settings)
    workspace.evaluate("giops")
    for short, variable in (("temp", "temperature"), ("sal", "salinity")):
        for name, lead in rows.items():
            where = f"variable = '{variable}' and lead_day {lead}"
            assert_holds(workspace, shared, f"giops_{short}_{name}", where)


@pytest.mark.parametrize(
    ("pair", "model", "reference", "period"),
    [
        ("era5_altimetry", "ERA5_DutchCoast.nc", "altimetry_NorthSea_20171027.csv", None),
        ("era5_hkna", "ERA5_DutchCoast.nc", "HKNA_Hm0.nc", None),
        ("era5_hkna_common_period", "ERA5_DutchCoast.nc", "HKNA_Hm0.nc", "2017-10-28/2017-10-29"),
        ("cmems_hkna", "CMEMS_DutchCoast_*.nc", "HKNA_Hm0.nc", "2017-10-28/2017-10-29T18:00"),
    ],
)
def test_wave_heights(shared, workspace, pair, model, reference, period):
    folder = shared / "data" / "modelskill"
    units = {"significant_wave_height": "m"} if reference.endswith(".csv") else None
    workspace.ingest("model", folder / model, role="model")
    workspace.ingest("truth", folder / reference, role="reference", units=units)
    workspace.evaluate("model", period=period)
    assert_holds(workspace, shared, pair)


def test_class4_file_is_not_paired_with_other_rows_than_its_own(shared, workspace):
    path = shared / "data" / "ocean_navigator" / "class4_20200101_GIOPS_TEST_profile.nc"
    workspace.ingest("giops", path, role="model", settings={"quality": "all"})
    workspace.ingest("good", path, role="reference")
    with pytest.raises(StrandlineError, match="same --set quality"):
        workspace.evaluate("giops", against="good")


def test_curvilinear_model_gives_the_containing_cell(score):
    model = daily([0], lat=[0, 1, 2], lon=[0, 1, 2], thetao=np.arange(9).reshape(3, 3))
    model = model.rename(latitude="y", longitude="x").drop_vars(["y", "x"])
    y, x = np.mgrid[:3, :3]
    model.coords["lat"] = ("y", "x"), 10 + y + 0.2 * x, {"units": "degrees_north"}
    model.coords["lon"] = ("y", "x"), 30 + x - 0.2 * y, {"units": "degrees_east"}
    rows = observed([0.5, 0.5], lat=[11.3, 50], lon=[31.7, 31], thetao=1.0)
    assert n_and_bias(score(model, rows)) == (1, 4)
