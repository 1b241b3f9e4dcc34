"""Skip the jobs that are up to date, score the others, and store their runs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from strandline.api.input_files import InputFiles
from strandline.api.planning import Job, Planner
from strandline.api.provenance import extra_metrics, option_words, with_provenance
from strandline.api.staleness import Staleness
from strandline.api.stand_ins import behind
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.common.notes import note
from strandline.metrics import all_metrics

if TYPE_CHECKING:
    import pyarrow as pa

    from strandline.evaluator.matching.places import RegionTest
    from strandline.warehouse.storage.store import Warehouse

Header = dict[str, Any]
LARGE_RUN = 500_000  # rows


class Result(NamedTuple):
    """The stored run that answers a job. It is new unless an earlier one was up to date."""

    job: Job
    run_id: str
    unit: str
    is_new: bool
    lacks_pairs: bool


def lacks_pairs(header: Mapping[str, Any]) -> bool:
    return bool(header.get("step")) and header.get("period_start") is None


@dataclass
class Runner:
    """Takes a `Planner`'s jobs through the evaluator and into the warehouse."""

    planner: Planner
    warehouse: Warehouse
    resources: Resources
    region: RegionTest | None
    words: list[str]  # the options as typed
    force: bool = False
    scorers: dict[tuple[str, ...], Any] = field(default_factory=dict)  # by the metrics asked for

    def run(
        self, jobs: Sequence[Job], typed: Collection[str] = (), latest: list[Header] | None = None
    ) -> list[Result]:
        """A result for each job, in order, but for those whose fault joins the planner's.

        `typed` names the options, conventions and metrics that the user gave. One that no job can
        use is refused. `latest` are the models' latest runs, if the caller has listed them.
        """
        earlier = self._earlier_runs(jobs, latest) if jobs else {}
        earlier = {job: run for job, run in earlier.items() if not self.planner.hides_changes(job)}
        wanted = set(extra_metrics(self.planner.options))
        at_hand = {
            job: Result(job, run["run_id"], run["unit"], False, lacks_pairs(run))
            for job, run in earlier.items()
            if wanted <= set(run["extra_metrics"] or ()) and not self.force
        }
        results = {
            job: kept
            for job, kept in at_hand.items()
            if earlier[job]["fingerprint"] == job.fingerprint
        }
        if len(results) == len(jobs):
            for name in self._absent_metrics(results, typed):
                from strandline.evaluator.applicability import refuse_absent_metric

                refuse_absent_metric(name, list(earlier.values()))
                results = {}  # it can be computed, as a plug-in's that is newer than the runs
        todo = [job for job in jobs if job not in results]
        for job, refusal in self._taken_over(todo).items():
            todo.remove(job)
            if job in at_hand and not self._staleness.reasons([earlier[job]]):
                results[job] = at_hand[job]
                note(f"{job}: its run is kept. {refusal}")
            else:
                self.planner.fail(job, refusal)
        earlier = {} if self.force else earlier
        # A run that only lacks a metric keeps those that it had.
        stale: dict[tuple[str, ...], list[Job]] = {}
        for job in todo:
            is_same = job in earlier and earlier[job]["fingerprint"] == job.fingerprint
            had = set(earlier[job]["extra_metrics"] or ()) if is_same else set()
            stale.setdefault(tuple(sorted((had - wanted) & all_metrics().keys())), []).append(job)
        for kept, some in stale.items():
            results |= self._with_metrics(kept)._score(
                some, partial(self._tables_of, earlier), typed if len(some) == len(jobs) else ()
            )
        return [results[job] for job in jobs if job in results]

    def _absent_metrics(self, results: Mapping[Job, Result], typed: Collection[str]) -> list[str]:
        """Those that the user named, and that none of these runs has."""
        named = set(self.planner.options.metrics).intersection(typed) - {"all"}
        for result in results.values():
            if named:
                named -= set(self.warehouse.table(result.run_id, "scores")["metric"].to_pylist())
        return sorted(named)

    @cached_property
    def _staleness(self) -> Staleness:
        return Staleness(InputFiles(self.planner.catalog, self.warehouse))

    def _taken_over(self, jobs: Sequence[Job]) -> dict[Job, str]:
        """The jobs that would read a later dataset's files as an earlier one's, and the reason."""
        found = {}
        for job in jobs:
            try:
                for entry in (job.model, job.reference, *job.statics.values(), *job.common_with):
                    self._staleness.files.require_own(behind(entry)[0])
            except StrandlineError as error:
                found[job] = str(error)
        return found

    def _with_metrics(self, more: tuple[str, ...]) -> Runner:
        options = replace(self.planner.options, metrics=self.planner.options.metrics + more)
        words = self.words + option_words({"metrics": more})
        return replace(self, planner=replace(self.planner, options=options), words=words)

    def _earlier_runs(self, jobs: Sequence[Job], runs: list[Header] | None) -> dict[Job, Header]:
        """For each job, the run that it would supersede, unless that is damaged."""
        keys: dict[Job, tuple[str, ...]]
        if jobs[0].common_with:
            names: tuple[str, ...] = ("fingerprint",)
            runs = self.warehouse.headers(fingerprint=[job.fingerprint for job in jobs])
            keys = {job: (job.fingerprint,) for job in jobs}
        else:
            names = ("model", "version", "reference", "reference_version", "variable", "protocol")
            if runs is None:
                runs = self.warehouse.latest(model=list({job.model.name for job in jobs}))
            keys = {
                j: (j.model.name, j.model.version, j.reference.name, j.reference.version,
                    j.variable, j.protocol)
                for j in jobs
            }  # fmt: skip
        known = {tuple(run[name] for name in names): run for run in runs}
        found = {job: known[key] for job, key in keys.items() if key in known}
        return {job: run for job, run in found.items() if self.warehouse.is_intact(run["run_id"])}

    def _tables_of(self, earlier: dict[Job, Header], job: Job) -> Callable[[str], pa.Table] | None:
        return partial(self.warehouse.table, earlier[job]["run_id"]) if job in earlier else None

    def _score(
        self, jobs: Sequence[Job], previous: Any, typed: Collection[str]
    ) -> dict[Job, Result]:
        from strandline.api.scoring import Scorer

        planner = self.planner
        if (metrics := planner.options.metrics) not in self.scorers:
            self.scorers[metrics] = Scorer(planner, self.resources, self.region)
        commits: list[tuple[Job, Header, Future[str]]] = []
        writing: list[Future[str]] = []
        room = 1
        # Runs are written while the next is measured: small ones side by side, a large one alone.
        with ThreadPoolExecutor(self.resources.workers) as writer:
            for job, outcome in self.scorers[metrics].score(jobs, previous, typed, self.force):
                if isinstance(outcome, StrandlineError):
                    planner.fail(job, outcome)
                    continue
                is_large = sum(map(len, outcome.tables.values())) > LARGE_RUN
                while len(writing) >= (1 if is_large else room):
                    writing.pop(0).result()
                room = 1 if is_large else self.resources.workers
                run = with_provenance(outcome, job, planner, self.words)
                writing.append(writer.submit(self.warehouse.commit, run, self.resources.workers))
                commits.append((job, run.header, writing[-1]))
                del run, outcome
            # Wait here: after Ctrl-C in the pool's own wait, Python would exit with a draft left.
            return {
                job: Result(job, done.result(), header["unit"], True, lacks_pairs(header))
                for job, header, done in commits
            }
