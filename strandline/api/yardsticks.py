"""Score baselines and other references beside the models, each on a model's own sample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from strandline.api.baseline_sources import source_of
from strandline.api.planning import Job, Planner
from strandline.api.provenance import extra_metrics
from strandline.api.running import Result, Runner
from strandline.api.stand_ins import StandIn, identity, in_common_order, role_of
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.evaluator.baselines.recipes import BASELINES

if TYPE_CHECKING:
    from strandline.catalog.entries.entry import Entry
    from strandline.catalog.entries.store import Catalog
    from strandline.warehouse.storage.store import Warehouse

Pair = tuple[Result, StandIn]


def evaluated_alike(
    catalog: Catalog, warehouse: Warehouse
) -> Mapping[tuple[str, str, str], list[Entry]]:
    """The models still in the catalog that have pairs, by reference, variable and protocol."""
    entries = {(entry.name, entry.version): entry for entry in catalog.entries()}
    found: dict[tuple[str, str, str], list[Entry]] = {}
    for run in warehouse.latest():
        entry = entries.get((run["model"], run["version"]))
        if entry and run["period_start"] and not role_of(run):
            found.setdefault((run["reference"], run["variable"], run["protocol"]), []).append(entry)
    return {case: list(in_common_order(models)) for case, models in found.items()}


@dataclass
class Yardsticks:
    """Scores the baselines and the reference floors of an evaluation's `results`.

    A result for which one cannot be made gets a note. It is a failure only if a request, such as
    --baseline persistence, gives nothing for any result.
    """

    runner: Runner
    results: Sequence[Result]  # the models'
    _made: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        runs = self.runner.warehouse.headers(run_id=[result.run_id for result in self.results])
        self._samples = {run["run_id"]: run["sample_id"] for run in runs if run["period_start"]}
        self._paired = [result for result in self.results if result.run_id in self._samples]

    def baselines(self, asked: Mapping[str, Sequence[str]]) -> list[Result]:
        """The baselines' own runs. `asked` has the members of each name or group."""
        alike = evaluated_alike(self.runner.planner.catalog, self.runner.warehouse)
        names = dict.fromkeys(name for members in asked.values() for name in members)
        scored = {name: self._baseline(name, alike) for name in names}
        for group, members in asked.items():
            reasons = [
                why if name == group else f"{name}: {why}"
                for name in members
                for why in scored[name][1]
            ]
            self._tell(f"--baseline {group}", reasons, any(scored[name][2] for name in members))
        return [result for own, _, _ in scored.values() for result in own]

    def floors(self) -> None:
        pairs = [
            (own, StandIn.of(None, other.job.reference, [own.job.model]))
            for own in self._paired
            for other in self._paired
            if (own.job.model, own.job.variable) == (other.job.model, other.job.variable)
            and _can_stand_in(other.job.reference, own.job.reference)
        ]
        runner = self._own_runner()
        matched = self._match(runner, pairs)
        lonely = "no variable has a second reference that could stand in a model's place."
        self._tell("--reference-floor", runner.planner.failures if pairs else [lonely], matched)

    def _baseline(
        self, name: str, alike: Mapping[tuple[str, str, str], list[Entry]]
    ) -> tuple[list[Result], list[str], bool]:
        """Its own runs, why some pairs lack it, and whether any has it."""
        runner = self._own_runner()
        planner = runner.planner
        kind = name.partition("=")[0]
        if planner.catalog.versions(kind):
            return [], [f"the catalog has a dataset called {kind}. Give that another name."], False
        stand_ins: dict[Result, StandIn] = {}
        jobs: dict[Any, Job] = {}
        wanted: list[tuple[Result, Any]] = []
        for result in self._paired:
            model, reference, variable = result.job.model, result.job.reference, result.job.variable
            if obstacle := BASELINES[kind].obstacle(model, reference, variable):
                planner.failures.append(obstacle)
                continue
            try:
                source = source_of(name, result.job, planner)
            except StrandlineError as error:
                planner.failures.append(str(error))
                continue
            made = partial(StandIn.of, name, source, is_apart=source.label != reference.label)
            stand_ins[result] = made([model])
            # One run serves all forecasts in a ranking, so it has the starts of them all.
            rivals = alike[reference.name, variable, result.job.protocol]
            served = [m for m in rivals if m.kind == model.kind == "forecast"] or [model]
            stand_in = made([model] if source is model else _readable(planner, served))
            key = identity(stand_in), reference.label, variable
            if key not in jobs:
                jobs[key] = planner.job(stand_in, reference, variable)
            wanted.append((result, key))
        own = self._run(runner, jobs.values())
        run_of = {result.job: result.run_id for result in own}
        beside = {result: run_of[jobs[key]] for result, key in wanted if jobs[key] in run_of}
        pairs = [(result, stand_ins[result]) for result in beside]
        n = self._pair_counts([*run_of.values(), *(result.run_id for result in beside)])
        uncovered = {result for result, run_id in beside.items() if n[run_id] < n[result.run_id]}
        return own, planner.failures, self._match(runner, pairs, uncovered)

    def _pair_counts(self, run_ids: Sequence[str]) -> Counter[str]:
        query = """SELECT run_id, sum(n) AS n FROM stored_scores
            WHERE metric = 'n' AND list_contains(?, run_id) GROUP BY run_id"""
        rows = self.runner.warehouse.rows(query, [run_ids]) if run_ids else []
        return Counter({row["run_id"]: row["n"] or 0 for row in rows})

    def _match(
        self, runner: Runner, pairs: Sequence[Pair], uncovered: Container[Result] = ()
    ) -> bool:
        """Give each pair two runs of one sample, and say whether any has them.

        Most often the stand-in covers the model, so it alone is scored again, and once for all
        the models that share a sample. Otherwise both are, in one pass.
        """
        jobs = [_common_jobs(runner.planner, *pair) for pair in pairs]
        waiting = self._unmatched(zip(pairs, jobs, strict=True))
        if waiting:
            firsts = {
                (self._samples[result.run_id], theirs.reference_digest, theirs.model.label): theirs
                for (result, _), (_, theirs) in waiting
                if result not in uncovered
            }
            scored = {result.job for result in self._run(runner, firsts.values())}
            failed = set(firsts.values()) - scored
            waiting = self._unmatched(waiting)
            if again := [job for _, both in waiting if both[1] not in failed for job in both]:
                self._run(runner, [job for job in again if job not in scored])
                waiting = self._unmatched(waiting)
        return len(waiting) < len(pairs)

    def _unmatched(
        self, candidates: Iterable[tuple[Pair, tuple[Job, Job]]]
    ) -> list[tuple[Pair, tuple[Job, Job]]]:
        wanted = set(extra_metrics(self.runner.planner.options))
        rows = self.runner.warehouse.rows("""
            SELECT y.run_id, y.role, y.yardstick, yardstick_run_id, b.model_digest,
                list_intersect(b.extra_metrics, m.extra_metrics) AS extra_metrics
            FROM yardsticks y JOIN runs b ON b.run_id = yardstick_run_id
            JOIN runs m ON m.run_id = model_run_id""")
        current = {
            (row["run_id"], row["role"], row["yardstick"], row["model_digest"])
            for row in rows
            if wanted <= set(row["extra_metrics"] or ())
            and (not self.runner.force or row["yardstick_run_id"] in self._made)
        }
        return [
            ((result, stand_in), both)
            for (result, stand_in), both in candidates
            if (result.run_id, stand_in.role, stand_in.asked_as, both[1].model_digest)
            not in current
        ]

    def _own_runner(self) -> Runner:
        return replace(self.runner, planner=replace(self.runner.planner, failures=[]))

    def _run(self, runner: Runner, jobs: Iterable[Job]) -> list[Result]:
        results = runner.run(list(jobs))
        self._made.update(result.run_id for result in results)
        return results

    def _tell(self, request: str, reasons: Sequence[str], gave_some: bool) -> None:
        reasons = list(dict.fromkeys(reasons))
        if gave_some:
            for reason in reasons:
                note(f"Left out of {request}: {reason}")
        elif self._paired:
            self.runner.planner.failures.append(f"{request} gives nothing. " + "\n".join(reasons))


def _common_jobs(planner: Planner, result: Result, stand_in: StandIn) -> tuple[Job, Job]:
    job, both = result.job, in_common_order([result.job.model, stand_in])
    own, theirs = (planner.job(e, job.reference, job.variable, both) for e in (job.model, stand_in))
    return own, theirs


def _can_stand_in(other: Entry, reference: Entry) -> bool:
    """Stations cannot be scored on a grid's cells, only the grid at the stations."""
    return other.name != reference.name and (
        other.kind == "grid" or other.kind == reference.kind == "stations"
    )


def _readable(planner: Planner, models: Sequence[Entry]) -> list[Entry]:
    """Without those whose files are gone."""
    kept = []
    for model in models:
        try:
            planner.snapshot(model)
        except StrandlineError:
            continue
        kept.append(model)
    return kept
