"""Run a statistic over the aligned tiles of some fields, and give its results as Arrow tables."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, compress
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pyarrow as pa

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Stations
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.config.analyses import Method, Parameters
from strandline.config.options import Options
from strandline.evaluator.analyses.sample import AnalysisInput, AnalysisResult, unweighted
from strandline.evaluator.execution.scheduling import run_tasks
from strandline.evaluator.execution.tiles import whole_series
from strandline.evaluator.inputs import Inputs
from strandline.evaluator.matching.common_ground import CommonGround, common_ground
from strandline.evaluator.matching.place_columns import describe_space
from strandline.evaluator.matching.places import RegionTest
from strandline.evaluator.matching.sensors import sensor_depths
from strandline.evaluator.matching.space.geometry import extents, positions
from strandline.evaluator.matching.time.steps import Steps, real_times
from strandline.evaluator.pairs import Times
from strandline.evaluator.tables import Labels, table
from strandline.evaluator.transforms.anomalies import anomalies_of, require_suitable_steps

VALUES_IN_TASK = 100_000  # over all datasets; a regression needs many times their room
ROWS_IN_TABLE = 200_000


def analyse(
    method: Method,
    fields: Mapping[str, Field],
    parameters: Parameters,
    options: Options,
    resources: Resources,
    region: RegionTest | None = None,
) -> tuple[dict[str, Any], Iterator[pa.Table]]:
    """The analysis's header, and its results, which are computed as they are taken."""
    names = tuple(fields)
    inputs = Inputs(options, resources, region)
    sides = list(fields.values())
    depths = sensor_depths(sides[0]) if any(side.depths is not None for side in sides) else None
    ground = common_ground(sides, inputs, sensor_depths=depths, pair_first=False)
    tiles = whole_series(ground, resources)
    if options.anomaly != "none":
        require_suitable_steps(options.anomaly, ground.steps)
        tiles = ((at, _as_anomalies(own, method, ground.steps, options)) for at, own in tiles)
    first = next(tiles, None)
    if first is None:
        raise StrandlineError(
            f"No place has values of {' and '.join(names)}. "
            "Check --period, --region and --min-coverage."
        )
    results: Iterable[tuple[Ints, list[AnalysisResult]]] = (
        (points, _of_tile(method, ground, series, names, parameters, resources))
        for points, series in chain([first], tiles)
    )
    if method.across_places:
        points, parts = zip(*results, strict=True)
        complete = resolve_name(f"{__package__}.{method.module}:{method.across_places}")
        results = [(np.concatenate(points), complete(_joined(parts), parameters))]

    space, steps = ground.places.space, ground.steps
    period = real_times(np.array([steps.start[0], steps.end[-1]]), steps.calendar)
    own = {name: getattr(parameters, name) for name in method.parameters}
    chosen = {name: value for name, value in own.items() if value is not False} | options.changed()
    header = {
        "method": method.id,
        "datasets": ", ".join(names),
        "units": ", ".join(field.variable.unit for field in fields.values()),
        "kind": "stations" if isinstance(space, Stations) else "grid",
        "step": steps.step.name,
        "grid": describe_space(space),
        "period_start": period[0].astype("datetime64[s]").item(),
        "period_end": period[1].astype("datetime64[s]").item(),
        "parameters": json.dumps(chosen, sort_keys=True, ensure_ascii=False),
    }
    tables = (_tables(ground, points, result) for points, found in results for result in found)
    return header, chain.from_iterable(tables)


def _as_anomalies(
    series: Sequence[Floats], method: Method, steps: Steps, options: Options
) -> list[Floats]:
    """Over the steps that all have, unless the method takes each dataset alone."""
    gaps = np.isnan(sum(series)) if method.fewest > 1 else False
    times = Times(steps.real_start, steps.real_start, np.ones(len(steps)), steps.months)
    return [anomalies_of(options.anomaly, np.where(gaps, np.nan, own), times) for own in series]


def _of_tile(
    method: Method,
    ground: CommonGround,
    series: Sequence[Floats],
    names: tuple[str, ...],
    parameters: Parameters,
    resources: Resources,
) -> list[AnalysisResult]:
    width = max(VALUES_IN_TASK // (len(names) * len(ground.steps)), 1)
    blocks = (
        [values[:, first : first + width] for values in series]
        for first in range(0, series[0].shape[1], width)
    )
    anomalies = [side.field.variable.aggregation == "anomaly" for side in ground.sides]
    shared = names, parameters, anomalies, ground.steps.months
    tasks = [partial(compute, method, block, *shared) for block in blocks]
    return _joined(run_tasks(tasks, resources))


def compute(
    method: Method,
    series: Sequence[Floats],
    names: tuple[str, ...],
    parameters: Parameters,
    anomalies: Sequence[bool] = (),
    months: Ints | None = None,
) -> list[AnalysisResult]:
    """From [step, point] for each dataset. A method of one dataset is run on each."""
    function = resolve_name(f"{__package__}.{method.module}:{method.id}")
    values = np.array([one.T for one in series], np.float64, order="C")
    missing = ~np.isfinite(values)
    np.copyto(values, np.nan, where=missing.any(axis=0) if method.fewest > 1 else missing)
    for own in compress(values, anomalies):
        moments = unweighted(own)
        own -= moments["model_mean"][:, None]
        own[moments["model_sd"] == 0] *= 0  # or a constant's rounding would become its signal
    if method.fewest > 1:
        return function(AnalysisInput(values, names, parameters, months))
    return [
        result._replace(term=name if len(names) > 1 else None)
        for own, name in zip(values, names, strict=True)
        for result in function(AnalysisInput(own[None], (name,), parameters, months))
    ]


def _joined(parts: Sequence[list[AnalysisResult]]) -> list[AnalysisResult]:
    return [
        alike[0]._replace(values=np.concatenate([result.values for result in alike]))
        for alike in zip(*parts, strict=True)
    ]


def _tables(ground: CommonGround, points: Ints, result: AnalysisResult) -> Iterator[pa.Table]:
    width = max(ROWS_IN_TABLE // result.values[0].size, 1)
    for first in range(0, points.size, width):
        some = slice(first, first + width)
        yield _rows(ground, points[some], result._replace(values=result.values[some]))


def _rows(ground: CommonGround, points: Ints, result: AnalysisResult) -> pa.Table:
    space, values, time = ground.places.space, result.values, None
    if values.ndim == 2:
        point, step = np.nonzero(np.isfinite(values))
        points, values = points[point], values[point, step]
        time = ground.steps.real_start[step].astype("datetime64[s]")
    columns: dict[str, Any] = {"statistic": result.statistic, "term": result.term, "time": time}
    columns["lat"], columns["lon"] = positions(space, points)
    if isinstance(space, Stations):
        columns["station"] = Labels(space.ids, points)
    else:
        columns["height"], columns["width"] = extents(space, points)
    return table(columns | {"value": values})
