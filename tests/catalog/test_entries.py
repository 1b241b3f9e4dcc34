import glob
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import fsspec
import intake
import numpy as np
import pytest
import zarr

from strandline import StrandlineError, Workspace
from support.files import WATTS, everywhere, field_of, grid, on_grid, pooled, save, series, tower


@pytest.fixture
def run(tmp_path):
    save(grid([1, 2], [15, 45]), tmp_path / "run" / "a.nc")
    save(grid([3, 4], [74, 105]), tmp_path / "run" / "b.nc")
    return tmp_path / "run"


def in_intake(workspace, name):
    return intake.open_catalog(f"{glob.escape(str(workspace.path))}/catalog/*.yaml")[name].to_dask()


def test_versions_list_and_show(cli, workspace, run):
    cli("ingest", "m@v2", run, "--role", "model", "--tag", "commit=007")
    cli("ingest", "m@v10", run / "a.nc", "--role", "model")
    cli("ingest", "m@v2", run, "--role", "model")
    rows = json.loads(cli("list", "--format", "json").stdout)
    assert [(row["version"], row["tags"]) for row in rows] == [("v2", "commit=007"), ("v10", "")]
    assert cli("show", "m").stdout.startswith("m@v10: model, grid, 1 file")
    assert json.loads(cli("show", "m@v2", "--format", "json").stdout)[0]["unit"] == "W m-2"
    assert workspace.datasets()["name"].tolist() == ["m", "m"]
    assert workspace.show("m")["variable"].tolist() == ["latent_heat"]
    assert "Did you mean" in cli("show", "m@v3", exit_code=2).stderr


def test_show_describes_a_run(cli, workspace, run):
    workspace.ingest("m", run, role="model")
    workspace.ingest("truth", run, role="reference")
    workspace.evaluate("m")
    run_id = workspace.sql("select run_id from runs")["run_id"][0]
    shown = cli("show", run_id[:-2]).stdout
    assert "latent_heat" in shown and "b.nc" in shown


def test_other_paths_need_a_version_or_replace(cli, run):
    cli("ingest", "m", run / "a.nc", "--role", "model")
    assert "--replace" in cli("ingest", "m", run / "b.nc", "--role=model", exit_code=2).stderr
    assert "case" in cli("ingest", "M", run / "b.nc", "--role=model", exit_code=2).stderr
    cli("ingest", "m", run / "b.nc", "--role", "model", "--replace")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["m", "{run}/none.nc"], ["none.nc", "does not exist"]),
        (["m", "{run}/../empty"], ["empty", "no data file"]),
        (["m", "{run}/../cut.nc"], ["cut.nc"]),
        (["m", "{run}/../odd.nc"], ["odd.nc", "mystery", "--variable"]),
        (["m", "{run}", "--variable", "gpp=GPP"], ["a.nc", "GPP"]),
        (["m", "{run}", "--unit", "gpp=g"], ["gpp", "--variable"]),
        (["m", "{run}", "--time-step", "often"], ["--time-step"]),
        (["m", "{run}", "--profile", "CLM55"], ["CLM5"]),
        (["m", "{run}", "--level-edges", "0,1"], ["--level-edges"]),
        (["m", "{run}", "--tile-fraction", "frac"], ["--tile-fraction"]),
        (["../m", "{run}"], ["cannot name a dataset"]),
    ],
)
def test_a_failed_ingest_names_the_cause_and_creates_nothing(cli, workspace, run, arguments, words):
    shutil.rmtree(workspace.path)
    (run.parent / "empty").mkdir()
    (run.parent / "cut.nc").write_bytes((run / "a.nc").read_bytes()[:2000])
    save(grid([1], [0], name="mystery"), run.parent / "odd.nc")
    result = cli("ingest", *(a.format(run=run) for a in arguments), "--role=model", exit_code=2)
    assert all(word in result.stderr for word in words), result.stderr
    assert not workspace.path.exists()


def test_a_draft_profile_is_written_though_nothing_matched(cli, workspace, tmp_path):
    path = save(grid([1], [0], name="mystery"), tmp_path / "odd.nc")
    cli("ingest", "mine", path, "--role=model", "--draft-profile")
    assert "mystery" in (workspace.path / "registry" / "mine.yaml").read_text()


def test_relocating_and_removing_keep_the_runs(cli, workspace, run):
    workspace.ingest("m", run, role="model", year_offset=1)
    workspace.ingest("truth", grid([1, 1], [380, 410]), role="reference")
    workspace.evaluate("m")
    moved = run.rename(run.with_name("archive"))
    assert "relocate" in cli("show", "m", exit_code=2).stderr
    assert "2002-01-01" in cli("relocate", "m", moved).stderr
    cli("remove", "m")
    cli("remove", "truth")
    assert workspace.datasets().empty
    assert (moved / "a.nc").exists() and len(workspace.sql("from runs")) == 1


def test_removing_needs_the_version_where_there_are_several(cli, workspace, run):
    for label in ("m", "m@2"):
        workspace.ingest(label, run, role="model")
    assert "m, m@2" in cli("remove", "m", exit_code=2).stderr
    cli("remove", "m@")
    assert list(workspace.datasets().version) == ["2"]


def test_data_from_memory_outlive_the_process_and_a_move(workspace, tmp_path):
    shutil.rmtree(workspace.path)
    with pytest.raises(StrandlineError, match="the xarray object"):
        workspace.ingest("m", grid([1], [0], name="mystery"), role="model")
    assert not workspace.path.exists()
    workspace.ingest("m", grid([1, 2], [15, 45]), role="model")
    workspace.ingest("m", grid([1, 2], [15, 45]), role="model")
    with pytest.raises(StrandlineError, match="--replace"):
        workspace.ingest("m", grid([3, 4], [15, 45]), role="model")
    workspace.ingest("m", grid([5, 6], [15, 45])["hfls"], role="model", replace=True)
    moved = Workspace(shutil.move(workspace.path, tmp_path / "moved"))
    assert len([*moved.path.rglob("*.nc")]) == 1
    assert in_intake(moved, "m")["latent_heat"][:, 0, 0].values.tolist() == [5, 6]


@pytest.mark.parametrize("form", ["file", "folder", "list", "zarr"])
def test_intake_opens_plain_files_with_its_own_drivers(workspace, run, form):
    whole = grid([1, 2, 3, 4], [15, 45, 74, 105])
    if form == "list":
        save(whole, run / "other.nc")
    source = {"folder": run, "list": [run / "a.nc", run / "b.nc"]}.get(form) or save(
        whole, run.with_name("all.zarr" if form == "zarr" else "all.nc")
    )
    workspace.ingest("m@1.0", source, role="model")
    assert in_intake(workspace, "m@1.0")["hfls"][:, 0, 0].values.tolist() == [1, 2, 3, 4]


def test_intake_opens_stations_and_forecasts_with_our_driver(workspace, tmp_path):
    for first, id_ in enumerate("AB"):
        save(tower([1, 2], [first, first + 1], id=id_), tmp_path / "towers" / f"{id_}.nc")
        flux = {"hfls": (("time", "lat", "lon"), everywhere([first, 7]), WATTS)}
        save(on_grid(flux), tmp_path / "starts" / f"2024010{first + 1}.zarr")
    for name in ("towers", "starts"):
        workspace.ingest(name, tmp_path / name, role="model")
    towers, starts = (in_intake(workspace, name)["latent_heat"] for name in ("towers", "starts"))
    np.testing.assert_equal(towers.sel(station="B").values, [np.nan, 1, 2])
    assert starts.isel(lat=0, lon=0).transpose("start", "lead").values.tolist() == [[0, 7], [1, 7]]


def test_awkward_paths(tmp_path, run):
    folder = run.rename(tmp_path / "l'été [1] {{ x }} {a}")
    save(grid([1, 2, 3, 4], [15, 45, 74, 105]), folder / "a 'b' [c].zarr")
    inputs = sorted(folder.rglob("*"))
    for path in [*inputs, folder]:
        path.chmod(0o555)
    stats = [path.stat().st_ctime_ns for path in [*inputs, folder]]
    workspace = Workspace(tmp_path / "my [work] {{ é }}")
    for source in ("*.nc", "a 'b' [c].zarr"):
        assert series(field_of(workspace, folder / source)) == [1, 2, 3, 4]
        entry = intake.open_catalog(str(workspace.path / "catalog" / "it.yaml"))["it"]
        assert entry.read()["latent_heat"].values[:, 0, 0].tolist() == [1, 2, 3, 4]
    assert [path.stat().st_ctime_ns for path in [*inputs, folder]] == stats
    for path in [*inputs, folder]:
        path.chmod(0o755)


@pytest.mark.parametrize("ending", ["", "/*.nc", "/whole.zarr"])
def test_urls(workspace, run, ending):
    if ending.endswith("zarr"):
        save(grid([1, 2, 3, 4], [15, 45, 74, 105]), run / "whole.zarr")
    memory, root = fsspec.filesystem("memory"), f"/{run.parent.name}"
    memory.put(str(run), root, recursive=True)
    assert series(field_of(workspace, f"memory:/{root}{ending}")) == [1, 2, 3, 4]
    memory.rm(root, recursive=True)
    with pytest.raises(StrandlineError, match="does not exist"):
        workspace._open("it")


def test_concurrent_ingests_all_land(workspace, run):
    shutil.rmtree(workspace.path)

    def ingest(number):
        Workspace(workspace.path).ingest(f"m{number % 4}", run, role="model")

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(ingest, range(8)))
    assert sorted(workspace.datasets().name) == ["m0", "m1", "m2", "m3"]


def test_a_foreign_catalog_file_is_refused_unread(cli, workspace, run):
    workspace.ingest("m", run, role="model")
    (workspace.path / "catalog" / "other.yaml").write_text("sources: {a: {driver: csv}}\n")
    assert "other.yaml" in cli("list", exit_code=2).stderr


def test_listing_and_reading_import_no_heavy_library(workspace, run):
    workspace.ingest("m", run, role="model")
    script = (
        "import sys, strandline; w = strandline.Workspace(table=list); w.datasets();"
        "assert 'numpy' not in sys.modules;"
        "w._open('m').fields('latent_heat')[0].parts[0].read([0]);"
        "assert not {'xarray', 'pandas', 'intake', 'cf_units', 'zarr'} & set(sys.modules)"
    )
    environment = os.environ | {"STRANDLINE_WORKSPACE": str(workspace.path)}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_a_new_time_label_or_mask_is_scored_again(workspace, tmp_path):
    model = save(grid([1, 2, 3], [1, 2, 3]), tmp_path / "model.nc")
    reference = save(grid([0, 0], [1, 2]), tmp_path / "reference.nc")
    assert pooled(workspace, model, reference)["bias"] == pytest.approx(1.5)
    assert pooled(workspace, model, reference, {"time_label": "end"})["bias"] == pytest.approx(2.5)
    masked = {"time_label": "end", "settings": {"missing": "3"}}
    assert pooled(workspace, model, reference, masked)["bias"] == pytest.approx(2)


@pytest.mark.parametrize("place", ["empty", "empty/new/deeper"])
def test_a_first_ingest_leaves_a_whole_workspace_or_nothing(tmp_path, place):
    (tmp_path / "empty").mkdir()
    workspace, data = Workspace(tmp_path / place), grid([1, 2], [0, 1])
    with pytest.raises(StrandlineError, match="No variable"):
        workspace.ingest("a", save(data.rename(hfls="odd"), tmp_path / "odd.nc"), role="model")
    assert not [*(tmp_path / "empty").iterdir()]
    workspace.ingest("a", save(data, tmp_path / "a.nc"), role="model")
    assert not [*tmp_path.rglob("*.tmp")]
    with duckdb.connect(workspace.path / "warehouse.duckdb", read_only=True) as database:
        assert database.sql("select count(*) from scores").fetchall() == [(0,)]


@pytest.mark.parametrize(
    "url", ["memory://me:hunter2@x/a.nc", "memory://x/a.nc?v=1&X-Amz-Signature=hunter2"]
)
def test_an_address_with_a_secret_is_refused_and_not_repeated(tmp_path, cli, url):
    path = save(grid([1, 2], [0, 1]), tmp_path / "a.nc")
    for words in ([url], [path, "--stations", url]):
        message = cli("ingest", "a", *words, "--role", "model", exit_code=2).stderr
        assert "password or token" in message
        assert "hunter2" not in message


def test_a_region_written_into_a_store_stops_the_reading(workspace, tmp_path):
    store = save(grid([1, 2], [0, 1]), tmp_path / "a.zarr")
    field = field_of(workspace, store)
    zarr.open_group(store, mode="r+")["hfls"][0] = 9
    with pytest.raises(StrandlineError, match="changed or vanished"):
        series(field)
