"""Write a query, a view or a run's maps to a file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from strandline.api.outputs import output_path
from strandline.api.stored_runs import latest_runs
from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError, unknown

if TYPE_CHECKING:
    import pyarrow as pa

    from strandline.warehouse.comparison.runs import StoredRun


def export_query(
    stores: Stores, query: str, path: str | os.PathLike[str], format: str | None = None
) -> None:
    """Write a query's result to a file, whose ending gives the default format."""
    from strandline.warehouse.tabular import save_table

    path = output_path(stores, path)
    save_table(stores.warehouse.query(query, guarded=True), format, path)


def export_table(
    stores: Stores,
    *models: str,
    view: str = "scores",
    layout: str | None = None,
    variables: Sequence[str] = (),
    against: Sequence[str] = (),
    protocols: Sequence[str] = (),
) -> pa.Table:
    """A view's rows for these models (default: all), or one model's table in a `layout`."""
    from strandline.warehouse.sql_text import literals
    from strandline.warehouse.views import all_views

    runs = latest_runs(stores, models, variables, against, protocols)
    if layout is not None:
        from strandline.compat.oceanbench.table import oceanbench_table

        if layout == "cmec":
            raise StrandlineError("--layout cmec is no table. Name a file for it, as -o FILE.json.")
        if layout != "oceanbench":
            raise unknown("layout", layout, ["oceanbench", "cmec"])
        if len({run.label for run in runs}) != 1:
            raise StrandlineError("--layout oceanbench takes one model. Name it.")
        return oceanbench_table(stores.warehouse.query, runs[0].model, runs[0].version)
    views = [name for name, found in all_views().items() if found.parameters is None]
    if view not in views:
        raise unknown("view", view, views)
    if not (models or variables or against or protocols):
        return stores.warehouse.query(f"FROM {view}")
    if "run_id" not in stores.warehouse.query(f"FROM {view} LIMIT 0").column_names:
        raise StrandlineError(f"The view {view} is not by run. Export it whole, or use `sql`.")
    key = "model, version, reference, reference_version, variable, protocol"
    chosen = f"SELECT {key} FROM runs WHERE run_id IN {literals(run.run_id for run in runs)}"
    return stores.warehouse.query(
        f"FROM {view} WHERE run_id IN (SELECT run_id FROM runs JOIN ({chosen}) USING ({key}))"
    )


def export(
    stores: Stores,
    path: str | os.PathLike[str],
    *models: str,
    format: str | None = None,
    view: str | None = None,
    layout: str | None = None,
    variables: Sequence[str] = (),
    against: Sequence[str] = (),
    protocols: Sequence[str] = (),
) -> list[Path]:
    """Write a `view` or `layout` as csv, json or parquet, or each cell's metrics as netcdf."""
    from strandline.warehouse.tabular import save_table

    path = output_path(stores, path)
    endings = {".nc": "netcdf", ".nc4": "netcdf", ".parquet": "parquet", ".json": "json"}
    format = format or (endings | {".csv": "csv"}).get(path.suffix.lower())
    if format not in ("csv", *endings.values()):
        raise StrandlineError(
            f"Give {path} the ending .csv, .json, .parquet or .nc, or name one with --format."
        )
    which = {"variables": variables, "against": against, "protocols": protocols}
    if layout == "cmec":
        if format != "json" or view or any(which.values()):
            raise StrandlineError(
                "--layout cmec writes whole suites, to a file that ends in .json."
            )
        return [_export_cmec(stores, path, models)]
    if format != "netcdf":
        table = export_table(stores, *models, view=view or "scores", layout=layout, **which)
        save_table(table, format, path)
        return [path]
    if layout or view not in (None, "cell_metrics", "station_metrics"):
        raise StrandlineError(f"NetCDF holds cells or stations. Export {layout or view} as CSV.")
    return _export_netcdf(stores, path, latest_runs(stores, models, **which))


def _export_cmec(stores: Stores, path: Path, models: Sequence[str]) -> Path:
    import json

    from strandline.common.atomic import staged
    from strandline.compat.cmec import cmec_bundle

    wanted = {(run.model, run.version) for run in latest_runs(stores, models, (), (), ())}
    rows = stores.warehouse.rows("FROM rollup")
    bundle = cmec_bundle([row for row in rows if (row["model"], row["version"]) in wanted])
    with staged(path) as draft:
        draft.write_text(json.dumps(bundle, indent=1), encoding="utf-8")
    return path


def _export_netcdf(stores: Stores, path: Path, runs: Sequence[StoredRun]) -> list[Path]:
    from strandline.warehouse.netcdf import write_netcdf

    if not runs:
        raise StrandlineError("There is no run to export. Make one with `strandline evaluate`.")
    if path.suffix and not path.is_dir():
        if len(runs) > 1:
            found = "; ".join(f"{r.label}, {r.variable}, {r.reference}" for r in runs[:6])
            raise StrandlineError(
                f"{path} can hold one run, and {len(runs)} match ({found}). Choose with MODEL, "
                "--variable, --against or --protocol, or use -o FOLDER --format netcdf."
            )
        files = {runs[0].run_id: path}
    else:
        files = {
            run.run_id: output_path(
                stores, path / f"{'_'.join(filter(None, (run.label, *run.case)))}.nc"
            )
            for run in runs
            if stores.warehouse.layout.file(run.run_id, "points").exists()
        }
    for header in stores.warehouse.headers(run_id=list(files)):
        write_netcdf(stores.warehouse, header, files[header["run_id"]])
    return list(files.values())
