"""Use large arrays' memory again, since the system must zero every fresh page that it hands out."""

import math
import weakref
from collections import deque
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SMALLEST, _LARGEST = 4 << 20, 96 << 20  # bytes; the allocator itself reuses smaller blocks
# No lock: a finalizer may run at any moment, and a deque's ends are atomic.
_spare: deque[NDArray[np.uint8]] = deque(maxlen=3)


def empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Like `np.empty`. The memory comes back here when the last view of it is gone."""
    count = math.prod(shape)
    size = count * dtype.itemsize
    if dtype.hasobject or not _SMALLEST <= size <= _LARGEST:
        return np.empty(shape, dtype)
    buffer = _spare_for(size)
    # Behind a memoryview, `flat` and not the buffer is the base that all views keep alive.
    flat = np.frombuffer(buffer.data, dtype, count)
    weakref.finalize(flat, _spare.append, buffer)
    return flat.reshape(shape)


def _spare_for(size: int) -> NDArray[np.uint8]:
    with suppress(IndexError):  # another thread took the last
        for _ in range(len(_spare)):
            buffer = _spare.popleft()
            if size <= buffer.size <= 1.3 * size:
                return buffer
            _spare.append(buffer)
    return np.empty(size, np.uint8)
