"""Lay out a new workspace while its first dataset is inspected, which takes about as long."""

import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from strandline.common.errors import StrandlineError
from strandline.warehouse.storage.layout import Layout
from strandline.warehouse.storage.store import Warehouse


@contextmanager
def laid_out_meanwhile(workspace: Path) -> Iterator[None]:
    """It is built aside, and moves in only if the body succeeds.

    This only saves time: `Warehouse.create` must follow, to finish or to say what is wrong.
    """
    aside, layout = None, Layout(workspace)
    with suppress(OSError):
        # `create` refuses a path that does not suit, and must see it first.
        if layout.suits_duckdb and not layout.format_file.exists():
            nearest = next(filter(Path.is_dir, (workspace, *workspace.parents)))
            aside = Path(tempfile.mkdtemp(".tmp", ".strandline-", nearest))
    if aside is None:
        yield
        return
    try:
        with ThreadPoolExecutor(1) as thread:
            built = thread.submit(Warehouse(aside).create)
            yield
        with suppress(OSError, StrandlineError):
            built.result()
            _move(aside, workspace)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _move(aside: Path, workspace: Path) -> None:
    """File by file, as another process may be doing the same. The format file marks the end."""
    last = Layout(aside).format_file
    for file in sorted(filter(Path.is_file, aside.rglob("*")), key=last.__eq__):
        target = workspace / file.relative_to(aside)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists():
            file.replace(target)
