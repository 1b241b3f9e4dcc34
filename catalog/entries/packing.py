"""Arrays as small JSON values, so that an index of thousands of files loads at once."""

import re
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.common.digest import digest

# [first, stride, count] for evenly spaced integers, else the key of a stored array.
Packed = list[int] | str


class ArrayPool:
    """Arrays by their content: the coordinates that a thousand files repeat are held once."""

    def __init__(
        self, stored: Mapping[str, NDArray[Any]] | None = None, objects: Mapping[str, Any] = {}
    ) -> None:
        self.objects = dict(objects)
        self._stored = stored if stored is not None else {}
        self._arrays: dict[str, NDArray[Any]] = {}
        self._by_sample: dict[object, str] = {}
        self._rulers: dict[tuple[int, int], Ints] = {}
        self._results: dict[str, Any] = {}
        self._lock = threading.RLock()

    def pack(self, array: NDArray[Any]) -> Packed:
        if array.dtype.kind == "i" and array.ndim == 1 and array.size:
            stride = int(array[1] - array[0]) if array.size > 1 else 1
            if stride > 0 and (array[1:] - array[:-1] == stride).all():
                return [int(array[0]), stride, array.size]
        # Each file of a run repeats its grid, and to compare is much quicker than to hash.
        sample = array.dtype.str, array.shape, array.flat[:: array.size // 16 + 1].tobytes()
        key = self._by_sample.get(sample)
        if key is None or not _are_same(array, self._arrays[key]):
            key = "@" + digest(array.tobytes(), array.dtype.str, array.shape)
            self._arrays.setdefault(key, array)
            self._by_sample[sample] = key
        return key

    def unpack(self, packed: Packed) -> NDArray[Any]:
        """The array, which is shared and must not be written to."""
        with self._lock:
            if not isinstance(packed, str):
                return self._evenly_spaced(*packed)
            if packed not in self._arrays:
                self._arrays[packed] = self._stored[packed]
            return self._arrays[packed]

    def pack_all(self, **arrays: NDArray[Any] | None) -> dict[str, Packed]:
        return {name: self.pack(array) for name, array in arrays.items() if array is not None}

    def unpack_all(self, packed: Mapping[str, Packed]) -> dict[str, Any]:
        return {name: self.unpack(value) for name, value in packed.items()}

    def mentioned_in(self, text: str) -> dict[str, NDArray[Any]]:
        """The arrays whose keys occur in JSON text."""
        keys = set(re.findall(r'"(@[0-9a-f]{16})"', text))
        return {key: self.unpack(key) for key in keys if key in self._arrays or key in self._stored}

    def keep(self, value: Any) -> str:
        """The key, in `objects`, of a JSON-like value."""
        key = "#" + digest(value)
        self.objects.setdefault(key, value)
        return key

    def once(self, inputs: object, compute: Callable[[], Any]) -> Any:
        """What `compute` gave the first time it was asked for these JSON-like inputs."""
        key = digest(inputs)
        with self._lock:
            if key not in self._results:
                self._results[key] = compute()
            return self._results[key]

    def _evenly_spaced(self, first: int, stride: int, count: int) -> Ints:
        """A view of one long array, which hundreds of half-hourly stations then share."""
        last = first + stride * (count - 1)
        if count < 1000:
            return np.arange(first, last + 1, stride, dtype=np.int64)
        key = stride, first % stride
        ruler = self._rulers.get(key)
        if ruler is None or first < ruler[0] or last > ruler[-1]:
            low, high = first, last
            if ruler is not None and max(last, ruler[-1]) - min(first, ruler[0]) < stride * 2**22:
                low, high = min(first, int(ruler[0])), max(last, int(ruler[-1]))
            ruler = self._rulers[key] = np.arange(low, high + 1, stride, dtype=np.int64)
            ruler.flags.writeable = False
        offset = (first - int(ruler[0])) // stride
        return ruler[offset : offset + count]


def _are_same(one: NDArray[Any], other: NDArray[Any]) -> bool:
    return one is other or one.tobytes() == other.tobytes()
