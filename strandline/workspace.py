"""The one object of the Python API. The work is done in `strandline.api`."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from strandline.api import (
    analysis,
    comparison,
    datasets,
    evaluation,
    exports,
    importing,
    outputs,
    regions,
    reporting,
    stored_runs,
    upkeep,
)
from strandline.api.stores import Stores
from strandline.common.errors import EvaluationError, PartialFailure
from strandline.common.names import Names

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd
    import pyarrow as pa
    import xarray as xr

    from strandline.catalog.dataset import Dataset
    from strandline.catalog.entries.store import Catalog
    from strandline.warehouse.comparison.findings import Check
    from strandline.warehouse.comparison.scorecard import Scorecard
    from strandline.warehouse.storage.store import Parameters, Warehouse

FilePath: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = Any  # a pandas DataFrame, unless the workspace was given another `table`


def _data_frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows)


class Workspace:
    """A folder with a catalog of datasets and a warehouse of their scores.

    Parameters
    ----------
    path
        By default $STRANDLINE_WORKSPACE, else ./strandline-workspace. `ingest` creates it.
    table
        Makes the `Table` that a method returns, from a list of dicts. The default makes a pandas
        DataFrame, and `list` keeps the dicts.

    Examples
    --------
    >>> ws = Workspace("scores")
    >>> ws.ingest("clm@2", "runs/v2/history", role="model")
    >>> ws.ingest("towers", "data/fluxnet", role="reference")
    >>> ws.evaluate("clm@2")
    """

    def __init__(
        self,
        path: FilePath | None = None,
        *,
        table: Callable[[list[dict[str, Any]]], Table] = _data_frame,
    ) -> None:
        chosen = path or os.environ.get("STRANDLINE_WORKSPACE") or "strandline-workspace"
        self.path = Path(chosen).expanduser().absolute()
        self._stores = Stores(self.path)
        self._table = table

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def _repr_html_(self) -> str:
        from html import escape

        rows = _data_frame(datasets.dataset_rows(self._stores))
        listed = rows.drop(columns=["paths", "ingested_at"], errors="ignore")
        table = listed.to_html(index=False, max_rows=30) if len(rows) else "It has no dataset yet."
        return f"<p><code>{escape(repr(self))}</code></p>{table}"

    @property
    def _catalog(self) -> Catalog:
        return self._stores.catalog

    @property
    def _warehouse(self) -> Warehouse:
        return self._stores.warehouse

    def _open(self, name: str) -> Dataset:
        return datasets.open_dataset(self._stores, name)

    # Datasets

    def ingest(
        self,
        name: str,
        source: Any,
        *,
        role: str,
        replace: bool = False,
        tags: Mapping[str, str] | None = None,
        keep: bool = True,
        versions: Any = None,
        **options: Any,
    ) -> str:
        """Add a dataset to the catalog, note what was understood, and give a line that names it.

        Parameters
        ----------
        name
            NAME or NAME@VERSION.
        source
            A file, folder, glob or fsspec URL, or a list of those. Or an xarray object, a
            DataFrame, or an Intake source that gives one.
        role
            "model", "reference" or another role of `strandline ingest`.
        replace
            Take the place of a dataset of this name.
        tags
            Labels to store with its runs.
        keep
            Whether the workspace keeps a copy of data from memory. If not, it can be scored for as
            long as this `Workspace` object lives, and only its runs stay.
        versions
            A table or DataFrame with a row for each version. `{COLUMN}` in `source` stands for the
            row's cell, and the columns other than the version become tags.
        **options
            Those of `strandline ingest`, with mappings for the repeated ones.

        Examples
        --------
        >>> ws.ingest("mine@2", "out/*.nc", role="model", variables={"gpp": "GPP"})
        """
        if versions is not None:
            from strandline.api.versions import ingest_versions

            return ingest_versions(
                self._stores, name, source, versions, tags or {},
                role=role, replace=replace, **options,
            )  # fmt: skip
        return datasets.ingest(
            self._stores, name, source, role=role, replace=replace, tags=tags, keep=keep, **options
        )

    def draft_profile(self, name: str, source: Any, *, role: str) -> Path:
        """Write a first profile for some files in the workspace's registry, to finish by hand.

        Examples
        --------
        >>> print(ws.draft_profile("mine", "out/*.nc", role="model").read_text())
        """
        return datasets.draft_profile(self._stores, name, source, role=role)

    def datasets(self, role: str | None = None) -> Table:
        """The catalog, or its datasets of one role, in the order of ingest.

        Examples
        --------
        >>> ws.datasets("reference")
        """
        return self._table(datasets.dataset_rows(self._stores, role))

    def show(self, name: str) -> Table:
        """A dataset's variables: unit, source, places and times.

        Examples
        --------
        >>> ws.show("towers")
        """
        from strandline.catalog.entries.summary import variable_rows

        return self._table(variable_rows(self._open(name)))

    def open(self, name: str) -> xr.Dataset:
        """A dataset's canonical variables, in their units. Values are read when they are used.

        Examples
        --------
        >>> ws.open("clm@2").latent_heat.mean("time").plot()
        """
        from strandline.api.pairs import canonical

        return canonical(self._stores, name)

    def describe_dataset(self, name: str) -> str:
        """What was understood of a dataset, with its paths, options and tags, as text.

        Examples
        --------
        >>> print(ws.describe_dataset("towers"))
        """
        return datasets.describe_dataset(self._stores, name)

    def remove(self, name: str) -> None:
        """Take a dataset out of the catalog. Its files and its runs stay.

        Examples
        --------
        >>> ws.remove("clm@1")
        """
        datasets.remove(self._stores, name)

    def relocate(self, name: str, source: Any, *, stations: Any = None) -> None:
        """Point a dataset at new paths. Its options, tags and runs stay.

        Parameters
        ----------
        stations
            Its station table, if that has moved too.

        Examples
        --------
        >>> ws.relocate("clm@1", "archive/clm-v1")
        """
        datasets.relocate(self._stores, name, source, stations=stations)

    def import_setup(
        self,
        path: FilePath,
        *,
        name: str | None = None,
        role: str = "reference",
        references: FilePath | None = None,
        replace: bool = False,
    ) -> Table:
        """Import an OpenBench configuration, an ILAMB data folder or an Intake catalog.

        Parameters
        ----------
        name
            The suite to write into the workspace.
        role
            That of Intake sources that state none.
        references
            An OpenBench reference catalog.

        Returns
        -------
        Table
            A row for each thing that was ingested, written or not carried over.

        Raises
        ------
        StrandlineError
            If a dataset fails. The others are kept.

        Examples
        --------
        >>> ws.import_setup("openbench.yaml", name="case")
        >>> ws.evaluate(suite="case")
        """
        log = importing.import_setup(self._stores, path, name, role, references, replace)
        if log.failures:
            lines = ["Not all of the setup was imported.", *log.failures]
            raise PartialFailure(lines, self._table(log.rows))
        return self._table(log.rows)

    def published(self, suite: str | None = None) -> Table:
        """The published stores that can be ingested by name. This needs no network.

        Examples
        --------
        >>> ws.published()
        """
        from strandline.api.published import published_stores

        return self._table(published_stores(suite))

    def ingest_published(
        self,
        *names: str,
        starts: Sequence[str] = (),
        suite: FilePath | None = None,
        root: FilePath | None = None,
        replace: bool = False,
    ) -> None:
        """Add OceanBench's stores, or a suite's standard references, to the catalog.

        Parameters
        ----------
        starts
            Dates such as "2024-01-03". The default is all the official ones.
        suite
            Such as "ilamb" or "iomb". Files are downloaded only if a model can be scored on them.
        root
            A copy to read in place of the public hosts: a folder, or a mirror's address.

        Examples
        --------
        >>> ws.ingest_published("glonet", "ocean_mask", root="/scratch/oceanbench")
        """
        from strandline.api.published import ingest_published

        ingest_published(
            self._stores, *names, starts=starts, suite=suite, replace=replace,
            root=os.fspath(root) if root else None,
        )  # fmt: skip

    def benchmark(
        self,
        source: Any,
        name: str | None = None,
        *,
        suite: FilePath | None = None,
        root: FilePath | None = None,
        output: FilePath | None = None,
        period: str | None = None,
        workers: int | None = None,
        memory: str | int | None = None,
        progress: bool = False,
        **options: Any,
    ) -> Table:
        """Ingest a model, get a suite's references, score it, and write the report.

        Parameters
        ----------
        name
            NAME or NAME@VERSION. The default is the name of the model's folder.
        suite
            The default is "ilamb", or "iomb" for an ocean model.
        root
            A mirror's address, or a folder such as `$ILAMB_ROOT`.
        output
            The report. The default is report.html in the workspace.
        **options
            As for `ingest`.

        Returns
        -------
        Table
            The scores, rolled up. What was not scored, and why, goes to the logger "strandline".

        Examples
        --------
        >>> ws.benchmark("archive/mycase/lnd/hist", root="/data/ILAMB")
        """
        from strandline.api.benchmark import benchmark

        rows = benchmark(
            self._stores, source, name, suite, os.fspath(root) if root else None, output, options,
            {"period": period}, workers=workers, memory=memory, progress=progress,
        )  # fmt: skip
        return self._table(rows)

    def copy_published(
        self, folder: FilePath, *names: str, starts: Sequence[str] = (), root: str | None = None
    ) -> None:
        """Copy published stores into a folder, which can then be a `root`. A second call resumes.

        Examples
        --------
        >>> ws.copy_published("/scratch/oceanbench", "glonet", "ocean_mask")
        """
        from strandline.api.published import copy_published

        copy_published(folder, *names, starts=starts, root=root)

    # Regions

    def add_regions(
        self,
        name: str,
        source: FilePath,
        *,
        key: str | None = None,
        labels: Mapping[Any, str] | None = None,
        replace: bool = False,
    ) -> None:
        """Add a region set, by which `sliced_scores` then slices every run, old or new.

        Parameters
        ----------
        source
            A GeoJSON file, or a class map: a gridded file or a dataset of the catalog.
        key
            The property that names a feature, or the variable that holds the classes.
        labels
            Names for a map's codes, in place of its `flag_meanings`.

        Examples
        --------
        >>> ws.add_regions("soils", "soil_types.nc", labels={1: "sand", 2: "clay"})
        """
        regions.add_regions(self._stores, name, source, key=key, labels=labels, replace=replace)

    def regions(self, name: str | None = None) -> Table:
        """The region sets, or the regions of the one that is named.

        Examples
        --------
        >>> ws.regions("koppen")
        """
        return self._table(regions.region_rows(self._stores, name))

    def remove_regions(self, name: str) -> None:
        """Remove a region set that `add_regions` added.

        Examples
        --------
        >>> ws.remove_regions("soils")
        """
        regions.remove_regions(self._stores, name)

    # Scoring

    def evaluate(
        self,
        *models: str,
        against: Names = (),
        variables: Names = (),
        suite: FilePath | None = None,
        baselines: Names = (),
        reference_floor: bool = False,
        force: bool = False,
        workers: int | None = None,
        memory: str | int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
        **options: Any,
    ) -> Table:
        """Score models, by default against every reference for every variable that they share.

        Parameters
        ----------
        *models
            Names or globs.
        baselines
            Are scored too, for the view `skill_scores`.
        reference_floor
            Also score the references against each other, for the view `reference_floors`.
        force
            Score again what is up to date.
        **options
            Those of `strandline evaluate`. They override the suite's.

        Returns
        -------
        Table
            A row for each run, with its main scores and the `metrics` that were named.

        Raises
        ------
        EvaluationError
            If a pair of datasets fails. The others are stored.

        Examples
        --------
        >>> ws.evaluate("clm@2", against="towers", period="2001/2010", metrics=["kge"])
        """
        summary = evaluation.evaluate(
            self._stores, models, against, variables, suite, options,
            baselines=baselines, reference_floor=reference_floor, force=force,
            workers=workers, memory=memory, scheduler=scheduler, progress=progress,
        )  # fmt: skip
        if summary.failures:
            raise EvaluationError(summary.failures, self._table(summary.rows))
        return self._table(summary.rows)

    def pairs(self, model: str, reference: str | None, variable: str, **options: Any) -> xr.Dataset:
        """The matched values that `evaluate` scores with the same options. No run is needed.

        Parameters
        ----------
        **options
            Those of `strandline pairs`, such as `period`, `suite` and `memory`.

        Returns
        -------
        xarray.Dataset
            Lazy `model`, `reference` and `weight`, and an ensemble's `members`. Where there is no
            pair, both sides are NaN and the weight is 0.

        Examples
        --------
        >>> pairs = ws.pairs("clm@2", "towers", "latent_heat", period="2001/2010")
        >>> (pairs.model - pairs.reference).weighted(pairs.weight).mean().compute()
        """
        from strandline.api.pairs import pairs

        return pairs(self._stores, model, reference, variable, options)

    def export_pairs(
        self, path: FilePath, model: str, reference: str | None, variable: str, **options: Any
    ) -> Path:
        """Write `pairs` as NetCDF, Parquet or CSV, by the ending of `path`, a chunk at a time.

        Examples
        --------
        >>> ws.export_pairs("pairs.parquet", "clm@2", "towers", "latent_heat")
        """
        from strandline.api.pair_files import pairs_file, save_pairs

        target = pairs_file(self._stores, path)
        save_pairs(self.pairs(model, reference, variable, **options), target)
        return target

    def maps(
        self, model: str, reference: str, variable: str, *, protocol: str | None = None
    ) -> xr.Dataset:
        """The latest run's metrics at each cell or station, with `model_mean` and `reference_mean`.

        Parameters
        ----------
        protocol
            A protocol or a label, to choose among runs. The default is the run that has none.

        Examples
        --------
        >>> ws.maps("clm@2", "fluxcom", "gpp").bias.plot()
        """
        from strandline.api.pairs import maps

        return maps(self._stores, model, reference, variable, protocol)

    def analyse(self, method: str, *datasets: str, **options: Any) -> Table:
        """Run a statistic along time for each place, and store it in the view `analysis_results`.

        Parameters
        ----------
        *datasets
            Each is NAME[@VERSION][:VARIABLE].
        **options
            Those of `strandline analyse`.

        Returns
        -------
        Table
            A summary over places.

        Examples
        --------
        >>> ws.analyse("mann_kendall", "clm", variable="gpp", step="year", alpha=0.1)
        """
        return self._table(analysis.run_analysis(self._stores, method, datasets, **options))

    # Comparing. `variables`, `against` and `protocols` choose among the runs.

    def compare(
        self,
        a: str,
        b: str,
        *,
        metrics: Sequence[str] = (),
        regions: str = "latitude",
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> pd.DataFrame:
        """The scorecard of `a` against `b` on their common sample: differences and verdicts.

        It is kept in the view `comparisons`.

        Parameters
        ----------
        regions
            The region set by which the view `comparison_sources` locates the change.
        variables, against, protocols
            Choose among the runs.

        Examples
        --------
        >>> ws.compare("clm@2", "clm@1", metrics=["kge"], regions="koppen")
        """
        from strandline.warehouse.comparison.tables import CARD
        from strandline.warehouse.tabular import as_frame, typed_table

        card = self.scorecard(
            a, b, metrics=metrics, regions=regions,
            variables=variables, against=against, protocols=protocols,
        )  # fmt: skip
        return as_frame(typed_table(card.rows, CARD))

    def scorecard(self, a: str, b: str, **options: Any) -> Scorecard:
        """As `compare`, with the same options, and with where the change comes from.

        Returns
        -------
        Scorecard
            Its `.rows`, `.sources` and `.accounts` are lists of dicts, and `.a` and `.b` name the
            versions.

        Examples
        --------
        >>> ws.scorecard("clm@2", "clm@1", regions="igbp").sources
        """
        return comparison.scorecard(self._stores, a, b, **options)

    def leaderboard(
        self,
        *models: str,
        metric: str = "rmse",
        suite: FilePath | None = None,
        weights: Mapping[str, float] | None = None,
        select: str | None = None,
        test: str | None = None,
        min_share: float = 0.5,
        max_lost: float = 0.05,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> Table:
        """Rank models for each variable, and overall.

        Parameters
        ----------
        *models
            Names or globs. The default is all.
        weights
            Of variables in the overall rank. They override the suite's.
        select, test
            A period on which to choose the best model, and another on which to test the choice.
        min_share
            A run with less of the usual sample is listed as unranked.
        max_lost
            A run that lacks more of it is ranked only if every whole run clearly beats it.

        Examples
        --------
        >>> ws.leaderboard("net@*", select="2001/2005", test="2006/2010")
        """
        rows = comparison.leaderboard(
            self._stores, *models, metric=metric, suite=suite, weights=weights,
            select=select, test=test, min_share=min_share, max_lost=max_lost,
            variables=variables, against=against, protocols=protocols,
        )  # fmt: skip
        return self._table(rows)

    def history(
        self,
        model: str,
        *,
        metrics: Sequence[str] = (),
        test_all: bool = False,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> Table:
        """A model's scores across its versions, in the order of ingest, with each one's change.

        Parameters
        ----------
        test_all
            Without it, only the newest runs of a long history are tested for a change.

        Examples
        --------
        >>> ws.history("clm", variables=["latent_heat"])
        """
        rows = comparison.version_history(
            self._stores, model, metrics=metrics, test_all=test_all,
            variables=variables, against=against, protocols=protocols,
        )  # fmt: skip
        return self._table(rows)

    def check(
        self,
        model: str,
        *,
        baseline: str | None = None,
        newest: int | None = None,
        false_alarms: float = 0.01,
        tolerance: float = 0.01,
        max_lost: float = 0,
        max_unclear: float = 0.1,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> Check:
        """Whether `model` is clearly worse than `baseline`, or has lost coverage or a variable.

        Parameters
        ----------
        newest
            In place of `baseline`: whether so many newest starts are unusually bad for the model.
        false_alarms
            With `newest`, the share of checks that may fail by chance.
        tolerance
            The worsening that is allowed, as a share of the baseline's rmse.
        max_lost
            The loss of coverage that is allowed, as a share of the baseline's pairs.
        max_unclear
            The growth of a variable's rmse that may pass when the test cannot tell.

        Returns
        -------
        Check
            It has `.passed`, `.findings`, `.markdown()` and `.junit()`.

        Examples
        --------
        >>> assert ws.check("clm@2", baseline="clm@1", tolerance=0.02).passed
        """
        return comparison.check(
            self._stores, model, baseline=baseline, newest=newest, false_alarms=false_alarms,
            tolerance=tolerance, max_lost=max_lost, max_unclear=max_unclear, variables=variables,
            against=against, protocols=protocols,
        )  # fmt: skip

    # Queries and exports

    def sql(self, query: str, parameters: Parameters = None) -> pd.DataFrame:
        """Query the views. Nothing stored can be changed.

        Parameters
        ----------
        parameters
            A list that fills in `?`, or a mapping that fills in `$name`.

        Examples
        --------
        >>> ws.sql("select model, variable, value from scores where metric = ?", ["rmse"])
        """
        from strandline.warehouse.tabular import as_frame

        return as_frame(self.sql_arrow(query, parameters))

    def sql_arrow(self, query: str, parameters: Parameters = None) -> pa.Table:
        """As `sql`, as an Arrow table.

        Examples
        --------
        >>> ws.sql_arrow("from cell_metrics").num_rows
        """
        return self._warehouse.query(query, parameters, guarded=True)

    def output_path(self, path: FilePath) -> Path:
        """The path itself, if a result may be written there. An input or a stored file is refused.

        Examples
        --------
        >>> ws.sql("from scores").to_csv(ws.output_path("scores.csv"))
        """
        return outputs.output_path(self._stores, path)

    def export_query(self, query: str, path: FilePath, format: str | None = None) -> None:
        """Write a query's result to a file, whose ending gives the default format.

        Examples
        --------
        >>> ws.export_query("from scores where metric = 'rmse'", "rmse.parquet")
        """
        exports.export_query(self._stores, query, path, format)

    def export_table(
        self,
        *models: str,
        view: str = "scores",
        layout: str | None = None,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> pa.Table:
        """The table that `export` would write, as Arrow.

        Examples
        --------
        >>> ws.export_table("glonet", layout="oceanbench").to_pandas()
        """
        return exports.export_table(
            self._stores, *models, view=view, layout=layout,
            variables=variables, against=against, protocols=protocols,
        )  # fmt: skip

    def export(
        self,
        path: FilePath,
        *models: str,
        format: str | None = None,
        view: str | None = None,
        layout: str | None = None,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> list[Path]:
        """Write a `view` or `layout` as csv, json or parquet, or each cell's metrics as netcdf.

        Parameters
        ----------
        path
            Its ending gives the format. NetCDF takes a file for each run, so for several runs it
            is a folder.

        Returns
        -------
        list of Path
            The files that were written.

        Examples
        --------
        >>> ws.export("stations.csv", "clm", view="station_metrics")
        """
        return exports.export(
            self._stores, path, *models, format=format, view=view, layout=layout,
            variables=variables, against=against, protocols=protocols,
        )  # fmt: skip

    # Reports

    def report(
        self,
        output: FilePath | None = None,
        *,
        models: str | Sequence[str] = (),
        variables: str | Sequence[str] = (),
        metrics: str | Sequence[str] = (),
        compare: Sequence[str] | None = None,
        detail: float = 1,
    ) -> Path:
        """Write one offline HTML file, by default report.html in the workspace, and give its path.

        Parameters
        ----------
        models
            Names or globs.
        metrics
            Those to show by place.
        compare
            Two models, on whose scorecard the page opens.
        detail
            Multiplies the limits on its size.

        Examples
        --------
        >>> ws.report("change.html", compare=["clm@2", "clm@1"])
        """
        return reporting.report(
            self._stores, output, models=models, variables=variables, metrics=metrics,
            compare=compare, detail=detail,
        )  # fmt: skip

    def figure(
        self,
        name: str,
        output: FilePath | None = None,
        *,
        select: Mapping[str, object] | None = None,
        models: str | Sequence[str] = (),
        variables: str | Sequence[str] = (),
        compare: Sequence[str] | None = None,
        width: str | float | None = None,
        height: str | float | None = None,
        dpi: float = 300,
        title: str | None = None,
        limits: tuple[float, float] | None = None,
        colours: str | Sequence[str] | None = None,
        font: str | None = None,
        font_size: float = 12,
        projection: str | None = None,
        metrics: str | Sequence[str] = (),
    ) -> alt.TopLevelMixin | None:
        """One figure as an Altair chart; None for a table.

        Parameters
        ----------
        output
            Also write it as SVG, PDF or PNG, with its data as CSV.
        select
            Sets its selectors, which `figures` lists.
        width, height
            Pixels, or text such as "89mm".
        dpi, title, limits, colours, font, font_size, projection, metrics
            As in `strandline figure`.

        Examples
        --------
        >>> ws.figure("cell_map", "bias.pdf", select={"variable": "gpp", "metric": "bias"})
        """
        return reporting.figure(
            self._stores, name, output, select=select, models=models, variables=variables,
            compare=compare, width=width, height=height, dpi=dpi, title=title, limits=limits,
            colours=colours, font=font, font_size=font_size, projection=projection, metrics=metrics,
        )  # fmt: skip

    def figures(self) -> Table:
        """The built-in figures and those of plug-ins and of the workspace, with their selectors.

        Examples
        --------
        >>> ws.figures()
        """
        return self._table(reporting.figure_rows(self._stores))

    # Stored runs

    def runs(
        self,
        *,
        models: Sequence[str] = (),
        before: datetime | None = None,
        superseded: bool = False,
    ) -> Table:
        """The stored runs that meet every given condition, oldest first.

        Parameters
        ----------
        models
            Names or globs. A bare name stands for all its versions.
        before
            A time in UTC.
        superseded
            Leave out the latest runs.

        Examples
        --------
        >>> ws.runs(models=["clm@1*"], superseded=True)
        """
        rows = upkeep.run_rows(self._stores, models=models, before=before, superseded=superseded)
        return self._table(rows)

    def describe_run(self, run_id: str) -> dict[str, Any]:
        """A run's facts, the command that repeats it, and its "inputs". The id may be cut short.

        Examples
        --------
        >>> ws.describe_run(ws.runs().run_id[0])["command"]
        """
        return stored_runs.describe_run(self._stores, run_id)

    def remove_runs(
        self,
        *run_ids: str,
        models: Sequence[str] = (),
        before: datetime | None = None,
        superseded: bool = False,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """Delete runs for good, by id or by the conditions of `runs`.

        Returns
        -------
        dict
            The bytes freed, by run id.

        Examples
        --------
        >>> ws.remove_runs(models=["clm@1"], dry_run=True)
        """
        return upkeep.remove_runs(
            self._stores, *run_ids, models=models, before=before, superseded=superseded,
            dry_run=dry_run,
        )  # fmt: skip

    def prune_runs(
        self,
        *run_ids: str,
        models: Sequence[str] = (),
        before: datetime | None = None,
        superseded: bool = False,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """As `remove_runs`, for only the rows of cells. Scores and the sums of steps stay.

        Examples
        --------
        >>> ws.prune_runs(superseded=True)
        """
        return upkeep.prune_runs(
            self._stores, *run_ids, models=models, before=before, superseded=superseded,
            dry_run=dry_run,
        )  # fmt: skip

    def verify(self) -> list[dict[str, str]]:
        """Check every stored file against its checksum, and give the damaged ones.

        Examples
        --------
        >>> assert not ws.verify()
        """
        return upkeep.verify(self._stores)

    def rebuild(self) -> None:
        """Write warehouse.duckdb again, with this release's views.

        Examples
        --------
        >>> ws.rebuild()
        """
        upkeep.rebuild(self._stores)

    def upgrade(self) -> tuple[int, int]:
        """Bring the stored format up to date, and give the format before and after.

        Examples
        --------
        >>> before, after = ws.upgrade()
        """
        return upkeep.upgrade(self._stores)
