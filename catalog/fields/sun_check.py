"""Sunlight at stations tells a local clock from UTC, where the files name neither.

Only whether it is light counts, and not how bright: afternoon clouds and mountains move the peak of
the radiation, but hardly its dawn and dusk.
"""

import numpy as np

from strandline.catalog.calendars import DAY, Ints
from strandline.catalog.field import Part
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.space import Floats, Stations
from strandline.common.errors import StrandlineError

_SUNLIGHT = "downward_shortwave"
_LIGHT = 10  # W m-2, above a sensor's offset by night
_LONGEST_STEP = 3 * 3600
_SLACK = 0.75  # hours: the equation of time, and a horizon that is higher on one side
_WIDTH_OF_A_ZONE = 2.5  # hours by which noon on a local clock may miss 12:00
_MOST_PARTS, _MOST_STATIONS, _MOST_STEPS = 4, 16, 10_000


def check_clock(builder: FieldBuilder) -> None:
    """Stop if the days of most stations that can be judged fit a local clock, and not UTC."""
    index = builder.index
    if _SUNLIGHT not in index.variables or builder.entry.options.utc_offset is not None:
        return
    stream = index.plans[index.variables[_SUNLIGHT]][0]
    run = stream.parts[0].tracks[0][0]
    record = index.records[run.file]
    if stream.places.kind != "stations" or record.blocks[run.block].clock.local is not None:
        return
    field = builder.fields(_SUNLIGHT)[0]
    stations = field.space
    if not isinstance(stations, Stations) or "utc_offset" in stations.attributes:
        return
    judged = [one for part in field.parts[:_MOST_PARTS] for one in _slips(part, stations)]
    local = [(station, slip) for station, slip in judged if slip]
    if 2 * len(local) > len(judged):
        station, slip = local[0]
        raise StrandlineError(
            f"{record.stat.path} names no time zone, and seems to keep local time: read as UTC, "
            f"daylight at {station} comes {abs(slip):.1f} hours too "
            f"{'late' if slip > 0 else 'early'}. Give --utc-offset HOURS (0 if it is UTC all the "
            "same), or a utc_offset column in --stations TABLE."
        )


def _slips(part: Part, stations: Stations) -> list[tuple[str, float]]:
    """The hours by which each station's daylight is late, or 0 unless a local clock explains it."""
    middles = ((part.time.start + part.time.end) // 2)[:_MOST_STEPS]
    step = np.median(np.diff(middles)) if middles.size > 1 else 0
    if not 0 < step <= _LONGEST_STEP:
        return []
    points = (np.arange(stations.size) if part.points is None else part.points)[:_MOST_STATIONS]
    sunlight = part.read(np.arange(middles.size), None, np.arange(points.size)).converted()[:, 0]
    half_step = step / 7200  # a stamp may mark either end of its step
    slips = []
    for point, values in zip(points, sunlight.T, strict=True):
        noon = _middle_of_daylight(middles, values, step)
        slip = (noon + stations.lon[point] / 15) % 24 - 12
        if np.isfinite(slip):
            is_local = abs(slip) > half_step + _SLACK and abs(noon - 12) < _WIDTH_OF_A_ZONE
            slips.append((stations.ids[point], slip if is_local else 0))
    return slips


def _middle_of_daylight(times: Ints, sunlight: Floats, step: float) -> float:
    """As an hour of the day. NaN unless the values go round the clock, and have day and night."""
    is_known = np.isfinite(sunlight)
    slots, slot_of = np.unique(times[is_known] % DAY // step, return_inverse=True)
    if slots.size * step < DAY:
        return np.nan
    counts = np.bincount(slot_of)
    lit = np.bincount(slot_of, sunlight[is_known] > _LIGHT) / counts
    seconds = np.bincount(slot_of, times[is_known] % DAY) / counts
    wave = np.mean(lit * np.exp(2j * np.pi * seconds / DAY))  # 0.32 for a day of 12 hours
    return float(np.angle(wave) / np.pi * 12 % 24) if abs(wave) > 0.15 else np.nan
