"""Keep what was measured of a simulation before its last year, so that a longer one goes on there.

A checkpoint lies in `cache/`, and serves only while everything that its steps depend on is as it
was. If anything is in doubt, the record is scored whole.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from strandline.common import cache_files
from strandline.common.digest import digest
from strandline.common.machine import Resources
from strandline.evaluator.execution.align import align
from strandline.evaluator.execution.scratch import Scratch, SpillFile, as_stream
from strandline.evaluator.execution.windows import Window, longest_chunk
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.time.steps import YEAR
from strandline.evaluator.pairs import LayerDay
from strandline.evaluator.plan import Plan
from strandline.evaluator.statistics import moments
from strandline.evaluator.statistics.sums import Sums

MAX_TOTAL_BYTES = 4_000_000_000
FEWEST_VALUES = 20_000_000  # a smaller record is read in no time
_MEMORY_SHARE = 0.3  # that the sums of a checkpoint may take
# How many times the values of a record must outnumber its sums by place for a checkpoint to pay.
# That is about ten years of days, or one year if the record is already known to grow.
_TO_PAY, _TO_PAY_IF_GROWING = 40, 3


class SoFar(NamedTuple):
    """All that the statistics have made of the steps that begin before `until`."""

    until: int
    by_place: list[tuple[LayerDay, Sums]]
    by_step: list[tuple[LayerDay, Sums]]
    rows: list[tuple[LayerDay, str, pa.Table]]  # with the name of their table


class Checkpoint:
    """That of one layer of one plan."""

    def __init__(
        self, plan: Plan, matcher: FixedPlaces, scratch: Scratch, resources: Resources
    ) -> None:
        self._plan, self._matcher = plan, matcher
        self._scratch, self._resources = scratch, resources
        self._layer_days, self._path = [*matcher.layers], _path(plan, matcher, resources.scratch)

    def load(self) -> SoFar | None:
        """Only a run that supersedes another takes it. Under --force it is dropped."""
        if not self._path:
            return None
        arrays = cache_files.load_arrays(self._path) if self._plan.request.previous else None
        contents = json.loads(arrays["contents"].item()) if arrays else {}
        if not (arrays and self._still_holds(contents, arrays["starts"])):
            with suppress(OSError):
                self._path.unlink()
            return None
        spill = SpillFile(self._scratch)

        def sums_of(number: int, items: str, states: list[dict[str, str]]) -> tuple[LayerDay, Sums]:
            named = Sums(arrays[items], states)  # type: ignore[arg-type]
            return self._layer_days[number], named.mapped(arrays.pop)

        by_place = (sums_of(*entry) for entry in contents["by_place"])
        return SoFar(
            contents["until"],
            [(layer_day, sums.mapped(spill.keep)) for layer_day, sums in by_place],
            [sums_of(*entry) for entry in contents["by_step"]],
            [
                (self._layer_days[number], name, pa.ipc.open_stream(arrays[stream].data).read_all())
                for number, name, stream in contents["rows"]
            ],
        )

    def pays(self) -> bool:
        """Whether the record is long enough for one. A chunk that is cut would be read twice."""
        if not self._path:
            return False
        matcher, values = self._matcher, 0
        for alignment in matcher.alignments:
            for part in (mapping.part for mapping in alignment.mappings):
                if part.stamp is None:
                    return False
                values += len(part.time) * alignment.field.space.size
        times = _TO_PAY_IF_GROWING if self._plan.request.previous else _TO_PAY
        sums = 12 * moments.SIZE * matcher.places.space.size
        is_long = values >= max(times * sums, FEWEST_VALUES)
        return is_long and longest_chunk(matcher.alignments) < YEAR

    def store(self, so_far: SoFar) -> None:
        """Its sums by place are as a `SpillFile` keeps them."""
        arrays: dict[str, Any] = {}

        def put(array: Any) -> str:
            arrays[name := str(len(arrays))] = array
            return name

        def entry(layer_day: LayerDay, sums: Sums) -> tuple[int, str, Any]:
            return self._layer_days.index(layer_day), put(sums.items), sums.mapped(put).states

        contents = {
            "until": so_far.until,
            "by_place": [entry(layer_day, sums.loaded()) for layer_day, sums in so_far.by_place],
            "by_step": [entry(layer_day, sums) for layer_day, sums in so_far.by_step],
            "rows": [
                (self._layer_days.index(layer_day), name, put(np.asarray(as_stream(rows))))
                for layer_day, name, rows in so_far.rows
            ],
        }
        if sum(array.nbytes for array in arrays.values()) > _MEMORY_SHARE * self._resources.memory:
            return
        if self._path and (fingerprint := self._fingerprint(so_far.until)):
            arrays["contents"] = np.array(json.dumps(contents | {"fingerprint": fingerprint}))
            arrays["starts"] = self._matcher.steps.start
            cache_files.store_arrays(self._path, arrays, MAX_TOTAL_BYTES)

    def _still_holds(self, contents: dict[str, Any], starts: Any) -> bool:
        """A record that has shrunk would want more places in the sample of `Blocks`."""
        has_grown = np.array_equal(self._matcher.steps.start[: starts.size], starts)
        return has_grown and self._fingerprint(contents["until"]) == contents["fingerprint"]

    def _fingerprint(self, until: int) -> str | None:
        """A hash of all that the steps before `until` depend on. None where that is unknown."""
        matcher, plan = self._matcher, self._plan
        rows = Window(end=until).rows(matcher)
        aligned_rows, places = matcher.ground.aligned_rows(rows), matcher.weights.everywhere
        if not aligned_rows:
            return None
        facts = [*plan.basis(), *(str((type(one), one.stamp)) for one in plan.statistics)]
        arrays: list[Any] = [places.weight, places.keys, *matcher.layers.values()]
        arrays += [matcher.steps.start[: rows.stop], matcher.steps.end[: rows.stop]]
        if paired_means := matcher.ground.paired_means:
            arrays += paired_means.time_map.facts_of(rows)
        for alignment in matcher.alignments:
            facts += _sources(alignment, aligned_rows)
        facts += self._last_values(aligned_rows)
        return None if None in facts else digest(facts, _digest_of(arrays))

    def _last_values(self, rows: range) -> Iterator[str | None]:
        """These show what no stamp does: a value that changes with the record's later steps."""
        wanted = dict.fromkeys(self._matcher.alignments, rows[-1:])
        for one, values in align(wanted, self._scratch, self._resources).items():
            arrays = [values.dense(np.arange(one.size))] if values.blocks else []
            yield None if values.error else _digest_of(arrays)


def _path(plan: Plan, matcher: FixedPlaces, cache: Path | None) -> Path | None:
    """There is none for a run that needs whole series or whole planes."""
    adds_up = not plan.needs_series and all(one.needs == "pairs" for one in plan.statistics)
    if not (cache and adds_up and plan.request.lineage):
        return None
    return cache / "checkpoints" / digest(plan.request.lineage, str([*matcher.layers]))


def _sources(alignment: Alignment, rows: range) -> Iterator[str | None]:
    """The stamps of the samples that make these steps, and their ways in time and in space."""
    for mapping in alignment.mappings:
        times = alignment.time_map(mapping).rows(rows.start, rows.stop)
        if times.row.size:
            samples, stamp = np.arange(times.first.min(), times.stop.max()), mapping.part.stamp
            yield stamp(samples) if stamp else None
            yield _digest_of([*times.facts_of(rows), *mapping.space_map.arrays])


def _digest_of(arrays: list[Any]) -> str:
    return digest(*(None if array is None else array.tobytes() for array in arrays))
