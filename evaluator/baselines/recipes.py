"""The baselines by name, and what each needs. Planning reads this, so it imports nothing heavy."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from strandline.catalog.entries.entry import Entry

WEATHER = ("downward_shortwave", "air_temperature", "relative_humidity")


class BaselineRecipe(NamedTuple):
    predictors: tuple[str, ...] = ()
    clusters: int = 1
    only_forecasts: bool = False

    def obstacle(self, model: Entry, reference: Entry, variable: str) -> str | None:
        """Why there is no such baseline for this pair, as far as the catalog tells."""
        if model.kind == "observations":
            return (
                f"{model.label} has no fields. A Class 4 file holds baselines of its own: ingest "
                "it under another name with --set class4=persistence, or class4=climatology."
            )
        if self.only_forecasts and model.kind != "forecast":
            return f"{model.label} is not a forecast."
        if not self.predictors:
            return None
        if reference.kind != "stations":
            return f"{reference.label} is not a set of towers."
        if model.kind == "forecast":
            return f"{model.label} is a forecast, which cannot know the measured weather."
        if variable in WEATHER or variable not in reference.variables:
            return f"{variable} is not a flux that the weather predicts."
        if lacking := [name for name in self.predictors if name not in reference.variables]:
            return (
                f"{reference.label} has no {', '.join(lacking)}. Ingest the towers' meteorology "
                "together with their fluxes."
            )
        return None


BASELINES = {
    "climatology": BaselineRecipe(),
    "persistence": BaselineRecipe(only_forecasts=True),
    "1lin": BaselineRecipe(WEATHER[:1]),
    "2lin": BaselineRecipe(WEATHER[:2]),
    "3km27": BaselineRecipe(WEATHER, clusters=27),
}
GROUPS = {"plumber": ("1lin", "2lin", "3km27"), "all": tuple(BASELINES)}
