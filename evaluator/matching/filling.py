"""How full the cells and steps are that a side's values are averaged into."""

import threading

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats

SPACE, TIME = range(2)


class Filling:
    """A mean stands for a whole cell and step, although some of what it averages may be missing.

    This keeps, for each step, the mean share that was there. It is taken over all the side's
    means, as they are made. Threads may add at once.
    """

    def __init__(self, steps: int) -> None:
        self.totals = np.zeros((2, 2, steps))  # [space or time, sum of shares or count, step]
        self._lock = threading.Lock()

    def add(self, kind: int, rows: Ints, totals: Floats) -> None:
        with self._lock:
            self.totals[kind][:, rows] += totals

    def shares(self) -> Floats:
        """[space or time, step]; 1 where nothing was averaged."""
        total, count = self.totals[:, 0], self.totals[:, 1]
        return np.divide(total, count, out=np.ones_like(total), where=count > 0).clip(max=1)
