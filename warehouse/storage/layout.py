"""Where things lie in a workspace, and which stored format it has."""

import os
from dataclasses import dataclass
from pathlib import Path

from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError
from strandline.migrations import FORMAT

CHECKSUMS = "SHA256SUMS"


@dataclass(frozen=True)
class Layout:
    """The paths within a workspace."""

    root: Path
    copy_of: Path | None = None  # the read-only workspace of an older format that this stands for

    @property
    def suits_duckdb(self) -> bool:
        """Whether it can keep a database under this path."""
        return not {"?", "\\"} & set(self.root.as_posix())

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    @property
    def staging(self) -> Path:
        """Drafts lie one level too deep for the views' globs, on the runs' own file system."""
        return self.runs / ".staging"

    @property
    def database(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def format_file(self) -> Path:
        return self.root / "FORMAT"

    @property
    def indexes(self) -> Path:
        return self.root / "cache" / "merged"

    def file(self, run_id: str, table: str) -> Path:
        return self.runs / run_id / f"{table}.parquet"

    def empty(self, table: str) -> Path:
        """A file with no rows. It sorts first, so a glob has a match and takes its types."""
        return self.file(".schema", table)

    def run_ids(self) -> set[str]:
        with os.scandir(self.runs) as entries:
            return {e.name for e in entries if not e.name.startswith(".") and e.is_dir()}

    def stored_format(self) -> int:
        """The workspace's format. One that this release cannot read is refused."""
        try:
            stored = int(self.format_file.read_text(encoding="utf-8"))
        except (FileNotFoundError, NotADirectoryError):
            raise StrandlineError(
                f"There is no workspace at {self.root}. Start one with `strandline ingest`, "
                "or name another with --workspace."
            ) from None
        except (OSError, ValueError) as error:
            raise StrandlineError(
                f"Cannot read the format number in {self.format_file}: {error}."
            ) from error
        if stored > FORMAT:
            raise StrandlineError(
                f"The workspace {self.root} has format {stored}, from a newer Strandline; this "
                f"one reads up to format {FORMAT}. Run `pip install --upgrade strandline`."
            )
        return stored

    def is_complete(self) -> bool:
        """Whether there is nothing to create or upgrade. Asking loads no database library."""
        has_files = self.format_file.exists() and self.database.exists()
        return has_files and self.stored_format() == FORMAT

    def record_format(self, number: int) -> None:
        with staged(self.format_file, durable=True) as draft:
            draft.write_text(f"{number}\n", encoding="utf-8")

    def require_current(self) -> None:
        """Refuse a folder that is no workspace, or whose format is not this release's."""
        if (stored := self.stored_format()) < FORMAT:
            raise StrandlineError(
                f"The workspace {self.root} has format {stored}, and this Strandline uses "
                f"{FORMAT}. Run `strandline runs upgrade`."
            )

    def require_writable(self) -> None:
        """What was written to a temporary copy would be lost."""
        self.require_current()
        if self.copy_of:
            raise StrandlineError(
                f"Cannot write to {self.copy_of}, as it could not be upgraded. Have its owner run "
                "`strandline runs upgrade`, or work in a copy of it."
            )
