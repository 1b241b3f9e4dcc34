"""Score one model against many references, one start at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.common.schema import Run
from strandline.config.options import Options, Resources
from strandline.evaluator.execution.scheduling import run_tasks
from strandline.evaluator.forecast.dispatch import run_jobs
from strandline.evaluator.forecast.inputs import Inputs
from strandline.evaluator.forecast.jobs import Job, Outcome, Work, require_room
from strandline.evaluator.forecast.ledger import Ledger
from strandline.evaluator.forecast.pairing import Wanted, ledger_for
from strandline.evaluator.forecast.planning import can_give
from strandline.evaluator.tables import exclusions
from strandline.metrics import requested

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset


__all__ = ["Wanted", "evaluate_forecast"]


def evaluate_forecast(
    model: Dataset,
    wanted: Sequence[Wanted],
    options: Options,
    resources: Resources,
    also_valid: Sequence[Dataset] = (),
) -> Iterator[tuple[Wanted, Run | StrandlineError]]:
    """A run or an error for each pair. Only pairs that all of `also_valid` have are counted."""
    inputs = Inputs(options, resources)
    if of_series := [metric.id for metric in requested(options.metrics) if metric.compute]:
        note(
            "Forecasts and moving observations are scored day by day, so metrics that need a "
            f"whole series are NULL for {model.entry.label}: {', '.join(of_series)}."
        )
    planned: list[tuple[Wanted, Ledger]] = []
    for one in wanted:
        try:
            if can_give(model.variables, one.variable):
                ledger = ledger_for([*also_valid, model], one, inputs)
                require_room(
                    ledger.comparison, (other.comparison for _, other in planned), resources
                )
                planned.append((one, ledger))
            else:
                yield one, _left_out(model, one, options)
        except StrandlineError as error:
            yield one, error
    del inputs  # and with it the mask, which only planning needs
    _fill([ledger for _, ledger in planned], resources, f"Scoring {model.entry.label}")
    while planned:  # a few at a time, so that their maps do not all wait in memory as tables
        some, planned = planned[: resources.workers], planned[resources.workers :]
        runs = run_tasks([partial(_run, ledger) for _, ledger in some], resources)
        yield from zip((one for one, _ in some), runs, strict=True)


def _run(ledger: Ledger) -> Run | StrandlineError:
    try:
        return ledger.run()
    except StrandlineError as error:
        return error


def _fill(ledgers: Sequence[Ledger], resources: Resources, title: str) -> None:
    starts = sorted({start for ledger in ledgers for start in ledger.todo})
    reused = {start for ledger in ledgers for start in ledger.reused}
    if reused:
        fresh = {start for ledger in ledgers for start in ledger.todo.keys() - ledger.reused}
        note(f"{title}: {len(fresh)} of {len(fresh | reused)} starts are new or changed.")

    def deliver(start: int, number: int, outcome: Outcome) -> None:
        ledgers[number].add(start, outcome)

    jobs = []
    for start in starts:
        due = [(number, ledger) for number, ledger in enumerate(ledgers) if start in ledger.todo]
        work = [Work(number, ledger.comparison, ledger.todo[start]) for number, ledger in due]
        jobs.append((Job(work, resources.on_worker()), partial(deliver, start)))
    run_jobs(jobs, resources, title)


def _left_out(model: Dataset, one: Wanted, options: Options) -> Run:
    is_moving = one.reference.entry.kind == "observations"
    unit = options.units.get(one.variable)
    reference = one.reference.observations if is_moving else one.reference.fields
    found = reference(one.variable, unit)
    variable = (found[0] if isinstance(found, list) else found).variable
    reason = f"{model.entry.label} has no {one.variable}"
    header = {
        "unit": variable.unit,
        "title": variable.title,
        "kind": "observations" if is_moving else "grid",
        "is_forecast": True,
        "sample_id": digest([]),
    }
    return Run(header, exclusions({None: reason}, {}))
