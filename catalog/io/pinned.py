"""Download a file whose checksum is known, resuming where a transfer was cut."""

import hashlib
import sys
import time
import uuid
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from ssl import SSLError
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from tqdm import tqdm

from strandline.catalog.io import remote
from strandline.common.errors import StrandlineError

TIMEOUT = 30  # seconds without a byte
_BLOCK = 2**20


class AbsentError(StrandlineError):
    """The server has no such file."""


class UnreachableError(StrandlineError):
    """The server gave no answer at all, so its other files need not be tried."""


def sha1_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def download(url: str, target: Path, sha1: str) -> None:
    """`target` appears whole and checked, or not at all. What did arrive is kept for next time.

    The partial file is claimed by renaming it, so that processes can share the folder.
    """
    partial = target.with_name(f".{target.name}.part")
    own = partial.with_name(f"{partial.name}.{uuid.uuid4().hex}")
    target.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        partial.rename(own)
    try:
        is_resumed = own.exists()
        _complete(url, own)
        found = sha1_of(own)
        if found != sha1 and is_resumed:  # the kept part may be of another file
            own.unlink()
            _complete(url, own)
            found = sha1_of(own)
        if found != sha1:
            own.unlink()
            raise StrandlineError(
                f"{url} has the checksum {found}, and not the pinned {sha1}, so it is refused. To "
                "use it all the same, save it in a folder and name that with --from."
            )
        own.replace(target)
    finally:
        with suppress(FileNotFoundError):
            own.replace(partial) if own.stat().st_size else own.unlink()


def _complete(url: str, path: Path) -> None:
    """An attempt that gets further than any before it does not count as a failure."""
    path.touch()
    pauses, furthest = iter(remote.PAUSES), path.stat().st_size
    while True:
        try:
            return _transfer(url, path)
        except HTTPError as error:
            error.close()
            cause: Exception = error
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return None  # nothing is left to get
            fault, kind = f"it answers {error.code} {error.reason}", StrandlineError
            if error.code < HTTPStatus.INTERNAL_SERVER_ERROR and error.code not in (408, 429):
                kind = AbsentError if error.code in (404, 410) else StrandlineError
                raise kind(f"{url} was not downloaded: {fault}.") from error
        except (HTTPException, ConnectionResetError) as error:
            fault, kind, cause = "the transfer was cut", StrandlineError, error
        except (URLError, TimeoutError, SSLError) as error:
            fault, kind, cause = str(error), UnreachableError, error
        if path.stat().st_size > furthest:
            pauses, furthest = iter(remote.PAUSES), path.stat().st_size
        elif (pause := next(pauses, None)) is not None:
            time.sleep(pause)
        else:
            raise kind(f"{url} was not downloaded: {fault}. The same command resumes.") from cause


def _transfer(url: str, path: Path) -> None:
    have = path.stat().st_size
    request = Request(url, headers={"Range": f"bytes={have}-"} if have else {})
    with urlopen(request, timeout=TIMEOUT) as response, path.open("ab", buffering=0) as file:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            have = file.truncate(0)
        size = have + response.length if response.length else None
        bar = tqdm(
            desc=url[-40:], total=size, initial=have, unit="B",
            unit_scale=True, leave=False, disable=not sys.stderr.isatty(),
        )  # fmt: skip
        with bar:
            while block := response.read1(_BLOCK):
                bar.update(file.write(block))
    if size and path.stat().st_size < size:
        raise IncompleteRead(b"")
