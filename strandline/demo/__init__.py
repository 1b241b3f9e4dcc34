"""Sample data, and a workspace that shows what Strandline does with it."""

import gc
import logging
import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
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
    from strandline.demo.land import ingest_land
    from strandline.demo.ocean import add_ocean

    workspace = Workspace(folder)
    data = workspace.path / "data"
    about = data / "about-the-demo.txt"
    if not about.exists() and any(workspace.path.glob("[!.]*")):
        raise StrandlineError(f"{workspace.path} holds other files. Give the demo a new folder.")
    with staged(about) as draft:
        draft.write_text(ABOUT, encoding="utf-8")
    note("Inventing and scoring three land models against two grids and 40 towers...")
    with _without_notes():
        models, references = ingest_land(workspace, data / "land")
    land = _in_another_process(partial(_score_land, workspace.path, models, references))
    for name, add, what in (
        ("ocean", add_ocean, "two ocean forecasts against a reanalysis and observations"),
        ("ensembles", add_ensembles, "an ensemble and a blurred forecast of the sea surface"),
    ):
        note(f"Inventing and scoring {what}...")
        with _without_notes():
            add(workspace, data / name)
    land.result()
    note("Writing the report, to open in a browser...")
    return workspace.report()


def _score_land(folder: Path, models: list[str], references: list[str]) -> None:
    evaluate = partial(Workspace(folder).evaluate, *models)
    evaluate(against=references)
    evaluate(
        against=references, variables="latent_heat", baselines="climatology", reference_floor=True
    )
    evaluate(against="towers", variables="latent_heat", baselines="plumber")


def _in_another_process(work: Callable[[], None]) -> Future[None]:
    """Compiling, and scoring grids this small, are mostly Python, which keeps to one core."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(1, context, gc.set_threshold, gc.get_threshold())
    done = pool.submit(work)
    pool.shutdown(wait=False)  # the process ends with its work
    return done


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
