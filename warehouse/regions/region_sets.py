"""The region sets of a workspace: a folder each under regions/."""

from __future__ import annotations

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from strandline.common.atomic import discard, staged
from strandline.common.errors import StrandlineError, unknown
from strandline.warehouse.storage.layout import Layout

if TYPE_CHECKING:
    from strandline.warehouse.regions.shapes import RegionShapes

SHIPPED = Path(__file__).parent / "maps"
INCOMING = ".incoming"
WHOLE = "global"  # the set, and its one region, that holds every place of a run


def install(root: Path) -> None:
    """Copy the built-in sets in, so that other clients find them wherever the workspace goes."""
    for file in SHIPPED.glob("*/*.parquet"):
        with staged(root / "regions" / file.relative_to(SHIPPED), durable=True) as draft:
            shutil.copyfile(file, draft)


def folder_of(root: Path, name: str) -> Path:
    known = [legend.parent.name for legend in (root / "regions").glob("*/regions.parquet")]
    if name.lower() not in known:
        raise unknown("region set", name, known)
    return root / "regions" / name.lower()


def check_name(name: str) -> None:
    """Refuse a name that a user's set cannot have."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        raise StrandlineError(
            f"{name!r} cannot name a region set. Use up to 64 lower-case letters, digits, _ and -."
        )
    if name == WHOLE or (SHIPPED / name).is_dir():
        raise StrandlineError(f"The region set {name} is built in, and stays as it is.")


def add(root: Path, name: str, region_set: RegionShapes, source: str, replace: bool) -> None:
    from strandline.warehouse.regions.shapes import write_set

    target = root / "regions" / name
    if target.exists() and not replace:
        raise StrandlineError(f"The region set {name} exists. Use another name, or --replace.")
    incoming = root / "regions" / INCOMING / name
    shutil.rmtree(incoming, ignore_errors=True)
    with staged(incoming, Layout(root).staging, durable=True) as draft:
        write_set(region_set, name, source, draft)
    if target.exists():
        _discard(root, target)
    finish_adding(root)
    if incoming.exists():
        raise StrandlineError(f"Cannot move {incoming} to {target}.")


def finish_adding(root: Path) -> None:
    """A folder cannot be replaced by one rename. So the new set waits, whole, for the old to go."""
    for incoming in (root / "regions" / INCOMING).glob("*"):
        with suppress(OSError):  # the old set is still there, or another process was quicker
            incoming.rename(root / "regions" / incoming.name)


def remove(root: Path, name: str) -> None:
    check_name(name)
    folder = folder_of(root, name)
    shutil.rmtree(root / "regions" / INCOMING / folder.name, ignore_errors=True)
    _discard(root, folder)


def _discard(root: Path, folder: Path) -> None:
    try:
        discard(folder, Layout(root).staging)
    except OSError as error:
        raise StrandlineError(f"Cannot remove {folder}: {error.strerror}.") from error
