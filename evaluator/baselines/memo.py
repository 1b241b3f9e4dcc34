"""What a baseline has learned from its reference, worked out once for all threads."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from strandline.common.machine import Resources
from strandline.evaluator.execution.scratch import Scratch, SpillFile

T = TypeVar("T")

_HELD_SHARE = 0.05  # of the memory budget; the rest goes to scratch


class Memo:
    """It arrives empty on a cluster's worker, which learns what it needs for itself."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._known: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}
        self.keep = SpillFile(Scratch(int(resources.memory * _HELD_SHARE), resources.scratch)).keep

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._resources,)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._known:
                self._known[key] = make()
        return self._known[key]
