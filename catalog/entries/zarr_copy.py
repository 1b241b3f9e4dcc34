"""Copy a Zarr 2 store byte for byte. A web server lists nothing, so its metadata names the keys."""

import itertools
import json
import math
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from strandline.catalog.io.remote import Folder
from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError

MOST_CHUNKS = 1_000_000
_INDEX = ".zmetadata"
_AT_ONCE = 8


def copy_store(source: str, target: Path) -> int:
    """Fetch what the target lacks, and say how many chunks that was.

    Metadata is written last, so that a copy that was cut short does not open as a store.
    """
    if (target / _INDEX).exists():
        return 0
    folder = Folder(source)

    def fetch(key: str) -> bool:
        content = None if (target / key).exists() else folder.get(key)
        if content is not None:  # a chunk of nothing but the fill value is not stored
            _write(target / key, content)
        return content is not None

    try:
        index = folder.get(_INDEX)
        if index is None:
            raise StrandlineError(f"{source} has no {_INDEX}, so it is no store. Check --from.")
        metadata, keys = _contents(index, source)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            fetched = sum(pool.map(fetch, keys))
        for group in (key.removesuffix(".zgroup") for key in metadata if key.endswith("/.zgroup")):
            fetch(group + _INDEX)
    except OSError as error:
        raise StrandlineError(f"Cannot read {source}: {error}") from error
    for key in sorted(metadata, key=lambda key: "/" not in key):
        metadata[key].pop("consolidated_metadata", None)  # which would hide a group's arrays
        _write(target / key, json.dumps(metadata[key]).encode())
    _write(target / _INDEX, index)
    return fetched


def _contents(index: bytes, source: str) -> tuple[dict[str, Any], list[str]]:
    try:
        metadata = json.loads(index)["metadata"]
        keys = list(itertools.islice(_chunk_keys(metadata), MOST_CHUNKS + 1))
    except (ValueError, KeyError, TypeError, AttributeError, ArithmeticError) as error:
        raise StrandlineError(f"{source}/{_INDEX} is not Zarr metadata ({error!r}).") from error
    if len(keys) > MOST_CHUNKS:
        raise StrandlineError(f"{source} has over {MOST_CHUNKS:,} chunks, the limit.")
    for key in metadata:
        if {"", ".."} & set(key.split("/")) or {"\\", ":"} & set(key):
            raise StrandlineError(f"{source} names {key!r}, which lies outside the store.")
    return metadata, keys


def _chunk_keys(metadata: Mapping[str, Any]) -> Iterator[str]:
    for key, array in metadata.items():
        if key.endswith("/.zarray"):
            sizes = zip(array["shape"], array["chunks"], strict=True)
            counts = [min(math.ceil(size / chunk), MOST_CHUNKS + 1) for size, chunk in sizes]
            separator = "/" if array.get("dimension_separator") == "/" else "."
            for numbers in itertools.product(*map(range, counts or [1])):
                yield key.removesuffix(".zarray") + separator.join(map(str, numbers))


def _write(path: Path, content: bytes) -> None:
    with staged(path) as draft:
        draft.write_bytes(content)
