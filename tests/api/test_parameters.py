"""Many tagged versions, their effects on the scores, and results that read well."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from strandline import StrandlineError
from support import ocean
from support.samples import tower

TRUTH = 50 + 10 * np.sin(np.arange(24.0))
OFFSETS, IDLE = [-4, -3, -1, 0, 1.5, 2, 3.5, 4.5, 5], [3, 9, 1, 5, 7, 2, 8, 4, 6]


@pytest.fixture
def members(tmp_path):
    table = pd.DataFrame({"offset": OFFSETS, "idle": IDLE, "note": "text"})
    table.insert(0, "version", [f"{number:03}" for number in range(len(table))])
    for row in table.itertuples():
        tower(TRUTH + row.offset).to_netcdf(tmp_path / f"run{row.version}.nc")
    table.to_csv(tmp_path / "members.csv", index=False)
    return table


def test_which_parameter_drives_which_score(workspace, cli, members, tmp_path):
    table = tmp_path / "members.csv"
    cli("ingest", "ppe", tmp_path / "run{version}.nc", "--role", "model", "--versions", table)
    workspace.ingest("r", tower(TRUTH), role="reference")
    words = "ppe@*", "--metric", "kge", "--label", "all years", "--format", "json"
    rows = json.loads(cli("evaluate", *words).stdout)
    assert [row["model"] for row in rows] == [f"ppe@{version}" for version in members.version]
    assert rows[3]["kge"] == pytest.approx(1)
    assert set(workspace.sql("from scores").label) == {"all years"}
    effects = workspace.sql("from parameter_effects").set_index(["metric", "parameter"])
    assert effects.slope["bias", "offset"] == pytest.approx(1)
    assert effects.spearman["bias", "idle"] == pytest.approx(stats.spearmanr(IDLE, OFFSETS)[0])
    rmse = np.abs(OFFSETS)
    within = rmse.reshape(3, 3).var(axis=1, ddof=1).mean()
    assert effects.explained["rmse", "offset"] == pytest.approx(1 - within / rmse.var(ddof=1))
    drawn = workspace.figure("parameter_effects").to_json()
    assert "offset explains" in drawn and "all years" in drawn
    maps = workspace.maps("ppe@000", "r", "latent_heat", protocol="all years")
    assert maps.bias.item() == pytest.approx(-4)
    assert "ppe" in workspace._repr_html_()


def test_a_table_of_versions_is_checked_first(workspace, members, tmp_path):
    for path, table, cause in (
        ("run000.nc", members, "files of its own"),
        ("run{number}.nc", members, "column 'number'"),
        ("run{version}.nc", members.assign(version="1"), "twice"),
    ):
        with pytest.raises(StrandlineError, match=cause):
            workspace.ingest("ppe", tmp_path / path, role="model", versions=table)
    assert workspace.datasets().empty


def test_evaluate_says_what_it_does_not_show(workspace, cli):
    workspace.ingest("m", ocean.forecast([0], 3, depth=[0.5, 50], thetao=11), role="model")
    workspace.ingest("r", ocean.daily(np.arange(5), depth=[0.5, 50], thetao=10), role="reference")
    assert "first of up to 2 layers and 3 lead days" in cli("evaluate", "m").stderr
