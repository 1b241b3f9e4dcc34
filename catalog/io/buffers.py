"""Use large arrays' memory again, since the system must zero every fresh page that it hands out."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_SMALLEST = 1 << 17  # bytes; NumPy's own allocator reuses smaller blocks


def empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Like `np.empty`, from Arrow's pool, which keeps freed memory for a moment."""
    dtype = np.dtype(dtype)
    size = math.prod(shape) * dtype.itemsize
    if dtype.hasobject or size < _SMALLEST:
        return np.empty(shape, dtype)
    import pyarrow as pa

    return np.frombuffer(pa.allocate_buffer(size), dtype).reshape(shape)
