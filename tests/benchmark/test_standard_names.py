"""The standard files and CMIP's carry standard names, which must not make us doubt a variable."""

import numpy as np
import pytest

from strandline.catalog.io import open_raw
from strandline.catalog.registry import Registry
from strandline.catalog.registry.matching import match_variables
from support.monthly import maps

# fmt: off
CASES = {
    "oxygen": ("o2", "umol kg-1", "moles_of_oxygen_per_unit_mass_in_sea_water"),
    "nitrate": ("no3", "mol m-3", "mole_concentration_of_nitrate_in_sea_water"),
    "phosphate": ("po4", "mol m-3",
                  "mole_concentration_of_dissolved_inorganic_phosphorus_in_sea_water"),
    "silicate": ("si", "umol kg-1", "moles_of_silicate_per_unit_mass_in_sea_water"),
    "alkalinity": ("talk", "mol m-3", "sea_water_alkalinity_expressed_as_mole_equivalent"),
    "chlorophyll": ("chl", "kg m-3",
                    "mass_concentration_of_phytoplankton_expressed_as_chlorophyll_in_sea_water"),
    "max_mixed_layer_depth": ("mlotstmax", "m", "ocean_mixed_layer_thickness_defined_by_sigma_t"),
    "burned_area": ("burntFractionAll", "%", "area_fraction"),
    "soil_carbon": ("cSoil", "kg m-2", "soil_mass_content_of_carbon"),
    "snow_cover_fraction": ("snc", "%", "surface_snow_area_fraction"),
    "runoff": ("mrro", "kg m-2 s-1", "runoff_flux"),
    "gpp": ("gpp", "kg m-2 s-1", "gross_primary_productivity_of_biomass_expressed_as_carbon"),
}
# fmt: on


@pytest.mark.parametrize("profile", ["ILAMB", "CMIP"])
def test_each_is_recognised(tmp_path, profile):
    data = maps(**{name: (unit, np.ones((2, 3, 2))) for name, unit, _ in CASES.values()})
    for name, _, standard in CASES.values():
        data[name].attrs["standard_name"] = standard
    data.to_netcdf(tmp_path / "all.nc")
    raw = open_raw(str(tmp_path / "all.nc"))
    found = match_variables(Registry(), raw.path, raw.attrs, raw.variables, profile=profile)
    assert (CASES.keys() - found.recipes.keys(), found.doubted) == (set(), {})
