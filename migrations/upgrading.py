"""Apply the revisions that a workspace lacks.

The Parquet files are the truth, so a revision changes files. It finds their folder as
`context.config.attributes["workspace"]`, and `op.execute` runs in a DuckDB held in memory.
A revision must be safe to repeat: the format is recorded only after it is done. It replaces
files by renaming and never writes into one, which may be a link to a read-only workspace.
"""

from collections.abc import Callable
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.ddl.impl import DefaultImpl
from sqlalchemy import create_engine


class DuckDBImpl(DefaultImpl):
    """Defining this registers the dialect with Alembic."""

    __dialect__ = "duckdb"


def upgrade(
    workspace: Path,
    stored: int,
    record: Callable[[int], None],
    scripts: Path = Path(__file__).parent,
    *,
    durable: bool = True,
) -> None:
    """Go from the format `stored` (0: none) to the newest, and `record` each one reached.

    Without `durable`, as for a temporary copy, nothing is forced to disk.
    """
    config = Config()
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    engine = create_engine("duckdb:///:memory:")
    with engine.begin() as connection:
        config.attributes.update(
            workspace=workspace, durable=durable, connection=connection, on_version_apply=None
        )
        command.stamp(config, str(stored) if stored else "base")
        config.attributes["on_version_apply"] = lambda step, **_: record(int(step.up_revision_id))
        command.upgrade(config, "head")
    engine.dispose()
