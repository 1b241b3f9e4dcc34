"""Inputs in an S3 bucket, served on this machine."""

import os

import fsspec
import numpy as np
import pytest

from strandline import StrandlineError
from strandline.catalog.io import downloads, open_raw, remote
from support.files import field_of, grid, pooled, save, series

s3fs, moto = pytest.importorskip("s3fs"), pytest.importorskip("moto.server")

MONTHS = [15, 45], [[0, 31], [31, 59]]


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    nowhere = str(tmp_path_factory.mktemp("aws") / "absent")
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": nowhere,
        "AWS_SHARED_CREDENTIALS_FILE": nowhere,
        "no_proxy": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        patch.setitem(fsspec.config.conf, "s3", {"endpoint_url": environment["AWS_ENDPOINT_URL"]})
        patch.setattr(remote, "PAUSES", (0, 0))
        system = fsspec.filesystem("s3")
        system.mkdir("runs")
        yield system
    s3fs.S3FileSystem.clear_instance_cache()
    server.stop()


def upload(bucket, tmp_path, name, months):
    path = save(grid(months, *MONTHS), tmp_path / str(months[0]) / name)
    for file in filter(lambda file: file.is_file(), [path, *path.rglob("*")]):
        key = file.relative_to(path.parent).as_posix()
        bucket.pipe_file(f"runs/{tmp_path.name}/{key}", file.read_bytes())
    return f"s3://runs/{tmp_path.name}"


@pytest.mark.parametrize(("name", "ending"), [("a b.nc", ""), ("a.zarr", "/a.zarr")])
def test_a_bucket_is_scored_and_a_new_upload_is_seen(bucket, workspace, tmp_path, name, ending):
    url = upload(bucket, tmp_path, name, [3, 4]) + ending
    assert pooled(workspace, url, grid([1, 2], *MONTHS))["bias"] == pytest.approx(2)
    upload(bucket, tmp_path, name, [6, 7])
    workspace.evaluate("model")
    assert np.allclose(workspace.sql("select pooled from scores where metric = 'bias'"), 5)


@pytest.mark.parametrize(("name", "method"), [("a.nc", "get_file"), ("a.zarr", "cat_file")])
def test_a_failed_read_is_tried_again(bucket, workspace, tmp_path, monkeypatch, name, method):
    monkeypatch.setattr(downloads, "MAX_KEPT_BYTES", 0)
    url = upload(bucket, tmp_path, name, [3, 4])
    real, failures = getattr(bucket, method), [2]

    def unreliable(*arguments):
        if failures[0]:
            failures[0] -= 1
            raise ConnectionResetError("reset by peer")
        return real(*arguments)

    monkeypatch.setattr(bucket, method, unreliable)
    monkeypatch.setattr("fsspec.core.url_to_fs", lambda url: (bucket, url.removeprefix("s3://")))
    assert pooled(workspace, url, grid([1, 2], *MONTHS))["bias"] == pytest.approx(2)
    assert failures == [0]
    failures[0] = 99
    with pytest.raises(StrandlineError, match="could not be read in 3 attempts"):
        workspace.evaluate("model", force=True)


def test_a_file_is_downloaded_once_and_an_unused_copy_goes(
    bucket, workspace, tmp_path, monkeypatch
):
    url, real, fetched = upload(bucket, tmp_path, "a.nc", [3, 4]), bucket.get_file, []
    monkeypatch.setattr(bucket, "get_file", lambda *paths: fetched.append(real(*paths)))
    monkeypatch.setattr("fsspec.core.url_to_fs", lambda url: (bucket, url.removeprefix("s3://")))
    pooled(workspace, url, grid([1, 2], *MONTHS))
    workspace.evaluate("model", force=True)
    assert len(fetched) == 1
    (first,) = (workspace.path / "cache/downloads").iterdir()
    os.utime(first, (0, 0))
    upload(bucket, tmp_path, "a.nc", [6, 7])
    assert workspace.evaluate("model").bias[0] == pytest.approx(5)
    assert (len(fetched), first.exists()) == (2, False)


def test_a_copy_that_was_cut_short_is_fetched_again(bucket, workspace, tmp_path):
    pooled(workspace, upload(bucket, tmp_path, "a.nc", [3, 4]), grid([1, 2], *MONTHS))
    (copy,) = (workspace.path / "cache/downloads").iterdir()
    copy.write_bytes(copy.read_bytes()[:100])
    assert workspace.evaluate("model", force=True).bias[0] == pytest.approx(2)


def test_an_upload_after_the_files_were_listed_stops_the_reading(bucket, workspace, tmp_path):
    field = field_of(workspace, upload(bucket, tmp_path, "a.nc", [3, 4]))
    upload(bucket, tmp_path, "a.nc", [6, 7])
    with pytest.raises(StrandlineError, match="changed or vanished"):
        series(field)


def test_a_worker_that_cannot_see_the_workspace_makes_none(bucket, tmp_path):
    url = upload(bucket, tmp_path, "a.nc", [3, 4]) + "/a.nc"
    raw = open_raw(url, downloads=tmp_path / "elsewhere/cache/downloads")
    assert raw.read("hfls")[:, 0, 0].tolist() == [3, 4]
    assert not (tmp_path / "elsewhere").exists()


def test_a_refused_download_is_not_blamed_on_the_workspace(bucket, tmp_path, monkeypatch):
    url = upload(bucket, tmp_path, "a.nc", [3, 4]) + "/a.nc"

    def refuse(*_):
        raise PermissionError("Access Denied")

    monkeypatch.setattr(bucket, "get_file", refuse)
    monkeypatch.setattr("fsspec.core.url_to_fs", lambda url: (bucket, url.removeprefix("s3://")))
    with pytest.raises(StrandlineError, match=r"a\.nc cannot be opened: Access Denied"):
        open_raw(url, downloads=tmp_path / "cache/downloads")


def test_an_absent_key_is_named(bucket, workspace):
    with pytest.raises(StrandlineError, match=r"s3://runs/absent\.nc does not exist"):
        workspace.ingest("model", "s3://runs/absent.nc", role="model")
