"""Name the files and stations of a dataset that gave no values.

Stations are named only in a dataset of up to 50 files, 5 million values and 10 MB of tables.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePath

import numpy as np

from strandline.catalog.cf.lookup import Unusable
from strandline.catalog.entries.index import Index
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.fields.fill_checks import InfiniteValuesError
from strandline.catalog.io.file_names import TABLE_SUFFIXES
from strandline.catalog.records import FileRecord

# Beyond any of these, reading every station would cost as much as scoring it.
_MOST_VALUES_READ, _MOST_FILES_READ, _MOST_TABLE_BYTES = 5_000_000, 50, 10_000_000


def omissions(builder: FieldBuilder, listed_stations: Collection[str]) -> list[str]:
    """A sentence for each kind of omission."""
    index = builder.index
    notes = [*_files_without_values(index), *_stations_without_values(builder)]
    if index.stations and (absent := sorted(set(listed_stations) - _sites(index))):
        notes.append(f"No file holds {_some(absent, 'station')} of the station list.")
    return notes


def observations_in_doubt(index: Index) -> Iterator[str]:
    """The files of moving observations that cannot give a variable which others do give."""
    stopped = defaultdict(list)
    for record in index.records:
        if moving := record.moving:
            for id_ in moving.skipped.keys() & index.variables.keys() - {*moving.lacking}:
                stopped[id_].append((PurePath(record.stat.path).name, moving.skipped[id_]))
    return _stopped(stopped)


def _stopped(reasons: Mapping[str, list[tuple[str, str]]]) -> Iterator[str]:
    """`reasons` holds, by variable, each file's name and what stopped it."""
    for id_, files in sorted(reasons.items()):
        yield f"No {id_} from {_some([name for name, _ in files], 'file')}: {files[0][1]}"


def _sites(index: Index) -> set[str]:
    return {*index.stations, *(facts.get("site", "") for facts in index.stations.values())}


def _some(names: Sequence[str], noun: str) -> str:
    shown = ", ".join(names[:5]) + (", ..." if names[5:] else "")
    return f"{len(names):,} {noun}{'s' if names[1:] else ''} ({shown})"


def _files_without_values(index: Index) -> Iterator[str]:
    given_with_others: dict[str, set[str]] = defaultdict(
        set
    )  # the variables of a file's family, by its path
    for record in (record for record in index.records if record.relatives):
        for stat in (record.stat, *record.relatives):
            given_with_others[stat.path] |= _variables_of(record)
    silent, stopped = [], defaultdict(list)
    for record in index.files:
        name, reasons = PurePath(record.stat.path).name, index.faults_of(record)
        held = _variables_of(record) | given_with_others[record.stat.path]
        for id_ in reasons.keys() & index.variables.keys() - held:
            stopped[id_].append((name, reasons[id_]))
        if not (held or reasons or record.weights or record.is_grid):
            silent.append(name)
    if silent:
        yield f"No values from {_some(silent, 'file')}, with no step or no recognised variable."
    yield from _stopped(stopped)


def _variables_of(record: FileRecord) -> set[str]:
    return {id_ for block in record.blocks for id_ in block.variables}


def _stations_without_values(builder: FieldBuilder) -> Iterator[str]:
    index = builder.index
    parts = [
        (id_, part)
        for id_, plan in index.variables.items()
        for stream in index.plans[plan]
        for part in stream.parts
        if part.stations
    ]
    tables = (one.stat for one in index.files if one.stat.path.lower().endswith(TABLE_SUFFIXES))
    if len(index.files) > _MOST_FILES_READ or sum(one.size for one in tables) > _MOST_TABLE_BYTES:
        return
    empty, budget = set(index.stations), _MOST_VALUES_READ
    for id_, part in parts:
        stations = np.array(part.stations)
        for run in part.tracks[0]:
            if empty.isdisjoint(part.stations or ()):
                break
            positions = index.pool.unpack(run.positions)
            levels = index.records[run.file].blocks[run.block].levels
            budget -= math.prod(
                (len(positions), stations.size, len(levels.depths) if levels else 1)
            )
            if budget < 0:
                return
            try:
                values = builder.piece(run, builder.recipe(run.file, id_)).read(
                    positions, None, None, 0
                )
            except (Unusable, InfiniteValuesError):  # at which evaluate will stop
                return
            empty -= set(stations[np.isfinite(values).any(axis=(0, 1))].tolist())
    if parts and empty:
        yield f"No values at {_some(sorted(empty), 'station')}."
