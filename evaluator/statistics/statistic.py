"""The one protocol that every statistic follows."""

from __future__ import annotations

import pkgutil
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.config.options import Options
from strandline.evaluator import statistics
from strandline.evaluator.pairs import Pairs
from strandline.metrics import Metric

if TYPE_CHECKING:
    import pyarrow as pa

    from strandline.evaluator.matching.matcher import Matcher

State = dict[str, NDArray[Any]]  # the last axis of each array runs over steps, or over places
Columns = dict[str, Any]  # as `tables.table` takes them
Tables = dict[str, Columns]  # by the name of a stored table; layer and lead day are added


class PlaceRows(NamedTuple):
    """The places that a state's last axis runs over."""

    columns: Columns  # station, lat, lon and the like
    cells: Floats | Ints | int  # how many cells of the common grid each stands for
    dtype: type  # in which their statistics are stored


class Statistic:
    """Something that is measured on each block of `Pairs`, and stored with the run.

    A statistic may reduce a block along places (`by_step`), along steps (`by_place`), or both. The
    executor merges the states of all blocks with `add`, in any order, so it is free to cut the work
    as it likes. Then `step_tables` and `place_tables` turn the totals into stored columns. Those
    given for "steps" and "points" join the rows that all statistics share.

    `needs` limits the cutting: with "series" each block has all steps of its places, and with
    "planes" all places at its steps. Override only what applies.
    """

    needs: Literal["pairs", "series", "planes"] = "pairs"
    metrics: Sequence[Metric] = ()  # that it makes possible, beyond the default set
    details: Mapping[str, str] = {}  # recorded with the run
    stamp: Any = None  # of anything but the pairs that its result depends on

    def by_step(self, pairs: Pairs) -> State:
        return {}

    def by_place(self, pairs: Pairs) -> State:
        return {}

    def rows(self, pairs: Pairs) -> Tables:
        """Rows that are complete as they are, and need no merging."""
        return {}

    def add(self, name: str, first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
        """One array of the state of two blocks together."""
        return first + second

    def nothing(self, name: str, example: NDArray[Any], size: int) -> NDArray[Any]:
        """One array of the state of `size` places that have no pairs."""
        return np.zeros((*example.shape[:-1], size), example.dtype)

    def step_tables(self, state: State, time: Ints) -> Tables:
        return {}

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        return {}

    def may_reuse(self, pairs: int, earlier: dict[str, pa.Table]) -> bool:
        """Whether an earlier run's rows serve for its unchanged starts, which have these pairs."""
        return True

    def finished(self, tables: dict[str, pa.Table]) -> dict[str, pa.Table]:
        """Given all the tables of the run, those that it replaces."""
        return {}


def statistics_for(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    """What every module of this package wants for a run. The run has a matcher for each layer."""
    names = (found.name for found in pkgutil.iter_modules(statistics.__path__))
    modules = (import_module(f"{statistics.__name__}.{name}") for name in names)
    return [one for m in modules if hasattr(m, "wanted") for one in m.wanted(matchers, options)]
