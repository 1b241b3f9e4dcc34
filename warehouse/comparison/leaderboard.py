"""Rank models on their common sample, for each variable and overall."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np

from strandline.common.errors import StrandlineError, unknown
from strandline.metrics import Metric, all_metrics
from strandline.warehouse.comparison.entries import MIN_SHARE, Entries, admit
from strandline.warehouse.comparison.estimates import OF_MEANS, compared_name, direction, estimate
from strandline.warehouse.comparison.ranking import BLANK, OVERALL, Contest, overall_boards, rank
from strandline.warehouse.comparison.reversals import mark_reversals
from strandline.warehouse.comparison.runs import (
    Row,
    Selection,
    Shelf,
    StoredRun,
    by_case,
    metrics_named,
    without_stray_baselines,
)
from strandline.warehouse.comparison.sample import FindStale, Period, Rescore, Sampler
from strandline.warehouse.comparison.scorecard import untested_note
from strandline.warehouse.comparison.sums import Level, Sums
from strandline.warehouse.storage.store import Warehouse


def rank_models(
    warehouse: Warehouse,
    patterns: Sequence[str],
    *,
    metric: str = "rmse",
    selection: Selection | None = None,
    weights: Mapping[str, float] | None = None,
    period: Period | None = None,
    min_share: float = MIN_SHARE,
    rescore: Rescore | None = None,
    find_stale: FindStale = lambda _: {},
    weighted: Sequence[str] = (),
) -> list[Row]:
    """With the defaults, from stored sums alone. `weighted` are variables that must be there."""
    chosen, *others = metrics_named([metric])
    if others:
        raise StrandlineError("A leaderboard ranks by one metric. Name it with --metric.")
    if period and chosen.id not in OF_MEANS:
        raise StrandlineError(
            f"{chosen.id} cannot be split by period. Give --metric one of {', '.join(OF_MEANS)}."
        )
    # Trajectories have no rmse; their error is the separation.
    metrics = [chosen, all_metrics()["separation_km"]] if chosen.id == "rmse" else [chosen]
    shelf = Shelf(warehouse)
    labels = shelf.matching(patterns or ["*"])
    runs = (selection or Selection()).of(shelf.runs(labels))
    variables = {run.variable for run in runs}
    for name in set(weighted) - variables:
        raise unknown("variable to give a --weight", name, variables)
    sampler = Sampler(shelf, Sums(warehouse, metrics), rescore, find_stale(runs))
    sampler.sums.load(runs)
    whole = chosen.id not in OF_MEANS
    admitted = cache(partial(admit, sampler, min_share=min_share, whole=whole, period=period))
    contests = []
    for rivals in map(without_stray_baselines, by_case(runs).values()):
        for level in sampler.sums.levels(rivals) or [Level(None, None)]:
            # A run that lacks a layer or lead day must not take it from the others' sample.
            entries = admitted(tuple(run for run in rivals if sampler.sums.pairs(run, level)))
            drifts = any(sampler.sums.is_drift(run, level) for run in rivals)
            deciding = metrics[-1] if drifts else chosen
            contests.append(_contest(sampler, entries, rivals, level, deciding))
    rank(contests)
    mark_reversals(contests)
    boards = [contest.rows for contest in contests]
    boards += overall_boards(contests, weights or {}, compared_name(chosen))
    return [row for board in boards for row in sorted(board.values(), key=_place)]


def _place(row: Row) -> tuple[float, float]:
    return row["rank"] or np.inf, -(row["relative_score"] or 0)


def _contest(
    sampler: Sampler, entries: Entries, runs: Sequence[StoredRun], level: Level, metric: Metric
) -> Contest:
    what = BLANK | runs[0].case._asdict() | level._asdict() | {"metric": compared_name(metric)}
    contest = Contest(runs[0], direction(metric), {run.label for run in runs if run.is_baseline})
    for run in runs:
        note = entries.unranked.get(run, "Unranked: it has no pairs here.")
        who = {"model": run.model, "version": run.version, "unit": run.unit, "note": note}
        contest.rows[run.label] = what | who
    sample = entries.sample
    present = [run for run in sample.runs if sampler.has(sample, run, level)]
    if not present:
        return contest
    steps = sampler.steps(sample, present, level)[0]
    for run, value in zip(present, estimate(sampler, sample, present, level, metric), strict=True):
        row = contest.rows[run.label]
        row |= {"n": int(steps["n"].sum()), "lost": sampler.lost(sample, run, level, steps)}
        if value is None:
            lacks = f"too few places have its {metric.id}" if row["n"] else "no pairs are shared"
            if row["n"] and metric.id not in sampler.sums.scores[sample.runs[run].run_id][level]:
                lacks = f"it has no {metric.id} here; `evaluate --metric` adds others"
            row["note"] = f"Unranked: {lacks}."
            continue
        contest.estimates[run.label] = value
        row["value"], (row["low"], row["high"]) = value.value, value.interval()
        row["note"] = (
            None
            if value.noise is not None
            else untested_note(sampler, sample, level, metric, value.test)
        ) or sample.moved(run)
    return contest


def select_then_test(selecting: Sequence[Row], testing: Sequence[Row]) -> list[Row]:
    """Two boards as one, with the best model of the first marked in both."""
    overall = [row for row in selecting if row["variable"] == OVERALL and row["rank"]]
    if not overall:
        raise StrandlineError("No two models can be ranked in the period of --select.")
    if len({row["protocol"] for row in overall}) > 1:
        raise StrandlineError(
            "The runs have several sets of options, so there is no one best model. "
            "Narrow them with --variable, --against or --protocol."
        )
    if not any(row["rank"] for row in testing):
        raise StrandlineError("The models share no pairs in the period of --test.")
    best = max(overall, key=lambda row: row["relative_score"])
    return [
        {"stage": stage, "selected": all(row[key] == best[key] for key in ("model", "version"))}
        | row
        for stage, rows in (("select", selecting), ("test", testing))
        for row in rows
    ]
