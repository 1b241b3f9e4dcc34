"""Carry out plans, on this machine's threads or on a cluster.

There are two ways to cut the work, as no one loop order is fast for both. A simulation on fixed
places goes by `tiles` of places, each with its whole series. Forecasts, moving observations and
spectra go in `time_order`, each block with all its places.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.common.schema import Run
from strandline.evaluator.execution import tiles, time_order
from strandline.evaluator.execution.scheduling import cluster_of, run_tasks
from strandline.evaluator.plan import Plan
from strandline.evaluator.results import Accumulator


def execute(
    plans: Sequence[Plan], resources: Resources
) -> Iterator[tuple[Plan, Run | StrandlineError]]:
    """Yield each plan's run as it is finished, or why it has none."""
    groups: dict[Any, list[Plan]] = defaultdict(list)  # of plans that share their reads
    for plan in plans:
        groups[plan.variable.id if plan.is_tiled else tuple(plan.request.models)].append(plan)
    with cluster_of(resources if plans else None) as cluster:
        for group in groups.values():
            scratch = tiles.scratch_for(resources)
            waiting = [Accumulator(plan, scratch) for plan in group]
            time_order.measure(waiting, scratch, resources, cluster)
            if group[0].is_tiled:
                for done in tiles.measure(waiting, scratch, resources, cluster):
                    yield done.plan, _run(done)
            while waiting:  # a few at a time, so that their tables do not all wait in memory
                some, waiting = waiting[: resources.workers], waiting[resources.workers :]
                runs = run_tasks([partial(_run, one) for one in some], resources)
                yield from zip((one.plan for one in some), runs, strict=True)


def _run(accumulator: Accumulator) -> Run | StrandlineError:
    try:
        return accumulator.run()
    except StrandlineError as error:
        return error
