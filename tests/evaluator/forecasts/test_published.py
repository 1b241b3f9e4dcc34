"""The published stores, in a small local imitation of their layout."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from support.ocean import dates, details, gridded, observed, per_step, scores

NAMES = ("glonet", "glo12", "glorys-quarter", "observations-2024", "ocean_mask", "mdt@quarter")
STARTS = ("--start", "2024-01-03", "--start", "2024-01-10")
GRID = {"lat": np.arange(10, 11.1, 0.25), "lon": np.arange(30, 31.1, 0.25)}


def stamp(day):
    return str(dates(day))[:10].replace("-", "")


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    root = tmp_path_factory.mktemp("bucket")

    def save(data, path, **keywords):
        data.to_zarr(root / path, zarr_format=2, consolidated=True, **keywords)

    for start in (0, 7):
        days = start + np.arange(10)
        model = gridded({"time": np.arange(10)}, zos=per_step(days / 100 + 0.5), **GRID)
        truth = gridded({"time": dates(days)}, zos=per_step(days / 100), **GRID)
        save(model, f"public/ml-forecast-outputs/glonet/{stamp(start)}.zarr")
        save(truth, f"public/glorys14_refull_2024/{stamp(start)}.zarr")
        run = f"dev/additionnal-data/GLO12/glo12_rg_1d-m_fcst_R{stamp(start + 1)}.zarr"
        save(truth, run, group="zos")
    for day in range(17):
        rows = observed([day + 0.5], zos=day / 100)
        rows["time"] = "obs", np.datetime_as_string(rows.time.values, "s")
        rows = rows.rename(zos="sea_surface_height_above_geoid")
        rows.attrs = {"obs_basis_version": "2024-v2.1.0"}
        save(rows, f"public/observations2024-v2/{stamp(day)}.zarr")
    mask = gridded(
        depth=[0.494025, 47.37369],
        lat=9 + np.arange(36) / 12,
        lon=29 + np.arange(36) / 12,
        ocean_mask=1,
    )
    save(mask.astype(bool), "public/ocean_mask/oceanbench-ocean-mask-v2.zarr")
    save(gridded(zos=0.5, **GRID), "public/GLO12_MDT/GLO-MFC_001_024_mdt_025deg.zarr")
    return root


@pytest.fixture(scope="module")
def address(bucket):
    class Quiet(SimpleHTTPRequestHandler):
        def list_directory(self, path):
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=bucket)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def assert_scored(cli, workspace):
    variables = ("--variable", "sea_surface_height", "--variable", "sea_level_anomaly")
    cli("evaluate", "glonet", "glo12", "--suite", "oceanbench", *variables)
    bias = scores(workspace, "bias", "model || ' ' || reference", "lead_day = 10")
    assert bias == pytest.approx(
        {
            "glonet glorys-quarter": 0.5,
            "glo12 glorys-quarter": 0,
            "glonet observations-2024": 0.1148,
            "glo12 observations-2024": -0.3852,
        }
    )
    facts = details(workspace, "model = 'glonet' and variable = 'sea_level_anomaly'")
    assert facts["oceanbench_comparable"] == "no: other starts than the 52 from 2024-01-03"


def test_stores_are_read_by_url(cli, workspace, address):
    cli("published", "ingest", *NAMES, *STARTS, "--from", address)
    assert_scored(cli, workspace)


def test_copy_resumes_and_serves_without_the_network(cli, workspace, address, tmp_path):
    copy = ("published", "copy", *STARTS, "--from", address, "--to", tmp_path / "copy")
    cli(*copy, *NAMES)
    store = tmp_path / "copy/public/ml-forecast-outputs/glonet/20240110.zarr"
    (store / ".zmetadata").unlink()
    (store / "zos" / "0.0.0").unlink()
    assert "store 2 of 2, 1 chunks" in cli(*copy, "glonet").output
    cli("published", "ingest", *NAMES, *STARTS, "--from", tmp_path / "copy")
    assert_scored(cli, workspace)


def test_listing_names_every_system(cli):
    stores = json.loads(cli("published", "list", "--format", "json").stdout)
    models = {store["name"] for store in stores if store["role"] == "model"}
    assert models == {"glonet", "hclimrep", "xihe", "wenhai", "langya", "persistence", "glo12"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["glonot"], "Did you mean glonet"),
        (["glonet", "--start", "2024-01-04"], "not a published start"),
        (["xihe", *STARTS], "no store"),
    ],
)
def test_what_is_not_published_is_refused(cli, bucket, tmp_path, words, message):
    result = cli("published", "copy", *words, "--from", bucket, "--to", tmp_path, exit_code=2)
    assert message in result.output


def test_copy_writes_nothing_outside_its_store(cli, tmp_path):
    store = tmp_path / "from/public/ocean_mask/oceanbench-ocean-mask-v2.zarr"
    store.mkdir(parents=True)
    (store / ".zmetadata").write_text(json.dumps({"metadata": {"../.zattrs": {}}}))
    places = ("--from", tmp_path / "from", "--to", tmp_path / "to")
    assert (
        "outside the store" in cli("published", "copy", "ocean_mask", *places, exit_code=2).output
    )
    assert not (tmp_path / "to").exists()
