import argparse
import csv
import json
import runpy
import subprocess
import sys

import numpy as np
import pytest
import yaml

from strandline import Workspace
from strandline.common.errors import StrandlineError
from strandline.compat.importers.includes import read_with_includes
from strandline.compat.importers.python_formula import translate
from strandline.config.suites import load_suite
from support.files import save, tower
from support.samples import grid, rows_of


def write(path, **variables):
    """A 2 x 2 grid for January and February 2001; each variable is (values of the two, attrs)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    dataset = grid(np.zeros((2, 2, 2)), [-45, 45], [-90, 90])
    for name, (values, attrs) in variables.items():
        dataset[name] = dataset.flux.dims, np.ones((2, 2, 2)) * np.c_[values][..., None], attrs
    dataset.drop_vars("flux").to_netcdf(path)


@pytest.fixture
def setup(tmp_path, monkeypatch):
    """With equal time weights the model is 4 W m-2 too high."""
    folder = tmp_path / "set up [é] {x}"
    write(folder / "runs/hist_2001.nc", A=([10, 20], {}), B=([2, 6], {}))
    write(folder / "runs/other_2001.nc", A=([500, 500], {}), B=([0, 0], {}))
    write(folder / "refs/Heat/Latent_Heat/FLUXCOM/le.nc", le=([10, 20], {"units": "W/m2"}))
    monkeypatch.setenv("OPENBENCH_HOME", str(tmp_path))
    return folder


CURRENT = """
project: {name: demo, years: [2001, 2001], tim_res: Month, IGBP_groupby: true, num_cores: 4}
evaluation: {variables: [Latent_Heat]}
reference: {data_root: refs, Latent_Heat: FLUXCOM}
simulation: !include sims/*.yaml
metrics: [RMSE, index_agreement, NoSuchMetric]
statistics: {enabled: true, items: [ANOVA]}
"""
SIMULATIONS = """
_defaults: {data_groupby: Year, prefix: hist_, variables: {Latent_Heat: {varunit: w m-2}}}
run1:
  model: unheard-of
  root_dir: runs
  variables: {latent_heat: {compute: "ds['A'] + ds['B']"}}
"""


def current(setup, config=CURRENT, simulations=SIMULATIONS):
    (setup / "sims").mkdir(exist_ok=True)
    (setup / "sims/a.yaml").write_text(simulations)
    (setup / "openbench.yaml").write_text(config)
    return setup / "openbench.yaml"


def test_a_current_configuration_imports_and_lists_what_it_leaves(setup, workspace, cli):
    rows = json.loads(cli("import", current(setup), "--format", "json").stdout)
    assert [row["item"] for row in rows if row["status"] == "not carried over"] == [
        "metric NoSuchMetric", "IGBP_groupby: True", "statistics: ANOVA",
    ]  # fmt: skip
    assert load_suite("demo", workspace.path).options["metrics"] == ("rmse", "index_agreement")
    assert workspace.evaluate(suite="demo").bias.tolist() == pytest.approx([4])
    assert "--replace" in cli("import", setup / "openbench.yaml", exit_code=2).stderr
    cli("import", setup / "openbench.yaml", "--replace")


def namelist(groups):
    return "".join(
        f"&{name}\n" + "".join(f"  {key} = {value}  # note\n" for key, value in group.items())
        for name, group in groups.items()
    )


@pytest.mark.parametrize(
    ("end", "dump"), [("json", json.dumps), ("yaml", yaml.safe_dump), ("nml", namelist)]
)
def test_the_older_tree_imports_in_each_format(setup, workspace, end, dump):
    files = {
        "main": {
            "general": {
                "basename": "old", "syear": 2001, "eyear": 2001, "compare_tim_res": "month",
                "weight": "None", "min_lat": 0, "reference_nml": f"./nml/ref.{end}",
                "simulation_nml": f"./nml/sim.{end}",
            },
            "evaluation_items": {"Latent_Heat": True, "Sensible_Heat": False},
            "metrics": {"RMSE": True, "MIA": False},
        },
        "sim": {"general": {"Latent_Heat_sim_source": "run1"},
                "def_nml": {"run1": f"nml/run.{end}"}},
        "run": {"general": {"model_namelist": f"nml/model.{end}", "root_dir": "./runs/",
                            "data_groupby": "year", "prefix": "hist_", "suffix": ""}},
        "model": {"Latent_Heat": {"varname": "A", "varunit": "MJ m-2 day-1"}},
        "ref": {"general": {"Latent_Heat_ref_source": "obs"}, "def_nml": {"obs": f"nml/obs.{end}"}},
        "obs": {
            "general": {"root_dir": "refs", "data_type": "grid", "data_groupby": "single",
                        "syear": "", "eyear": "", "timezone": "", "fulllist": ""},
            "Latent_Heat": {"sub_dir": "Heat/Latent_Heat", "prefix": "le", "varname": "le"},
        },
    }  # fmt: skip
    (setup / "nml").mkdir()
    for name, groups in files.items():
        (setup / f"nml/{name}.{end}").write_text(dump(groups))
    workspace.import_setup(setup / f"nml/main.{end}")
    result = workspace.evaluate(suite="old")
    assert (result.n[0], result.bias[0]) == (4, pytest.approx(15e6 / 86400 - 15))
    assert load_suite("old", workspace.path).options["weights"] == "none"


def test_a_unit_that_the_file_contradicts_fails_that_dataset_alone(setup, workspace):
    overrides = "overrides: {FLUXCOM: {sub_dir: Heat/Latent_Heat/FLUXCOM, data_groupby: single, "
    overrides += "variables: {Latent_Heat: {prefix: le, varname: le, varunit: MJ m-2 day-1}}}}, "
    with pytest.raises(StrandlineError, match=r"FLUXCOM: .*'W/m2' by the file"):
        workspace.import_setup(
            current(setup, CURRENT.replace("data_root", overrides + "data_root"))
        )
    assert workspace.datasets().name.tolist() == ["run1"]


def test_an_import_that_brings_nothing_leaves_no_workspace(setup, tmp_path):
    workspace = Workspace(tmp_path / "new")
    config = CURRENT.replace("data_root: refs", "data_root: gone")
    with pytest.raises(StrandlineError, match="no dataset to import"):
        workspace.import_setup(current(setup, config, SIMULATIONS.replace("w m-2", "K")))
    assert not workspace.path.exists()


@pytest.mark.parametrize(
    ("include", "message"),
    [("openbench.yaml", "leads back"), ("../outside.yaml", "outside"), ("none*", "no file")],
)
def test_includes_stay_within_the_setup(setup, workspace, include, message):
    with pytest.raises(StrandlineError, match=message):
        workspace.import_setup(current(setup, CURRENT.replace("sims/*.yaml", include)))


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        ("-ds['a'] / 2.5e6", ["(-a) / 2500000.0"]),
        ("ds['a'] - (ds['b'] - ds['x-y'])", ["a - (b - `x-y`)"]),
        ("np.sqrt(ds['u'] ** 2)", ["sqrt(u ^ 2.0)"]),
        ("(ds['a'] * ds['w']).sum('soil')", ["sum(a * w, soil)"]),
        ("ds['a'].isel(z=1) if 'z' in ds['a'].dims else ds['a']", ["a[z=1]", "a"]),
        ("x = ds['a'].fillna(0); x.where(x > 1)", ["where(total(a, 0.0) > 1.0, total(a, 0.0))"]),
        ("(a if 'a' in ds else b) + (c if 'c' in ds else d)", ["a + c", "a + d", "b + c", "b + d"]),
        ("value * 12 - b", ["(v * 12.0) - b"]),
    ],
)
def test_python_arithmetic_is_translated(source, formulas):
    assert translate(source, "v") == formulas


@pytest.mark.parametrize(
    "source",
    [
        "open('made', 'w')", "import os", "ds['a'].to_netcdf('made')", "ds['a'] if 1 else ds['b']",
        "ds['a'].sum('z', skipna=False)", "[x for x in ds]", "", "(" * 2000, "-" * 2900 + "a",
        "ds['a'] * 2 if 'flag' in ds else ds['a']", "a = ds['a']; " + "a = a + a; " * 60 + "a",
    ],
    ids=lambda source: source[:20],
)  # fmt: skip
def test_other_python_is_refused_and_never_run(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StrandlineError):
        translate(source)
    assert not list(tmp_path.iterdir())


def test_an_ilamb_tree_gives_a_reference_for_each_source(tmp_path, workspace):
    root, flux = tmp_path / "ILAMB", {"units": "W m-2"}
    write(root / "DATA/hfls/FLUXCOM/le.nc", le=([1, 1], flux))
    write(root / "DATA/hfls/FLUXCOM/le_old.nc", le=([2, 2], flux))
    write(root / "DATA/nee/FLUXCOM/nee.nc", nee=([1, 1], {"units": "g m-2 d-1"}))
    write(root / "DATA/mrro/Dai/basins.nc", basin_index=([1, 1], {}))
    write(root / "MODELS/mine/hfls.nc", hfls=([5, 5], flux))
    rows = workspace.import_setup(root).set_index("item")
    assert sorted(rows.detail["FLUXCOM"].split(", ")) == ["latent_heat", "nee"]
    assert rows.status["mrro/Dai/basins.nc"] == "not carried over"
    assert sorted(workspace.evaluate(suite="ilamb").bias) == pytest.approx([3, 4])


def test_an_intake_catalog_is_read_without_running_anything(setup, workspace):
    flux = {"units": "W m-2"}
    write(setup / "data/v2_2001.nc", hfls=([3, 3], flux))
    write(setup / "data/obs.nc", hfls=([1, 1], flux))
    marker = setup / "made"
    sources = {
        "model": {
            "driver": "netcdf", "metadata": {"role": "model"},
            "parameters": {"v": {"default": "v2"}},
            "args": {"urlpath": "{{ CATALOG_DIR }}/data/{{v}}_{year:d}.nc", "chunks": {}},
        },
        "more": {"driver": "yaml_file_cat", "args": {"path": "{{ CATALOG_DIR }}/second.yaml"}},
        "again": {"driver": "yaml_file_cat", "args": {"path": "catalog.yaml"}},
        "code": {"driver": "os.mkdir", "args": {"path": str(marker)}},
        "shell": {"driver": "netcdf", "args": {"urlpath": "{{ p }}"},
                  "parameters": {"p": {"default": f"shell(mkdir '{marker}')"}}},
        "template": {"driver": "netcdf", "args": {"urlpath": "{{ env('HOME') }}/a.nc"}},
    }  # fmt: skip
    second = {
        "version": 2,
        "data": {"ab12": {"kwargs": {"url": "data/obs.nc"}}},
        "entries": {"obs": {"reader": "intake.readers.readers:XArrayDatasetReader",
                            "kwargs": {"args": ["{data(ab12)}"], "decode_times": False}}},
    }  # fmt: skip
    (setup / "catalog.yaml").write_text(yaml.safe_dump({"sources": sources}))
    (setup / "second.yaml").write_text(yaml.safe_dump(second))
    rows = workspace.import_setup(setup / "catalog.yaml")
    assert set(rows.item[rows.status == "not carried over"]) == {
        "again", "code", "shell", "template", "more.obs: decode_times",
    }  # fmt: skip
    assert not marker.exists()
    assert workspace.evaluate(suite="catalog").bias.tolist() == pytest.approx([2])

    other = Workspace(setup / "other")
    other.import_setup(workspace.path / "catalog/model.yaml")
    assert other.datasets().role.tolist() == ["model"]


def test_the_benchmark_configurations_give_the_golden_values(shared, tmp_path):
    bench, workload = shared / "bench", tmp_path / "workload"
    subprocess.run(
        [sys.executable, bench / "make_land.py", workload, "--scale", "small"], check=True
    )
    configure = runpy.run_path(str(bench / "run_openbench.py"))["configure"]
    manifest = json.loads((workload / "manifest.json").read_text())
    arguments = argparse.Namespace(
        workload=workload, cores=1, no_plots=True, dask=False, all_metrics=False
    )
    with (bench / "golden/land-small.csv").open() as file:
        golden = [row for row in csv.DictReader(file) if row["where"] == "global"]
    for name in ("grid", "daily-stations"):
        work = tmp_path / name
        workspace = Workspace(work / "workspace")
        work.mkdir()
        workspace.import_setup(
            configure(arguments, manifest["cases"][name], manifest["datasets"], work)
        )
        workspace.evaluate(suite="case")
        found = {
            (r["reference"], r["metric"]): r["mean"] for r in rows_of(workspace, "FROM scores")
        }
        expected = {
            (row["reference"], row["metric"]): float(row["spec_value"])
            for row in golden
            if row["case"] == name and row["metric"] in ("bias", "rmse", "kge", "overall_score")
        }
        assert len(expected) >= 4
        assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_references_of_one_native_name_are_told_apart_by_their_files(setup, workspace):
    write(setup / "refs/crops/m.nc", Band1=([2000, 2000], {}))
    write(setup / "refs/crops/r.nc", Band1=([5000, 5000], {}))
    write(setup / "crops/y.nc", maize_yield=([3, 3], {"units": "t/ha"}), rice=([3, 3], {}))
    band = {"varname": "Band1", "varunit": "kg ha-1"}
    crops = {"Crop_Yield_Maize": band | {"prefix": "m"}, "Crop_Yield_Rice": band | {"prefix": "r"}}
    entry = {"root_dir": "refs/crops", "data_groupby": "Single", "years": [2001, 2001]}
    (setup / "refs.yaml").write_text(yaml.safe_dump({"obs_LowRes": entry | {"variables": crops}}))
    rice = {"varname": "absent", "fallbacks": [{"varname": "rice", "varunit": "t ha-1"}]}
    config = {
        "project": {"name": "crops", "years": [2000, 2001]},
        "evaluation": {"variables": list(crops)},
        "reference": dict.fromkeys(crops, "obs"),
        "simulation": {"run": {"root_dir": "crops", "data_groupby": "single", "prefix": "y",
                               "variables": {"Crop_Yield_Rice": rice}}},
    }  # fmt: skip
    (setup / "crops.yaml").write_text(yaml.safe_dump(config))
    rows = workspace.import_setup(setup / "crops.yaml", references=setup / "refs.yaml")
    assert "obs, Crop_Yield_Rice: years" in rows.item.tolist()
    result = workspace.evaluate(suite="crops")
    assert dict(zip(result.variable, result.bias, strict=True)) == pytest.approx(
        {"maize_yield": 1, "rice_yield": -2}
    )


def test_intake_s_catalog_folder_ends_with_a_slash(setup, workspace):
    write(setup / "data/obs.nc", hfls=([1, 1], {"units": "W m-2"}))
    source = {"driver": "netcdf", "args": {"urlpath": "{{ CATALOG_DIR }}data/obs.nc"}}
    (setup / "catalog.yaml").write_text(yaml.safe_dump({"sources": {"obs": source}}))
    assert workspace.import_setup(setup / "catalog.yaml").status.tolist() == ["reference", "suite"]


def test_a_station_counts_only_in_its_listed_years(setup, workspace):
    days = np.arange(730)
    for name, values in (("sim", np.where(days < 365, 100, 3)), ("obs", np.ones(730))):
        rows = ["ID,SYEAR,EYEAR,LON,LAT,DIR"]
        for station in "AB":
            data = tower(values, days, np.c_[days, days + 1], id=station)
            first = 2002 if (name, station) == ("obs", "A") else 2001
            rows += [f"{station},{first},2002,30,10,{save(data, setup / name / f'{station}.nc')}"]
        (setup / f"{name}.csv").write_text("\n".join(rows), encoding="utf-8")
    config = """
    project: {name: demo, years: [2001, 2002], tim_res: Day}
    evaluation: {variables: [Latent_Heat]}
    reference: {Latent_Heat: obs}
    simulation: {run1: {root_dir: sim, data_type: stn, fulllist: sim.csv}}
    """
    (setup / "refs.yaml").write_text(
        "obs: {root_dir: obs, data_type: stn, fulllist: obs.csv, variables: {Latent_Heat: {}}}"
    )
    workspace.import_setup(current(setup, config), references=setup / "refs.yaml")
    query = "select bias from station_metrics order by station"
    workspace.evaluate(suite="demo")
    assert workspace.sql(query).bias.tolist() == pytest.approx([2, 50.5])
    listing = setup / "obs.csv"
    listing.write_bytes(listing.read_bytes().replace(b"A,2002,2002", b"A,2001,2001"))
    workspace.evaluate(suite="demo")
    assert workspace.sql(query).bias.tolist() == pytest.approx([99, 50.5])


def test_alternatives_beyond_the_limit_are_refused_and_not_dropped():
    chain = [f"ds['a{number}'] if 'a{number}' in ds else " for number in range(16)]
    assert len(translate("".join(chain[1:]) + "ds['z']")) == 16
    with pytest.raises(StrandlineError, match="over 16 alternatives"):
        translate("".join(chain) + "ds['z']")


@pytest.mark.parametrize(("most", "size", "limit"), [(200, 1, "200 files"), (3, 10**6, "4 MB")])
def test_includes_are_limited_in_all(tmp_path, most, size, limit):
    (tmp_path / "part.yaml").write_text("a" * size)
    main = tmp_path / "main.yaml"
    main.write_text("".join(f"k{number}: !include part.yaml\n" for number in range(most)))
    assert len(read_with_includes(main)) == most
    main.write_text(main.read_text() + "last: !include part.yaml")
    with pytest.raises(StrandlineError, match=limit):
        read_with_includes(main)


def test_an_intake_path_is_limited_with_its_parameters_filled_in(tmp_path, workspace):
    parameters = {"p": {"default": "a" * 1500}}
    source = {"driver": "netcdf", "args": {"urlpath": "{{p}}{{p}}"}, "parameters": parameters}
    (tmp_path / "catalog.yaml").write_text(yaml.safe_dump({"sources": {"obs": source}}))
    with pytest.raises(StrandlineError, match="limit of 2000 characters"):
        workspace.import_setup(tmp_path / "catalog.yaml")
