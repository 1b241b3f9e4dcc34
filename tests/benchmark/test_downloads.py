"""Downloads, from a server of the test's own that fails as real ones do."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from strandline.api.references import StandardReference, Supply
from strandline.catalog.io import remote
from strandline.catalog.io.pinned import download
from strandline.common.errors import StrandlineError

BODY = bytes(range(256)) * 40
SHA1 = hashlib.sha1(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        fault = server.faults.pop(0) if server.faults else None
        first = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.asked.append(first)
        if isinstance(fault, int) or self.path != "/DATA/a/b.nc":
            return self.send_error(fault or 404)
        first = 0 if fault == "no ranges" else first
        body = (BODY[::-1] if fault == "wrong" else BODY)[first:]
        self.send_response(206 if first else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[:1000] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setattr(remote, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("STRANDLINE_DATA", str(tmp_path / "shared"))
    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.faults, own.asked, own.root = [], [], f"http://127.0.0.1:{own.server_port}"
        threading.Thread(target=own.serve_forever, args=(0.01,)).start()
        yield own
        own.shutdown()


@pytest.mark.parametrize(
    ("faults", "asked"),
    [
        (["cut"] * 4, [0, 1000, 2000, 3000, 4000]),
        ([503, 429], [0, 0, 0]),
        (["cut", "no ranges"], [0, 1000]),
    ],
)
def test_a_download_outlasts_passing_faults(server, tmp_path, faults, asked):
    server.faults = list(faults)
    download(f"{server.root}/DATA/a/b.nc", tmp_path / "b.nc", SHA1)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [BODY]
    assert server.asked == asked


def test_a_later_command_resumes(server, tmp_path):
    server.faults = ["cut", 500, 500, 500]
    with pytest.raises(StrandlineError, match=r"500.*resumes"):
        download(f"{server.root}/DATA/a/b.nc", tmp_path / "b.nc", SHA1)
    assert not (tmp_path / "b.nc").exists()
    download(f"{server.root}/DATA/a/b.nc", tmp_path / "b.nc", SHA1)
    assert ((tmp_path / "b.nc").read_bytes(), server.asked[-1]) == (BODY, 1000)


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(server, tmp_path):
    server.faults = ["wrong"]
    with pytest.raises(StrandlineError, match=f"not the pinned {SHA1}"):
        download(f"{server.root}/DATA/a/b.nc", tmp_path / "b.nc", SHA1)
    assert not list(tmp_path.iterdir())


def test_workspaces_share_what_a_mirror_gave_and_a_damaged_copy_is_replaced(server, tmp_path):
    one = StandardReference("X", server.root, {"a/b.nc": SHA1}, [], {}, {}, None, "", "")
    (file,) = Supply(server.root).files(one)
    server.asked.clear()
    assert (Supply(server.root).files(one), server.asked) == ([tmp_path / "shared/a/b.nc"], [])
    file.write_bytes(b"damaged")
    assert Supply(server.root).files(one)[0].read_bytes() == BODY
    with pytest.raises(StrandlineError, match=r"lacks c.nc"):
        Supply(server.root).files(one._replace(files={"c.nc": SHA1}))
