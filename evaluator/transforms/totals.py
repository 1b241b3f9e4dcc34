"""The total of a variable over an area, and the place that stands for the whole globe."""

import numpy as np

from strandline.catalog.space import Stations
from strandline.catalog.variable import Variable
from strandline.common.errors import StrandlineError
from strandline.common.totals import Total, total_of

WHOLE = "global"
GLOBAL = Stations((WHOLE,), np.full(1, np.nan), np.full(1, np.nan))  # the place of a global series


def total_over_cells(variable: Variable) -> Total | None:
    return None if variable.per_area_of else total_of(variable.id, variable.unit, variable.mass_of)


def required_total(variable: Variable) -> Total:
    if total := total_over_cells(variable):
        return total
    if variable.per_area_of:
        raise StrandlineError(
            f"{variable.id} refers to the area of {variable.per_area_of}, so it does not add up "
            "over whole cells. Use --average-over."
        )
    raise StrandlineError(
        f"{variable.id}, in {variable.unit}, does not add up over an area. Use --average-over."
    )
