"""LIS lets a run reverse any flux, and does not write which. Its energy balance tells."""

import numpy as np

from strandline.catalog.cf.lookup import Unusable
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.fields.samples import ValueSample
from strandline.catalog.registry.recipe import Recipe

# Each term's sign in a balance that sums to zero.
_TERMS = {
    "net_shortwave": 1, "net_longwave": 1,
    "latent_heat": -1, "sensible_heat": -1, "ground_heat": -1,
}  # fmt: skip
_FAR_BETTER = 0.2  # melting snow leaves some residual in any run
_FEWEST_VALUES = 10


def check_balance(builder: FieldBuilder, sample: ValueSample, recipe: Recipe) -> None:
    """Raises `Unusable` if the recipe reads a term that must be reversed to close the balance."""
    record = builder.index.records[sample.run.file]
    held = record.blocks[sample.run.block].variables
    if record.profile not in ("LIS", "LIS-derived") or _TERMS.keys() - {*held, "ground_heat"}:
        return
    recipes = {id_: builder.recipe(sample.run.file, id_) for id_ in _TERMS if id_ in held}
    own = [id_ for id_, term in recipes.items() if term.native in recipe.inputs]
    if not own or recipe.variable.id in builder.entry.options.variables:
        return
    terms = {
        id_: _TERMS[id_] * term.scale * sample.read(builder, term).astype(np.float64).ravel()
        for id_, term in recipes.items()
    }
    residual = np.sum([*terms.values()], axis=0)
    known = np.isfinite(residual)
    if known.sum() < _FEWEST_VALUES:
        return
    for id_ in own:
        turned = residual - 2 * terms[id_]
        if np.abs(turned[known]).mean() < _FAR_BETTER * np.abs(residual[known]).mean():
            name = recipes[id_].native
            raise Unusable(
                f"{record.stat.path}: the energy balance closes only with {name} reversed, so this "
                f"run counts it the other way. Give --variable {id_}=-{name}, and write -{name} in "
                f"any other formula. If it is right, give --set as_is={recipe.variable.id}."
            )
