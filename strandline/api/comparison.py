"""Compare, rank and gate models. `variables`, `against` and `protocols` choose among the runs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from strandline.api.evaluation import Evaluation
from strandline.api.queries import Queries
from strandline.common.errors import StrandlineError
from strandline.common.notes import note

if TYPE_CHECKING:
    import pandas as pd

    from strandline.warehouse.comparison.findings import Check
    from strandline.warehouse.comparison.runs import Row, Selection, StoredRun
    from strandline.warehouse.comparison.scorecard import Scorecard


class Comparison(Evaluation, Queries):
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

        It is kept in the view `comparisons`, and where the change comes from, by the region set
        `regions`, in `comparison_sources`.
        """
        from strandline.warehouse.comparison.tables import CARD
        from strandline.warehouse.tabular import as_frame, typed_table

        card = self._scorecard(
            a, b, metrics=metrics, regions=regions,
            variables=variables, against=against, protocols=protocols,
        )  # fmt: skip
        return as_frame(typed_table(card.rows, CARD))

    def _scorecard(
        self, a: str, b: str, *, metrics: Sequence[str], regions: str, **which: Any
    ) -> Scorecard:
        """As `compare`, with `.rows` and `.sources` as lists of dicts."""
        from strandline.warehouse.comparison.saving import save
        from strandline.warehouse.comparison.sources import change_sources

        card = self._card(a, b, metrics, _selection(**which))
        if not any(row["run_a"] and row["run_b"] for row in card.rows):
            reasons = dict.fromkeys(f"{row['variable']}: {row['note']}" for row in card.rows)
            raise StrandlineError(
                f"{card.a} and {card.b} share no variable, reference and protocol.\n"
                + "\n".join(reasons)
            )
        card.sources = change_sources(card, regions)
        try:
            save(self.path, card)
        except StrandlineError as error:
            note(f"The comparison is not kept for SQL. {error}")
        return card

    def leaderboard(
        self,
        *models: str,
        metric: str = "rmse",
        suite: str | os.PathLike[str] | None = None,
        weights: Mapping[str, float] | None = None,
        select: str | None = None,
        test: str | None = None,
        min_share: float = 0.5,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> pd.DataFrame:
        """Rank models or globs (default: all) for each variable, and overall.

        `weights` by variable override the suite's. `select` and `test` are two periods.
        """
        from strandline.warehouse.tabular import as_frame

        rows = self._leaderboard_rows(
            *models, metric=metric, suite=suite, weights=weights, select=select, test=test,
            min_share=min_share, variables=variables, against=against, protocols=protocols,
        )  # fmt: skip
        return as_frame(rows)

    def _leaderboard_rows(
        self,
        *models: str,
        metric: str,
        suite: str | os.PathLike[str] | None,
        weights: Mapping[str, float] | None,
        select: str | None,
        test: str | None,
        min_share: float,
        **which: Any,
    ) -> list[Row]:
        from strandline.warehouse.comparison.leaderboard import rank_models, select_then_test

        named = list(weights or ())
        if suite is not None:
            from strandline.config.suites import load_suite

            loaded = load_suite(suite, self.path)
            models, weights = (
                models or tuple(loaded.models),
                loaded.ranking_weights | dict(weights or {}),
            )
        board = partial(
            rank_models, self._warehouse, [self._resolved(name) for name in models], metric=metric,
            selection=_selection(**which), weights=weights, min_share=min_share,
            rescore=self._rescore, find_stale=self._stale, weighted=named,
        )  # fmt: skip
        if select is None and test is None:
            rows = board()
        else:
            rows = select_then_test(*(board(period=period) for period in _periods(select, test)))
        if not rows:
            raise StrandlineError("There is no run to rank. Make one with `strandline evaluate`.")
        return rows

    def history(
        self,
        model: str,
        *,
        metrics: Sequence[str] = (),
        test_all: bool = False,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> pd.DataFrame:
        """A model's scores across its versions, in the order of ingest, with each one's change.

        Without `test_all`, only the newest runs of a long history are tested for a change.
        """
        from strandline.warehouse.tabular import as_frame

        rows = self._history_rows(
            model, metrics=metrics, test_all=test_all,
            variables=variables, against=against, protocols=protocols,
        )  # fmt: skip
        return as_frame(rows)

    def _history_rows(
        self, model: str, *, metrics: Sequence[str], test_all: bool, **which: Any
    ) -> list[Row]:
        from strandline.warehouse.comparison.history import history

        return history(self._warehouse, model, metrics, _selection(**which), test_all=test_all)

    def check(
        self,
        model: str,
        *,
        baseline: str,
        tolerance: float = 0.01,
        max_lost: float = 0,
        variables: Sequence[str] = (),
        against: Sequence[str] = (),
        protocols: Sequence[str] = (),
    ) -> Check:
        """Whether `model` is clearly worse than `baseline`, or has lost coverage or a variable.

        `tolerance` is a share of the baseline's rmse, and `max_lost` of its pairs. The result has
        `.passed`, `.findings`, `.markdown()` and `.junit()`.
        """
        from strandline.warehouse.comparison.gate import GATED_METRICS, gate

        if not (tolerance >= 0 and 0 <= max_lost <= 1):
            raise StrandlineError("--tolerance and --max-lost are shares, such as 0.01 for 1%.")
        selection = _selection(variables, against, protocols)
        card = self._card(model, baseline, GATED_METRICS, selection)
        for run, reason in card.sampler.stale.items():
            raise StrandlineError(
                f"{reason} If its run of {run.variable} against {run.reference} is no longer "
                f"made, `strandline runs remove {run.run_id}`."
            )
        return gate(card, tolerance=tolerance, max_lost=max_lost)

    def _card(self, a: str, b: str, metrics: Sequence[str], selection: Selection) -> Scorecard:
        from strandline.warehouse.comparison.scorecard import compare

        return compare(
            self._warehouse, self._resolved(a), self._resolved(b), metrics=metrics,
            selection=selection, rescore=self._rescore, find_stale=self._stale,
        )  # fmt: skip

    def _stale(self, runs: Sequence[StoredRun]) -> dict[StoredRun, str]:
        from strandline.api.staleness import stale_runs

        return stale_runs(self._catalog, self._warehouse, runs)

    def _rescore(self, runs: Sequence[StoredRun]) -> Sequence[str]:
        note(
            f"{runs[0].variable} against {runs[0].reference}: the samples of {len(runs)} models "
            "differ, so their common one is scored."
        )
        return self._evaluate_common([run.run_id for run in runs])


def _selection(
    variables: Sequence[str] = (), against: Sequence[str] = (), protocols: Sequence[str] = ()
) -> Selection:
    from strandline.warehouse.comparison.runs import Selection

    return Selection(variables, against, protocols)


def _periods(select: str | None, test: str | None) -> list[tuple[int, int]]:
    from strandline.evaluator.matching.time.steps import parse_period

    if select is None or test is None:
        raise StrandlineError(
            "--select and --test go together: --select 2001/2005 --test 2006/2010."
        )
    periods = []
    for flag, text in (("--select", select), ("--test", test)):
        try:
            periods.append(parse_period(text, "standard"))
        except StrandlineError as error:
            raise StrandlineError(str(error).replace("--period", flag)) from error
    if max(start for start, _ in periods) < min(end for _, end in periods):
        raise StrandlineError(
            f"--select {select} and --test {test} overlap, so the test would flatter the choice."
        )
    return periods
