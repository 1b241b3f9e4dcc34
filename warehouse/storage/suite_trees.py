"""The trees of the suites that a workspace has run, which the view `rollup` fills with scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from strandline.common.atomic import staged
from strandline.common.columns import BOOLEAN, DOUBLE, INTEGER, TEXTS, VARCHAR, column, declare
from strandline.common.digest import digest
from strandline.warehouse.storage.layout import Layout

FOLDER = "rollups"
LEAVES = declare(
    leaves=(
        column("suite", VARCHAR, "The suite's name, with any options that were given beside it"),
        column("position", INTEGER, "The place in the suite"),
        column("category", VARCHAR, "The suite's group of variables"),
        column("title", VARCHAR, "The suite's name for the variable, which tells its depths apart"),
        column("variable", VARCHAR, "The variable's id"),
        column("variable_weight", DOUBLE, "The variable's weight in its category"),
        column("reference", VARCHAR, "The reference's name in the catalog"),
        column("reference_version", VARCHAR, "The reference's version"),
        column("weight", DOUBLE, "The reference's weight in its variable"),
        column("protocol", VARCHAR, "That of the runs that count"),
        column("metrics", TEXTS, "The scores of which this leaf is the mean"),
        column(
            "is_pinned", BOOLEAN, "For a standard reference, whether its checksum is the pinned"
        ),
    )
)["leaves"]


def save_tree(workspace: Path, suite: str, leaves: Sequence[Mapping[str, Any]]) -> None:
    """It takes the place of that suite's last tree."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = [{**leaf, "suite": suite, "position": place} for place, leaf in enumerate(leaves)]
    with staged(
        workspace / FOLDER / f"{digest(suite)}.parquet", Layout(workspace).staging
    ) as draft:
        pq.write_table(pa.Table.from_pylist(rows), draft)
