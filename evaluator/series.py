"""Score simulations on grids and at stations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.common.schema import Run
from strandline.config.options import Options, Resources
from strandline.evaluator.align import align
from strandline.evaluator.execution.scheduling import Cluster, cluster_of
from strandline.evaluator.frame import Frame, Framer
from strandline.evaluator.matching.places import RegionTest
from strandline.evaluator.measure import TileSums, side_values, tile_width
from strandline.evaluator.request import Request
from strandline.evaluator.run_tables import make_run
from strandline.evaluator.tally import Comparison, Tally
from strandline.evaluator.terms.asked import Asked
from strandline.evaluator.windows import (
    Outcome,
    Sink,
    Window,
    measure_window,
    plan_windows,
    scratch_for,
)

_WINDOW_THREADS = 16  # on a cluster, a window fills the scratch of at most this many


def evaluate_series(
    requests: Sequence[Request],
    options: Options,
    resources: Resources,
    region: RegionTest | None = None,
) -> Iterator[tuple[Request, Run | StrandlineError]]:
    """Yield each request's run, or why it has none. Requests for one variable share their reads."""
    if not requests:
        return
    framer = Framer(options, region, resources.scratch)
    with cluster_of(resources) as cluster:
        for group in dict.fromkeys(map(_group, requests)):
            comparisons = []
            for request in (request for request in requests if _group(request) == group):
                try:
                    comparisons.append(_comparison(request, framer))
                except StrandlineError as error:
                    yield request, error
            if comparisons:
                yield from _evaluate(comparisons, options, resources, cluster)


def _comparison(request: Request, framer: Framer) -> Comparison:
    models = request.also_valid or (request.model,)
    frame = framer.frame([request.reference, *models], request.drainage_area, request.bounds)
    model = frame.sides[1 + models.index(request.model)]
    return Comparison(request, frame, model, _asked(request, framer.options))


def _asked(request: Request, options: Options) -> Asked:
    """Anomalies and spectra are measured by lead day, so a simulation has none."""
    return replace(Asked.of(request.model, options), anomalies=False, spectra=False)


def _group(request: Request) -> tuple[str, str | None]:
    return request.reference.variable.id, request.layer


def _evaluate(
    comparisons: Sequence[Comparison],
    options: Options,
    resources: Resources,
    cluster: Cluster | None,
) -> Iterator[tuple[Request, Run | StrandlineError]]:
    scratch = scratch_for([comparison.frame for comparison in comparisons], resources)
    tallies = {
        number: Tally(comparison, options.weights, scratch)
        for number, comparison in enumerate(comparisons)
    }
    together = resources
    if cluster:
        threads = min(cluster.threads, _WINDOW_THREADS)
        together = Resources(threads, threads * resources.memory)
    windows = plan_windows(comparisons, options, together)

    def outcomes(window: Window, sink: Sink) -> Iterator[tuple[int, Outcome]]:
        if not cluster:
            return measure_window(comparisons, window, sink, scratch, options, resources)
        from strandline.evaluator.execution.cluster import measure_on_cluster

        return measure_on_cluster(cluster, comparisons, window, sink, options, resources)

    def add_tile(is_last: bool, number: int, tile: int, sums: TileSums) -> None:
        if number in tallies:
            tallies[number].add_tile(tile, sums, is_last=is_last)

    for window in windows:
        is_last = window is windows[-1]
        for number, outcome in outcomes(window, partial(add_tile, is_last)):
            if number not in tallies:
                continue
            comparison = comparisons[number]
            if isinstance(outcome, StrandlineError):
                del tallies[number]
                yield comparison.request, outcome
                continue
            tallies[number].add_steps(window.rows(comparison.frame.bins), outcome)
            if is_last:
                yield comparison.request, _run_or_error(tallies.pop(number), options)


def _run_or_error(tally: Tally, options: Options) -> Run | StrandlineError:
    try:
        return make_run(tally, options)
    except StrandlineError as error:
        return error


class AlignedTile(NamedTuple):
    frame: Frame
    points: Ints  # of `frame.places.space`
    values: list[Floats]  # [step, point] for each field, with its own gaps


def aligned_tiles(
    fields: Sequence[Field],
    options: Options,
    resources: Resources,
    region: RegionTest | None = None,
) -> Iterator[AlignedTile]:
    """Whole series of any fields on their common places and steps, where all have some data."""
    frame = Framer(options, region, resources.scratch).frame(fields)
    rows = range(len(frame.bins))
    aligned = align(dict.fromkeys(frame.sides, rows), scratch_for([frame], resources), resources)
    for side in aligned.values():
        if side.error:
            raise side.error
    points = np.flatnonzero(np.all([side.has_data for side in aligned.values()], axis=0))
    width = max(tile_width(len(rows), resources) // len(fields), 1)
    for first in range(0, points.size, width):
        tile = points[first : first + width]
        yield AlignedTile(frame, tile, [side_values(side, aligned, tile) for side in frame.sides])
