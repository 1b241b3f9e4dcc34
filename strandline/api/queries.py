"""Ask the warehouse, and export from it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strandline.api.upkeep import Upkeep
from strandline.common.errors import StrandlineError, unknown
from strandline.common.notes import note

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from strandline.warehouse.comparison.runs import StoredRun
    from strandline.warehouse.storage.store import Parameters


class Queries(Upkeep):
    def sql(self, query: str, parameters: Parameters = None) -> pd.DataFrame:
        """Query the views. `parameters` fill in `?` or `$name`. Nothing stored can be changed."""
        from strandline.warehouse.tabular import as_frame

        return as_frame(self.sql_arrow(query, parameters))

    def sql_arrow(self, query: str, parameters: Parameters = None) -> pa.Table:
        """As `sql`, as an Arrow table."""
        return self._warehouse.query(query, parameters, guarded=True)

    def _save_sql(
        self, query: str, path: str | os.PathLike[str], format: str | None = None
    ) -> None:
        """Write a query's result to a file, whose ending gives the default format."""
        from strandline.warehouse.tabular import save_table

        self._warehouse.layout.refuse_overwriting(Path(path))
        save_table(self.sql_arrow(query), format, Path(path))

    def describe_run(self, run_id: str) -> dict[str, Any]:
        """A run's facts, the command that repeats it, and its "inputs". The id may be cut short."""
        from strandline.warehouse.storage.upkeep import find_run
        from strandline.warehouse.tabular import cell_text

        warehouse = self._warehouse
        run_id = find_run(warehouse.layout, run_id)
        if not warehouse.is_whole(run_id):
            raise StrandlineError(f"The run {run_id} is damaged. See `strandline runs verify`.")
        (header,) = warehouse.headers(run_id=run_id)
        facts = {
            name: cell_text(value) if isinstance(value, list) else value
            for name, value in header.items()
            if value not in (None, [], {})
        }
        inputs = warehouse.source("inputs", [run_id])
        return facts | {"inputs": warehouse.rows(f"SELECT * EXCLUDE (run_id) FROM ({inputs})")}

    def _export_table(
        self,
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

        runs = self._latest_runs(models, variables, against, protocols)
        if layout is not None:
            from strandline.compat.oceanbench_table import oceanbench_table

            if layout != "oceanbench":
                raise unknown("layout", layout, ["oceanbench"])
            if len({run.label for run in runs}) != 1:
                raise StrandlineError("--layout oceanbench takes one model. Name it.")
            return oceanbench_table(self._warehouse.query, runs[0].model, runs[0].version)
        views = [name for name, found in all_views().items() if found.parameters is None]
        if view not in views:
            raise unknown("view", view, views)
        if not (models or variables or against or protocols):
            return self._warehouse.query(f"FROM {view}")
        if "run_id" not in self._warehouse.query(f"FROM {view} LIMIT 0").column_names:
            raise StrandlineError(f"The view {view} is not by run. Export it whole, or use `sql`.")
        key = "concat_ws(' ', model, version, reference, variable, protocol)"
        keys = (f"{r.model} {r.version} {r.reference} {r.variable} {r.protocol}" for r in runs)
        return self._warehouse.query(f"FROM {view} WHERE {key} IN {literals(keys)}")

    def export(
        self,
        path: str | os.PathLike[str],
        *models: str,
        format: str | None = None,
        view: str | None = None,
        layout: str | None = None,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> list[Path]:
        """Write a `view` or `layout` as csv, json or parquet, or each cell's metrics as netcdf.

        The ending of `path` gives the format. NetCDF takes a file for each run, so for several
        runs `path` is a folder. Returns the files.
        """
        from strandline.warehouse.tabular import save_table

        path = Path(path)
        self._warehouse.layout.refuse_overwriting(path)
        endings = {".nc": "netcdf", ".nc4": "netcdf", ".parquet": "parquet", ".json": "json"}
        format = format or (endings | {".csv": "csv"}).get(path.suffix.lower())
        if format not in ("csv", *endings.values()):
            raise StrandlineError(
                f"Give {path} the ending .csv, .json, .parquet or .nc, or name one with --format."
            )
        which = {"variables": variables, "against": against, "protocols": protocols}
        if format != "netcdf":
            table = self._export_table(*models, view=view or "scores", layout=layout, **which)
            save_table(table, format, path)
            return [path]
        if layout or view not in (None, "cell_metrics", "station_metrics"):
            raise StrandlineError(
                f"NetCDF holds cells or stations. Export {layout or view} as CSV."
            )
        return self._export_netcdf(path, self._latest_runs(models, **which))

    def _export_netcdf(self, path: Path, runs: Sequence[StoredRun]) -> list[Path]:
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
                run.run_id: path / f"{'_'.join((run.label, *run.case))}.nc"
                for run in runs
                if self._warehouse.layout.file(run.run_id, "points").exists()
            }
        for header in self._warehouse.headers(run_id=list(files)):
            write_netcdf(self._warehouse, header, files[header["run_id"]])
        return list(files.values())

    def _latest_runs(
        self,
        models: Sequence[str],
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> list[StoredRun]:
        from strandline.warehouse.comparison.runs import Selection, Shelf

        shelf = Shelf(self._warehouse)
        labels = shelf.matching(map(self._resolved, models)) if models else shelf.by_label
        return Selection(variables, against, protocols).of(shelf.runs(labels))

    def _resolved(self, name: str) -> str:
        """A bare name means the newest version ingested, even if that is not yet evaluated."""
        entries = [entry for entry in self._catalog.versions(name) if entry.name == name]
        if not entries:
            return name
        if entries[-1].version:
            note(f"{name} is {entries[-1].label}")
        return f"{name}@{entries[-1].version}"
