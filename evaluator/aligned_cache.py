"""Align a reference straight into a file, which this model and the next ones map into memory.

The file is a row of blocks, each a header of eight-byte integers and then its arrays, and ends
with a checksum: a crash can leave holes in a file.
"""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from deflate import crc32
from numpy.typing import DTypeLike, NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common import cache_files
from strandline.common.atomic import staged
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.config.options import Resources
from strandline.evaluator.align import align
from strandline.evaluator.aligned import Aligned, Block, has_same_places
from strandline.evaluator.execution.scratch import MappedFile, Scratch
from strandline.evaluator.frame import Side
from strandline.evaluator.matching.space.maps import Compact

LAYOUT = 1  # of the file, as part of its name
MAX_VALUES = 500_000_000  # places times steps; a larger reference would push out all others
MAX_TOTAL_BYTES = 4_100_000_000
_WORD = 8
_CHECKED_AT_ONCE = 1 << 20


def cache_path(folder: Path, content: str, side: Side, rows: range) -> Path | None:
    """Named by the field's content and by all that its alignment depends on."""
    if side.size * len(side.bins) > MAX_VALUES:
        return None
    ways = []
    for route in side.routes:
        arrays = [a for a in vars(route.space_map).values() if isinstance(a, np.ndarray)]
        where = [(a.size, crc32(np.ascontiguousarray(a))) for a in arrays]
        ways.append((route.shift, route.period, where))
    bins = side.bins
    when = (bins.step, bins.calendar, bins.is_climatology, bins.start.tobytes(), bins.end.tobytes())
    name = digest(LAYOUT, side.size, ways, *when, side.period, rows.start, rows.stop)
    return folder / "aligned" / f"{content}-{name}"


def forget(folder: Path, content: str) -> None:
    """Drop a field's alignments, as its files may have changed in a way that no stat shows."""
    for path in (folder / "aligned").glob(f"{content}-*"):
        with suppress(OSError):  # another process drops it too
            path.unlink()


def align_keeping(
    windows: Mapping[Side, range],
    paths: Mapping[Side, Path | None],
    scratch: Scratch,
    resources: Resources,
) -> dict[Side, Aligned]:
    """As `align`, but a side that has a path is read from that file, or else written to it."""
    files = {side: path for side, path in paths.items() if path}

    def found(sides: Iterable[Side]) -> dict[Side, Aligned]:
        loaded = {side: _load(files[side], side.size, windows[side], scratch) for side in sides}
        return {side: values for side, values in loaded.items() if values}

    aligned = found(side for side, path in files.items() if _is_whole(path))
    # A full disk is no fault, and what else goes wrong shows again below.
    with suppress(StrandlineError):
        with ExitStack() as stack:
            recorders = {
                side: stack.enter_context(_recording(path, windows[side]))
                for side, path in files.items()
                if side not in aligned
            }
            others = {side: rows for side, rows in windows.items() if side not in files}
            aligned |= align(others, scratch, resources, recorders)
        aligned |= found(recorders)
    again = {side: rows for side, rows in windows.items() if side not in aligned}
    return aligned | align(again, scratch, resources)


class _Recorder:
    """Holds no block, so that the file's pages are the only copy."""

    def __init__(self, file: IO[bytes], rows: range) -> None:
        self.rows = rows
        self.error: StrandlineError | None = None
        self.checksum = 0
        self._file, self._lock = file, threading.Lock()
        self._last: Compact | None = None

    def add(self, rows: Ints, compact: Compact, scale: Floats, offset: float) -> None:
        points, columns, values = compact
        if not values.size:
            return
        with self._lock:
            if self._last and has_same_places(compact, self._last):
                points = columns = points[:0]
            self._last = compact._replace(values=np.empty(0))
            lists = rows, points, columns, np.append(offset, scale)
            header = np.array([*values.shape, values.itemsize, *map(len, lists)])
            padding = np.zeros(-values.nbytes % _WORD, np.uint8)
            for array in map(np.ascontiguousarray, (header, *lists, values, padding)):
                self.checksum = crc32(array, self.checksum)
                self._file.write(array.data)


@contextmanager
def _recording(path: Path, rows: range) -> Iterator[_Recorder]:
    with staged(path) as draft, draft.open("wb") as file:
        recorder = _Recorder(file, rows)
        yield recorder
        if recorder.error:
            raise recorder.error
        file.write(recorder.checksum.to_bytes(_WORD, "little"))
    cache_files.trim(path.parent, MAX_TOTAL_BYTES)


def _is_whole(path: Path) -> bool:
    checksum = 0
    with suppress(OSError), path.open("rb") as file:
        end = path.stat().st_size - _WORD
        for start in range(0, end, _CHECKED_AT_ONCE):
            checksum = crc32(file.read(min(_CHECKED_AT_ONCE, end - start)), checksum)
        return file.read() == checksum.to_bytes(_WORD, "little")
    return False


def _load(path: Path, size: int, rows: range, scratch: Scratch) -> Aligned | None:
    try:
        file = MappedFile(path, scratch)
    except OSError:  # another process has trimmed the folder
        return None
    cache_files.mark_used(path)
    aligned = Aligned(size, rows, scratch)
    for block in _blocks(file):
        aligned.add_block(block)
    return aligned


def _blocks(file: MappedFile) -> Iterator[Block]:
    at = 0

    def take(count: int, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        nonlocal at
        start, at = at, at + _WORD * count
        return file.array(start, dtype, (count,)).copy() if count else np.empty(0, dtype)

    while at < file.size - _WORD:
        steps, width, itemsize, *sizes = take(7).tolist()
        rows, points, columns = map(take, sizes[:3])
        if points.size:  # else those of the block before
            places = points, columns
        factors = take(sizes[3], np.float64)
        values = partial(file.array, at, f"f{itemsize}", (steps, width))
        at += -(-steps * width * itemsize // _WORD) * _WORD
        yield Block(rows, *places, values, factors[1:], factors[0])
