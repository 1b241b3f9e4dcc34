"""A report of a model by itself, for when there is no reference to score it on."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from strandline.api.planning import Planner
from strandline.api.running import Runner
from strandline.api.stores import Stores
from strandline.catalog.entries.entry import Entry
from strandline.catalog.registry import Registry
from strandline.common.errors import StrandlineError
from strandline.common.machine import resources_for
from strandline.common.notes import quietly
from strandline.config.options import Options
from strandline.reports.contents import ReportContents
from strandline.reports.making import write_report
from strandline.reports.portrait import FIGURES


def write_portrait(stores: Stores, model: Entry, path: Path, **machine: Any) -> None:
    """The model is paired with itself for its means. Those runs are no scores, so none is kept."""
    planner = Planner(stores.catalog, Options())
    jobs = planner.jobs(model, [model], [], strict=False)
    categories = {one.variable.id: one.category for one in Registry(stores.path).definitions()}
    with TemporaryDirectory() as folder, quietly():
        warehouse = Stores(Path(folder)).warehouse
        warehouse.create()
        if not Runner(planner, warehouse, resources_for(**machine), None, []).run(jobs):
            raise StrandlineError("\n".join(planner.failures))
        contents = ReportContents(warehouse, [], [], [], lambda runs: {})
        write_report(warehouse, stores.path, contents, path, [], 1, categories, FIGURES)
