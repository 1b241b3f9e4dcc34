"""Statistics of datasets, as `strandline analyse` stores them."""

from strandline.warehouse.sql_text import read_parquet
from strandline.warehouse.storage.analyses import TABLES, install
from strandline.warehouse.views import SqlView

COMMENTS = {column.name: column.comment for table in TABLES.values() for column in table.columns}


def every_file(table: str) -> str:
    return read_parquet(f"workspace_glob('analyses/*/{table}.parquet')", TABLES[table])


VIEWS = (
    SqlView(
        "analyses",
        "Every analysis ever: one method on some datasets",
        f"""SELECT *, row_number() OVER (
                PARTITION BY method, datasets, parameters ORDER BY created_at DESC, analysis_id DESC
            ) = 1 AS is_latest
            FROM {every_file("analysis")}""",
        COMMENTS | {"is_latest": "Whether it is the newest of its method, datasets and parameters"},
        install=install,
    ),
    SqlView(
        "analysis_results",
        "One row for each latest analysis, statistic, term and place, and for a series each time",
        f"""SELECT analysis_id, method, datasets, results.* EXCLUDE (analysis_id)
            FROM {every_file("results")} results JOIN analyses USING (analysis_id)
            WHERE is_latest""",
        COMMENTS,
    ),
)
