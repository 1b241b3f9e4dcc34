"""A baseline, or another reference, opened in the place of a model's dataset."""

from collections.abc import Sequence

from strandline.catalog.dataset import Dataset
from strandline.catalog.entries.entry import Entry
from strandline.catalog.field import Field
from strandline.common.errors import StrandlineError
from strandline.evaluator.baselines.forecasts import (
    as_forecast,
    every_year,
    first_day_held,
    persistence,
    reaches_of,
)
from strandline.evaluator.baselines.memo import Memo
from strandline.evaluator.baselines.recipes import BASELINES
from strandline.evaluator.variables import inputs_of


class StandInDataset(Dataset):
    """It has the variables of its source. With `forecasts`, it has their starts and leads too."""

    def __init__(
        self, entry: Entry, source: Dataset, forecasts: Sequence[Dataset], memo: Memo,
        *, is_apart: bool,
    ) -> None:  # fmt: skip
        """`is_apart` says that the source is not the reference, and so may be a climatology."""
        self._is_apart, self.index = is_apart, source.index
        self.entry, self.label, self.kind = entry, entry.label, entry.kind
        self.variables, self.temperature_kind = source.variables, source.temperature_kind
        self._source, self._forecasts, self._memo = source, forecasts, memo

    def fields(
        self, variable_id: str, unit: str | None = None, *, temperature_as: str | None = None
    ) -> list[Field]:
        """One for each of the source's streams that can give one."""
        made, errors = [], []
        for field in self._source.fields(variable_id, unit, temperature_as=temperature_as):
            try:
                made.append(self._made_from(field))
            except StrandlineError as error:
                errors.append(error)
        if not made:
            raise errors[0]
        return made

    def _made_from(self, field: Field) -> Field:
        name = self.entry.name if self.entry.role == "baseline" else None
        if name == "persistence" and field.is_forecast:
            return first_day_held(field)
        is_typical = field.parts[0].time.kind in ("climatology", "constant")
        if name == "climatology" and not (is_typical and self._is_apart):
            from strandline.evaluator.baselines.climatology import climatology

            field = climatology(field, self._memo)
        elif name and (recipe := BASELINES[name]).predictors:
            from strandline.evaluator.baselines.towers import regression

            weather = [self._stream_like(field, predictor) for predictor in recipe.predictors]
            field = regression(field, weather, recipe.clusters, self._memo)
        if not self._forecasts:
            return field
        reaches = reaches_of([_timing(own, field.variable.id) for own in self._forecasts])
        if name == "climatology":
            field = every_year(field, min(reaches), max(reaches.values()))
        return (persistence if name == "persistence" else as_forecast)(field, reaches)

    def _stream_like(self, flux: Field, variable: str) -> Field:
        step = flux.parts[0].time.step
        return min(self._source.fields(variable), key=lambda f: abs(f.parts[0].time.step - step))


def _timing(forecast: Dataset, variable: str) -> Field:
    """The forecast's field of a variable, or else of the nearest that it has."""
    names = (variable, *inputs_of(variable), *forecast.variables)
    return forecast.fields(next(name for name in names if name in forecast.variables))[0]
