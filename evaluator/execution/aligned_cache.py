"""Keep a reference that aligning has made much smaller, so that the next model need not read it."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from deflate import crc32

from strandline.common import cache_files
from strandline.common.digest import digest
from strandline.common.machine import Resources
from strandline.evaluator.execution.align import align
from strandline.evaluator.execution.aligned import Aligned, ScaledBlock
from strandline.evaluator.execution.scratch import Scratch
from strandline.evaluator.matching.alignment import Alignment

MAX_TOTAL_BYTES = 4_000_000_000
_SHRINKS = 4  # times, for a copy to pay
_MANY_FILES = 20  # which cost more to open than to read
_MEMORY_SHARE = 0.1  # that one copy may take


def align_keeping(
    wanted: Mapping[Alignment, range], contents: Mapping[Alignment, str | None], scratch: Scratch,
    resources: Resources,
) -> dict[Alignment, Aligned]:  # fmt: skip
    """As `align`. One that has a hash of its content comes from `cache/`, or else goes there."""
    paths = {
        one: _path(resources.scratch, content, one, wanted[one])
        for one, content in contents.items()
        if content and resources.scratch and one in wanted and _pays(one, wanted[one], resources)
    }
    found = {one: _load(path, one.size, wanted[one], scratch) for one, path in paths.items()}
    aligned = {one: values for one, values in found.items() if values}
    fresh = align(
        {one: rows for one, rows in wanted.items() if one not in aligned}, scratch, resources
    )
    for one in fresh.keys() & paths.keys():
        if fresh[one].blocks and not fresh[one].error:
            _store(paths[one], fresh[one])
    return aligned | fresh


def forget(folder: Path, content: str) -> None:
    """Drop a field's alignments, as its files may have changed in a way that no stat shows."""
    for path in (folder / "aligned").glob(f"{content}-*"):
        with suppress(OSError):  # another process drops it too
            path.unlink()


def _pays(alignment: Alignment, rows: range, resources: Resources) -> bool:
    size, mappings = alignment.field.space.size, alignment.mappings
    read = sum(
        len(m.part.time) * (size if m.part.points is None else m.part.points.size) for m in mappings
    )
    kept = sum(mapping.space_map.targets.size for mapping in mappings) * len(alignment.steps)
    fits = 8 * kept * len(rows) / len(alignment.steps) <= _MEMORY_SHARE * resources.memory
    return fits and (read >= _SHRINKS * kept or len(mappings) >= _MANY_FILES)


def _path(folder: Path, content: str, alignment: Alignment, rows: range) -> Path:
    """Named by the field's content and by all that its alignment depends on."""
    ways = []
    for mapping in alignment.mappings:
        where = [(a.size, crc32(np.ascontiguousarray(a))) for a in mapping.space_map.arrays]
        ways.append((mapping.shift, mapping.period, len(mapping.part.time), where))
    when = *alignment.steps.key, alignment.period, rows.start, rows.stop
    what = alignment.field.variable.id  # of a formula, its first term and not the variable scored
    return folder / "aligned" / f"{content}-{digest(what, alignment.size, ways, *when)}"


def _store(path: Path, aligned: Aligned) -> None:
    """Each part of the blocks is stored end to end, with the sizes that cut it up again."""
    blocks: list[Any] = [(*block[:3], block.values(), *block[4:]) for block in aligned.blocks]
    parts = dict(zip(ScaledBlock._fields, zip(*blocks, strict=True), strict=True))
    arrays = {name: np.concatenate([np.ravel(a) for a in own]) for name, own in parts.items()}
    arrays["sizes"] = np.array([[np.size(a) for a in block] for block in blocks])
    arrays["steps"] = np.array([len(values) for values in parts["values"]])
    cache_files.store_arrays(path, arrays, MAX_TOTAL_BYTES)


def _load(path: Path, size: int, rows: range, scratch: Scratch) -> Aligned | None:
    if not (arrays := cache_files.load_arrays(path)):
        return None
    aligned, cuts = Aligned(size, rows, scratch), arrays["sizes"].cumsum(axis=0)[:-1].T
    parts = (
        np.split(arrays[name], own) for name, own in zip(ScaledBlock._fields, cuts, strict=True)
    )
    for steps, (*where, values, scale, offset) in zip(
        arrays["steps"], zip(*parts, strict=True), strict=True
    ):
        aligned.add_block(*where, values.reshape(steps, -1), scale, offset[0])  # type: ignore[call-arg]
    return aligned
