"""The report in a real browser, with no network."""

import shlex

import numpy as np
import pandas as pd
from click.testing import CliRunner

from strandline.cli import main
from support.browser import Reader
from support.demo import NOT_IN_THE_DEMO
from support.samples import ATTRS, stations

MARKUP = "</script><b>x"


def drawn_figures(page):
    """The names of a view's figures, each of which must show marks or rows."""
    empty = ".panel:not(:has(svg .role-mark > *, tbody tr))"
    assert page.locator(empty).count() == 0, page.url
    names = page.locator("figure").evaluate_all("all => all.map(figure => figure.id)")
    return {name.removeprefix("figure-") for name in names}


def visit_every_view(reader):
    seen = set()
    links = reader.open().locator("nav a").evaluate_all("all => all.map(link => link.hash)")
    for link in links:
        page = reader.visit(link)
        seen |= drawn_figures(page)
        for name in ("reference", "comparison"):
            for other in range(1, page.locator(f"#selectors select[name={name}] option").count()):
                seen |= drawn_figures(reader.choose("#selectors", name, index=other))
                seen |= visit_a_station(reader)
        seen |= visit_a_station(reader)
    return seen


def visit_a_station(reader):
    link = reader.page.get_by_text("One station at a time")
    if not link.count():
        return set()
    back = "#" + reader.page.url.partition("#")[2]
    link.click()
    seen = drawn_figures(reader.settled())
    reader.visit(back)
    return seen


def test_every_view_of_the_demo_draws_offline(reader, demo):
    assert visit_every_view(reader) == set(demo.figures().name) - NOT_IN_THE_DEMO


def test_every_view_of_real_files_draws_offline(browser, shared, workspace):
    data = shared / "data" / "openbench"
    for name in ("colm_grid", "colm_stations"):
        workspace.ingest(name, data / name, role="model")
    for name in ("fluxcom", "plumber2"):
        workspace.ingest(name, data / name, role="reference")
    workspace.evaluate("colm_grid", "colm_stations")
    reader = Reader(browser, workspace.report())
    seen = visit_every_view(reader)
    assert {"score_table", "cell_map", "station_map", "station_series", "taylor"} <= seen
    assert not {"lead_error", "class4", "history"} & seen
    assert reader.problems == []


def test_selectors_change_the_view_and_its_link(browser, reader, demo):
    page = reader.open(page="Variable", variable="gpp")
    assert page.locator("#figure-cell_map h4").all_inner_texts() == ["alder@1", "alder@2", "birch"]
    reader.choose("#figure-cell_map", "metric", value="rmse")
    reader.choose("#selectors", "model", value="birch")
    reader.choose("#figure-class_table", "season", value="JJA")

    colleague = Reader(browser, demo.path / "report.html").visit("#" + page.url.partition("#")[2])
    assert colleague.locator("#figure-cell_map h4").all_inner_texts() == ["birch"]
    assert "Root mean squared error" in colleague.text_content("#figure-cell_map .role-legend")
    assert colleague.input_value("#figure-class_table select[name=season]") == "JJA"
    assert "2011-01-01 to 2020-12-31" in colleague.inner_text(".sample")


def test_layer_lead_day_and_region_are_selectors(reader):
    page = reader.open(page="Variable", variable="temperature", reference="ocean-reanalysis")
    tables = {page.text_content("#figure-metric_table svg")}
    for selector in ("layer", "lead_day"):
        reader.choose("#selectors", selector, index=1)
        tables.add(page.text_content("#figure-metric_table svg"))
    assert len(tables) == 3

    before = reader.open(page="Overview").text_content("#figure-seasonal_portrait svg")
    reader.choose("#figure-seasonal_portrait", "region", index=1)
    assert page.text_content("#figure-seasonal_portrait svg") != before


def test_a_dot_tells_its_value_and_leads_to_its_station(reader, demo):
    page = reader.open(page="Variable", variable="latent_heat", reference="towers", model="birch")
    assert "1 left out (Tower-40)" in page.inner_text(".sample")
    dot = page.locator("#figure-station_map .mark-symbol.role-mark path").last
    dot.hover()
    tooltip = page.inner_text("#vg-tooltip-element")
    bias, n = demo.sql("""
        SELECT bias, n FROM station_metrics
        WHERE model = 'birch' AND variable = 'latent_heat' AND station = 'Tower-39'""").iloc[0]
    assert f"{bias:.4g} W m⁻²".replace("-", "−") in tooltip
    assert f"{n:.0f}" in tooltip
    dot.click()
    assert reader.settled().inner_text("h1").endswith("at Tower-39")


def test_a_phone_needs_no_sideways_scrolling(browser, demo):
    reader = Reader(browser, demo.path / "report.html", width=400)
    for state in ({}, {"page": "Variable", "variable": "gpp"}):
        assert reader.open(**state).evaluate("document.documentElement.scrollWidth") == 400
    table = reader.open(page="Station").locator("#figure-station_scores .panel")
    assert table.evaluate("panel => panel.scrollWidth <= panel.clientWidth")


def test_a_comparison_opens_on_the_scorecard(browser, demo, tmp_path, monkeypatch):
    report = demo.report(tmp_path / "a b [ü].html", compare=("alder@2", "alder@1"), variables="gpp")
    page = Reader(browser, report).open()
    assert drawn_figures(page) == {"scorecard", "change_sources", "difference_map"}
    assert "alder@2 against alder@1" in page.inner_text("#selectors")
    assert "better" in page.text_content("#figure-scorecard svg")
    assert str(demo.path.parent) not in report.read_text(encoding="utf-8")
    assert "in the folder that holds the workspace" in page.text_content("#figure-scorecard")
    monkeypatch.chdir(demo.path.parent)
    _, *words, _ = shlex.split(page.text_content("#figure-scorecard .command"))
    CliRunner().invoke(main, [*words, str(tmp_path / "card.csv")])
    assert pd.read_csv(tmp_path / "card.csv").variable.tolist() == ["gpp", "gpp"]


def test_names_stay_text(browser, workspace):
    rng = np.random.default_rng(0)
    names = [MARKUP, "=1+1", "<!--", "__proto__", "⟦unit⟧", "a\"\\'b"]
    for name, role in (("m", "model"), ("o", "reference")):
        series = stations({name: 50 + rng.normal(size=24) for name in names}, attrs=ATTRS)
        workspace.ingest(name, series, role=role, tags={"note": MARKUP})
    workspace.evaluate("m")
    reader = Reader(browser, workspace.report())
    for name in names:
        page = reader.open(page="Station", station=name)
        assert page.inner_text("h1").endswith(f" at {name}")
    page = reader.open(page="Variable")
    page.locator("#figure-station_map .mark-symbol.role-mark path").nth(1).hover()
    assert MARKUP in page.inner_text("#vg-tooltip-element")
    assert page.locator("b").count() == 0
    assert reader.problems == []


def test_a_saved_figure_names_the_options_that_changed_its_values(browser, workspace):
    for name, role, first in (("m", "model", 51), ("o", "reference", 50)):
        workspace.ingest(name, stations({"A": first + np.arange(24.0)}), role=role)
    workspace.evaluate("m", average_over="global")
    reader = Reader(browser, workspace.report())
    reader.open(page="Station")
    picture = reader.saved("station_series", "Save figure").read_text(encoding="utf-8")
    assert "against o: scored with --average-over global" in picture
    assert reader.problems == []
