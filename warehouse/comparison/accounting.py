"""Account for a change between two models: by kind of error, and by the terms of each budget."""

from collections.abc import Iterator

from strandline.warehouse.aggregate import WEIGHT, weighted_mean
from strandline.warehouse.comparison.budgets import budget_accounts
from strandline.warehouse.comparison.runs import Row
from strandline.warehouse.comparison.sample import Sample
from strandline.warehouse.comparison.scorecard import Scorecard
from strandline.warehouse.comparison.tables import ACCOUNTS

SQUARED_ERROR = "squared error"
# At each place, the mean squared error is the sum of these (Gupta et al. 2009, J. Hydrol. 377).
KINDS = {
    "bias": "bias ** 2",
    "variability": "(model_sd - reference_sd) ** 2",
    "timing": "greatest(ubrmse ** 2 - (model_sd - reference_sd) ** 2, 0)",
}
_ROUNDING = 1e-6  # places may be stored in single precision


def accounts(card: Scorecard) -> list[Row]:
    """The rows of the view `comparison_accounts`.

    Runs that differ by whole steps are not split by kind of error: each place's stored sums are
    then of other steps on the two sides.
    """
    by_kind = [row for one in card.samples if one.is_whole for row in _by_kind(card, one)]
    return by_kind + budget_accounts(card)


def _by_kind(card: Scorecard, sample: Sample) -> Iterator[Row]:
    warehouse, connection = card.finder.stored.warehouse, card.finder.sums.connection
    means = ", ".join(weighted_mean(part, WEIGHT) for part in (*KINDS.values(), "bias"))
    first, second = (
        {
            layer: values
            for layer, *values in connection.execute(f"""
                SELECT layer, {means} FROM ({warehouse.source("points", [run.run_id])})
                WHERE n > 0 GROUP BY layer HAVING sum({WEIGHT}) > 0
                ORDER BY min(depth)""").fetchall()
        }
        for run in sample.runs.values()
    )
    run = next(iter(sample.runs))
    base = {column.name: None for column in ACCOUNTS} | run.case._asdict()
    base |= {"account": SQUARED_ERROR, "unit": f"({run.unit})^2"}
    for layer in (layer for layer in first if layer in second):
        (*a, bias_a), (*b, bias_b) = first[layer], second[layer]
        if abs(change := sum(a) - sum(b)) <= _ROUNDING * sum(b):
            continue
        cancels = abs(bias_a) < 0.9 * abs(bias_b) and a[0] - b[0] > 0.01 * sum(b)
        note = None
        if cancels:
            note = (
                f"The smaller overall bias of {run.variable} ({bias_b:+.3g} to {bias_a:+.3g} "
                f"{run.unit}) comes from errors that cancel: the biases of single places grow."
            )
        for kind, of_a, of_b in zip(KINDS, a, b, strict=True):
            yield base | {
                "layer": layer, "term": kind, "a": of_a, "b": of_b, "change": of_a - of_b,
                "share": (of_a - of_b) / change, "errors_cancel": cancels,
                "note": note if kind == "bias" else None,
            }  # fmt: skip
