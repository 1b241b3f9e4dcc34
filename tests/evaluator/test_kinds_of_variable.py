"""Variables that are not plain means: ratios, anomalies, totals, classes and routed flows."""

import numpy as np
import pytest

from support.samples import edges, grid, scores_of, stations, tower

LAT, LON = [10.25, 10.75], [20.25, 20.75]


def field(series, unit, **keywords):
    values = np.array(series, float)[:, None, None] * np.ones((2, 2))
    return grid(values, LAT, LON, attrs={"units": unit}, **keywords)


@pytest.fixture
def scores(workspace):
    def evaluate(variable, model, reference, formula="flux", ingest=None, **options):
        workspace.ingest("m", model, role="model", variables={variable: formula}, **ingest or {})
        workspace.ingest("o", reference, role="reference", variables={variable: "flux"})
        run = workspace.evaluate("m", variables=variable, **options).run_id[0]
        return scores_of(workspace, run, "value")

    return evaluate


def test_albedo_is_a_ratio_of_means(scores):
    # A dim snowy half of the year and a bright green half: (8 + 20)/(10 + 200), not 0.45.
    days = edges("2001-02-01", 28, "D")
    model = field([8] * 14 + [20] * 14, "W m-2", time=days)
    model["down"] = field([10] * 14 + [200] * 14, "W m-2", time=days).flux
    found = scores("albedo", model, field([0.1], "1", time=edges("2001-02-01", 1)), "flux / down")
    assert found["bias"] == pytest.approx(28 / 210 - 0.1)


def test_water_storage_is_an_anomaly_over_the_shared_period(scores):
    model, reference = field([1010, 1030, 1020, 5000], "mm"), field([-1, 1, 0], "cm")
    found = scores("water_storage_anomaly", model, reference)
    assert (found["n"], found["rmse"]) == (12, pytest.approx(0, abs=1e-9))


def test_a_total_adds_up_over_a_longer_step(scores):
    found = scores(
        "wet_days", field([10] * 12, "day"), field([100], "day", time=edges("2001", 1, "YS"))
    )
    assert found["bias"] == pytest.approx(20)


def test_irrigation_that_accumulates_from_january_becomes_a_rate(scores):
    december = edges("2001-12-01", 3)
    model = field([500, 62, 62 + 84], "mm", time=december)
    reference = field([2, 2, 2], "mm day-1", time=december)
    found = scores("irrigation", model, reference, ingest={"accumulated": {"irrigation": "year"}})
    assert (found["n"], found["bias"]) == (8, pytest.approx(28 / 59))


def test_classes_regrid_by_their_most_common_value_and_have_a_kappa(scores):
    values = np.tile([[1.0, 1], [1, 9]], (4, 2, 2)) + np.array([0, 0, 1, 1])[:, None, None]
    fine = [10.125, 10.375, 10.625, 10.875]
    model = grid(values, fine, np.add(fine, 10), attrs={"units": "1"})
    found = scores("crop_phase", model, field([1, 2, 2, 2], "1"), metrics=["kappa", "valindex"])
    assert (found["valindex"], found["kappa"]) == (0.75, pytest.approx((0.75 - 0.5) / 0.5))


def test_reservoirs_pair_as_stations_with_no_river_search(scores):
    model = stations({"Hoover": [30, 20, 10]}, attrs={"units": "km3"})
    reference = stations({"Hoover": [29e9, 19e9, 9e9]}, attrs={"units": "m3"})
    assert scores("reservoir_storage", model, reference)["bias"] == pytest.approx(1e9)


def test_a_static_map_of_drainage_areas_guides_the_gauges(workspace, scores):
    discharge = grid(np.tile([[5.0, 5], [5, 80]], (2, 1, 1)), LAT, LON, attrs={"units": "m3 s-1"})
    areas = discharge.isel(time=0, drop=True)[["flux"]] * 1e8
    workspace.ingest(
        "network", areas, role="static",
        variables={"drainage_area": "flux"}, units={"drainage_area": "m2"},
    )  # fmt: skip
    gauge = stations({"G": [70, 70]}, [10.2], [20.2], attrs={"units": "m3 s-1"})
    gauge["area"] = ("station", [8100.0], {"units": "km2"})
    assert scores("streamflow", discharge, gauge)["bias"] == pytest.approx(10)


def test_a_metrics_parameter_is_given_as_a_convention(scores):
    found = scores(
        "latent_heat", tower([10, 20, 30, 40]), tower([11, 22, 33, 44]),
        metrics="valindex", conventions={"valindex_tolerance": "2.5"},
    )  # fmt: skip
    assert found["valindex"] == 0.5
