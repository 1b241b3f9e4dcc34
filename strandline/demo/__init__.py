"""Sample data, and a workspace that shows what Strandline does with it."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.workspace import Workspace

ABOUT = "These files are invented by `strandline demo`. No real model or measurement is in them.\n"
INVENTED = {"data": "invented"}  # a tag, of which the report warns on every page


def make_demo(folder: str | os.PathLike[str]) -> Path:
    """Make `folder` a workspace with sample results, and return the path of its report."""
    from strandline.demo.ensembles import add_ensembles
    from strandline.demo.land import add_land
    from strandline.demo.ocean import add_ocean

    workspace = Workspace(folder)
    data = workspace.path / "data"
    about = data / "about-the-demo.txt"
    if not about.exists() and any(workspace.path.glob("[!.]*")):
        raise StrandlineError(f"{workspace.path} holds other files. Give the demo a new folder.")
    with staged(about) as draft:
        draft.write_text(ABOUT, encoding="utf-8")
    for name, add, what in (
        ("land", add_land, "three land models against two grids and 40 towers"),
        ("ocean", add_ocean, "two ocean forecasts against a reanalysis and observations"),
        ("ensembles", add_ensembles, "an ensemble and a blurred forecast of the sea surface"),
    ):
        note(f"Inventing and scoring {what}...")
        with _without_notes():
            add(workspace, data / name)
    note("Writing the report, to open in a browser...")
    return workspace.report()


@contextmanager
def _without_notes() -> Iterator[None]:
    """What `ingest` says of 15 datasets would fill three screens."""
    logger = logging.getLogger("strandline")
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)
