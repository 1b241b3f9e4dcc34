"""Bring a setup along from another tool."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strandline.api.datasets import ingest
from strandline.api.stores import Stores
from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError
from strandline.common.names import exactly

if TYPE_CHECKING:
    from strandline.compat.importers.plan import ImportPlan, PlannedDataset


@dataclass
class ImportLog:
    """A row for each thing that was ingested, written, left out or failed."""

    rows: list[dict[str, str]]

    def add(self, item: str, status: str, detail: str) -> None:
        self.rows.append({"item": item, "status": status, "detail": detail})

    @property
    def failures(self) -> list[str]:
        return [f"{r['item']}: {r['detail']}" for r in self.rows if r["status"] == "failed"]


def import_setup(
    stores: Stores,
    path: str | os.PathLike[str],
    name: str | None,
    role: str,
    references: str | os.PathLike[str] | None,
    replace: bool,
) -> ImportLog:
    from strandline.api.ilamb_import import plan_recipe
    from strandline.catalog.entries.files import absolute
    from strandline.catalog.registry import Registry
    from strandline.compat.importers import plan_import

    source = Path(absolute(path))
    catalog = Path(absolute(references)) if references else None
    registry = Registry(stores.path)
    plan = plan_recipe(source, registry, name) or plan_import(source, registry, name, role, catalog)
    suite_file, registry_file = (
        stores.path / folder / f"{plan.name}.yaml" for folder in ("suites", "registry")
    )
    for file in (suite_file, *([registry_file] if plan.profiles else [])):
        if file.exists() and not replace:
            raise StrandlineError(f"{file} exists. Give --replace, or another --name.")

    imported = ImportLog([])
    done = _ingest_planned(stores, plan, registry_file, replace, imported)
    if not done:
        reasons = [f"{row['item']}: {row['detail']}" for row in imported.rows]
        raise StrandlineError("\n".join([f"{source} has no dataset to import.", *reasons]))
    names = {
        key: [dataset.name for dataset in done if dataset.role == role]
        for key, role in (("models", "model"), ("references", "reference"))
    }
    _write(suite_file, {"description": f"Imported from {source.name}", **names, **plan.suite})
    imported.add(plan.name, "suite", str(suite_file))
    return imported


def _ingest_planned(
    stores: Stores, plan: ImportPlan, registry_file: Path, replace: bool, imported: ImportLog
) -> list[PlannedDataset]:
    earlier = registry_file.read_bytes() if registry_file.is_file() else None
    new_folders = [folder for folder in (registry_file.parent, stores.path) if not folder.exists()]
    taken = {entry.label for entry in stores.catalog.entries()}
    done: list[PlannedDataset] = []
    if plan.profiles:
        _write(registry_file, {"variables": plan.variables, "profiles": plan.profiles})
    try:
        for dataset in plan.datasets:
            try:
                if dataset.name in taken and not replace:
                    raise StrandlineError("The workspace has it already. Give --replace.")
                ingest(
                    stores, dataset.name, dataset.paths, role=dataset.role, replace=replace,
                    **dataset.options,
                )  # fmt: skip
            except StrandlineError as error:
                plan.failed.append((dataset.name, str(error)))
                continue
            done.append(dataset)
            held = stores.catalog.resolve(exactly(dataset.name)).variables
            imported.add(dataset.name, dataset.role, ", ".join(held))
            for absent in (item for item in dataset.expected if item not in held):
                plan.left.append((f"{dataset.name}, {absent}", "Its files do not give it."))
    finally:
        if plan.profiles and not done:
            _restore(registry_file, earlier, new_folders)
    for status, items in (("not carried over", plan.left), ("failed", plan.failed)):
        for item, reason in items:
            imported.add(item, status, reason)
    return done


def _write(target: Path, document: dict[str, Any]) -> None:
    import yaml

    kept = {key: value for key, value in document.items() if value not in ([], {})}
    text = yaml.safe_dump(kept, sort_keys=False, allow_unicode=True, default_flow_style=None)
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8")


def _restore(file: Path, earlier: bytes | None, new_folders: list[Path]) -> None:
    """An import that brought nothing leaves the workspace as it was."""
    if earlier is not None:
        with staged(file) as draft:
            draft.write_bytes(earlier)
        return
    file.unlink()
    for folder in new_folders:
        if not any(folder.iterdir()):
            folder.rmdir()
