"""Keep a comparison's results, for the view `comparisons` and those beside it."""

from datetime import UTC, datetime
from pathlib import Path

from strandline.common.atomic import staged
from strandline.common.digest import digest
from strandline.warehouse.comparison.scorecard import Scorecard
from strandline.warehouse.comparison.tables import SAVED
from strandline.warehouse.tabular import typed_table, write_table


def save(workspace: Path, card: Scorecard) -> None:
    """The same comparison again replaces the earlier one."""
    compared = [(row["run_a"], row["run_b"], row["metric"]) for row in card.rows]
    key = {
        "comparison_id": digest(compared),
        "model_a": card.a,
        "model_b": card.b,
        "compared_at": datetime.now(UTC).replace(tzinfo=None),
    }
    for name, rows in (("sources", card.sources), ("accounts", card.accounts), ("card", card.rows)):
        table = typed_table([key | row for row in rows], SAVED[name].columns)
        path = workspace / "comparisons" / f"{key['comparison_id']}.{name}.parquet"
        with staged(path, durable=True) as draft, draft.open("wb") as file:
            write_table(table, "parquet", file)
