import gzip
import json
import re
import subprocess
import sys
from importlib.resources import files

import altair
import numpy as np
import pytest

from strandline import StrandlineError
from strandline.reports import contents
from support.samples import grid, score, tower


def index_of(report):
    text = report.read_text(encoding="utf-8")
    return json.loads(
        re.search(r'<script type="application/json" id="index">(.*?)</script>', text)[1]
    )


def test_the_demo_ends_with_the_path_of_its_report(demo_run):
    folder, printed = demo_run
    assert printed.splitlines()[-1] == str(folder / "report.html")
    assert index_of(folder / "report.html")["notes"] == []


def test_the_demo_shows_its_planted_improvement(demo):
    errors = demo.sql("FROM scores WHERE model = 'alder' AND metric = 'rmse'")
    errors = errors.pivot(index=["variable", "reference"], columns="version", values="value")
    assert len(errors) == 9
    assert (errors["2"] < errors["1"]).all()


def test_the_demo_leaves_a_folder_in_use_alone(cli, tmp_path):
    (tmp_path / "thesis.tex").touch()
    assert "holds other files" in cli("demo", tmp_path, exit_code=2).output


def test_a_report_needs_results(workspace, cli):
    workspace.ingest("model", grid(np.full((2, 2, 2), 50.0), [0, 1], [0, 1]), role="model")
    assert "strandline evaluate" in cli("report", exit_code=2).output
    assert not (workspace.path / "report.html").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_report_is_written_under_a_limit_on_address_space(workspace):
    score(workspace, tower(51 + np.arange(24.0)), tower(50 + np.arange(24.0)))
    limited = ["sh", "-c", 'ulimit -v 8000000 && exec "$@"', "sh", sys.executable]
    command = [*limited, "-m", "strandline", "--workspace", workspace.path, "report"]
    subprocess.run(command, check=True)
    assert index_of(workspace.path / "report.html")["models"] == ["model"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_picture_under_that_limit_is_an_error_and_no_crash(demo, tmp_path, monkeypatch):
    monkeypatch.setattr("resource.getrlimit", lambda _: (16 * 10**9, -1))
    with pytest.raises(StrandlineError, match="the limit here is 16 GB"):
        demo.figure("box", tmp_path / "box.svg", variables="lai")


def test_the_shipped_vega_lite_is_the_one_that_altair_writes_for():
    script = gzip.decompress((files("strandline.reports.page") / "vega.js.gz").read_bytes())
    assert script.startswith(f"/* Vega-Lite {altair.VEGALITE_VERSION.split('.')[0]}.".encode())


def test_a_large_report_shrinks_and_says_how(demo, tmp_path):
    small = demo.report(tmp_path / "small.html", variables="gpp", detail=0.001)
    (note,) = [note["text"] for note in index_of(small)["notes"] if note["variable"] == "gpp"]
    assert "cells are mapped for bias" in note
    assert "some selections of" in note
    assert small.stat().st_size < 1_500_000


def test_of_many_versions_the_newest_are_shown(workspace, monkeypatch):
    monkeypatch.setattr(contents, "MOST_MODELS", 2)
    values = 50 + np.random.default_rng(0).normal(size=(2, 3, 2, 2))
    score(workspace, *(grid(side, [0, 1], [0, 1]) for side in values))
    for version in ("m@9", "m@10"):
        workspace.ingest(version, grid(values[0], [0, 1], [0, 1]), role="model")
        workspace.evaluate(version)
    index = index_of(workspace.report())
    assert index["models"] == ["model", "m@10"]
    assert "newest 2 of 3" in index["notes"][0]["text"]
