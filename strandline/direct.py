"""Score data directly, with no workspace and nothing stored."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

from strandline.common.errors import StrandlineError, unknown
from strandline.common.names import one_or_many
from strandline.common.notes import note

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

    from strandline.api.in_memory import Scored
    from strandline.api.preparing import Prepared


def score(model: Any, reference: Any, **options: Any) -> Scores:
    """Score a model against a reference as `evaluate` does, and write nothing to disk.

    Parameters
    ----------
    model, reference
        Each is an xarray object, a DataFrame, a Series or what `ingest` takes as paths.
    variable, variables
        What to score; by default all that both have. Data whose names are not recognised are
        taken as the one `variable`.
    model_options, reference_options
        Options of `ingest` for that side, such as `{"units": {"streamflow": "ft3/s"}}`.
    statics
        Static datasets by name, such as the `ocean_mask` that a suite asks for.
    workspace
        Lends its registry, suites, regions and static datasets. Either side may then be the name
        of one of its datasets.
    **options
        Those of `strandline evaluate` that say how to score, and `suite`, `workers` and `memory`.

    Examples
    --------
    >>> result = strandline.score(simulated, observed, period="2001/2010")
    >>> result.scores.query("metric == 'kge'")
    """
    from strandline.api.in_memory import prepare_in_memory, run_all

    ready = prepare_in_memory(model, reference, options)
    return Scores(ready, run_all(ready))


class Scores:
    """What `score` gives. Its `scores` is a DataFrame with the columns of the view `scores`.

    Examples
    --------
    >>> result = strandline.score("run/*.nc", "fluxcom.nc")
    >>> result.scores.pivot(index="metric", columns="variable", values="value")
    """

    def __init__(self, ready: Prepared, runs: list[Scored]) -> None:
        self._ready, self._runs = ready, {run.job.variable: run for run in runs}

    @cached_property
    def scores(self) -> pd.DataFrame:
        import pandas as pd

        return pd.concat([run.scores() for run in self._runs.values()], ignore_index=True)

    def maps(self, variable: str | None = None) -> xr.Dataset:
        """Each cell's or station's metrics and both means, as `Workspace.maps` gives them.

        Examples
        --------
        >>> result.maps("gpp").bias.plot()
        """
        from strandline.api.in_memory import places_of
        from strandline.warehouse.netcdf import maps_of

        run = self._run(variable)
        return maps_of(places_of(run), run.header)

    def pairs(self, variable: str | None = None) -> xr.Dataset:
        """The matched values, as `Workspace.pairs` gives them. They are read from the inputs anew.

        Examples
        --------
        >>> result.pairs("gpp").plot.scatter(x="reference", y="model")
        """
        from dataclasses import replace

        from strandline.api.pairs import plan_of
        from strandline.evaluator.lazy_pairs import pairs_of

        ready = replace(self._ready, typed=set())
        return pairs_of(plan_of(ready, self._run(variable).job), ready.resources)

    def _run(self, variable: str | None) -> Scored:
        if variable is None and len(self._runs) > 1:
            raise StrandlineError(f"Name one of the variables: {', '.join(self._runs)}.")
        if variable is not None and variable not in self._runs:
            raise unknown("scored variable", variable, self._runs)
        return self._runs[variable or next(iter(self._runs))]

    def _summary(self) -> pd.DataFrame:
        asked = self._ready.planner.options.metrics
        rows = self.scores[self.scores.metric.isin(["n", "bias", "rmse", "r", *asked])]
        by = [
            "variable",
            "unit",
            *(own for own in ("layer", "lead_day") if rows[own].notna().any()),
        ]
        table = rows.set_index([*by, "metric"]).value.unstack(sort=False)
        return table.astype({"n": "Int64"}).rename_axis(columns=None)

    def __repr__(self) -> str:
        return repr(self._summary())

    def _repr_html_(self) -> str:
        return self._summary().to_html(max_rows=60, float_format="{:.4g}".format)


class Objective:
    """One metric as a function of the model's values, for an optimiser. It plans once.

    Call it with an array of `model`'s shape, in `model`'s unit. It gives the metric's `value` in
    the view `scores`, at the top layer. That is NaN where the metric is undefined, or where a
    value is infinite. One object must not be called from several threads at once.

    Parameters
    ----------
    model
        An xarray object, or a DataFrame with dates as its index and a column for each station.
        Give it plausible values, such as those of a first guess. It is not changed.
    reference
        As for `score`.
    lead_day
        Of a forecast; by default the first.
    **options
        Those of `score`.

    Examples
    --------
    >>> kge = strandline.Objective(first_guess, gauges, metric="kge", variable="streamflow")
    >>> scipy.optimize.minimize(lambda p: -kge(run_model(*p)), [0.5, 10], method="Nelder-Mead")
    """

    def __init__(
        self,
        model: Any,
        reference: Any,
        metric: str = "kge",
        *,
        lead_day: int | None = None,
        **options: Any,
    ) -> None:
        from strandline.api.calibration import Headline
        from strandline.api.in_memory import prepare_in_memory
        from strandline.api.model_copy import ModelCopy
        from strandline.api.pairs import only_job, plan_of
        from strandline.metrics import all_metrics, metric_id

        self.metric = metric_id(metric)
        self._arguments = model, reference, metric, lead_day, options
        if self.metric not in all_metrics():
            raise unknown("metric", metric, all_metrics())
        self._model = ModelCopy(model, options.get("model_options") or {})
        metrics = [self.metric, *one_or_many(options.get("metrics") or ())]
        self._ready = prepare_in_memory(self._model.data, reference, options | {"metrics": metrics})
        job, declared = only_job(self._ready), all_metrics()[self.metric]
        plan = plan_of(self._ready, job)
        self._headline = Headline(job, plan, declared, lead_day, self._ready.resources)
        self._has_warned = False

    def __call__(self, values: Any) -> float:
        self._model.fill(values)
        if self._model.has_infinite_values():
            return math.nan
        value, count = self._headline.now()
        if count < self._headline.first["n"] and not self._has_warned:
            self._has_warned = True
            note(
                f"This array gives {count} pairs, and the first gave {self._headline.first['n']}. "
                "Gaps are not scored, so an optimiser can gain by making them."
            )
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process, such as an optimiser's worker, makes a plan of its own."""
        return _objective, self._arguments

    def __repr__(self) -> str:
        first, job = self._headline.first, self._ready.jobs[0]
        level = [first["layer"], first["lead_day"] and f"lead day {first['lead_day']}"]
        about = ", ".join(filter(None, [first["aggregation"], *level, f"{first['n']} pairs"]))
        return f"Objective({self.metric} of {job.variable}: {about})"


def _objective(model: Any, reference: Any, metric: str, day: int | None, options: Any) -> Objective:
    return Objective(model, reference, metric, lead_day=day, **options)
