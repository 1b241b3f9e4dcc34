"""Make a finished comparison into the tables of a run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from strandline.catalog.registry.plausible import check_plausible
from strandline.catalog.space import Floats, Stations
from strandline.common import mapped_pages
from strandline.common.digest import digest
from strandline.common.schema import Run
from strandline.config.options import Options
from strandline.evaluator import moments
from strandline.evaluator.matching.time.steps import real_times
from strandline.evaluator.measure import TILE_POINTS, StepSums
from strandline.evaluator.place_columns import describe_space
from strandline.evaluator.point_columns import TileRows
from strandline.evaluator.station_tables import series_step
from strandline.evaluator.tables import exclusions, table
from strandline.evaluator.tally import Comparison, Tally


def make_run(tally: Tally, options: Options) -> Run:
    comparison, tiles = tally.comparison, tally.take_rows()
    space = comparison.frame.places.space
    tables = _concatenated(_pieces(tiles, is_grid=not isinstance(space, Stations)))
    if tiles:
        means = np.hstack([tile.some_means for tile in tiles])
        _check_values(comparison, means, np.array([tile.extremes for tile in tiles]))
        tables["steps"] = table(comparison.level | _steps(comparison, tally.steps, options))
    if isinstance(space, Stations):
        scored = {station for tile in tiles for station in tile.stations}
        tables |= _exclusions(comparison, scored, options)
    return Run(_header(comparison, tally.steps) | comparison.asked.header(options), tables)


def combined(runs: Sequence[Run], more: Mapping[str, pa.Table]) -> Run:
    """One run from those of its layers, and more rows for its tables."""
    header = dict(runs[0].header)
    if len(runs) > 1:
        header["sample_id"] = digest([run.header["sample_id"] for run in runs])
    for name, extreme in (("period_start", min), ("period_end", max)):
        header[name] = extreme((run.header[name] for run in runs if run.header[name]), default=None)
    pieces = [piece for run in runs for piece in run.tables.items()]
    return Run(header, _concatenated([*pieces, *more.items()]))


def _concatenated(pieces: Iterable[tuple[str, pa.Table]]) -> dict[str, pa.Table]:
    by_name = defaultdict(list)
    for name, rows in pieces:
        by_name[name].append(rows)
    return {n: pa.concat_tables(rows, promote_options="default") for n, rows in by_name.items()}


def _check_values(comparison: Comparison, means: Floats, extremes: Floats) -> None:
    request = comparison.request
    for side, field in ((1, request.reference), (0, request.model)):
        low, high = extremes[:, side, 0].min(), extremes[:, side, 1].max()
        typical = np.median(means[side])
        check_plausible(field, float(low), float(high), float(typical))


def _pieces(tiles: Sequence[TileRows], *, is_grid: bool) -> Iterator[tuple[str, pa.Table]]:
    pattern = _spatial_pattern(tiles) if is_grid and tiles else {}
    for tile in tiles:
        for name, load in tile.tables:
            rows = load()
            for column in pattern if name == "points" else ():
                rows = rows.append_column(column, pattern[column][: len(rows)])
            yield name, rows
        mapped_pages.release()


def _spatial_pattern(tiles: Sequence[TileRows]) -> dict[str, pa.ChunkedArray]:
    """How the two time-mean fields agree across cells, repeated for each of a tile."""
    across = moments.base_columns(moments.merge(*(tile.pattern for tile in tiles)))
    (r,), (model_sd,), (reference_sd,) = (across[n] for n in ("r", "model_sd", "reference_sd"))
    ratio = np.nan if np.isnan(r) else model_sd / reference_sd
    repeated = table({"spatial_r": np.full(TILE_POINTS, r), "spatial_sd_ratio": ratio})
    return {name: repeated[name] for name in repeated.column_names}


def _steps(comparison: Comparison, steps: StepSums, options: Options) -> dict[str, Any]:
    bins = comparison.frame.bins
    columns = {
        "time": bins.real_start.astype("datetime64[s]"),
        "place_weight": steps.moments[moments.WEIGHT],
        "time_weight": bins.weights(options.time_weights),
        "valid_hash": steps.hashes,
        **moments.base_columns(steps.moments),
    }
    return {name: values[columns["n"] > 0] for name, values in columns.items()}


def _exclusions(comparison: Comparison, scored: set[str], options: Options) -> dict[str, pa.Table]:
    places = comparison.frame.places
    assert isinstance(places.space, Stations)
    no_pairs = "no step has a value on both sides"
    if any(not isinstance(side.field.space, Stations) for side in comparison.frame.sides):
        no_pairs = f"its cell is empty, or {no_pairs}"
    if options.min_years:
        no_pairs += f", or its pairs span fewer than {options.min_years:g} years"
    reasons = dict.fromkeys(places.space.ids, no_pairs) | places.reasons
    left_out = {station: reasons[station] for station in sorted(reasons.keys() - scored)}
    return exclusions({}, left_out, comparison.request.layer)


def _header(comparison: Comparison, steps: StepSums) -> dict[str, Any]:
    request, bins, space = comparison.request, comparison.frame.bins, comparison.frame.places.space
    used = steps.moments[moments.N] > 0
    starts, ends = bins.real_start[used], real_times(bins.end[used], bins.calendar)
    details = {**request.model.details, **request.reference.details, **comparison.asked.details()}
    if request.bounds:
        details |= request.bounds[0].details
    if bins.calendar != "standard":
        details["calendar"] = bins.calendar
    if isinstance(space, Stations):
        details["series_step"] = series_step(bins, space.size)[0]
    step = f"{bins.step.name}ly climatology" if bins.is_climatology else bins.step.name
    period = [as_datetime(starts[0]), as_datetime(ends[-1])] if starts.size else [None, None]
    sample = [step, starts.tobytes(), steps.hashes[used].tobytes()]
    sample += reference_stamp(moments.base_columns(steps.moments[:, used]))
    if bins.is_climatology:
        sample += sorted({side.period for side in comparison.frame.sides})
        period = [
            as_datetime(t) for t in real_times(np.array(comparison.model.period), bins.calendar)
        ]
    return {
        "unit": request.reference.variable.unit,
        "title": request.reference.variable.title,
        "kind": "stations" if isinstance(space, Stations) else "grid",
        "is_forecast": False,
        "step": step,
        "grid": describe_space(space),
        "period_start": period[0],
        "period_end": period[1],
        "sample_id": digest(*sample),
        "details": details,
    }


def reference_stamp(steps: Mapping[str, Any]) -> list[str]:
    """The size of the reference's values, past rounding: a revised one is another sample."""
    mean, deviation = (np.abs(steps[f"reference_{name}"]).sum() for name in ("mean", "sd"))
    return [f"{mean + deviation:.5e}", f"{deviation / (mean + deviation or 1):.6f}"]


def as_datetime(seconds: int) -> Any:
    """Python's dates begin with the year 1; a model's may not."""
    return max(np.datetime64(int(seconds), "s"), np.datetime64("0001-01-01T00:00:00")).item()
