"""Writes that appear whole or not at all, with no lock."""

import os
import shutil
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from strandline.common.errors import StrandlineError


@contextmanager
def staged(target: Path, staging: Path | None = None, *, durable: bool = False) -> Iterator[Path]:
    """Yield a free path to fill as a file or folder, then rename it to `target`.

    The path lies in `staging` (default: beside the target), which must be on the same file
    system. It is not made by `tempfile`, whose modes would ignore the umask. `durable` forces
    the content to disk and then the name, so that a power cut loses neither.
    """
    draft = _draft_in(staging or target.parent)
    try:
        new_folders = [folder for folder in target.parents if durable and not folder.exists()]
        draft.parent.mkdir(parents=True, exist_ok=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if durable:
            _force_to_disk([draft, *draft.rglob("*")])
        draft.replace(target)
        if durable:
            _force_to_disk([target.parent, *(folder.parent for folder in new_folders)])
    except OSError as error:
        raise StrandlineError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        elif draft.exists():
            draft.unlink()


def _force_to_disk(paths: list[Path]) -> None:
    """Side by side, since a file system then commits them together."""
    with ThreadPoolExecutor(len(paths)) as threads:
        list(threads.map(_fsync, paths))


def _fsync(path: Path) -> None:
    if not path.is_dir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows and some network file systems cannot do so for a folder
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def discard(folder: Path, staging: Path) -> None:
    """Delete a folder, which one rename hides whole."""
    staging.mkdir(exist_ok=True)
    shutil.rmtree(folder.rename(_draft_in(staging)))


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.tmp"
