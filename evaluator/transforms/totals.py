"""What a variable's values add up to over an area."""

from contextlib import suppress

import numpy as np

from strandline.catalog.space import Stations
from strandline.catalog.variable import Variable
from strandline.common.errors import StrandlineError

WHOLE = "global"
GLOBAL = Stations((WHOLE,), np.full(1, np.nan), np.full(1, np.nan))  # the place of a global series
_YEAR = "(365.25 day)"


def total_of(variable: Variable) -> tuple[str, float]:
    """The unit of a total, as in the view `budgets`, and the factor from the unit times m2."""
    from cf_units import Unit

    if variable.per_area_of:
        raise StrandlineError(
            f"{variable.id} refers to the area of {variable.per_area_of}, so it does not add up "
            "over whole cells. Use --average-over."
        )
    mass = {"C": "PgC", "water": "km3"}.get(variable.mass_of, "Pg")
    units = {"TW": "TW", "ZJ": "ZJ", "Pg": mass, f"Pg/{_YEAR}": f"{mass} yr-1"}
    if variable.mass_of == "water":
        units |= {"km3": "km3", f"km3/{_YEAR}": "km3 yr-1"}
    if variable.id.endswith(("_fraction", "_extent", "_area")) and "evaporative" not in variable.id:
        units["km2"] = "km2"
    with suppress(ValueError):  # a unit that is no physical one, such as "day of year"
        own = Unit(variable.unit) * Unit("m2")
        for unit, written in units.items():
            if (own / Unit(unit)).is_dimensionless():
                return written, float(own.convert(1.0, Unit(unit)))
    raise StrandlineError(
        f"{variable.id}, in {variable.unit}, does not add up over an area. Use --average-over."
    )
