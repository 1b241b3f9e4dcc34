"""What the report says about its numbers is true."""

import csv
import json
import re

import numpy as np
import pyarrow as pa
import pytest

from strandline.reports.wording import changes_in_words, layer_in_words, written_unit
from support.ocean import daily, forecast, per_step
from support.samples import score, stations, tower
from support.stored_runs import make_run, noisy, truth


@pytest.fixture
def table(tmp_path):
    def read(workspace, name, **options):
        workspace.figure(name, tmp_path / "data.csv", **options)
        with (tmp_path / "data.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read


def test_a_forecast_is_said_to_lose_only_on_the_days_that_it_does(workspace, table):
    """The sea rises by 1 a day, so persistence is off by N on lead day N."""
    starts, days = np.array([1, 2]), np.arange(8)
    heights = per_step(np.add.outer(starts, np.arange(5)) + np.array([0.5, 9, 0.5, 0.5, 0.5])) / 10
    workspace.ingest("analysis", daily(days, zos=per_step(days) / 10), role="reference")
    workspace.ingest("system", forecast(starts, 5, zos=heights), role="model")
    workspace.evaluate("system", baselines="persistence")
    assert table(workspace, "baseline_findings")[0]["finding"] == (
        "Loses to persistence on lead day 2. Beats persistence on lead days 1, 3 to 5."
    )
    assert {row["role"] for row in table(workspace, "runs")} == {"model", "baseline"}
    for name in ("relative_score", "lead_overview"):  # what an overview of forecasts opens on
        assert float(table(workspace, name)[0]["value"]) == pytest.approx(0.05)
    errors = table(workspace, "start_error", select={"lead_day": 2})
    assert [float(row["value"]) for row in errors] == pytest.approx([0.9, 0.9])


def test_with_unequal_starts_the_curve_and_the_table_share_a_sample(workspace, table):
    """Only `long` has the last start, which is hard. On the others, it is the better."""
    workspace.ingest("analysis", daily(np.arange(42), zos=0.0), role="reference")
    for name, errors in {"long": [0.1] * 39 + [5], "short": [0.2] * 39}.items():
        starts = np.arange(len(errors))
        heights = per_step(np.array(errors)[:, None])
        workspace.ingest(name, forecast(starts, 2, zos=heights), role="model")
    workspace.evaluate("long", "short")
    for name in ("lead_error", "lead_table"):
        rows = table(workspace, name)
        found = {row["model"]: float(row["value"]) for row in rows}
        assert found == pytest.approx({"long": 0.1, "short": 0.2})
        assert "the sample that they share" in rows[0]["note"]
        assert rows[0]["note"].startswith("In this figure")
    own = table(workspace, "metric_table")[0]["note"]
    assert own.startswith("In this figure") and "its model's own" in own


def test_each_number_has_its_own_recipe(demo, table):
    def recipe(variable, reference, metric):
        rows = table(demo, "metric_table", select={"variable": variable, "reference": reference})
        return next(row["recipe"] for row in rows if row["metric"] == metric)

    gridded = recipe("salinity", "ocean-reanalysis", "rmse")
    assert "cosine of latitude" in gridded and gridded.endswith("mean over the starts.")
    assert recipe("salinity", "ocean-observations", "rmse").endswith("observations count equally.")
    assert "median over the stations" in recipe("gpp", "towers", "kge")


def test_a_forecasts_whole_series_metric_is_said_to_run_along_its_starts(workspace, table):
    heights = per_step([0.1, 0.4, 0.2, 0.3])
    workspace.ingest("analysis", daily(np.arange(4), zos=heights), role="reference")
    workspace.ingest("system", forecast(np.arange(4), 1, zos=heights[:, None]), role="model")
    workspace.evaluate("system", metrics=["spearman"])
    (row,) = (row for row in table(workspace, "recipes") if "spearman" in row["metrics"])
    assert row["recipe"].startswith("Found along the starts for each cell. Then the median")


@pytest.mark.parametrize(
    ("label", "depth", "bounds", "words"),
    [
        ("500m", 541.09, None, "541 m (“500m”)"),
        ("100m", 100, None, "100m"),
        ("0-5m", 3, [1, 5], "1 to 5 m (“0-5m”)"),
        ("0-5m", 2.5, [0, 5], "0-5m"),
    ],
)
def test_a_layer_tells_its_true_depth(label, depth, bounds, words):
    assert layer_in_words(label, [depth], bounds) == words


def test_salinity_has_no_factor_for_a_unit():
    assert written_unit("1e-3", "sea_surface_salinity") == "psu"


def test_blue_is_better_whichever_way_a_metric_runs(demo):
    def lowest_colour(metric):
        chart = demo.figure(
            "difference_map", models="alder*", variables="lai", select={"metric": metric}
        )
        return re.search(r'\[\\"(#\w{6})', json.dumps(chart.to_dict()["layer"]))[1]

    blue, red, brown = "#2166ac", "#b2182b", "#8c510a"
    assert list(map(lowest_colour, ("rmse", "r", "bias"))) == [blue, red, brown]


def test_findings_come_first(workspace, table):
    reference = truth(24, 4)
    run = make_run("m", noisy(reference, 1, 1), reference)
    run.tables["findings"] = pa.table({"kind": ["sign"], "message": ["Odd."], "remedy": ["Flip."]})
    workspace._warehouse.commit(run)
    assert workspace.figures().name[0] == "findings"
    assert [(row["message"], row["remedy"]) for row in table(workspace, "findings")] == [
        ("Odd.", "Flip.")
    ]
    assert "m has findings about the inputs" in table(workspace, "summary")[-1]["sentence"]


def test_the_summary_names_the_best_the_change_and_the_suspect(demo, table):
    said = {row["topic"]: row["sentence"] for row in table(demo, "summary", models="alder*")}
    assert said["Best"].startswith("alder@2 ranks first")
    assert "clearly higher in 0" in said["Changed"]
    assert "higher RMSE than climatology" in said["Suspect"]


def test_a_statistic_has_its_unit_and_period(workspace):
    score(workspace, tower(50 + np.arange(24.0)), stations({"A": 50 + np.arange(24.0)}))
    workspace.analyse("mann_kendall", "model")
    text = workspace.figure("statistic", select={"statistic": "sen_slope"}).to_json(
        ensure_ascii=False
    )
    assert "Sen's slope (W m⁻² per month)" in text and "2001-01-01 to 2002-12-31" in text


def test_a_lone_forecast_with_a_bad_day_in_two_settings(workspace, table):
    errors = per_step(np.append(np.linspace(0.1, 0.2, 19), 9)[:, None, None])
    axes = {"depth": [0, 50]}
    workspace.ingest("truth", daily(np.arange(20), thetao=10, **axes), role="reference")
    for name, starts in (("whole", slice(None)), ("late", slice(8, None))):
        data = forecast(np.arange(20)[starts], 1, thetao=10 + errors[starts], **axes)
        workspace.ingest(name, data, role="model")
    for depth in ("0.5m", "50m"):
        workspace.evaluate("whole", "late", depths=depth)
    rows = [row for row in table(workspace, "lead_overview") if row["model"] == "whole"]
    assert {row["reference"] for row in rows} == {"truth (depths 0.5m)", "truth (depths 50m)"}
    assert {float(row["low"]) for row in rows} == {0}
    said = [row["sentence"] for row in table(workspace, "summary")]
    assert "whole has no ranked rival. Of the runs with --depth 0.5m." in said
    assert not any("ranks first" in sentence for sentence in said)


def test_a_tile_of_the_portrait_holds_one_lead_day(workspace, table):
    workspace.ingest("truth", daily(np.arange(4), thetao=10), role="reference")
    workspace.ingest("m", forecast([0, 1], 2, thetao=per_step([[11, 15]] * 2)), role="model")
    workspace.evaluate("m")
    (row,) = table(workspace, "seasonal_portrait")
    assert float(row["value"]) == pytest.approx(1) and "lead day 1" in row["item"]


def test_a_total_is_called_one_also_beside_a_plain_run(workspace):
    for name, role, fraction in (("truth", "reference", 0.5), ("m", "model", 0.6)):
        data = daily(np.arange(3), zos=fraction).rename(zos="siconc")
        data.siconc.attrs = {"standard_name": "sea_ice_area_fraction", "units": "1"}
        workspace.ingest(name, data, role=role)
    for label, options in {"sum": {"total_over": "global"}, "cells": {}}.items():
        workspace.evaluate("m", variables="sea_ice_fraction", label=label, **options)
    total = workspace.figure("station_series", select={"reference": "truth (sum)"})
    assert "fraction totalled over the area (km²)" in total.to_json(ensure_ascii=False)
    plain = workspace.figure("time_series", select={"reference": "truth (cells)"})
    assert "total" not in plain.to_json()


def test_an_exported_figure_names_the_options_that_changed_its_values(workspace):
    score(workspace, tower(50 + np.arange(24.0)), stations({"A": 51 + np.arange(24.0)}))
    workspace.evaluate("model", average_over="global", label="mean")

    def subtitle(reference):
        chart = workspace.figure("station_series", select={"reference": reference})
        return " ".join(chart.title.subtitle)

    (name,) = workspace.datasets("reference").name
    assert "scored with --average-over global" in subtitle(f"{name} (mean)")
    assert "scored with" not in subtitle(name)


def test_options_that_only_some_runs_have_are_said_to_be_theirs():
    plain = {"title": "Sea level", "reference_label": "altimetry", "options": None}
    detided = plain | {"reference_label": "gauges", "options": '{"detide": true}'}
    assert changes_in_words([detided]) == ["scored with --detide"]
    assert changes_in_words([plain, detided]) == ["Sea level against gauges scored with --detide"]


def test_a_short_time_axis_has_its_year(workspace, tmp_path):
    workspace.ingest("truth", daily(np.arange(8), thetao=10), role="reference")
    workspace.ingest("m", daily(np.arange(8), thetao=11), role="model")
    workspace.evaluate("m")
    workspace.figure("time_series", path := tmp_path / "series.svg")
    assert {"5 Jan", "2024"} <= set(re.findall(r">([^<]+)<", path.read_text(encoding="utf-8")))


def test_only_the_land_is_sliced_by_land_cover(workspace, table):
    for name, role, value in (("truth", "reference", 10), ("m", "model", 11)):
        workspace.ingest(name, daily(np.arange(3), thetao=value, hfls=value), role=role)
    workspace.evaluate("m")
    for variable, first in {"temperature": "latitude", "latent_heat": "igbp"}.items():
        rows = table(workspace, "class_table", select={"variable": variable})
        assert {row["region_set"] for row in rows} == {first}
