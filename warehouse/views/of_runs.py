"""Runs, their inputs and their scores."""

from strandline.common.schema import TABLES
from strandline.metrics import all_metrics
from strandline.metrics.of_ensembles import OF_ENSEMBLES
from strandline.warehouse.sql_text import literal
from strandline.warehouse.views import RUN_KEY, SqlView, of_latest, with_runs

SCORE_COLUMNS = """layer, depth, lead_day, metric, value, aggregation, pooled, mean, median,
    q25, q75, n, n_points, sample_id"""
LEADING = f"""{RUN_KEY}, created_at, kind, is_latest, reference_version, sample_id, period_start,
    period_end, step, grid, region, weights, tags, user_name, software_version, command"""


def runs() -> str:
    leading = [name.strip() for name in LEADING.split(",")]
    others = [column.name for column in TABLES["run"].columns if column.name not in leading]
    return f"""
        SELECT {", ".join(leading + others)} FROM (
            SELECT *, common_with IS NULL AND row_number() OVER (
                PARTITION BY model, version, reference, reference_version, variable, protocol,
                    common_with IS NULL
                ORDER BY created_at DESC, run_id DESC
            ) = 1 AS is_latest
            FROM stored_run
        )"""


def metrics() -> str:
    types = {
        "title": "VARCHAR", "formula": "VARCHAR", "best": "DOUBLE", "aggregation": "VARCHAR",
        "lowest": "DOUBLE", "highest": "DOUBLE", "unit": "VARCHAR", "source": "VARCHAR",
    }  # fmt: skip
    rows = []
    for metric in all_metrics().values():
        on_request = bool(metric.compute or metric.per_pair or metric.by_name)
        on_request |= metric in OF_ENSEMBLES  # these need members, --event or --uncertainty
        values = [metric.id, *(getattr(metric, name) for name in types), on_request]
        rows.append(f"({', '.join(map(literal, values))})")
    return f"""
        SELECT metric, {", ".join(f"{name}::{kind} AS {name}" for name, kind in types.items())},
            on_request::BOOLEAN AS on_request
        FROM (VALUES {", ".join(rows)}) declared(metric, {", ".join(types)}, on_request)"""


VIEWS = (
    SqlView(
        "runs",
        "Every run ever: one model version against one reference version for one variable",
        runs,
        {"is_latest": "Whether it is the newest of its model version, reference version, variable "
         "and protocol. A run on a common sample never is"},
    ),
    SqlView(
        "run_inputs",
        "The files that each run read",
        f"""SELECT {RUN_KEY}, path, size, modified_at, changed_at, role
            FROM {with_runs("inputs")}""",
    ),
    SqlView(
        "scores",
        "One row for each latest run, layer, lead day and metric",
        of_latest("scores", f"{SCORE_COLUMNS}, reference_version, label"),
    ),
    SqlView(
        "score_history",
        "As scores, for every run ever. Runs on a common sample are in common_scores",
        f"""SELECT {RUN_KEY}, {SCORE_COLUMNS}, created_at, reference_version, label
            FROM stored_scores JOIN runs USING (run_id) WHERE common_with IS NULL""",
    ),
    SqlView(
        "common_scores",
        "As scores, for the runs that a comparison made on the sample common to several models",
        f"""SELECT {RUN_KEY}, {SCORE_COLUMNS}, created_at, common_with, reference_version
            FROM stored_scores JOIN runs USING (run_id) WHERE common_with IS NOT NULL""",
    ),
    SqlView(
        "exclusions",
        "The stations and layers that each latest run left out, and why",
        of_latest("exclusions", "station, layer, reason"),
    ),
    SqlView(
        "findings",
        "What looks wrong about the inputs of each latest run",
        of_latest("findings", "stored.kind, message, remedy"),
        {"kind": TABLES["findings"].c.kind.comment},
    ),
    SqlView(
        "metrics",
        "One row for each metric that Strandline knows",
        metrics,
        {
            "title": "The metric's name in words",
            "formula": "s is the model, o the reference, e = s − o, μ a mean and σ a deviation",
            "best": "The value of a perfect model",
            "aggregation": "Its headline over cells or stations: pooled, mean or median",
            "lowest": "Its lower bound; NULL without one",
            "highest": "Its upper bound; NULL without one",
            "unit": "variable, squared (that unit squared), percent or none",
            "source": "Where it is published",
            "on_request": "Whether it is computed only with --metric",
        },
    ),
)  # fmt: skip
