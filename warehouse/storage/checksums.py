"""A run's list of checksums, in the form that `sha256sum --check` reads."""

import hashlib
import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from strandline.warehouse.storage.layout import CHECKSUMS

ALWAYS = {"run.parquet", "scores.parquet"}
# What pruning drops.
PER_CELL: tuple[str, ...] = ("points.parquet", "seasons.parquet", "matchups.parquet")
# Renaming the list to this marks a run as pruned, which needs no room on a full disk.
BEFORE_PRUNING = f"{CHECKSUMS}.before-pruning"
SMALL = 1_000_000  # bytes


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_checksums(path: Path, by_name: Mapping[str, str]) -> None:
    path.write_bytes("".join(f"{by_name[name]}  {name}\n" for name in sorted(by_name)).encode())


def read_checksums(folder: Path) -> dict[str, str]:
    dropped: tuple[str, ...]
    try:
        text, dropped = (folder / CHECKSUMS).read_text(encoding="utf-8"), ()
    except FileNotFoundError:
        text, dropped = (folder / BEFORE_PRUNING).read_text(encoding="utf-8"), PER_CELL
    by_name = {name: sha for sha, name in map(str.split, text.splitlines()) if name not in dropped}
    if not by_name.keys() >= ALWAYS:
        raise ValueError("the list is incomplete")
    return by_name


def looks_whole(folder: Path) -> bool:
    """Whether a run has its files, and each ends as Parquet does."""
    return _all_files(folder, lambda path, _: _ending(path) == b"PAR1")


def small_files_match(folder: Path) -> bool:
    return _all_files(
        folder, lambda path, sha: not sha or path.stat().st_size > SMALL or checksum(path) == sha
    )


def files_match(folder: Path, names: Collection[str]) -> bool:
    return _all_files(
        folder, lambda path, sha: path.name not in names or sha in (None, checksum(path))
    )


def ends_as_parquet(path: Path) -> bool:
    try:
        return _ending(path) == b"PAR1"
    except OSError:
        return False


def _ending(path: Path) -> bytes:
    with path.open("rb", buffering=0) as file:
        file.seek(-4, os.SEEK_END)
        return file.read(4)


def _all_files(folder: Path, is_good: Callable[[Path, str | None], bool]) -> bool:
    try:
        for name, sha in _expected(folder).items():
            try:
                if not is_good(folder / name, sha):
                    return False
            except FileNotFoundError:
                if name in _expected(folder):  # else another process has just pruned it
                    return False
    except OSError:
        return False
    return True


def _expected(folder: Path) -> Mapping[str, str | None]:
    """The list holds no score, so a run that has lost only that stands."""
    try:
        return read_checksums(folder)
    except (FileNotFoundError, ValueError):
        return dict.fromkeys({*ALWAYS, *(path.name for path in folder.glob("[!.]*.parquet"))})
