"""A figure shows the runs that were asked for, and no difference that is not there."""

import numpy as np
import pytest
import vl_convert
import xarray as xr

from strandline import StrandlineError
from strandline.evaluator.statistics import station_series
from strandline.reports.wording import written_unit
from support.samples import ATTRS, LAT, LON, edges, score, stations, tower, with_time

TRUTH = 50 + 10 * np.sin(np.arange(24))


def rows(workspace, name, **options):
    (found,) = workspace.figure(name, **options).datasets.values()
    return found


def texts(chart):
    return vl_convert.vegalite_to_svg(chart.to_dict())


def evaluated(workspace, models):
    workspace.ingest("towers", tower(TRUTH), role="reference")
    for name, values in models.items():
        workspace.ingest(name, tower(values), role="model")
        workspace.evaluate(name)


def test_a_bare_name_is_the_newest_version(workspace):
    evaluated(workspace, {"m": TRUTH + 1, "m@2": TRUTH + 2})
    for name, bias in (("m", 2), ("m@", 1)):
        (row,) = rows(workspace, "relative_score", models=name, select={"metric": "bias"})
        assert row["value"] == pytest.approx(bias)


def test_the_overall_rank_is_of_the_variables_in_view(demo):
    """Birch has the least error in GPP against both references, and alder@2 over all variables."""
    for variables, best in (("gpp", "birch"), ((), "alder@2")):
        ranked = rows(demo, "overall_rank", variables=variables, models=["alder*", "birch"])
        assert ranked[0]["model"] == best


def test_rounding_makes_no_model_better(workspace):
    noisy = TRUTH + np.random.default_rng(0).normal(size=24)
    evaluated(workspace, {f"m{i}": noisy * (1 + i / 7) for i in range(3)})  # one correlation
    found = rows(workspace, "relative_score", select={"metric": "r"})
    assert [row["shade"] for row in found] == [None] * 3
    difference = workspace.figure("difference_map", select={"metric": "r"})
    assert [row["value"] for row in difference.datasets["stations"]] == [0]


def test_a_scorecard_has_the_size_of_the_bias_and_no_unit_for_a_correlation(demo):
    for metric, has_unit in (("abs_bias", True), ("r", False)):
        card = rows(demo, "scorecard", variables="gpp", select={"metric": metric})
        assert {bool(row["value_unit"]) for row in card} == {has_unit}


def test_a_misspelt_region_set_gets_a_suggestion(demo):
    with pytest.raises(StrandlineError, match="Did you mean koppen"):
        demo.figure("class_table", models="birch", variables="lai", select={"region_set": "kopen"})


def test_a_cycle_does_not_span_missing_months(workspace):
    values = np.where(np.isin(np.arange(24) % 12, (5, 6)), np.nan, TRUTH)
    score(workspace, tower(values + 1), tower(values))
    assert [row["stretch"] for row in rows(workspace, "seasonal_cycle")] == [1] * 5 + [2] * 5


def test_a_coarsened_record_says_so(workspace, monkeypatch):
    monkeypatch.setattr(station_series, "MAX_SERIES_ROWS", 10)
    flow, time = 10.0 + np.arange(90) % 7, edges("2001-01-01", 90, "D")
    for name, role in (("m", "model"), ("o", "reference")):
        gauge = stations({"A": flow}, time=time, attrs={"units": "m3 s-1"})
        workspace.ingest(name, gauge, role=role, variables={"streamflow": "flux"})
    workspace.evaluate("m")
    assert "by the mean of a month" in texts(workspace.figure("flow_duration"))
    assert "means by month" in rows(workspace, "station_series")[0]["note"]


def test_a_mesh_with_no_corners_is_mapped(workspace):
    rng = np.random.default_rng(0)
    places = {
        "lat": ("cell", rng.uniform(0, 30, 3000), LAT),
        "lon": ("cell", rng.uniform(0, 40, 3000), LON),
    }
    flux = ("time", "cell"), 50 + rng.normal(size=(3, 3000)), ATTRS
    mesh = with_time(xr.Dataset({"flux": flux}, places), edges("2001-01-01", 3))
    score(workspace, mesh, mesh, weights="none")
    (image,) = workspace.figure("cell_map").datasets["image of model"]
    box = [image[side] for side in ("west", "east", "south", "north")]
    assert box == pytest.approx([0, 40, 0, 30], abs=1)


def test_a_map_fills_one_column_of_a_paper(demo):
    for name in ("difference_map", "cell_map"):
        chart = demo.figure(name, models="alder*", variables="gpp", width="89mm").to_dict()
        assert chart.get("concat", [chart])[0]["width"] > 0.75 * 89 / 25.4 * 96


@pytest.mark.parametrize(
    ("unit", "written"), [("W m-2", "W m⁻²"), ("1e-3", "‰"), ("1e-6 kg m-2", "1e-6 kg m⁻²")]
)
def test_units_are_written_with_powers(unit, written):
    assert written_unit(unit) == written
