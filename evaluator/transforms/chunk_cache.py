"""Keep decompressed values while one thread works through a span of time.

A forecast's temperature is scored at several depths, against several references, and gives the
mixed layer too. With `cached` beneath all of these, each of its chunks is decompressed once.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from strandline.catalog.calendars import ENDLESS, Ints, relabel
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.time_axis import TimeAxis

_SMALLEST_READ = 2**21  # bytes; less would not hide the cost of a call
_BYTES = 4  # of a typical stored value
_current: ContextVar[ChunkCache | None] = ContextVar("chunk_cache", default=None)


class _Item(NamedTuple):
    slab: Slab
    size: int
    expiry: int


class _Slabs:
    """Slabs that go when their time has passed, or, least recently used first, when it is full.

    The latest stays even so: it is most often one side of the pair whose other is being read.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._items: OrderedDict[Hashable, _Item] = OrderedDict()
        self._spent: list[_Item] = []
        self._size = 0

    def get(self, key: Hashable, size: int, expiry: int, read: Callable[[], Slab]) -> Slab:
        if key not in self._items:
            self._make_room(size)
            self._items[key] = _Item(read(), size, expiry)
            self._size += size
        self._items.move_to_end(key)
        return self._items[key].slab

    def _make_room(self, size: int) -> None:
        # Memory that is freed just before it is asked for again is reused, and not cleared anew.
        sizes = [item.size for item in self._spent]
        if size in sizes:
            self._size -= self._spent.pop(sizes.index(size)).size
        while self._size + size > self.capacity and (self._spent or len(self._items) > 1):
            self._size -= (self._spent.pop() if self._spent else self._items.popitem(False)[1]).size

    def forget(self, now: int) -> None:
        self._size -= sum(item.size for item in self._spent)
        expired = [key for key, item in self._items.items() if item.expiry <= now]
        self._spent = [self._items.pop(key) for key in expired]


class ChunkCache:
    """What has been read and derived for the real dates [start, end), in about `memory` bytes."""

    def __init__(self, start: int, end: int, memory: int) -> None:
        self.start, self.end, self._now = start, end, -ENDLESS
        self.stored, self.derived = _Slabs(memory * 3 // 4), _Slabs(memory // 4)
        self.largest_read = memory // 4
        self.notes: dict[Hashable, Any] = {}  # small things that last for the whole span

    @staticmethod
    def current() -> ChunkCache | None:
        return _current.get()

    @contextmanager
    def in_use(self) -> Iterator[ChunkCache]:
        """Within this, the cached fields that this thread reads go through it."""
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    def advance_to(self, now: int) -> None:
        if now > self._now:
            self._now = now
            self.stored.forget(now)
            self.derived.forget(now)

    def noted(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self.notes:
            self.notes[key] = make()
        return self.notes[key]


@contextmanager
def uncached() -> Iterator[None]:
    """Read only what is asked for. A few whole columns cost less than all the planes."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)


def cached(field: Field, *, is_derived: bool = False) -> Field:
    """The same field, read through the `ChunkCache` that is in use, if any is."""
    expected: set[int] = set()
    readers = [_CachedReader(field, part, expected, is_derived) for part in field.parts]
    parts = (replace(r.part, read=r, stamp=r.part.stamp and r.stamp) for r in readers)
    terms = field.ratio_of
    return replace(
        field,
        parts=tuple(parts),
        ratio_of=terms and (cached(terms[0]), cached(terms[1])),
        local_depths=field.local_depths and cached(field.local_depths),
    )


def expect_levels(field: Field, levels: Iterable[int]) -> None:
    """Say, while planning, that these levels will be read. A chunk may hold several."""
    expect = getattr(field.parts[0].read, "expect", None)
    if expect:
        expect([*map(int, levels)])


@dataclass(frozen=True, eq=False)
class _CachedReader:
    field: Field
    part: Part
    expected: set[int]  # the levels that anyone will read, which are read together
    is_derived: bool
    _stamps: dict[bytes, str] = attribute(default_factory=dict)

    def expect(self, levels: list[int]) -> None:
        self.expected.update(levels)

    def stamp(self, steps: Ints) -> str:
        assert self.part.stamp
        if (key := steps.tobytes()) not in self._stamps:
            self._stamps[key] = self.part.stamp(steps)
        return self._stamps[key]

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        cache, depths = ChunkCache.current(), self.field.depths
        if cache is None:
            return self.part.read(steps, levels, points, member)
        groups, edges = cache.noted(self, partial(self._blocks, cache))
        wanted = range(1 if depths is None else depths.size) if levels is None else levels.tolist()
        is_within = steps.size and edges[0] <= steps[0] and steps[-1] < edges[-1]
        if not (is_within and all(level in groups for level in wanted)):
            return self.part.read(steps, levels, points, member)
        slabs = []
        first, last = np.searchsorted(edges, steps[[0, -1]], side="right")
        for block in map(range, edges[first - 1 : last], edges[first : last + 1]):
            rows: Any = steps[(steps >= block.start) & (steps < block.stop)] - block.start
            if rows.size:
                rows = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < rows.size else rows
                planes = []
                for level in wanted:
                    slab, at = self._slab(cache, block, groups[level], member), groups[level]
                    values = slab.values[rows, at.index(level), None]
                    planes.append(values if points is None else values.take(points, axis=2))
                slabs.append(Slab(_joined(planes, 1), slab.scale[rows], slab.offset))
        if len({slab.offset for slab in slabs}) > 1:
            slabs = [Slab(slab.converted(), np.ones(slab.scale.size)) for slab in slabs]
        values, scales, offsets = zip(*slabs, strict=True)
        return Slab(_joined(values, 0), _joined(scales, 0), offsets[0])

    @property
    def _plane_bytes(self) -> int:
        size = self.field.space.size if self.part.points is None else self.part.points.size
        return size * _BYTES * (2 if self.is_derived else 1)

    def _blocks(self, cache: ChunkCache) -> tuple[dict[int, tuple[int, ...]], Ints]:
        """The levels that are read with each level, and the steps at which reads are cut.

        Cuts lie between chunks, unless a chunk is too large.
        """
        planes = max(cache.largest_read // (self._plane_bytes * self.field.members), 1)
        groups = {level: group for group in self._levels_together(planes) for level in group}
        together = max(map(len, groups.values()), default=1)
        steps = steps_within(self.part.time, cache.start, cache.end)
        fewest = max(_SMALLEST_READ // (self._plane_bytes * together), 1)
        chunks = np.array(steps) if self.is_derived else self.part.chunk_of_step[steps]
        cuts = np.append(np.flatnonzero(np.diff(chunks)) + 1 + steps.start, steps.stop)
        edges = [steps.start]
        while edges[-1] < steps.stop:
            following = min(int(np.searchsorted(cuts, edges[-1] + fewest)), cuts.size - 1)
            edges.append(min(int(cuts[following]), edges[-1] + planes // together))
        return groups, np.array(edges)

    def _levels_together(self, most: int) -> Iterator[tuple[int, ...]]:
        """Those of one chunk. Small planes are all read at once, wherever they lie."""
        if self.field.depths is None:
            yield (0,)
            return
        chunks = self.field.chunk_of_level if self._plane_bytes >= _SMALLEST_READ else None
        for _, own in groupby(sorted(self.expected), lambda k: chunks is None or chunks[k]):
            levels = tuple(own)
            yield from (levels[first : first + most] for first in range(0, len(levels), most))

    def _slab(self, cache: ChunkCache, steps: range, levels: tuple[int, ...], member: int) -> Slab:
        chosen = None if self.field.depths is None else np.array(levels)
        return (cache.derived if self.is_derived else cache.stored).get(
            (self, steps, levels, member),
            len(steps) * len(levels) * self._plane_bytes,
            expiry_of(self.part.time, steps[-1]),
            partial(self.part.read, np.array(steps), chosen, None, member),
        )


def _joined(arrays: Any, axis: int) -> Any:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays, axis)


def steps_within(axis: TimeAxis, start: int, end: int) -> range:
    """The steps that say something of the real dates [start, end)."""
    low, high = relabel([start, end], "standard", axis.calendar)
    around = axis.kind == "snapshot"
    first = int(np.searchsorted(axis.end, low, side="right")) - around
    return range(max(first, 0), min(int(np.searchsorted(axis.start, high)) + around, len(axis)))


def expiry_of(axis: TimeAxis, step: int) -> int:
    """The real date after which a step is of no use. A snapshot serves until the next one."""
    if axis.kind == "snapshot" and step + 1 == len(axis):
        return ENDLESS
    time = axis.start[step + 1] if axis.kind == "snapshot" else axis.end[step]
    return int(relabel(time, axis.calendar, "standard"))
