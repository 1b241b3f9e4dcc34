"""Read another tool's setup as a plan. Its files are only ever data: nothing in them runs."""

from pathlib import Path

from strandline.catalog.registry import Registry
from strandline.common.errors import StrandlineError
from strandline.compat.importers.ilamb import plan_ilamb
from strandline.compat.importers.includes import read_with_includes
from strandline.compat.importers.intake_catalog import plan_intake
from strandline.compat.importers.openbench import plan_openbench
from strandline.compat.importers.openbench_formats import read_current, read_tree
from strandline.compat.importers.plan import ImportPlan, valid_name
from strandline.config.suites import NAMELISTS, read_settings


def plan_import(
    path: Path, registry: Registry, name: str | None, role: str, references: Path | None
) -> ImportPlan:
    """Tell the kind of setup from what it holds."""
    if path.is_dir():
        return plan_ilamb(ImportPlan(valid_name(name or "ilamb")), path, registry)
    is_namelist = path.suffix.lower() in NAMELISTS
    document = read_settings(path) if is_namelist else read_with_includes(path)
    if "sources" in document or "entries" in document:
        return plan_intake(ImportPlan(valid_name(name or path.stem)), document, role)
    if "project" in document:
        case = read_current(document, references)
    elif "evaluation_items" in document:
        case = read_tree(document)
    else:
        raise StrandlineError(
            f"{path} is neither an OpenBench configuration (with `project`, or the main file with "
            "`evaluation_items`) nor an Intake catalog (with `sources` or `entries`). For ILAMB, "
            "name its .cfg or YAML, or the folder that holds its data."
        )
    return plan_openbench(ImportPlan(valid_name(name or case.name)), case, registry)
