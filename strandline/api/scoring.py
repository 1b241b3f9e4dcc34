"""Open the datasets of planned jobs, and hand them to the evaluator."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from strandline.api.planning import DRAINAGE_AREA, Job, Planner
from strandline.api.stand_ins import StandIn, identity
from strandline.catalog.field import Field
from strandline.catalog.space import Stations
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.common.schema import Run
from strandline.config.options import Options, Resources
from strandline.evaluator import aligned_cache
from strandline.evaluator.forecast.planning import scored_here
from strandline.evaluator.layers import at_layer, choose_layers
from strandline.evaluator.matching.places import RegionTest
from strandline.evaluator.matching.space.geometry import same_points
from strandline.evaluator.matching.time.streams import choose_streams
from strandline.evaluator.ocean.derived import fields_of
from strandline.evaluator.request import Request
from strandline.evaluator.run_tables import combined
from strandline.evaluator.series import evaluate_series
from strandline.evaluator.tables import exclusions

if TYPE_CHECKING:
    import pyarrow as pa

    from strandline.catalog.dataset import Dataset
    from strandline.catalog.entries.entry import Entry

Outcomes = Iterator[tuple[Job, Run | StrandlineError]]
# For a job, the tables of the run that it supersedes, by name.
Previous = Callable[[Job], "Callable[[str], pa.Table] | None"]


@dataclass
class Scorer:
    planner: Planner
    resources: Resources
    region: RegionTest | None
    previous: Previous
    force: bool
    # Equal things keep one identity, which is how the evaluator knows to read them once.
    _known: dict[Any, Any]

    @property
    def options(self) -> Options:
        return self.planner.options

    def score(self, jobs: Sequence[Job]) -> Outcomes:
        by_lead: dict[Any, list[Job]] = defaultdict(list)
        series: list[Job] = []
        for job in jobs:
            here = scored_here(job.model.kind, job.reference.kind)
            together = tuple(map(identity, (job.model, *job.common_with)))
            (by_lead[together] if here else series).append(job)
        yield from self._series(series)
        for of_one_model in by_lead.values():
            yield from self._forecast(of_one_model)

    def _once(self, key: Any, make: Callable[[], Any]) -> Any:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    def _open(self, entry: Entry) -> Dataset:
        opener = self._stand_in if isinstance(entry, StandIn) else self._as_planned
        return self._once(identity(entry), partial(opener, entry))  # type: ignore[arg-type]

    def _as_planned(self, entry: Entry) -> Dataset:
        """Newer files would be stored, and cached, under the older ones' fingerprint."""
        dataset = self.planner.catalog.open(entry)
        if dataset.index.digest != self.planner.snapshot(entry).digest:
            raise StrandlineError(
                f"The files of {entry.label} changed after the evaluation began. "
                "Run the command again once they are complete."
            )
        return dataset

    def _stand_in(self, entry: StandIn) -> Dataset:
        from strandline.evaluator.baselines.dataset import StandInDataset
        from strandline.evaluator.baselines.memo import Memo

        memo = self._once(Memo, partial(Memo, self.resources))
        forecasts = [self._open(forecast) for forecast in entry.forecasts]
        return StandInDataset(entry, self._open(entry.source), forecasts, memo)

    def _series(self, jobs: Sequence[Job]) -> Outcomes:
        job_of: dict[Request, Job] = {}
        left_out: dict[Job, dict[str, str]] = {}
        for job in jobs:
            try:
                requests, left_out[job] = self._requests(job)
            except StrandlineError as error:
                yield job, error
            else:
                job_of |= dict.fromkeys(requests, job)
        layers: dict[Job, list[Run | StrandlineError]] = defaultdict(list)
        requests = list(job_of)
        for request, outcome in evaluate_series(
            requests, self.options, self.resources, self.region
        ):
            job = job_of.pop(request)
            layers[job].append(outcome)
            if job not in job_of.values():
                yield job, _one_run(layers.pop(job), left_out[job])

    def _requests(self, job: Job) -> tuple[list[Request], dict[str, str]]:
        """One for each layer, and the reason for each layer that is left out."""
        models = job.common_with or (job.model,)
        of_reference = self._streams(job.reference, job.variable, None)
        unit = of_reference[0].variable.unit
        streams = [of_reference, *(self._streams(model, job.variable, unit) for model in models)]
        fields = choose_streams(streams, self.options.step)
        if fields[0].is_forecast:
            raise StrandlineError(
                f"{job.reference.label} is a forecast, so it cannot be a reference."
            )
        _refuse_hindsight(models, fields, self.options)
        own = 1 + [model.label for model in models].index(job.model.label)
        layers, left_out = choose_layers(fields, self.options.depths)
        if not layers:
            raise StrandlineError(f"{'; '.join(left_out.values())}. Choose another with --depth.")
        stream, bounds = of_reference.index(fields[0]), self._bounds(job, unit)
        requests = []
        for label, depth, blends in layers:
            flat = [
                self._once((whole, label), partial(at_layer, whole, blend))
                for whole, blend in zip(fields, blends, strict=True)
            ]
            peers = tuple(flat[1:]) if job.common_with else ()
            area = self._drainage_area(job, flat[own])
            content = digest(job.reference_digest, label, stream)
            if self.force and (cache := self.resources.scratch):
                self._once(content, partial(aligned_cache.forget, cache, content))
            ends = tuple(at_layer(end, blends[0]) for end in bounds[stream]) if bounds else ()
            requests.append(Request(flat[own], flat[0], label, depth, peers, area, content, ends))
        return requests, left_out

    def _bounds(self, job: Job, unit: str) -> list[tuple[Field, Field]]:
        """The reference's own uncertainty for each stream, if that is asked for."""
        if not (named := self.options.uncertainty.get(job.variable)):
            return []
        from strandline.catalog.fields.uncertainty import bounds_of

        return bounds_of(self._open(job.reference), job.variable, unit, named)

    def _streams(self, entry: Entry, variable: str, unit: str | None) -> list[Field]:
        dataset = self._open(entry)
        key = (identity(entry), variable)
        fields = self._once(key, lambda: fields_of(dataset, variable, self.options))
        if unit in (None, fields[0].variable.unit):
            return fields
        return self._once((*key, unit), lambda: dataset.fields(variable, unit))

    def _drainage_area(self, job: Job, model: Field) -> Field | None:
        if model.variable.aggregation != "routed" or isinstance(model.space, Stations):
            return None
        owners = [job.model] if DRAINAGE_AREA in job.model.variables else job.statics.values()
        maps = [self._open(entry).fields(DRAINAGE_AREA, "km2")[0] for entry in owners]
        fitting = [area for area in maps if same_points(area.space, model.space)]
        if len(fitting) > 1:
            names = " and ".join(area.dataset for area in fitting)
            raise StrandlineError(f"Both {names} give drainage areas on this grid. Remove one.")
        return fitting[0] if fitting else None

    def _forecast(self, jobs: Sequence[Job]) -> Outcomes:
        from strandline.evaluator.forecast.evaluate import Wanted, evaluate_forecast

        first = jobs[0]
        try:
            if self.region:
                raise StrandlineError("--region must be a box or a box's name for this pair.")
            model = self._open(first.model)
            others = [self._open(e) for e in first.common_with if e.label != first.model.label]
            wanted = [
                Wanted(
                    self._open(job.reference),
                    job.variable,
                    {use: self._open(entry) for use, entry in job.statics.items()},
                    self.previous(job),
                )
                for job in jobs
            ]
        except StrandlineError as error:
            yield from ((job, error) for job in jobs)
            return
        job_of = {id(one): job for one, job in zip(wanted, jobs, strict=True)}
        for one, outcome in evaluate_forecast(model, wanted, self.options, self.resources, others):
            yield job_of[id(one)], outcome


def _refuse_hindsight(models: Sequence[Entry], fields: Sequence[Field], options: Options) -> None:
    """Averaged over the years, a climatology is the reference's own mean, whatever it left out."""
    undated = any(field.parts[0].time.kind in ("climatology", "constant") for field in fields)
    if (undated or options.climatology != "none") and any(
        (model.role, model.name) == ("baseline", "climatology") for model in models
    ):
        raise StrandlineError("Means over the years are compared, so no year can be left out.")


def _one_run(
    layers: Sequence[Run | StrandlineError], left_out: dict[str, str]
) -> Run | StrandlineError:
    runs = []
    for layer in layers:
        if isinstance(layer, StrandlineError):
            return layer
        runs.append(layer)
    return combined(runs, exclusions(left_out, {}))
