"""The scorecard of two models: each difference, its interval and a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from strandline.common.errors import StrandlineError
from strandline.common.false_discovery import q_values
from strandline.metrics import Metric
from strandline.warehouse.comparison import inference
from strandline.warehouse.comparison.estimates import (
    OF_MEANS,
    TOO_SHORT,
    compared_name,
    direction,
    estimate,
)
from strandline.warehouse.comparison.runs import (
    Row,
    Selection,
    Shelf,
    StoredRun,
    by_case,
    metrics_named,
)
from strandline.warehouse.comparison.sample import (
    FindStale,
    NotComparableError,
    Rescore,
    Sample,
    Sampler,
)
from strandline.warehouse.comparison.sums import Level, Sums
from strandline.warehouse.comparison.tables import CARD
from strandline.warehouse.storage.store import Warehouse

DEFAULT_METRICS = ("rmse", "mae", "bias", "separation_km", "r", "kge", "overall_score")
BETTER, WORSE, UNCLEAR, NOT_COMPARABLE = "better", "worse", "no clear change", "not comparable"


@dataclass
class Scorecard:
    """`rows` speak of `a`. `samples` holds each pair of runs that could be compared."""

    a: str
    b: str
    sampler: Sampler
    rows: list[Row] = field(default_factory=list)
    sources: list[Row] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)


def compare(
    warehouse: Warehouse,
    a: str,
    b: str,
    *,
    metrics: Sequence[str] = (),
    selection: Selection | None = None,
    rescore: Rescore | None = None,
    find_stale: FindStale = lambda _: {},
) -> Scorecard:
    """With the defaults, from stored sums alone."""
    shelf = Shelf(warehouse)
    a, b = shelf.label(a), shelf.label(b)
    if a == b:
        raise StrandlineError(f"Both names stand for {a}. Give each a version, as NAME@VERSION.")
    chosen = metrics_named(metrics or DEFAULT_METRICS)
    runs = (selection or Selection()).of(shelf.runs([a, b]))
    card = Scorecard(a, b, Sampler(shelf, Sums(warehouse, chosen), rescore, find_stale(runs)))
    card.sampler.sums.load(runs)
    cases = by_case(runs)
    shared = {case[:2] for case, pair in cases.items() if len(pair) == 2}
    whole = bool(metrics) and any(metric.id not in OF_MEANS for metric in chosen)
    for case, pair in cases.items():
        if len(pair) == 2:
            rows, sample = pair_rows(card.sampler, pair[0], pair[1], whole=whole)
            card.rows += rows
            card.samples += [sample] if sample else []
        elif case[:2] not in shared:
            others = [
                run for run in runs if run.case[:2] == case[:2] and run.label != pair[0].label
            ]
            card.rows.append(_lone_row(pair[0], card, has_other_protocol=bool(others)))
    give_verdicts(card.rows)
    return card


def pair_rows(
    sampler: Sampler, a: StoredRun, b: StoredRun, *, whole: bool = False
) -> tuple[list[Row], Sample | None]:
    """The rows of two runs of one case. Tested ones still lack `q` and `verdict`."""
    base = blank_row(a) | {"run_a": a.run_id, "run_b": b.run_id}
    try:
        sample = sampler.common([a, b], whole=whole)
    except NotComparableError as reason:
        return [base | {"note": str(reason)}], None
    rows: list[Row] = []
    for level in sampler.sums.levels([a, b]):
        rows += _level_rows(sampler, sample, level, base | level._asdict())
    return rows or [base | {"note": "Neither has any pairs."}], sample


def blank_row(run: StoredRun) -> Row:
    known = run.case._asdict() | {"unit": run.unit, "verdict": NOT_COMPARABLE}
    return {column.name: known.get(column.name) for column in CARD}


def give_verdicts(rows: Sequence[Row]) -> None:
    """Control the false discovery rate over all the tested rows."""
    tested = [row for row in rows if row["p"] is not None]
    adjusted = q_values(np.array([row["p"] for row in tested]))
    for row, q in zip(tested, adjusted, strict=True):
        row["q"] = float(q)
        if q >= inference.ALPHA:
            row["verdict"] = UNCLEAR


def _lone_row(run: StoredRun, card: Scorecard, *, has_other_protocol: bool) -> Row:
    side, other = ("run_a", card.b) if run.label == card.a else ("run_b", card.a)
    note = f"{other} has no such run."
    if has_other_protocol:
        note = f"{other} has another protocol. Evaluate both with the same options."
    return blank_row(run) | {side: run.run_id, "note": note}


def _level_rows(sampler: Sampler, sample: Sample, level: Level, base: Row) -> Iterator[Row]:
    a, b = runs = list(sample.runs)
    steps = None
    if all(sampler.has(sample, run, level) for run in runs):
        steps = sampler.steps(sample, runs, level)[0]
    if steps is None or not steps["n"].size:
        lost = {"lost_a": sampler.sums.pairs(a, level), "lost_b": sampler.sums.pairs(b, level)}
        yield base | lost | {"n": 0, "note": "They have no pairs in common."}
        return
    base = base | {
        "n": int(steps["n"].sum()),
        "lost_a": sampler.lost(sample, a, level, steps),
        "lost_b": sampler.lost(sample, b, level, steps),
        "note": sample.moved(a) or sample.moved(b),
    }
    unscored = "They do not both have such a metric here. `evaluate --metric` adds others."
    yield from list(_metric_rows(sampler, sample, level, base)) or [base | {"note": unscored}]


def _metric_rows(sampler: Sampler, sample: Sample, level: Level, base: Row) -> Iterator[Row]:
    runs = list(sample.runs)
    for metric in sampler.sums.metrics:
        if sampler.sums.is_drift(runs[0], level) and metric.id != "separation_km":
            continue
        first, second = estimate(sampler, sample, runs, level, metric)
        if first is None or second is None:
            continue
        difference = first.minus(second)
        low, high = difference.interval()
        row = base | {
            "metric": compared_name(metric), "a": first.value, "b": second.value,
            "difference": difference.value, "low": low, "high": high,
        }  # fmt: skip
        if difference.noise is not None:
            verdict = BETTER if difference.value * direction(metric) > 0 else WORSE
            p = float(inference.p_values([first, second])[0, 1])
            yield row | {"p": p, "verdict": verdict, "test": difference.test}
        else:
            note = untested_note(sampler, sample, level, metric, difference.test)
            yield row | {"verdict": difference.test, "note": note or base["note"]}


def untested_note(
    sampler: Sampler, sample: Sample, level: Level, metric: Metric, reason: str
) -> str | None:
    if reason == TOO_SHORT:
        return (
            f"The record is too short to test: it takes {inference.FEWEST_STEPS} steps or starts."
        )
    scores = [sampler.sums.scores[run.run_id].get(level, {}) for run in sample.runs.values()]
    counts = {score[metric.id].n_points for score in scores if metric.id in score} - {0}
    if sample.is_whole and len(counts) > 1 and metric.aggregation != "pooled":
        return f"At the places where all have {metric.id}, of {min(counts)} to {max(counts)}."
    return None
