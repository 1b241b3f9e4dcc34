"""Bring a workspace of an older format up to date: in place, or in a copy if it is read-only."""

import atexit
import logging
import os
import shutil
import tempfile
from pathlib import Path

import duckdb

from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.migrations import FORMAT, upgrading
from strandline.warehouse import database
from strandline.warehouse.connections import SPILL
from strandline.warehouse.storage.layout import Layout

warn = logging.getLogger("strandline").warning


def upgrade(layout: Layout) -> None:
    """Apply the missing revisions. Any number of processes may do so at once, or be killed."""

    def record(number: int) -> None:
        if number == FORMAT:
            database.write_empty_tables(layout)
            _renew_views(layout)
        layout.record_format(number)

    upgrading.upgrade(layout.root, layout.stored_format(), record, durable=not layout.copy_of)


def made_current(layout: Layout) -> Layout:
    """The layout to read from, for a workspace of an older format."""
    note(f"Bringing {layout.root} from format {layout.stored_format()} to {FORMAT}.")
    try:
        upgrade(layout)
    except (StrandlineError, OSError) as error:
        warn(
            f"{error} So this command reads an upgraded copy. That is slower, until someone who "
            "may write to the workspace runs `strandline runs upgrade`."
        )
        layout = _linked_copy(layout)
        upgrade(layout)
    return layout


def _renew_views(layout: Layout) -> None:
    """The views are replaced within the file, which may hold a user's own tables too."""
    if layout.copy_of:
        database.install_views(layout)
    elif not layout.database.exists():
        database.write_database(layout)
    else:
        try:
            database.define_views(layout, layout.database)
        except duckdb.Error as error:
            warn(f"{layout.database} keeps its old views until `strandline runs rebuild`: {error}")


def _linked_copy(layout: Layout) -> Layout:
    """A temporary folder of links to the stored files. A revision replaces links, never files."""
    root = Path(tempfile.mkdtemp(prefix=SPILL))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    link = os.symlink if os.name == "posix" else shutil.copyfile
    for pattern in ("FORMAT", "runs/*/*", "regions/*/*", "analyses/*/*", "comparisons/*"):
        for file in layout.root.glob(pattern):
            copy = root / file.relative_to(layout.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if os.access(file, os.R_OK) and file.is_file():
                link(file, copy)
    return Layout(root, copy_of=layout.root)
