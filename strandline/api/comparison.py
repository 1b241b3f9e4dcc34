"""Compare, rank and gate models. `variables`, `against` and `protocols` choose among the runs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from strandline.api.common_samples import evaluate_common
from strandline.api.datasets import newest_version
from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError
from strandline.common.notes import note

if TYPE_CHECKING:
    from strandline.warehouse.comparison.findings import Check
    from strandline.warehouse.comparison.runs import Row, Selection, StoredRun
    from strandline.warehouse.comparison.scorecard import Scorecard


def scorecard(
    stores: Stores,
    a: str,
    b: str,
    *,
    metrics: Sequence[str] = (),
    regions: str = "latitude",
    **which: Any,
) -> Scorecard:
    """Test `a` against `b`, find where the change comes from, and keep both for SQL."""
    from strandline.warehouse.comparison.accounting import accounts
    from strandline.warehouse.comparison.saving import save
    from strandline.warehouse.comparison.scorecard import add_shares_improved
    from strandline.warehouse.comparison.sources import change_sources

    card = _paired_tests(stores, a, b, metrics, _selection(**which))
    if not any(row["run_a"] and row["run_b"] for row in card.rows):
        reasons = dict.fromkeys(f"{row['variable']}: {row['note']}" for row in card.rows)
        raise StrandlineError(
            f"{card.a} and {card.b} share no variable, reference and protocol.\n"
            + "\n".join(reasons)
        )
    add_shares_improved(card)
    card.sources, card.accounts = change_sources(card, regions), accounts(card)
    try:
        save(stores.path, card)
    except StrandlineError as error:
        note(f"The comparison is not kept for SQL. {error}")
    return card


def leaderboard(
    stores: Stores,
    *models: str,
    metric: str,
    suite: str | os.PathLike[str] | None,
    weights: Mapping[str, float] | None,
    select: str | None,
    test: str | None,
    min_share: float,
    max_lost: float,
    **which: Any,
) -> list[Row]:
    from strandline.warehouse.comparison.estimates import OF_MEANS
    from strandline.warehouse.comparison.leaderboard import rank_models, select_then_test
    from strandline.warehouse.comparison.runs import RunIndex, metrics_named

    if not 0 <= max_lost <= 1:
        raise StrandlineError("--max-lost is a share, such as 0.05 for 5%.")
    named = list(weights or ())
    if suite is not None:
        from strandline.config.suites import load_suite

        loaded = load_suite(suite, stores.path)
        models, weights = (
            models or tuple(loaded.models),
            loaded.ranking_weights | dict(weights or {}),
        )
    newest = [newest_version(stores, name) for name in models]
    selection = _selection(**which)
    ranked = partial(
        rank_models, metric=metric, weights=weights, min_share=min_share, max_lost=max_lost,
        weighted=named,
    )  # fmt: skip
    board = partial(
        ranked, stores.warehouse, newest, selection=selection, rescore=partial(_rescore, stores),
        find_stale=partial(_stale, stores),
    )  # fmt: skip

    def board_within(text: str, period: tuple[int, int]) -> list[Row]:
        chosen, *others = metrics_named([metric])
        if others or chosen.id in OF_MEANS:
            return board(period=period)
        from strandline.api.periods import scored_within

        stored = RunIndex(stores.warehouse)
        runs = selection.of(stored.runs(stored.matching(newest or ["*"])))
        with scored_within(stores, [run.run_id for run in runs], text, chosen.id) as apart:
            return ranked(apart.warehouse, (), rescore=partial(_rescore, apart))

    if select is None and test is None:
        rows = board()
    else:
        rows = select_then_test(
            *map(board_within, (select or "", test or ""), _periods(select, test))
        )
    if not rows:
        raise StrandlineError("There is no run to rank. Make one with `strandline evaluate`.")
    return rows


def version_history(
    stores: Stores, model: str, *, metrics: Sequence[str], test_all: bool, **which: Any
) -> list[Row]:
    from strandline.warehouse.comparison.history import history

    return history(stores.warehouse, model, metrics, _selection(**which), test_all=test_all)


def check(
    stores: Stores,
    model: str,
    *,
    baseline: str | None,
    newest: int | None,
    false_alarms: float,
    tolerance: float,
    max_lost: float,
    max_unclear: float,
    **which: Any,
) -> Check:
    """Hold `model` against `baseline`, or its `newest` starts against its own record."""
    from strandline.warehouse.comparison.gate import GATED_METRICS, MAX_UNCLEAR, gate
    from strandline.warehouse.comparison.newest_starts import FALSE_ALARMS

    if not (tolerance >= 0 and max_unclear >= 0 and 0 <= max_lost <= 1):
        raise StrandlineError(
            "--tolerance, --max-unclear and --max-lost are shares, such as 0.01 for 1%."
        )
    if (baseline is None) == (newest is None):
        raise StrandlineError(
            "Give either --baseline OTHER, to hold the model against another, or --newest N, to "
            "hold its newest starts against its own record."
        )
    if baseline is None:
        if max_lost or max_unclear != MAX_UNCLEAR:
            raise StrandlineError("--max-lost and --max-unclear need --baseline. Leave them out.")
        return _check_newest(stores, model, newest or 0, false_alarms, tolerance, **which)
    if false_alarms != FALSE_ALARMS:
        raise StrandlineError("--false-alarms needs --newest. Leave it out.")
    card = _paired_tests(stores, model, baseline, GATED_METRICS, _selection(**which))
    _refuse_stale(card.finder.stale)
    return gate(card, tolerance=tolerance, max_lost=max_lost, max_unclear=max_unclear)


def _check_newest(
    stores: Stores, model: str, newest: int, false_alarms: float, tolerance: float, **which: Any
) -> Check:
    from strandline.warehouse.comparison.newest_starts import check_newest
    from strandline.warehouse.comparison.runs import RunIndex

    if newest < 1 or not 0 < false_alarms < 1:
        raise StrandlineError("--newest counts starts from 1, and --false-alarms is a share.")
    index = RunIndex(stores.warehouse)
    label = index.label(newest_version(stores, model))
    runs = _selection(**which).of(index.by_label[label])
    for run in set(runs) - set(index.runs([label])):
        raise StrandlineError(f"The run {run.run_id} is damaged. Evaluate {label} again.")
    _refuse_stale(_stale(stores, runs))
    return check_newest(stores.warehouse, runs, newest, false_alarms, tolerance)


def _refuse_stale(stale: Mapping[StoredRun, str]) -> None:
    for run, reason in stale.items():
        raise StrandlineError(
            f"{reason} If its run of {run.variable} against {run.reference} is no longer "
            f"made, `strandline runs remove {run.run_id}`."
        )


def _paired_tests(
    stores: Stores, a: str, b: str, metrics: Sequence[str], selection: Selection
) -> Scorecard:
    from strandline.warehouse.comparison.scorecard import compare

    return compare(
        stores.warehouse, newest_version(stores, a), newest_version(stores, b), metrics=metrics,
        selection=selection, rescore=partial(_rescore, stores), find_stale=partial(_stale, stores),
    )  # fmt: skip


def _stale(stores: Stores, runs: Sequence[StoredRun]) -> dict[StoredRun, str]:
    from strandline.api.staleness import stale_runs

    return stale_runs(stores.catalog, stores.warehouse, runs)


def _rescore(stores: Stores, runs: Sequence[StoredRun]) -> Sequence[str]:
    note(
        f"{runs[0].variable} against {runs[0].reference}: the samples of {len(runs)} models "
        "differ, so their common one is scored."
    )
    return evaluate_common(stores, [run.run_id for run in runs])


def _selection(
    variables: Sequence[str] = (), against: Sequence[str] = (), protocols: Sequence[str] = ()
) -> Selection:
    from strandline.warehouse.comparison.runs import Selection

    return Selection(variables, against, protocols)


def _periods(select: str | None, test: str | None) -> list[tuple[int, int]]:
    from strandline.evaluator.matching.time.steps import period_in

    if select is None or test is None:
        raise StrandlineError(
            "--select and --test go together: --select 2001/2005 --test 2006/2010."
        )
    periods = []
    for flag, text in (("--select", select), ("--test", test)):
        try:
            periods.append(period_in("standard", text))
        except StrandlineError as error:
            raise StrandlineError(str(error).replace("--period", flag)) from error
    if max(start for start, _ in periods) < min(end for _, end in periods):
        raise StrandlineError(
            f"--select {select} and --test {test} overlap, so the test would flatter the choice."
        )
    return periods
