"""The report's controls, in a real browser: by mouse, keyboard and touch."""

import shlex
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from strandline.cli import main
from support.browser import Reader
from support.demo import NOT_IN_THE_DEMO
from support.samples import grid, score

GPP = {"page": "Variable", "variable": "gpp"}
TOWERS = {"page": "Variable", "variable": "latent_heat", "reference": "towers"}
TEMPERATURE = {"page": "Variable", "variable": "temperature"}
VIEWS = [
    {"page": "Overview"},
    {"page": "Method"},
    {"page": "Comparison"},
    {"page": "Comparison", "comparison": "petrel against tern"},
    TOWERS | {"model": "birch"},
    TOWERS | {"page": "Station"},
    TEMPERATURE | {"layer": "500m", "lead_day": 3},
    TEMPERATURE | {"reference": "ocean-observations"},
    {"page": "Variable", "variable": "sea_surface_temperature"},
    GPP,
]


def assert_same_rows(drawn, found, name):
    """The page holds five digits, and four of a map's cells."""
    assert len(found) == len(drawn), name
    shared = [column for column in drawn if column in found and column != "time"]
    assert shared, name
    for column in shared:
        ours, theirs = (table[column].dropna() for table in (drawn, found))
        if pd.api.types.is_numeric_dtype(theirs):
            expected = pytest.approx(np.sort(theirs.astype(float)), rel=6e-4, abs=1e-12)
            assert np.sort(ours.astype(float)) == expected, (name, column)
        else:
            assert sorted(map(str, ours)) == sorted(filter(None, map(str, theirs))), (name, column)


def test_every_query_and_command_gives_what_is_drawn(reader, demo, tmp_path):
    seen = set()
    for view in VIEWS:
        page = reader.open(**view)
        for card in page.locator("figure").all():
            name = card.get_attribute("id").removeprefix("figure-")
            if name in seen:
                continue
            seen.add(name)
            drawn = pd.read_csv(reader.saved(name, "Save data"))
            card.locator("summary").click()
            queried = demo.sql(card.locator(".query", has_text="FROM").inner_text())
            assert_same_rows(drawn, queried, name)

            program, *words, output = shlex.split(card.locator(".command").inner_text())
            path = tmp_path / output.replace(".pdf", ".svg")
            result = CliRunner().invoke(main, [*words, str(path)], catch_exceptions=False)
            assert (program, result.exit_code) == ("strandline", 0), result.output
            assert_same_rows(drawn, pd.read_csv(path.with_suffix(".csv")), name)
            for label in card.locator(".role-legend-label text").all_text_contents():
                assert f">{label}<" in path.read_text(encoding="utf-8"), name
    assert seen == set(demo.figures().name) - NOT_IN_THE_DEMO


def test_a_choice_changes_only_its_own_figure_and_keeps_the_focus(reader):
    page = reader.open(**GPP)
    page.focus("#figure-cell_map select[name=metric]")
    for metric in ("rmse", "overall_score"):
        page.keyboard.press("ArrowDown")
        assert reader.settled().input_value("#figure-cell_map select[name=metric]") == metric
    assert page.input_value("#figure-box select[name=metric]") == "bias"
    picture = ElementTree.parse(reader.saved("cell_map", "Save figure"))
    assert len(picture.findall(".//{*}image")) == 3


def test_nothing_takes_the_place_of_a_choice_without_a_word(reader):
    page = reader.open(**GPP, model="tern", reference="gone")
    said = " ".join(page.locator("main > .note").all_inner_texts())
    assert all(words in said for words in ("Model “tern” is not", "“gone” is not", "invented"))
    assert "tern" not in page.inner_text("#selectors")

    reader.open(**TEMPERATURE, layer="500m")
    assert page.locator("#figure-cell_map").count() == 0
    assert "For layer 541 m (“500m”), this report lacks" in page.inner_text("main")
    reader.open(**TEMPERATURE, lead_day=3)
    assert page.locator("section > .note", has_text="Map by cell").inner_text().endswith("1, 10.")


def test_the_keyboard_reads_values_and_back_returns_to_the_place(reader):
    page = reader.open(**TOWERS, model="birch")
    page.focus("#figure-metric_table .chart")
    page.keyboard.press("ArrowRight")
    assert "stations count equally" in reader.tooltip()["How"]

    page.focus("#figure-station_map .chart")
    place = page.evaluate("scrollY")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert reader.settled().inner_text("h1").endswith("at Tower-02")
    page.go_back()
    assert reader.settled().evaluate("scrollY") == place > 500

    page.focus("#figure-station_table th button:text('Bias')")
    page.keyboard.press("Enter")
    biases = page.locator("#figure-station_table td[abbr=Bias]").all_inner_texts()
    assert len(biases) == 39 and biases == sorted(biases, key=float)


def test_a_scorecards_interval_is_in_percent(reader):
    page = reader.open(page="Comparison")
    page.focus("#figure-scorecard .chart")
    page.keyboard.press("ArrowDown")
    assert reader.tooltip()["Interval"].count("%") == 2


def test_a_tap_reads_one_cell_of_a_zoomed_map(browser, workspace):
    lat, lon = np.arange(0.5, 60), np.arange(0.5, 60)
    truth, error = np.full((2, 60, 60), 50.0), lat[:, None] + lon / 50
    score(workspace, grid(truth + error, lat, lon), grid(truth, lat, lon))
    reader = Reader(browser, workspace.report(), width=420, touch=True)
    page = reader.open(page="Variable")
    page.locator("#figure-metric_table .mark-text.role-mark text").first.tap()
    assert reader.tooltip()["Row"].startswith("Percent bias")

    for _ in range(3):  # an eighth of the map is left, from 26.25° to 33.75°
        page.tap("#figure-cell_map [aria-label='Zoom in']")
    page.locator("#figure-cell_map .chart").scroll_into_view_if_needed()
    plot = page.locator("#figure-cell_map .background").first.bounding_box()
    page.touchscreen.tap(plot["x"] + plot["width"] / 6, plot["y"] + plot["height"] * 0.3)
    assert reader.tooltip() == {"Place": "31.5°N, 27.5°E", "Value": "32.05 W m⁻²", "Pairs": "2"}
    page.keyboard.press("ArrowUp")
    assert reader.tooltip()["Place"] == "32.5°N, 27.5°E"

    middle = plot["x"] + plot["width"] / 2, plot["y"] + plot["height"] * 0.3
    page.mouse.move(*middle)
    page.mouse.down()
    page.mouse.move(middle[0] - plot["width"] / 3, middle[1], steps=3)  # by 2.5°
    page.mouse.up()
    page.mouse.move(*middle)
    assert reader.tooltip()["Place"] == "31.5°N, 32.5°E"

    assert reader.problems == []
