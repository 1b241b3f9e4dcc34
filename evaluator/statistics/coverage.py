"""Which pairs a run scored, and how many of the reference's values the model lacks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.config.options import Options
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.weights import keys_of
from strandline.evaluator.pairs import Keys, Pairs, Values
from strandline.evaluator.statistics.statistic import State, Statistic, Tables

_BLOCK = 256


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    return [Coverage()]


class Coverage(Statistic):
    """The hash of a step is the wrapping sum of its pairs' keys, so that only equal samples have
    equal hashes. Each is tied to its time, since a lead day may pool several steps.
    """

    def by_step(self, pairs: Pairs) -> State:
        dtype = np.result_type(pairs.given_model, pairs.given_reference)
        sides = (
            np.ascontiguousarray(own, dtype) for own in (pairs.given_model, pairs.given_reference)
        )
        own = pairs.places
        hashes, n, missing, weight = _count(*sides, own.given_weight, own.given_keys, own.counted)
        hashes *= keys_of(pairs.times.start - pairs.times.stored_as)
        unfilled = np.zeros((2, hashes.size))  # in pairs' worth, so that it adds up
        if pairs.coverage is not None:
            unfilled = (1 - pairs.coverage) * n
        return {
            "hash": hashes,
            "missing": missing,
            "missing_weight": weight,
            "n": n,
            "unfilled": unfilled,
        }

    def step_tables(self, state: State, time: Ints) -> Tables:
        """`results` makes the weight a fraction, once the pairs' own weight is known."""
        columns = {"valid_hash": state["hash"].astype(np.uint64), "missing": state["missing"]}
        shares = 1 - state["unfilled"] / np.where(state["n"] > 0, state["n"], np.nan)
        columns["space_coverage"], columns["time_coverage"] = shares.round(9)
        return {"steps": columns | {"missing_weight": state["missing_weight"]}}


@kernel
def _count(
    model: Values, reference: Values, weight: Floats, keys: Keys, counted: NDArray[np.bool_]
) -> tuple[Keys, Ints, Ints, Floats]:
    steps, every = len(model), np.ones(_BLOCK, np.bool_)
    n = np.zeros(steps, np.int64)
    hashes, missing, lost = np.zeros(steps, np.uint32), np.zeros(steps, np.int64), np.zeros(steps)
    for step in range(steps):
        for first in range(0, keys.size, _BLOCK):
            block = slice(first, first + _BLOCK)
            s, o, own = model[step, block], reference[step, block], keys[block]
            counts = counted[block] if counted.size else every
            absent, present, total = np.uint32(0), np.uint32(0), np.uint32(0)
            for i in range(own.size):
                expected, given = (own[i] != 0) & counts[i] & (o[i] == o[i]), s[i] == s[i]
                absent = np.uint32(absent + np.uint32(expected & (not given)))
                present = np.uint32(present + np.uint32(expected & given))
                total = np.uint32(total + own[i] * np.uint32(expected & given))
            hashes[step] += total
            n[step] += present
            if absent:  # rare, and a sum of floats would keep the loop above from SIMD
                missing[step] += absent
                for i in range(own.size):
                    is_lost = counts[i] and s[i] != s[i] and o[i] == o[i]
                    lost[step] += weight[first + i] if is_lost else 0.0
    return hashes, n, missing, lost
