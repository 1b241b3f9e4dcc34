"""No result is written over an input, or over what the workspace stores."""

import os
from contextlib import suppress
from pathlib import Path

from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError

STORED = (
    "FORMAT", "warehouse.duckdb", "runs", "catalog", "removed", "data", "registry", "regions",
    "analyses", "comparisons",
)  # fmt: skip


def output_path(stores: Stores, output: str | os.PathLike[str]) -> Path:
    """The path of a result, once it is known that writing there destroys nothing."""
    path = Path(output).expanduser()
    real = path.resolve()
    if any(real.is_relative_to((stores.path / name).resolve()) for name in STORED):
        raise StrandlineError(f"{path} belongs to the workspace. Name another file.")
    if path.is_file() and (label := _dataset_of(stores, real)):
        raise StrandlineError(f"{path} is an input of {label}. Name another file.")
    return path


def _dataset_of(stores: Stores, file: Path) -> str | None:
    from strandline.catalog.entries.files import is_url, list_files

    owners = {
        source: entry.label
        for entry in stores.catalog.entries()
        for source in (*entry.sources, entry.options.stations, entry.options.coordinates)
        if source and not is_url(source)
    }
    holders = {(s.st_dev, s.st_ino) for s in map(os.stat, (file, *file.parents))}  # a Zarr store
    for source, label in owners.items():
        with suppress(StrandlineError, OSError):  # its files are gone
            found = (Path(stat.path).stat() for stat in list_files([source]))
            if any((status.st_dev, status.st_ino) in holders for status in found):
                return label
    return None
