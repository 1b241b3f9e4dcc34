"""Tell a free run from a forecast, where both name the time at which they began.

The Unified Model, and so whatever is written through Iris, gives a century of climate one
`forecast_reference_time`. Only the dataset as a whole shows that this is no forecast.
"""

from collections.abc import Sequence

from strandline.catalog.calendars import DAY
from strandline.catalog.entries.packing import ArrayPool
from strandline.catalog.records import FileRecord

_LONGEST_SEASONAL = 26 * 31 * DAY
_LONGEST_DECADAL = 12 * 366 * DAY


def is_free_run(records: Sequence[FileRecord], pool: ArrayPool) -> bool:
    """Whether the leads run further than those of a forecast with so many starts would."""
    starts, longest, calendars, is_hindcast = set(), 0, set(), False
    for block in (block for record in records for block in record.blocks):
        for series in block.series:
            if series.issued is not None and (packed := series.end or series.stamps):
                starts.add(series.issued)
                longest = max(
                    longest, pool.unpack(packed).max(initial=series.issued) - series.issued
                )
                calendars.add(block.clock.calendar)
                is_hindcast |= block.clock.is_hindcast
    if is_hindcast or len(starts) != 1:
        return not is_hindcast and longest > _LONGEST_DECADAL
    # No real date is forecast in a year of 360 days.
    return longest > _LONGEST_SEASONAL or (calendars == {"360_day"} and longest > 31 * DAY)
