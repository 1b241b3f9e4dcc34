"""Hold arrays in memory up to a budget, and in a file beyond it."""

import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from strandline.common.errors import StrandlineError
from strandline.common.mapped_pages import map_whole

Kept = Callable[[], NDArray[Any]]

LIBRARIES = 400_000_000  # bytes that the process takes with no data
_ALWAYS_IN_MEMORY = 4096  # bytes


class Scratch:
    """One budget of memory, shared by several spill files."""

    def __init__(self, budget: int, folder: Path | None) -> None:
        self.free, self.folder = budget, folder
        self.lock = threading.RLock()

    def take(self, size: int, holder: object) -> bool:
        """Whether these bytes fit. If so, they are taken for as long as `holder` lives."""
        with self.lock:
            fits = size <= max(self.free, _ALWAYS_IN_MEMORY)
            if fits:
                self.free -= size
                weakref.finalize(holder, self._give_back, size)
            return fits

    def _give_back(self, size: int) -> None:
        with self.lock:
            self.free += size


class SpillFile:
    """Arrays or tables that are dropped together. Its file has no name, so no kill leaves it."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._lock = scratch, threading.Lock()
        self._file: IO[bytes] | None = None

    def keep(self, array: NDArray[Any]) -> Kept:
        """Store an array; calling the result gives it back, to be read only."""
        if self._scratch.take(array.nbytes, array):
            return lambda: array
        offset = self._append(np.ascontiguousarray(array).data)
        dtype, shape = array.dtype, array.shape
        return lambda: self._read(offset, dtype, shape)

    def keep_table(self, table: pa.Table) -> Callable[[], pa.Table]:
        """As `keep`, but none is given back until the last is stored."""
        if self._scratch.take(table.get_total_buffer_size(), table):
            return lambda: table
        offset = self._append(as_stream(table))
        return lambda: pa.ipc.open_stream(self._whole[offset:]).read_all()

    def _append(self, data: memoryview) -> int:
        folder = self._scratch.folder
        try:
            with self._lock:
                if self._file is None:
                    if folder:
                        folder.mkdir(parents=True, exist_ok=True)
                    self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
                    weakref.finalize(self, self._file.close)
                offset = self._file.seek(0, 2)
                self._file.write(data)
                self._file.flush()
        except OSError as error:
            raise StrandlineError(
                f"Cannot write scratch data in {folder or tempfile.gettempdir()}: "
                f"{error.strerror}. Free some space there, or raise --memory."
            ) from error
        return offset

    def _read(self, offset: int, dtype: DTypeLike, shape: tuple[int, ...]) -> NDArray[Any]:
        assert self._file
        with self._lock:
            return _map(self._file, offset, dtype, shape)

    @cached_property
    def _whole(self) -> pa.Buffer:
        assert self._file
        return pa.py_buffer(map_whole(self._file))


def as_stream(table: pa.Table) -> memoryview:
    """The bytes that `pa.ipc.open_stream` reads."""
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return memoryview(stream.getvalue())


def _map(file: IO[bytes], offset: int, dtype: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    # Its pages leave the process when the array goes. Copy-on-write makes it an ordinary array
    # to numba, which would compile again for a read-only one.
    return np.asarray(np.memmap(file, dtype, "c", offset, shape))
