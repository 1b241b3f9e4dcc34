"""Files behind fsspec URLs."""

import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from strandline.catalog.io.file_names import is_data_file
from strandline.common.errors import UnreadableFile

T = TypeVar("T")

PAUSES = (0.2, 1.0, 4.0)  # seconds before each further attempt
_VERSION_KEYS = ("ETag", "etag", "Last-Modified", "LastModified", "mtime", "created")
_URL = re.compile(r"[a-z][a-z0-9+.-]+(://|::)", re.IGNORECASE)


def is_url(path: str) -> bool:
    return _URL.match(path) is not None


def is_single_file(url: str) -> bool:
    """By its name. Anything else is a store or a folder."""
    name = url.partition("::")[0].partition("?")[0].rstrip("/")
    return is_data_file(name) and not name.lower().endswith(".zarr")


def filesystem(url: str) -> tuple[Any, str]:
    """The fsspec file system of a URL, and the path within it."""
    from fsspec.core import url_to_fs

    try:
        return url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise UnreadableFile(f"{url} cannot be opened: {error}") from error


def retrying(call: Callable[[], T], url: str = "A remote file") -> T:
    """Make a remote call, and again if it fails for a reason that may pass."""
    pauses = iter(PAUSES)
    while True:
        try:
            return call()
        except Exception as error:  # each file system has errors of its own, with no common base
            if not _may_pass(error):
                raise
            pause = next(pauses, None)
            if pause is None:
                cause = error.__cause__ if isinstance(error, FileNotFoundError) else error
                raise UnreadableFile(
                    f"{url} could not be read in {len(PAUSES) + 1} attempts: {cause}"
                ) from error
            time.sleep(pause)


def _may_pass(error: BaseException) -> bool:
    """fsspec reports any failure of a web server as an absent file, so its cause must tell."""
    cause = error.__cause__ if isinstance(error, FileNotFoundError) else None
    if cause and not isinstance(cause, FileNotFoundError) and str(error).startswith("http"):
        status = getattr(cause, "status", 500)  # a broken connection has none
        return status >= 500 or status in (408, 429)
    return not isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError)


def info_if_present(system: Any, path: str) -> dict[str, Any] | None:
    """Unlike fsspec's `exists`, this does not take a busy server's answer for a no."""
    try:
        return system.info(path)
    except (FileNotFoundError, PermissionError) as error:
        if _may_pass(error):
            raise
        return None


def version_of(info: Mapping[str, Any]) -> list[str]:
    """The marks of a file that change when it is written again, the surest first."""
    return [str(info[key]) for key in _VERSION_KEYS if info.get(key)]


class Folder:
    """The files under a path or a URL, by their relative names."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._system: Any
        self._system, self._path = filesystem(root) if is_url(root) else (None, root)

    def get(self, key: str) -> bytes | None:
        try:
            if self._system is None:
                return Path(self._path, key).read_bytes()
            path = f"{self._path.rstrip('/')}/{key}"
            return retrying(lambda: self._system.cat_file(path), f"{self.root}/{key}")
        except (FileNotFoundError, NotADirectoryError):
            return None
