"""The states of all of a run's statistics, for some steps or some places."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.evaluator.statistics.statistic import State, Statistic


class Sums(NamedTuple):
    items: Ints  # the times or the points that the last axis of every array runs over
    states: Sequence[State]  # one for each statistic

    def mapped(self, function: Callable[[Any], Any], items: Ints | None = None) -> "Sums":
        states = [{name: function(array) for name, array in s.items()} for s in self.states]
        return Sums(self.items if items is None else items, states)

    def loaded(self) -> "Sums":
        """Of sums whose arrays were given to a `SpillFile`, the arrays again."""
        return self.mapped(lambda load: load())

    def taken(self, chosen: Ints) -> "Sums":
        return self.mapped(lambda array: array.take(chosen, axis=-1), self.items[chosen])

    def at_items(self, items: Ints) -> "Sums":
        """For those of the ascending `items` that it has."""
        return (
            self
            if np.array_equal(items, self.items)
            else self.taken(self.items.searchsorted(items))
        )


def combined(parts: Sequence[Sums], statistics: Sequence[Statistic]) -> Sums:
    """All the parts as one, with each item once, in ascending order."""

    def added(first: Sums, second: Sums) -> Sums:
        states = zip(statistics, first.states, second.states, strict=True)
        return Sums(first.items, [_added(*each) for each in states])

    items = parts[0].items
    if (np.diff(items) > 0).all() and all(np.array_equal(part.items, items) for part in parts):
        return reduce(added, parts)
    sizes = [part.items.size for part in parts]
    joined = [
        _end_to_end(statistic, states, sizes)
        for statistic, *states in zip(statistics, *(part.states for part in parts), strict=True)
    ]
    whole = Sums(np.concatenate([part.items for part in parts]), joined)
    if (np.diff(whole.items) > 0).all():
        return whole
    order = np.argsort(whole.items, kind="stable")
    _, firsts, counts = np.unique(whole.items[order], return_index=True, return_counts=True)
    total = whole.taken(order[firsts])
    for repeat in range(1, counts.max()):
        again = np.flatnonzero(counts > repeat)
        more = added(total.taken(again), whole.taken(order[firsts[again] + repeat]))
        for state, new in zip(total.states, more.states, strict=True):
            for name, array in new.items():
                state[name][..., again] = array
    return total


def _added(statistic: Statistic, first: State, second: State) -> State:
    both = {name: statistic.add(name, first[name], second[name]) for name in first.keys() & second}
    return first | second | both


def _end_to_end(statistic: Statistic, states: Sequence[State], sizes: Sequence[int]) -> State:
    """A part may lack an array that others have, such as that of a month which it never met."""
    examples = {name: array for state in states for name, array in state.items()}
    return {
        name: np.concatenate(
            [
                state[name] if name in state else statistic.nothing(name, example, size)
                for state, size in zip(states, sizes, strict=True)
            ],
            axis=-1,
        )
        for name, example in examples.items()
    }
