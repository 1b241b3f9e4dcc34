"""Tables too large for memory are mapped from a file. `release` frees the pages already read."""

import mmap
import threading
from typing import IO
from weakref import WeakSet

_mappings: WeakSet[mmap.mmap] = WeakSet()
_lock = threading.Lock()


def map_whole(file: IO[bytes]) -> mmap.mmap:
    mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with _lock:
        _mappings.add(mapping)
    return mapping


def release() -> None:
    """Safe at any time: a page that is needed again comes back from the file."""
    if not hasattr(mmap, "MADV_DONTNEED"):  # Windows
        return
    with _lock:
        for mapping in _mappings:
            mapping.madvise(mmap.MADV_DONTNEED)
