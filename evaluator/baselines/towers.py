"""A tower's flux from its meteorology, by a regression that is trained on the other towers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.baselines.memo import Memo
from strandline.evaluator.baselines.regression import (
    ROWS_A_CLUSTER,
    Fit,
    clustered_fit,
    cross_products,
    linear_fit,
)
from strandline.evaluator.baselines.sources import (
    lengths,
    predicted,
    require_dated,
    require_numbers,
)
from strandline.evaluator.matching.station_joins import SAME_STATION

SAMPLED_ROWS = 300_000  # about this many train a clustered regression
VALUES_AT_ONCE = 500_000
# A typical value and range of each predictor in its usual unit, which keep the sums well scaled.
_SCALES = {
    "downward_shortwave": (200, 300), "air_temperature": (285, 10), "relative_humidity": (0.6, 0.2),
}  # fmt: skip


class _Site(NamedTuple):
    products: Floats
    sample: Floats  # [row, predictors and flux]


def regression(flux: Field, weather: Sequence[Field], clusters: int, memo: Memo) -> Field:
    """`weather` holds the predictors, at the flux's own steps."""
    require_dated(flux)
    require_numbers(flux)
    if flux.depths is not None:
        raise StrandlineError(f"{flux.variable.id} has levels, and these regressions take none.")
    network = _Network(flux, tuple(weather), clusters, memo)
    parts = (replace(part, read=_Predictions(network, part), stamp=None) for part in flux.parts)
    return predicted(flux, f"the regression on {flux.dataset}", parts)


@dataclass(frozen=True, eq=False)
class _Network:
    flux: Field
    weather: tuple[Field, ...]
    clusters: int
    memo: Memo

    def fit_without(self, site: int) -> Fit | None:
        return self.memo.once((self, site), partial(self._fit_without, site))

    def _fit_without(self, site: int) -> Fit | None:
        """Another id at the same position is the same tower, and is left out too."""
        space, sites = self.flux.space, self.memo.once(self, self._read_sites)
        apart = np.hypot(space.lat - space.lat[site], space.lon - space.lon[site])
        others = [
            own for n, own in sites.items() if n != site and not apart[n] < SAME_STATION / 100
        ]
        if site not in sites or not others:
            return None
        if self.clusters == 1:
            return linear_fit(np.sum([own.products for own in others], axis=0))
        return clustered_fit(np.concatenate([own.sample for own in others]), self.clusters)

    def _read_sites(self) -> dict[int, _Site]:
        # The share depends on no value, so a site's own flux cannot change the others' samples.
        steps = sum(len(part.time) * _sites_of(self.flux, part).size for part in self.flux.parts)
        share = SAMPLED_ROWS / steps if self.clusters > 1 else 0
        sites = {}
        for site, rows in self._records():
            valid = np.isfinite(rows).all(axis=1)
            sampled = np.random.default_rng(site).random(len(rows)) < share
            if valid.any():
                sites[site] = _Site(cross_products(rows[valid]), rows[valid & sampled])
        fewest = self.clusters * ROWS_A_CLUSTER if self.clusters > 1 else len(self.weather) + 2
        counts = [own.products[0, 0] for own in sites.values()]
        if sum(counts) - min(counts, default=0) < fewest:
            names = ", ".join(field.variable.id for field in (self.flux, *self.weather))
            raise StrandlineError(
                f"{self.flux.dataset} has too little to train on. Beside the scored site, others "
                f"must have {fewest} steps with all of {names}."
            )
        return sites

    def _records(self) -> Iterator[tuple[int, Floats]]:
        for part in self.flux.parts:
            steps, sites = np.arange(len(part.time)), _sites_of(self.flux, part)
            width = max(VALUES_AT_ONCE // steps.size, 1)
            for first in range(0, sites.size, width):
                points = np.arange(first, min(first + width, sites.size))
                flux = part.read(steps, None, points).converted()[:, 0]
                flux /= lengths(self.flux, part)[:, None]
                rows = np.dstack([self.predictors(part, steps, sites[points]), flux])
                yield from zip(sites[points].tolist(), rows.swapaxes(0, 1), strict=True)

    @cached_property
    def _whereabouts(self) -> list[dict[str, tuple[Part, int]]]:
        """For each predictor, the part and the point in it that hold each station."""
        return [
            {
                _ids(field)[site]: (part, point)
                for part in field.parts
                for point, site in enumerate(_sites_of(field, part).tolist())
            }
            for field in self.weather
        ]

    def predictors(self, part: Part, steps: Ints, sites: Ints) -> Floats:
        """[step, site, predictor], where the predictor has a value for the very same interval."""
        values = np.full((steps.size, sites.size, len(self.weather)), np.nan)
        start, end, ids = part.time.start[steps], part.time.end[steps], _ids(self.flux)
        for number, (field, places) in enumerate(zip(self.weather, self._whereabouts, strict=True)):
            by_part: dict[Part, dict[int, int]] = {}
            for column, site in enumerate(sites.tolist()):
                if ids[site] in places:
                    source, point = places[ids[site]]
                    by_part.setdefault(source, {})[point] = column
            centre, spread = _SCALES[field.variable.id]
            for source, columns in by_part.items():
                at = np.searchsorted(source.time.start, start).clip(max=len(source.time) - 1)
                rows = np.flatnonzero(
                    (source.time.start[at] == start) & (source.time.end[at] == end)
                )
                points = sorted(columns)
                if rows.size:
                    found = source.read(at[rows], None, np.array(points)).converted()[:, 0]
                    into = rows[:, None], [columns[point] for point in points], number
                    values[into] = (found - centre) / spread
        return values


@dataclass(frozen=True, eq=False)
class _Predictions:
    network: _Network
    part: Part

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        sites = _sites_of(self.network.flux, self.part)
        sites = sites if points is None else sites[points]
        values = np.full((steps.size, 1, sites.size), np.nan)
        width = max(VALUES_AT_ONCE // steps.size, 1)
        for first in range(0, sites.size, width):
            some = sites[first : first + width]
            predictors = self.network.predictors(self.part, steps, some)
            for column, site in enumerate(some.tolist()):
                if fit := self.network.fit_without(site):
                    values[:, 0, first + column] = fit.predict(predictors[:, column])
        return Slab(values, lengths(self.network.flux, self.part)[steps])


def _sites_of(field: Field, part: Part) -> Ints:
    return np.arange(field.space.size) if part.points is None else part.points


def _ids(field: Field) -> tuple[str, ...]:
    assert isinstance(field.space, Stations)
    return field.space.ids
