"""Importing ILAMB's .cfg, and ilamb3's YAML and folder."""

import numpy as np
import pytest
from pytest import approx

from support.monthly import add, maps, rows

CFG = """
[h1: Carbon]
bgcolor = "#ECFFE6"
[h2: Biomass]
variable = "biomass"
weight = 5
[Mine]
source = "DATA/biomass/Mine/b.nc"
scale_factor = 0.5 # to carbon
weight = 3
[Thurner]
source = "DATA/biomass/Thurner/biomass_0.5x0.5.nc"
[h2: Carbon Dioxide]
[NOAA]
ctype = "ConfCO2"
"""
GPP = "FLUXCOM-1/obs4MIPs_MPI-BGC-BGI_FLUXCOM-1_mon_gpp_gn_v20260302.nc"
STUDY = f"""
Carbon:
  GPP:
    FLUXCOM-1:
      sources: {{gpp: {GPP}}}
      relationships: {{pr: pr/Mine/pr.nc}}
      transforms: [{{select_time: {{vmin: 2001-01, vmax: 2001-12}}}}]
    Gone:
      sources: {{gpp: gone.nc}}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("ILAMB_ROOT", str(tmp_path / "root"))
    monkeypatch.setenv("STRANDLINE_DATA", str(tmp_path / "shared"))

    def to_file(path, **variables):
        (file := tmp_path / "root" / path).parent.mkdir(parents=True)
        maps(**variables).to_netcdf(file)

    return to_file


def test_a_cfg_brings_its_weights_and_factors(workspace, tmp_path, write):
    stock = np.arange(1.0, 7).reshape(3, 2)
    write("DATA/biomass/Mine/b.nc", biomass=("Mg ha-1", 20 * stock))
    write("DATA/biomass/Thurner/biomass_0.5x0.5.nc", biomass=("kg m-2", 2 * stock))
    (tmp_path / "mine.cfg").write_text(CFG)
    log = workspace.import_setup(tmp_path / "mine.cfg").set_index("item")
    assert "ConfCO2" in log.detail["Carbon Dioxide, NOAA"]
    add(workspace, "m", maps(cVeg=("kg C m-2", stock)), "model")
    workspace.evaluate("m", suite="mine")
    (whole,) = rows(workspace, "FROM rollup WHERE category IS NULL")
    # Against twice the stock, the bias scores exp(-1/2), and the pattern 4 / (2 + 1/2)².
    assert whole["score"] == approx((3 + (np.exp(-0.5) + 0.64) / 2) / 4)


def test_a_study_brings_its_relationships_and_periods(workspace, tmp_path, write):
    values = np.random.default_rng(0).uniform(1, 9, (24, 3, 2))
    gpp, rain = ("g m-2 day-1", values), ("mm day-1", values)
    write(f"0.1/{GPP}", gpp=gpp)
    write("0.1/pr/Mine/pr.nc", pr=rain)
    (tmp_path / "study.yaml").write_text(STUDY)
    log = workspace.import_setup(tmp_path / "study.yaml").set_index("item")
    assert "gone.nc is neither" in log.detail["GPP, Gone"]
    add(workspace, "m", maps(gpp=gpp, pr=rain), "model")
    assert list(workspace.evaluate("m", suite="study").n) == [12 * 6]
    assert rows(workspace, "SELECT DISTINCT driver FROM relationships") == [
        {"driver": "precipitation"}
    ]
    assert workspace.import_setup(tmp_path / "root").set_index("item").detail["FLUXCOM-1"] == "gpp"
