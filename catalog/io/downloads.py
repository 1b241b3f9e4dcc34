"""Local copies of remote files, kept for later commands where the server can tell a change.

Each command asks the server whether a file's ETag or date has changed, and fetches it again if so,
or if it has neither. A failed request is tried three more times.
"""

import os
import shutil
import tempfile
import time
import weakref
from contextlib import suppress
from pathlib import Path

from strandline.catalog.io.base import naming_faults
from strandline.catalog.io.remote import filesystem, retrying, version_of
from strandline.common.atomic import staged
from strandline.common.cache_files import mark_used
from strandline.common.digest import digest

MAX_KEPT_BYTES = 10_000_000_000
KEPT_SECONDS = 7 * 86400  # since its last use


class Download:
    """A copy in `folder` if there is room, else one that lasts as long as this object."""

    def __init__(self, url: str, folder: Path | None = None) -> None:
        system, path = filesystem(url)

        def fetch(target: Path) -> None:
            with naming_faults(url):
                retrying(lambda: system.get_file(path, str(target)), url)

        info = retrying(lambda: system.info(path), url) if folder else {}
        if folder and info.get("size") and (version := version_of(info)):
            self.path = folder / digest(url, info["size"], version)
            if self.path.exists() and self.path.stat().st_size == info["size"]:
                mark_used(self.path)
                return
            if _has_room(folder, info["size"]):
                with staged(self.path, durable=True) as draft:
                    fetch(draft)
                return
        temporary = tempfile.mkdtemp(prefix="strandline-")
        weakref.finalize(self, shutil.rmtree, temporary, ignore_errors=True)
        self.path = Path(temporary, "download")
        fetch(self.path)


def _has_room(folder: Path, size: int) -> bool:
    """Only copies long unused make way, since a reader opens its file anew at each read."""
    try:
        folder.parent.mkdir(exist_ok=True)  # but not the workspace, which a worker may not see
        folder.mkdir(exist_ok=True)
        if 2 * size > shutil.disk_usage(folder).free:
            return False
        for file in folder.iterdir():
            with suppress(FileNotFoundError):  # another process clears it too
                status = file.stat()
                if status.st_mtime < time.time() - KEPT_SECONDS:
                    file.unlink()
                else:
                    size += status.st_size
    except OSError:  # a read-only or absent workspace
        return False
    return size <= MAX_KEPT_BYTES and os.access(folder, os.W_OK)
