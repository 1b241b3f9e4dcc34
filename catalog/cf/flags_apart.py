"""Apply a quality flag that lies in another file of a family, such as `sst_qc_2001.nc`."""

from collections.abc import Mapping
from dataclasses import replace

from strandline.catalog.cf.families import Family
from strandline.catalog.cf.flags import WORST_KEPT, Grade, scale_of
from strandline.catalog.cf.quality import flagged_variables
from strandline.catalog.io.raw import RawVariable
from strandline.catalog.registry.formula import quoted
from strandline.catalog.registry.recipe import Recipe
from strandline.catalog.settings import Settings, choice, listed


def kept_codes(flag: RawVariable, settings: Settings) -> str:
    """The codes of the values that count, as a formula lists them. Empty if that is in doubt."""
    scale, worst = scale_of(flag), WORST_KEPT[choice(settings, "quality")]
    if Grade.UNKNOWN in scale.possible or scale.others <= worst:
        return ""
    if any(code.bits is not None for code in scale.codes):
        return ""
    return ", ".join(f"{code.value:g}" for code in scale.codes if code.grade <= worst)


def screened_by_relatives(
    family: Family, recipes: Mapping[str, Recipe], settings: Settings
) -> dict[str, Recipe]:
    """Those of the recipes that such a flag bears on, each with the flag in its formula."""
    screened: dict[str, Recipe] = {}
    for name, owners in flagged_variables(family.variables, listed(settings, "ignore")):
        flag, holder = family.variables[name], family.holders[name]
        apart = {owner for owner in owners if name not in family.holders[owner].variables}
        codes = kept_codes(flag, settings) if apart - holder.variables.keys() else ""
        for id_, recipe in {**recipes, **screened}.items():
            fits = set(flag.dims) <= set(recipe.dims) and name not in recipe.inputs
            if codes and fits and apart & recipe.inputs.keys() and not recipe.ratio_of:
                source = quoted(recipe.native) if recipe.native else f"({recipe.formula})"
                formula = f"{source} * where({quoted(name)} in ({codes}), 1)"
                inputs = {**recipe.inputs, name: flag.dims}
                screened[id_] = replace(recipe, formula=formula, inputs=inputs, native=None)
    return screened
