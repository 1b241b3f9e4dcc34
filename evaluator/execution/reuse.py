"""Take over the starts that an earlier run has scored, so that a new start costs only itself."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from strandline.evaluator.pairs import LayerDay
from strandline.evaluator.plan import Plan
from strandline.evaluator.results import Accumulator
from strandline.evaluator.statistics import moments
from strandline.evaluator.statistics.errors import Errors
from strandline.evaluator.statistics.statistic import Columns
from strandline.evaluator.statistics.sums import Sums
from strandline.evaluator.tables import columns_of

# The tables beside "steps" that have rows for each start, and the column that holds it.
_BY_START = {"spectra": "time", "histograms": "time", "blocks": "time", "matchups": "start"}


def reuse_starts(accumulator: Accumulator) -> tuple[set[int], Iterable[tuple[LayerDay, Sums]]]:
    """Hand the accumulator the rows of unchanged starts. Gives those starts, and their maps.

    There are no maps if they cannot be restored: they were pruned, or hold a changed start.
    """
    plan = accumulator.plan
    fingerprints = plan.fingerprints()
    for matcher in plan.matchers:
        for start, blocks in matcher.starts.items():
            accumulator.fingerprints |= {(b.time, b.lead_day): fingerprints[start] for b in blocks}
    previous = plan.request.previous
    if previous is None or plan.request.sample:
        return set(), ()
    stored, current = previous("steps"), set(fingerprints.values()) - {None}
    is_kept = np.array([own in current for own in stored["fingerprint"].to_pylist()], bool)
    if not is_kept.any():
        return set(), ()
    kept = stored.filter(is_kept)
    earlier = {name: _rows_of(previous(name), start, kept) for name, start in _BY_START.items()}
    pairs = int(kept["n"].to_numpy().sum())
    if not all(statistic.may_reuse(pairs, earlier) for statistic in plan.statistics):
        return set(), ()
    accumulator.reused_steps = _by_layer_day(kept)
    for name, rows in earlier.items():
        accumulator.add_table(name, rows)
    used = set(kept["fingerprint"].to_pylist())
    reused = {start for start, own in fingerprints.items() if own in used}
    has_only_moments = not any(statistic.metrics for statistic in plan.statistics)
    if not (plan.maps and is_kept.all() and has_only_moments):
        return reused, ()
    return reused, _restored_maps(
        plan, _by_layer_day(previous("points")), _by_layer_day(previous("seasons"))
    )


def _rows_of(rows: pa.Table, start: str, steps: pa.Table) -> pa.Table:
    """Those of these steps. A Class 4 file may renew some lead days of a start, and not others."""

    def keys(table: pa.Table, time: str) -> Any:
        # Times are whole seconds counted in microseconds, which leaves room for the lead day.
        lead_days = np.nan_to_num(table["lead_day"].to_numpy()).astype(np.int64)
        return table[time].to_numpy().astype(np.int64) + lead_days

    is_kept = np.isin(keys(rows, start), keys(steps, "time"))
    rows = rows.drop_columns(_present(rows, "run_id"))
    return rows if is_kept.all() else rows.filter(is_kept)


def _present(rows: pa.Table, *names: str) -> list[str]:
    return [name for name in names if name in rows.column_names]


def _by_layer_day(rows: pa.Table) -> dict[LayerDay, Columns]:
    names = [*LayerDay._fields]
    numbered = rows.select(names).append_column("row", pa.array(np.arange(len(rows))))
    groups = numbered.group_by(names, use_threads=False).aggregate([("row", "list")])
    layer_days = (LayerDay(**layer_day) for layer_day in groups.select(names).to_pylist())
    rows = rows.drop_columns(_present(rows, "run_id", "attributes", *names))
    return {
        layer_day: columns_of(rows.take(own.values))
        for layer_day, own in zip(layer_days, groups["row_list"], strict=True)
    }


def _restored_maps(
    plan: Plan, points: dict[LayerDay, Columns], seasons: dict[LayerDay, Columns]
) -> Iterator[tuple[LayerDay, Sums]]:
    """The sums that the stored rows were made of, one map at a time."""
    if seasons.keys() != points.keys():
        return
    for layer_day in [*seasons]:
        rows, whole = seasons.pop(layer_day), points.pop(layer_day)
        own = plan.map_of(layer_day.layer)
        places = own.places(layer_day)
        assert places.points is not None
        described, size = own.rows(places.points), places.points.size
        at, cells = _positions(rows, described.columns), np.broadcast_to(described.cells, size)
        # Seasons have no extremes of their own, and those of the whole serve as well.
        of_whole = _positions(rows, whole)
        rows |= {name: whole[name][of_whole] for name in moments.EXTREMES}
        found = moments.from_columns(rows, rows["time_weight"] * cells[at])
        state = {"weight": places.weight}
        of_row = np.array(rows["season"], object)
        for season in set(rows["season"]):
            chosen = of_row == season
            state[season] = moments.empty(size)
            state[season][:, at[chosen]] = found[:, chosen]
        states = [state if isinstance(statistic, Errors) else {} for statistic in plan.statistics]
        yield layer_day, Sums(places.points, states)


def _positions(rows: Columns, among: Columns) -> Any:
    """Where each row's place is among the others'."""
    given, known = _names(rows), _names(among)
    order = np.argsort(known)
    return order[np.searchsorted(known, given, sorter=order)]


def _names(rows: Columns) -> Any:
    station = rows.get("station")
    if isinstance(station, tuple):
        return np.array(station[0])[station[1]]
    return np.array(station) if station else rows["lat"] + 1j * rows["lon"]
