import csv
import re
from types import SimpleNamespace

import altair as alt
import numpy as np
import pytest
import vl_convert
from PIL import Image

from strandline import StrandlineError
from strandline.reports import library
from strandline.reports.figure import Figure
from support.ocean import daily
from support.samples import edges, score, stations

GPP = {"variable": "gpp", "reference": "satellite"}
MODELS = ["alder@1", "alder@2", "birch"]
OF_GPP = "variable = 'gpp' AND reference = 'satellite'"


def dots(chart):
    """Where the renderer puts each circle, as shares of the plot from its lower left corner."""
    spec = chart.to_dict()
    marks = vl_convert.vegalite_to_scenegraph(spec)["scenegraph"]["items"][0]["items"]
    circles = [mark for mark in marks if mark["marktype"] == "symbol"][-1]["items"]
    return np.array([(dot["x"] / spec["width"], 1 - dot["y"] / spec["height"]) for dot in circles])


def data_of(workspace, name, folder, **options):
    workspace.figure(name, folder / "data.csv", **options)
    with (folder / "data.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def two_stations(workspace, ids=("A", "B")):
    rng = np.random.default_rng(1)
    model, reference = 50 + rng.normal(size=(2, 2, 24))
    score(workspace, *(stations(dict(zip(ids, side, strict=True))) for side in (model, reference)))
    return model, reference


def test_taylor_positions_are_the_stored_correlation_and_deviations(demo):
    x, y = 2 * dots(demo.figure("taylor", select=GPP, limits=(0, 2))).T
    stored = demo.sql(f"FROM scores WHERE {OF_GPP} AND metric = 'r' ORDER BY model, version")
    cells = demo.sql(f"FROM cell_metrics WHERE {OF_GPP} AND r IS NOT NULL")
    ratios = [
        (run.area @ run.model_sd) / (run.area @ run.reference_sd)
        for _, run in cells.groupby(["model", "version"])
    ]
    assert np.hypot(x, y) == pytest.approx(ratios)
    assert np.cos(np.arctan2(y, x)) == pytest.approx(stored["mean"])


def test_target_positions_are_the_stored_errors(demo):
    x, y = (4 * dots(demo.figure("target", select=GPP, limits=(-2, 2))) - 2).T
    stored = demo.sql(f"FROM scores WHERE {OF_GPP}")
    stored = stored.pivot(index=["model", "version"], columns="metric", values="pooled")
    assert y == pytest.approx(stored.bias)
    assert np.hypot(x, y) == pytest.approx(stored.rmse)
    assert np.array_equal(x < 0, stored.sd_ratio < 1)


def test_a_difference_map_is_the_first_model_minus_the_second(demo, tmp_path):
    row = data_of(demo, "difference_map", tmp_path, select=GPP, compare=("birch", "alder@1"))[0]
    place = f"lat = {row['lat']} AND lon = {row['lon']}"
    rmse = demo.sql(f"FROM cell_metrics WHERE {OF_GPP} AND {place} ORDER BY model, version").rmse
    assert float(row["value"]) == pytest.approx(rmse[2] - rmse[0])


def test_the_performance_index_is_that_of_the_pooled_pairs(workspace, tmp_path):
    rng = np.random.default_rng(2)
    reference = 50 + 4 * rng.normal(size=(40, 1))
    model = reference + 2 + rng.normal(size=(40, 1))
    score(
        workspace,
        stations({"A": model[:, 0]}),
        stations({"A": reference[:, 0]}),
        time_weights="equal",
    )
    (row,) = data_of(workspace, "performance_index", tmp_path)
    draws = rng.integers(40, size=(5000, 40))
    resampled = (model - reference)[draws].mean(axis=1) ** 2 / reference[draws].var(axis=1, ddof=1)
    assert float(row["value"]) == pytest.approx(
        (model - reference).mean() ** 2 / reference.var(ddof=1)
    )
    interval = float(row["low"]), float(row["high"])
    assert interval == pytest.approx(np.percentile(resampled, [5, 95]), rel=0.08)


def test_box_and_density_describe_the_cells(demo, tmp_path):
    select = GPP | {"metric": "bias"}
    bias = demo.sql(f"FROM cell_metrics WHERE {OF_GPP} AND model = 'birch'").bias
    (box,) = data_of(demo, "box", tmp_path, select=select, models="birch")
    assert [float(box[name]) for name in ("q05", "median", "q75")] == pytest.approx(
        np.percentile(bias, [5, 50, 75])
    )
    curve = data_of(demo, "density", tmp_path, select=select, models="birch")
    value, density = (
        np.array([float(row[name]) for row in curve]) for name in ("value", "density")
    )
    assert np.trapezoid(density, value) == pytest.approx(
        bias.between(value[0], value[-1]).mean(), abs=0.02
    )


def test_a_statistic_is_mapped(workspace, tmp_path):
    model, _ = two_stations(workspace)
    workspace.analyse("basic", "model:latent_heat")
    rows = data_of(workspace, "statistic", tmp_path, select={"statistic": "max"})
    assert {row["station"]: float(row["value"]) for row in rows} == pytest.approx(
        dict(zip("AB", model.max(axis=1), strict=True))
    )
    assert "Max" in vl_convert.vegalite_to_svg(
        workspace.figure("statistic", select={"statistic": "max"}).to_dict()
    )


def test_a_line_does_not_span_a_gap(workspace):
    values = np.array([1, 2, 3, np.nan, np.nan, 6, 7, 8.0]) + 50
    score(workspace, stations({"A": values}), stations({"A": values + 1}))
    svg = vl_convert.vegalite_to_svg(workspace.figure("station_series").to_dict())
    assert svg.count("mark-line role-mark") == 4


def test_hourly_flow_has_a_daily_cycle_and_a_duration_curve(workspace, tmp_path):
    flow, time = 10.0 + np.arange(48) % 24, edges("2001-01-01", 48, "h")
    for name, role, values in (("m", "model", 2 * flow), ("o", "reference", flow)):
        gauge = stations({"A": values}, time=time, attrs={"units": "m3 s-1"})
        workspace.ingest(name, gauge, role=role, variables={"streamflow": "flux"})
    workspace.evaluate("m")
    for name in ("daily_cycle", "station_daily_cycle"):
        cycle = data_of(workspace, name, tmp_path)
        assert [float(row["model_value"]) for row in cycle] == pytest.approx(2 * flow[:24])
    wettest = data_of(workspace, "flow_duration", tmp_path)[0]
    assert (wettest["exceeded"], float(wettest["reference_value"])) == ("1", 33)


def test_protocols_are_never_mixed(workspace, tmp_path):
    two_stations(workspace)
    workspace.evaluate("model", time_weights="equal")
    rows = data_of(workspace, "relative_score", tmp_path)
    assert [row["reference"] for row in rows] == ["reference", "reference (time weights equal)"]


def test_a_picture_has_the_asked_size_title_and_font(demo, tmp_path):
    options = {"select": GPP, "width": "4in", "height": "3in"}
    demo.figure("taylor", tmp_path / "t.png", dpi=150, **options)
    assert Image.open(tmp_path / "t.png").size == (600, 450)
    demo.figure("taylor", tmp_path / "t.pdf", **options)
    assert re.search(rb"MediaBox ?\[0 0 288 216\]", (tmp_path / "t.pdf").read_bytes())
    demo.figure(
        "box", tmp_path / "b.svg", title="A & B", font="serif", colours="#123456", **options
    )
    svg = (tmp_path / "b.svg").read_text(encoding="utf-8")
    assert all(text in svg for text in ("A &amp; B", 'font-family="serif"', 'fill="#123456"'))


def test_exported_names_are_not_formulas(workspace, cli, tmp_path):
    two_stations(workspace, ids=("=1+1", "</script><b>x"))
    cli("figure", "station_map", "-o", tmp_path / "map.svg")
    with (tmp_path / "map.csv").open(encoding="utf-8") as file:
        assert [row["station"] for row in csv.DictReader(file)] == ["</script><b>x", "'=1+1"]


def test_the_data_does_not_replace_another_file(workspace, cli, tmp_path):
    two_stations(workspace)
    (tmp_path / "towers.csv").write_text("id,lat\n")
    (tmp_path / "towers.png").touch()
    assert (
        "would replace"
        in cli("figure", "target", "-o", tmp_path / "towers.svg", exit_code=2).output
    )
    assert (tmp_path / "towers.csv").read_text() == "id,lat\n"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tailor", {}, "Did you mean taylor"),
        ("taylor", {"select": {"variable": "gp"}}, "Did you mean gpp"),
        ("taylor", {"select": {"season": "JJA"}}, "no taylor selector 'season'"),
        ("taylor", {"select": {"reference": "tower"}}, "Did you mean towers"),
        ("class4", {"select": {"variable": "gpp"}}, "No stored result"),
        ("taylor", {"width": "wide"}, "--width cannot be"),
        ("taylor", {"limits": (2, 1)}, "--limits"),
        ("taylor", {"colours": "rainbow"}, "--colours cannot be"),
        ("taylor", {"output": "t.gif"}, "end its name in .svg"),
        ("scorecard", {"compare": ("birch", "tern")}, "share a variable"),
    ],
)
def test_bad_requests_name_their_mend(demo, name, options, message):
    with pytest.raises(StrandlineError, match=message):
        demo.figure(name, **options)


def add_figure(workspace, query, **usermeta):
    folder = workspace.path / "figures"
    folder.mkdir(exist_ok=True)
    (folder / "mine.sql").write_text(query)
    chart = alt.Chart().mark_bar().encode(x="station:N", y="rmse:Q").properties(usermeta=usermeta)
    chart.save(folder / "mine.json")


def test_a_query_and_a_chart_file_add_a_figure_and_its_page(workspace):
    model, reference = two_stations(workspace)
    query = "SELECT variable, station, rmse FROM station_metrics ORDER BY station;"
    add_figure(workspace, query, page="Our checks", by=["variable"])
    (rows,) = workspace.figure("mine").to_dict()["datasets"].values()
    expected = np.sqrt(((model - reference) ** 2).mean(axis=1))
    assert [row["rmse"] for row in rows] == pytest.approx(expected, rel=0.02)
    assert '"page": "Our checks"' in workspace.report().read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("query", "usermeta", "message"),
    [
        ("SELECT 1; COPY (SELECT 1) TO 'x.csv'", {}, "one SELECT"),
        ("SELECT nothing FROM scores", {}, "figure mine failed"),
        ("SELECT 1 AS rmse", {"by": ["season"]}, "gives no 'season'"),
        ("SELECT 1 AS rmse", {"titel": "x"}, "Did you mean title"),
    ],
)
def test_a_broken_figure_is_named(workspace, query, usermeta, message):
    two_stations(workspace)
    add_figure(workspace, query, **usermeta)
    with pytest.raises(StrandlineError, match=message):
        workspace.figure("mine")


def test_a_plug_in_adds_a_figure(demo, monkeypatch):
    mine = Figure(
        "mine", "Mine", "SELECT DISTINCT model FROM shown", lambda view: view.chart().mark_point()
    )
    plugin = SimpleNamespace(load=lambda: mine)
    monkeypatch.setattr(library, "entry_points", lambda group: [plugin])
    (rows,) = demo.figure("mine", models="alder*").to_dict()["datasets"].values()
    assert sorted(row["model"] for row in rows) == MODELS[:2]


def test_a_cdf_counts_the_places_at_or_below_each_value(workspace, tmp_path):
    flat = np.full(3, 50.0)
    biases = {"A": 3, "B": -1, "C": 2, "D": 7}
    score(
        workspace,
        stations({k: flat + v for k, v in biases.items()}),
        stations(dict.fromkeys(biases, flat)),
    )
    rows = data_of(workspace, "cdf", tmp_path, select={"metric": "bias"})
    assert [float(row["value"]) for row in rows] == pytest.approx([-1, 2, 3, 7])
    assert [float(row["share"]) for row in rows] == [0.25, 0.5, 0.75, 1]


def test_a_regions_series_is_the_mean_of_its_stations(workspace, tmp_path):
    series = {"A": [50, 52], "B": [60, 66], "C": [90, 90]}
    sites = stations(series, lat=[40, 50, -10])
    score(workspace, sites, sites)
    select = {"region_set": "latitude", "region": "30N-60N"}
    rows = data_of(workspace, "regional_series", tmp_path, select=select)
    assert [float(row["model_value"]) for row in rows] == pytest.approx([55, 59])


def test_means_a_profile_and_a_section_show_an_error_that_grows_with_depth(workspace, tmp_path):
    depth, lat = np.array([10.0, 50, 100]), np.array([-0.5, 0.5])
    error = depth[:, None, None] / 100 + lat[:, None]
    for name, role, values in (("m", "model", 10 + error), ("o", "reference", 10.0)):
        workspace.ingest(name, daily([0, 1], lat=lat, depth=depth, thetao=values), role=role)
    workspace.evaluate("m")

    def values(name, **select):
        return [float(row["value"]) for row in data_of(workspace, name, tmp_path, select=select)]

    assert values("profile", metric="bias") == pytest.approx([0.1, 0.5, 1])
    assert values("section", metric="bias") == pytest.approx(error.ravel())
    for side, mean in (("model", 10.1), ("reference", 10), ("bias", 0.1)):
        assert np.mean(values("mean_maps", side=side)) == pytest.approx(mean)
    workspace.figure("section", tmp_path / "section.svg")
    workspace.figure("mean_maps", tmp_path / "maps.svg")
    assert "(c) m minus o" in (tmp_path / "maps.svg").read_text(encoding="utf-8")
