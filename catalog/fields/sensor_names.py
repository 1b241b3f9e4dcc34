"""A site with sensors at several depths becomes a station for each, such as "M1@20m"."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from strandline.catalog.entries.packing import ArrayPool
from strandline.catalog.records import Block, FileRecord, Series

BlockKey = tuple[int, int]  # a file, and a block in it


class Sensor(NamedTuple):
    """A station of a block or, where its series are sensors, one series."""

    block: BlockKey
    station: int  # among the block's stations
    series: int | None
    site: str
    depth: float | None

    def facts(self, id_: str) -> dict[str, Any]:
        site = {"site": self.site} if id_ != self.site else {}
        return site | ({} if self.depth is None else {"depth": self.depth})


def name_sensors(
    records: Sequence[FileRecord], sites: Mapping[BlockKey, Sequence[str]], pool: ArrayPool
) -> dict[Sensor, str]:
    """The id of each sensor. It is the site's own where that leaves no doubt."""
    sensors = [
        sensor
        for key in sorted(sites)
        for sensor in _sensors_of(key, records[key[0]].blocks[key[1]], sites[key])
    ]
    depths = defaultdict(set)
    for sensor in sensors:
        if sensor.depth is not None:
            depths[sensor.site].add(sensor.depth)
    ids, alike = {}, defaultdict(list)
    for sensor in sensors:
        is_one_of_many = sensor.depth is not None and len(depths[sensor.site]) > 1
        ids[sensor] = f"{sensor.site}@{sensor.depth:g}m" if is_one_of_many else sensor.site
        if sensor.series is not None:
            block = records[sensor.block[0]].blocks[sensor.block[1]]
            alike[ids[sensor]].append((sensor, block.variables[0], block.series[sensor.series]))
    for held in alike.values():
        if _are_side_by_side([(variable, series) for _, variable, series in held], pool):
            for sensor, _, series in held:
                ids[sensor] += f" #{series.instrument}" if series.instrument else ""
    return ids


def _sensors_of(key: BlockKey, block: Block, sites: Sequence[str]) -> Iterator[Sensor]:
    if any(series.instrument is not None for series in block.series):
        for number, series in enumerate(block.series):
            index = series.station or 0
            yield Sensor(key, index, number, sites[index], series.depth)
        return
    depths = block.places.depths
    if depths is None and len(set(sites)) < len(sites):
        depths = block.places.attributes.get("depth")
    for index, site in enumerate(sites):
        depth = depths[index] if depths else None
        is_known = isinstance(depth, float) and not math.isnan(depth)
        yield Sensor(key, index, None, site, depth if is_known else None)


def _are_side_by_side(held: list[tuple[str, Series]], pool: ArrayPool) -> bool:
    """Whether two instruments measured one variable at once, rather than one after the other."""
    if len({series.instrument for _, series in held}) < 2:
        return False
    spans = []
    for variable, series in held:
        times = pool.unpack(series.stamps or series.start or series.positions)
        spans.append((variable, times.min(), times.max(), series.instrument))
    return any(
        variable == other and first < other_last and other_first < last and name != other_name
        for variable, first, last, name in spans
        for other, other_first, other_last, other_name in spans
    )
