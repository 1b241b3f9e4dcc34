"""Hold the start of a forecast that names none against its running totals.

Its first stamp is either the start itself, at which a total is zero, or the end of the first step.
The wrong choice moves every lead by a step.
"""

import numpy as np

from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.fields.plans import PartPlan
from strandline.common.errors import StrandlineError

_MOST_STARTS = 16
_PACKING = 1e-4  # of the last total: a first one that is smaller may be a packed zero


def check_start(builder: FieldBuilder, variable_id: str) -> None:
    """Stops all of `ingest`, since the other variables of the files have that start too."""
    index = builder.index
    parts = index.plans[index.variables[variable_id]][0].parts[:_MOST_STARTS]
    run = parts[0].tracks[0][0]
    record = index.records[run.file]
    block = record.blocks[run.block]
    if not (block.clock.starts_at_first_step and block.accumulated == "start"):
        return
    if block.series[run.series].start is not None or block.clock.label in ("start", "middle"):
        return
    sizes = [_first_and_last(builder, variable_id, part) for part in parts]
    has_grown = any(first > _PACKING * last for first, last in sizes)
    if block.clock.label != "end" and has_grown:
        raise StrandlineError(
            f"{record.stat.path} names no start, and the total of {variable_id} is not zero at "
            "the first stamp. If the forecast starts one step before that, give --time-label end. "
            "Otherwise write its forecast_reference_time into the file."
        )
    if block.clock.label == "end" and not has_grown and any(last for _, last in sizes):
        raise StrandlineError(
            f"{record.stat.path} names no start, and the total of {variable_id} is zero at the "
            "first stamp. If the forecast starts then, give --time-label instant. If it starts a "
            f"step earlier, and nothing fell in that step, give --set as_is={variable_id}."
        )


def _first_and_last(builder: FieldBuilder, variable_id: str, part: PartPlan) -> list[float]:
    """The largest size of the total at the first stamp of one start, and at its last."""
    sizes = []
    for end in (0, -1):
        run = part.tracks[0][end]
        piece = builder.piece(run, builder.recipe(run.file, variable_id))
        step = builder.index.pool.unpack(run.positions)[[end]]
        sizes.append(float(np.nanmax(np.abs(piece.read(step, np.array([0]), None, 0)), initial=0)))
    return sizes
