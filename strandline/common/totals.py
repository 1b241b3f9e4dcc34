"""What a variable's values add up to over an area."""

import re
from contextlib import suppress
from typing import NamedTuple

_YEAR = "(365.25 day)"  # UDUNITS has the tropical year
_DISTANCE = re.compile("depth|height|level|thickness|elevation")  # may be in mm, but is no store


class Total(NamedTuple):
    unit: str  # such as PgC yr-1
    factor: float  # to that unit, from the variable's own times m2

    @property
    def is_per_year(self) -> bool:
        return self.unit.endswith("yr-1")


def total_of(variable_id: str, unit: str, mass_of: str) -> Total | None:
    """None where a sum has no meaning, as for a temperature."""
    from cf_units import Unit, suppress_errors

    if "month" in unit:  # which has no one length
        return None
    unit, says_carbon = re.subn(r"\b([kmM]?g) ?C\b", r"\1", unit)
    units = _possible_units(variable_id, unit, "C" if says_carbon else mass_of)
    # A unit need not be a physical one: "day of year" is not.
    with suppress(ValueError), suppress_errors():
        own = Unit(re.sub(r"\b(yr|year)\b", _YEAR, unit)) * Unit("m2")
        for total, written in units.items():
            if (own / Unit(total)).is_dimensionless():
                return Total(written, float(own.convert(1.0, Unit(total))))
    return None


def _possible_units(variable_id: str, unit: str, mass_of: str) -> dict[str, str]:
    """How each unit of UDUNITS is written. A petagram of water is a cubic kilometre."""
    mass = {"C": "PgC", "water": "km3"}.get(mass_of, "Pg")
    units = {"TW": "TW", "ZJ": "ZJ", "Pg": mass, f"Pg/{_YEAR}": f"{mass} yr-1"}
    is_water = mass_of == "water" or re.match(r"mm\b", unit)
    if (is_water and not _DISTANCE.search(variable_id)) or variable_id.endswith("_volume"):
        units |= {"km3": "km3", f"km3/{_YEAR}": "km3 yr-1"}
    if variable_id.endswith(("_fraction", "_extent", "_area")) and "evaporative" not in variable_id:
        units["km2"] = "km2"
    return units
