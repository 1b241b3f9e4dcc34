"""A suite's scores, rolled up from each reference to one number."""

from pathlib import Path

from strandline.warehouse.connections import write_empty
from strandline.warehouse.sql_text import read_parquet
from strandline.warehouse.storage.suite_trees import FOLDER, LEAVES
from strandline.warehouse.views import SqlView, of_relationships


def _install(workspace: Path) -> None:
    write_empty({workspace / FOLDER / ".schema.parquet": LEAVES})


def _rolled_up(below: str, kept: str, weight: str) -> str:
    """The score is the weighted mean of those that exist. `coverage` counts the others too."""
    return f"""
        SELECT suite, model, version, {kept} min(position) AS position,
            sum({weight} * score) / nullif(sum({weight}) FILTER (score IS NOT NULL), 0) AS score,
            sum({weight} * coverage) / nullif(sum({weight}), 0) AS coverage
        FROM {below} GROUP BY ALL"""


def rollup() -> str:
    by_variable = "category, title, variable, variable_weight AS weight,"
    return f"""
        WITH tree AS MATERIALIZED (
            FROM {read_parquet(f"workspace_glob('{FOLDER}/*.parquet')", LEAVES)}
        ), parts AS (
            SELECT run_id, model, version, reference, reference_version, variable, protocol, layer,
                metric, value
            FROM scores WHERE lead_day IS NULL AND metric IN (SELECT unnest(metrics) FROM tree)
            UNION ALL SELECT run_id, model, version, reference, reference_version, variable,
                protocol, layer, 'relationships', score
            FROM ({of_relationships.scores(by_region=False)}) JOIN runs USING (run_id)
        ), by_layer AS (
            SELECT suite, position, model, version, run_id, layer, avg(value) AS score
            FROM tree JOIN parts USING (reference, reference_version, variable, protocol)
            WHERE list_contains(metrics, metric) GROUP BY ALL
        ), scored AS MATERIALIZED (
            SELECT suite, position, model, version, run_id, avg(score) AS score
            FROM by_layer GROUP BY ALL
        ), leaves AS MATERIALIZED (
            SELECT *, (score IS NOT NULL)::DOUBLE AS coverage
            FROM tree JOIN (SELECT DISTINCT suite, model, version FROM scored) USING (suite)
            LEFT JOIN scored USING (suite, position, model, version)
        ), of_variables AS MATERIALIZED ({_rolled_up("leaves", by_variable, "leaves.weight")}
        ), of_categories AS MATERIALIZED ({_rolled_up("of_variables", "category,", "weight")})
        SELECT model, version, category, variable, reference, score, coverage, weight, title,
            suite, is_pinned, run_id, position
        FROM (
            FROM leaves UNION ALL BY NAME FROM of_variables
            UNION ALL BY NAME SELECT *, 1.0 AS weight FROM of_categories
            UNION ALL BY NAME {_rolled_up("of_categories", "", "1")}
        ) WHERE score IS NOT NULL
        ORDER BY suite, model, version, position, category NULLS FIRST, variable NULLS FIRST,
            reference NULLS FIRST"""


VIEWS = (
    SqlView(
        "rollup",
        "A suite's weighted tree of scores. Reference, variable and category are NULL where they "
        "are rolled up",
        rollup,
        {
            **{
                name: LEAVES.c[name].comment for name in ("category", "title", "suite", "is_pinned")
            },
            "score": "From 0 to 1: the weighted mean of the scores one level below",
            "coverage": "The share of the suite's weight below this row that has a score. Compare "
            "two models' scores only where this is equal",
            "weight": "Its weight within the level above",
            "position": "Its place in the suite",
        },
        install=_install,
    ),
)
