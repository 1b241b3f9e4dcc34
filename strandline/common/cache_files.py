"""Keep a folder of `cache/` within its size. Any of its files may vanish at any time."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError


def mark_used(path: Path) -> None:
    with suppress(OSError):  # a colleague's file
        os.utime(path)


def trim(folder: Path, most_bytes: int) -> None:
    """Those unused for longest go first."""
    with suppress(OSError):  # another process trims too
        files = [(file.stat(), file) for file in folder.iterdir()]
        total = 0
        for status, file in sorted(files, key=lambda pair: -pair[0].st_mtime):
            total += status.st_size
            if total > most_bytes:
                file.unlink()


def load_arrays(path: Path) -> dict[str, Any] | None:
    """What `store_arrays` wrote, unless it is gone or fails its checksums."""
    import numpy as np

    with suppress(OSError, EOFError, ValueError, BadZipFile), path.open("rb") as file:
        arrays = dict(np.load(file))
        mark_used(path)
        return arrays
    return None


def store_arrays(path: Path, arrays: dict[str, Any], most_bytes: int) -> None:
    """Then trim the folder to `most_bytes`. A full disk is no fault."""
    import numpy as np

    with suppress(StrandlineError), staged(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)
    trim(path.parent, most_bytes)
