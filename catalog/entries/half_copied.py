"""Tell a Zarr store that is still being copied. On its own, it would read as blank in places."""

import json
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from strandline.catalog.entries.files import FileStat
from strandline.catalog.io.remote import is_url

_ARRAY_METADATA = (".zarray", "zarr.json")


def half_copied_store(files: Sequence[FileStat], named: Collection[str]) -> FileStat | None:
    """The local store that changed last, if it is only a part of what the two before it are."""
    stores = sorted(
        (file for file in files if file.tag and not is_url(file.path)), key=lambda f: f.changed_ns
    )
    if not stores[1:] or stores[-1].path in named:
        return None
    last, *earlier = (_layout(store.path) for store in stores[:-4:-1])
    is_part = all(last.items() < other.items() for other in earlier)
    return stores[-1] if is_part else None


def _layout(store: str) -> dict[str, object]:
    """The files of its arrays. A shorter forecast has fewer too, but also another shape."""
    layout: dict[str, object] = {}
    for folder, _, names in os.walk(store):
        for name in names if folder != store else ():
            path = Path(folder, name)
            if name in _ARRAY_METADATA:
                layout[str(path.relative_to(store))] = _shape(path)
            elif not name.startswith("."):
                layout[str(path.relative_to(store))] = None
    return layout


def _shape(metadata: Path) -> object:
    try:
        return json.loads(metadata.read_bytes()).get("shape")
    except (OSError, ValueError, AttributeError):  # the store's reader names the fault
        return None
