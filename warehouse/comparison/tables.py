"""The columns of the tables that comparisons give."""

from typing import Any

from sqlalchemy import Column

from strandline.common.columns import (
    BIGINT,
    BOOLEAN,
    DOUBLE,
    INTEGER,
    TIMESTAMP,
    VARCHAR,
    column,
    declare,
)
from strandline.common.schema import TABLES

_STORED = {**TABLES["scores"].columns, **TABLES["run"].columns}


def _stored(*names: str) -> tuple[Column[Any], ...]:
    return tuple(_STORED[name] for name in names)


WHAT = _stored(
    "variable", "reference", "layer", "lead_day", "protocol", "unit", "reference_version"
)
METRIC = column("metric", VARCHAR, "The metric; abs_bias and the like are the size of a miss")
NOTE = column("note", VARCHAR, "Why the row is not tested, compared or ranked")
PAIRS = column("n", BIGINT, "Pairs in the common sample")
CARD = (
    *WHAT,
    METRIC,
    column("a", DOUBLE, "The first model's value on the common sample"),
    column("b", DOUBLE, "The second model's"),
    column("difference", DOUBLE, "a minus b"),
    column("low", DOUBLE, "The lower end of its 95% interval"),
    column("high", DOUBLE, "The upper end of its 95% interval"),
    column("p", DOUBLE, "The two-sided p-value of no difference"),
    column("q", DOUBLE, "p, adjusted for the false discovery rate over the pair's rows"),
    column(
        "verdict",
        VARCHAR,
        "Of the first model: better, worse, no clear change, too short, not tested or "
        "not comparable",
    ),
    column("test", VARCHAR, "The test that gave p: cosine t-test"),
    PAIRS,
    column("lost_a", BIGINT, "Pairs that the first model gave up for the common sample"),
    column("lost_b", BIGINT, "Pairs that the second model gave up"),
    NOTE,
    column("run_a", VARCHAR, "The first model's run"),
    column("run_b", VARCHAR, "The second model's run"),
    column("detectable", DOUBLE, "The smallest difference that would be called four times in five"),
    column("improved", DOUBLE, "The share of places at which the first model is the better"),
)
SOURCES = (
    *_stored("variable", "reference", "layer", "protocol"),
    column("split", VARCHAR, "How the sample is divided: region, season or station"),
    column("region_set", VARCHAR, "The set that a region is of; else NULL"),
    column("part", VARCHAR, "The region, season or station"),
    column("share_of_change", DOUBLE, "Its share of the change in pooled mse; below 0 if opposed"),
    column("share_of_sample", DOUBLE, "Its share of the sample's weight"),
    column("rmse_a", DOUBLE, "The first model's pooled rmse there"),
    column("rmse_b", DOUBLE, "The second model's"),
    *_stored("reference_version"),
)
ACCOUNTS = (
    column("account", VARCHAR, "squared error, or the energy, water or carbon budget"),
    *_stored("variable", "reference", "layer", "protocol", "unit"),
    column("term", VARCHAR, "bias, variability or timing; in a budget, one of its terms"),
    column("a", DOUBLE, "That part of the first model's mse; in a budget, the term's bias"),
    column("b", DOUBLE, "The second model's"),
    column("change", DOUBLE, "a minus b"),
    column(
        "share",
        DOUBLE,
        "Of the change in mse. In a budget, of all that moved: above 0 for more in or less out",
    ),
    column("errors_cancel", BOOLEAN, "Whether errors in this account grow and offset each other"),
    column("note", VARCHAR, "The account in words, on its first row"),
    *_stored("reference_version"),
)
COMPARISON = (
    column("comparison_id", VARCHAR, "A hash of the runs and metrics that were compared"),
    column("model_a", VARCHAR, "The first model, as NAME or NAME@VERSION"),
    column("model_b", VARCHAR, "The second model"),
    column("compared_at", TIMESTAMP, "When they were last compared, UTC"),
)
SAVED = declare(
    card=(*COMPARISON, *CARD), sources=(*COMPARISON, *SOURCES), accounts=(*COMPARISON, *ACCOUNTS)
)
BOARD = (
    *WHAT,
    METRIC,
    column("rank", INTEGER, "1 plus the number of models that are clearly better"),
    *_stored("model", "version"),
    column("value", DOUBLE, "The metric on the common sample"),
    column("low", DOUBLE, "The lower end of its 95% interval"),
    column("high", DOUBLE, "The upper end of its 95% interval"),
    column("relative_score", DOUBLE, "Standard deviations better than the models' mean"),
    PAIRS,
    column("lost", BIGINT, "Pairs that the model gave up for the common sample"),
    NOTE,
    column("reversal", VARCHAR, "Its leads here that a later reference reverses"),
    column("is_baseline", BOOLEAN, "Whether it is a baseline, such as a climatology"),
)
