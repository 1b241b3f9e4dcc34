"""Suites that roll up, and the command `benchmark`. Every test names its own --from."""

import json

import numpy as np
import pytest
from pytest import approx

from strandline.api.references import standard_references
from strandline.catalog.registry import Registry
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.config.suites import load_suite
from support.monthly import add, maps, rows

SUITE = """
scores: [bias_score]
rollup:
  Stocks:
    Soil: {variable: soil_carbon, weight: 3, references: {a: 1, b: 4, absent: 5}}
    Plants: {variable: biomass, references: [a]}
  Leaves:
    lai: {references: [a]}
  Water:
    runoff: {references: [a]}
"""
TWICE = """
rollup:
  Carbon:
    Squares: {variable: gpp, options: {metrics: [index_agreement]},
      scores: [index_agreement], references: [a]}
    Match: {variable: gpp, options: {metrics: [mia]}, scores: [mia], references: [a]}
"""
GPP = np.random.default_rng(3).uniform(1, 9, (24, 3, 2))


def stocks(soil, plants=1, leaves=1):
    flat = np.ones((3, 2))
    return maps(
        cSoil=("kg m-2", soil * flat), cVeg=("kg C m-2", plants * flat), lai=("1", leaves * flat)
    )


def test_leaves_that_share_a_run_keep_each_others_metrics(workspace, tmp_path):
    (suite := tmp_path / "mine.yaml").write_text(TWICE)
    add(workspace, "m", maps(gpp=("g m-2 day-1", GPP)), "model")
    add(workspace, "a", maps(gpp=("g m-2 day-1", GPP)))
    workspace.evaluate("m", suite=suite)
    leaves = rows(workspace, "SELECT title, score FROM rollup WHERE reference = 'a'")
    assert {row["title"]: row["score"] for row in leaves} == approx({"Squares": 1, "Match": 1})
    assert set(workspace.evaluate("m*", suite=suite).status) == {"up to date"}


def test_weights_roll_up_and_what_is_not_scored_shows_in_the_coverage(workspace, tmp_path):
    (suite := tmp_path / "mine.yaml").write_text(SUITE)
    add(workspace, "m", stocks(4, 2, 3), "model")
    add(workspace, "a", stocks(2))
    add(workspace, "b", stocks(8))
    workspace.evaluate("m", suite=suite)
    workspace.evaluate("m", against="a", weights="none")  # another protocol, which does not count
    found = {
        (row["category"], row["variable"], row["reference"]): (row["score"], row["coverage"])
        for row in rows(workspace, "FROM rollup")
    }
    soil = (np.exp(-1) + 4 * np.exp(-0.5)) / 5
    category = (3 * soil + np.exp(-1)) / 4
    assert found["Stocks", "soil_carbon", "b"] == approx((np.exp(-0.5), 1))
    assert found["Stocks", "soil_carbon", None] == approx((soil, 0.5))
    assert found["Stocks", None, None] == approx((category, 2.5 / 4))
    assert found[None, None, None] == approx(((category + np.exp(-2)) / 2, (2.5 / 4 + 1) / 3))
    (path,) = workspace.export(tmp_path / "cmec.json", layout="cmec")
    results = json.loads(path.read_text())["RESULTS"]["global"]["m"]
    assert results["Stocks::Soil"] == {"Overall Score": approx(soil)}


@pytest.mark.parametrize("name", ["ilamb", "iomb"])
def test_the_standard_suites_name_only_what_exists(name):
    variables = {one.variable.id for one in Registry().definitions()}
    for leaf in load_suite(name).rollup:
        Options.parse(leaf.options)
        assert leaf.variable in variables
        assert all(len(sha1) == 40 for sha1 in standard_references()[leaf.reference].files.values())


@pytest.fixture
def history(tmp_path):
    (folder := tmp_path / "case" / "lnd" / "hist").mkdir(parents=True)
    maps(gpp=("g m-2 day-1", GPP)).to_netcdf(folder / "gpp.nc")
    (tmp_path / "root").mkdir()
    return folder


def test_one_broken_reference_does_not_stop_the_rest(cli, workspace, history, tmp_path):
    for source in ("FLUXCOM", "WECANN"):
        (tmp_path / "root/DATA/gpp" / source).mkdir(parents=True)
    maps(gpp=("g m-2 day-1", GPP)).to_netcdf(tmp_path / "root/DATA/gpp/FLUXCOM/gpp.nc")
    (tmp_path / "root/DATA/gpp/WECANN/gpp.nc").write_text("<html>Not found</html>")
    said = cli("benchmark", str(history), "--from", str(tmp_path / "root")).output
    assert "Scored 1 of the 90" in said and "checksum=differs" in said
    assert "WECANN-1-0_gpp: " in said and "lacks Fluxnet-2015/" in said
    (leaf,) = rows(workspace, "FROM rollup WHERE reference IS NOT NULL")
    assert (leaf["model"], leaf["score"], leaf["is_pinned"]) == ("case", approx(1), False)
    assert "Benchmark" in (workspace.path / "report.html").read_text("utf-8")


def test_with_no_reference_the_model_is_shown_alone(workspace, history, tmp_path):
    with pytest.raises(StrandlineError, match="is no folder"):
        workspace.benchmark(history, root=tmp_path / "typo")
    workspace.benchmark(history, root=tmp_path / "root", output=tmp_path / "alone.html")
    assert "Means and totals" in (tmp_path / "alone.html").read_text("utf-8")
    assert not rows(workspace, "FROM runs")
