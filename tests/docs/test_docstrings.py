"""Every public function has an example. They run as typed, on files of the names that they use."""

import ast
import doctest
import inspect

import numpy as np
import pandas as pd
import pytest
import scipy

import strandline
from strandline import Objective, Scores, Workspace
from support.samples import edges, grid, stations

PUBLIC = {"Workspace": Workspace, "score": strandline.score, "Objective": Objective}
PUBLIC |= {"Scores": Scores, "Scores.maps": Scores.maps, "Scores.pairs": Scores.pairs}
PUBLIC |= {
    name: method
    for name, method in inspect.getmembers(Workspace, inspect.isfunction)
    if not name.startswith("_")
}
# In an order in which each finds what it needs. The others need published stores or another
# tool's setup, or take seconds to draw.
RUN = (
    "Workspace ingest draft_profile datasets show open describe_dataset published add_regions "
    "regions remove_regions evaluate pairs export_pairs maps analyse compare scorecard leaderboard "
    "history check sql sql_arrow output_path export_query export figures runs describe_run "
    "remove_runs prune_runs verify rebuild upgrade relocate remove "
    "score Scores Scores.maps Scores.pairs Objective"
)
MONTHS, CARBON = edges("2001-01-01", 120, "MS"), {"units": "g m-2 day-1"}
SEASONS = 5 + 2 * np.sin(np.arange(120) * np.pi / 6) + np.random.default_rng(0).random(120)


def examples(name):
    text = inspect.getdoc(PUBLIC[name]).partition("\nExamples\n--------\n")[2]
    return [example.source for example in doctest.DocTestParser().get_examples(text)]


@pytest.mark.parametrize("name", PUBLIC)
def test_an_example_calls_methods_as_they_are_declared(name):
    assert examples(name)
    for call in ast.walk(ast.parse("".join(examples(name)))):
        owner, _, method = ast.unparse(getattr(call, "func", call)).partition(".")
        if isinstance(call, ast.Call) and owner == "ws" and method.isidentifier():
            keywords = {keyword.arg: None for keyword in call.keywords}
            inspect.signature(PUBLIC[method]).bind(None, *call.args, **keywords)


def land(error):
    values = (SEASONS + error)[:, None, None] * np.ones((2, 2))
    data = grid(values * 10, [5.0, 15.0], [5.0, 15.0], time=MONTHS)
    return data.assign(GPP=(data.flux.dims, values, CARBON))


def write_inputs(folder):
    towers = stations({"A": SEASONS * 10, "B": SEASONS * 10}, time=MONTHS)
    towers["lat"], towers["lon"] = (own.copy(data=[5.0, 15.0]) for own in (towers.lat, towers.lon))
    soils = land(0).GPP.isel(time=0, drop=True).copy(data=[[1, 1], [2, 2]]).drop_attrs(deep=False)
    files = {"data/fluxnet/towers.nc": towers, "soil_types.nc": soils.rename("soil")}
    files |= {"fluxcom.nc": land(0).drop_vars("flux"), "archive/clm-v1/a.nc": land(2)}
    files |= {f"{name}/a.nc": land(1) for name in ("runs/v2/history", "out", "run")}
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data.to_netcdf(folder / name)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs(tmp_path)
    ws = Workspace("scores")
    ws.ingest("fluxcom", "fluxcom.nc", role="reference")
    ws.ingest("towers", "data/fluxnet", role="reference")
    for name in ("clm@1", "net@1", "net@2"):
        ws.ingest(name, "archive/clm-v1", role="model")
    ws.evaluate("clm@1", "net@*", against="towers")

    def flow(gain, offset):
        return gain * SEASONS + offset

    def gauge(values):
        return pd.Series(values, pd.date_range("2001", periods=120), name="streamflow [m3/s]")

    names = {
        "strandline": strandline, "Workspace": Workspace, "scipy": scipy, "run_model": flow,
        "simulated": land(1), "observed": land(0),
        "first_guess": gauge(flow(0.5, 10)), "gauges": gauge(flow(1, 2)),
    }  # fmt: skip
    for name in RUN.split():
        for source in examples(name):
            # Matplotlib is no dependency, so what would be plotted is computed.
            exec(
                source.replace(".plot()", ".compute()").replace(".plot.scatter", ".assign_attrs"),
                names,
            )
        if name == "scorecard":
            card = ws.scorecard("clm@2", "clm@1")
            assert "better" in repr(card) and "<table" in card._repr_html_()
            assert "clm@2 passes" in ws.check("clm@2", baseline="clm@1")._repr_markdown_()
    assert names["kge"](flow(1, 2)) == pytest.approx(1)
    assert names["result"].maps("gpp").bias.values == pytest.approx(np.ones((2, 2)))
    assert set(pd.read_csv("stations.csv").station) == {"A", "B"}
