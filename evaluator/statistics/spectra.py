"""Power spectra over land-free segments of a grid, averaged over all directions.

A segment is a rectangle. A line would mix in the shorter waves that cross it, and so put the
scale of a blur about 40% too high.

Segments are narrower towards the poles. They shrink, to no less than 16 cells, until three fit
where the reference's first step has values.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from strandline.catalog.calendars import Ints
from strandline.catalog.space import EARTH_RADIUS, Floats, Grid, Space
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs, Values
from strandline.evaluator.statistics.statistic import State, Statistic, Tables
from strandline.evaluator.transforms.chunk_cache import ChunkCache
from strandline.metrics import requested
from strandline.metrics.of_ensembles import OF_SPECTRA

if TYPE_CHECKING:
    from strandline.evaluator.statistics.track_spectra import Stretches

KM_PER_DEGREE = EARTH_RADIUS / 1000 * np.pi / 180
FEWEST_CELLS = 16
HALF = 0.5
SIDES = ("model", "reference", "error")
_ENOUGH = 3  # segments
_EVEN = 0.02  # how far a spacing may stray from the mean one
FLAT = 1e-20  # variance, over the squared values, that is only rounding


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    if not set(requested(options.metrics)) & set(OF_SPECTRA):
        return []
    found = {}
    for matcher in (one for one in matchers if isinstance(one, FixedPlaces) and one.starts):
        block = next(iter(matcher.starts.values()))[0]
        cache = ChunkCache(block.start, block.end, 0)
        pairs = next(matcher.pairs_in(block, cache))
        valid = np.isfinite(pairs.given_reference[0]) & (pairs.places.weight > 0)
        if segments := Segments.fitting(matcher.places.space, options.rules.segment_km, valid):
            found[pairs.layer_day.layer] = segments
    return [Spectra(found)] if found else []


class Spectra(Statistic):
    """The power of the model, the reference and the error, at each step."""

    needs, metrics = "planes", OF_SPECTRA

    def __init__(self, segments: Mapping[str | None, "Segments | Stretches"]) -> None:
        self._segments = segments  # of each layer
        self.stamp = [(own.cells, own.wavelengths[0]) for own in segments.values()]

    def by_step(self, pairs: Pairs) -> State:
        if not (segments := self._segments.get(pairs.layer_day.layer)):
            return {}
        measured = segments.measure_pairs(pairs)
        power, variances = (np.stack(own, axis=-1) for own in zip(*measured, strict=True))
        wavelengths = segments.wavelengths[:, None].repeat(len(pairs.weight), axis=1)
        return {"power": power, "variances": variances, "wavelengths": wavelengths}

    def add(self, name: str, first: Floats, second: Floats) -> Floats:
        return first if name == "wavelengths" else first + second

    def step_tables(self, state: State, time: Ints) -> Tables:
        waves, (*variances, count) = state["power"][-1], state["variances"]
        power = state["power"][:-1] / np.where(waves > 0, waves, np.nan)
        segments, wavelengths = np.where(count > 0, count, np.nan), state["wavelengths"][:, 0]
        effective, skilful = np.full((2, time.size), np.nan)
        for row in np.flatnonzero(count):
            used = waves[:, row] > 0
            model, reference, error = power[:, used, row]
            if reference.all():
                effective[row] = _crossing(wavelengths[used], model / reference)
                skilful[row] = _crossing(wavelengths[used], 1 - error / reference)
        extra = {
            "segments": segments,
            "model_variance": variances[0] / segments,
            "reference_variance": variances[1] / segments,
            "effective_resolution_km": effective,
            "skilful_resolution_km": skilful,
        }
        step, wave = np.nonzero(waves.T)
        rows = {f"{side}_power": own[wave, step] for side, own in zip(SIDES, power, strict=True)}
        rows |= {"time": time[step].astype("datetime64[s]"), "wavelength_km": wavelengths[wave]}
        return {"steps": {"extra": extra}, "spectra": rows | {"segments": count[step].astype(int)}}


@dataclass(frozen=True, eq=False)
class Segments:
    """How a grid is cut into rectangles of cells. Neighbours overlap by half."""

    shape: tuple[int, int]  # of the grid
    cells: tuple[int, int]  # of a segment
    height: float  # of a cell, km
    widths: Floats  # of each row's cells, km
    wavelengths: Floats  # km: the longest, its half, its third, down to two cells

    @classmethod
    def of(cls, space: Space, length_km: float) -> "Segments | None":
        """None unless the places are an evenly spaced grid with room for a segment."""
        if not isinstance(space, Grid) or min(space.shape) < FEWEST_CELLS:
            return None
        steps = np.diff(space.lat), np.diff(space.lon)
        if any(np.ptp(step) > _EVEN * step.mean() for step in steps):
            return None
        height, width = (float(step.mean()) * KM_PER_DEGREE for step in steps)
        widths = width * np.cos(np.radians(space.lat))
        spacings = height, float(widths.max())
        rows, columns = (
            min(max(round(length_km / spacing), FEWEST_CELLS), size) // 2 * 2
            for spacing, size in zip(spacings, space.shape, strict=True)
        )
        longest = min(rows * spacings[0], columns * spacings[1])
        wavelengths = longest / np.arange(1, int(longest / max(spacings) / 2 + _EVEN) + 1)
        return cls(space.shape, (rows, columns), height, widths, wavelengths)

    @classmethod
    def fitting(cls, space: Space, length_km: float, valid: Values) -> "Segments | None":
        """The length is shortened until a few segments fit among the valid points, if any do."""
        blank, best, most = np.where(valid, 0.0, np.nan), None, 0.0
        while most < _ENOUGH and (segments := cls.of(space, length_km)):
            count = segments.measure(blank, blank)[1][-1]
            best, most = (segments, count) if count > most else (best, most)
            if max(segments.cells) == FEWEST_CELLS:
                break
            length_km *= 0.75
        return best

    def measure_pairs(self, pairs: Pairs) -> Iterator[tuple[Floats, Floats]]:
        return map(self.measure, pairs.model, pairs.reference)

    def measure(self, model: Floats, reference: Floats) -> tuple[Floats, Floats]:
        """Totals over the segments of one plane whose points all have a pair.

        First [side, wavelength] of power, ending with how many waves were added. Then the
        variances of the model and the reference, ending with how many segments there are.
        """
        power, variances = np.zeros((len(SIDES) + 1, self.wavelengths.size)), np.zeros(3)
        planes, (rows, columns) = np.reshape([model, reference], (2, *self.shape)), self.cells
        paired = np.isfinite(planes[0]) & np.isfinite(planes[1])
        for first in range(0, self.shape[0] - rows + 1, rows // 2):
            band = slice(first, first + rows)
            windows = sliding_window_view(planes[:, band], columns, axis=2)
            windows = windows[:, :, :: columns // 2].swapaxes(1, 2)
            filled = sliding_window_view(paired[band].all(axis=0), columns)
            whole = filled[:: columns // 2].all(axis=1)
            if whole.any():
                more = self._of_band(windows[:, whole], float(self.widths[band].mean()))
                power, variances = power + more[0], variances + more[1]
        return power, variances

    def _of_band(self, segments: Values, width: float) -> tuple[Floats, Floats]:
        """`segments` are [side, segment, row, column]."""
        from scipy.fft import rfft2  # twice as fast as numpy's, and slow to import

        size, (rows, columns), count = self.wavelengths.size, self.cells, segments.shape[1]
        values = _without_plane(segments.astype(np.float64, order="C"))
        variance = np.einsum("...yx,...yx->...", values, values) / (rows * columns)
        varies = variance > FLAT * segments[..., 0, 0] ** 2
        taper = np.outer(*(np.hanning(cells + 1)[:-1] for cells in self.cells))
        values[~varies] = 0
        values *= taper
        s, o = rfft2(values)
        north, east = np.fft.fftfreq(rows, self.height), np.fft.rfftfreq(columns, width)
        number = np.hypot(north[:, None], east)
        ring = np.rint(number * self.wavelengths[0]).astype(np.int64).clip(max=size + 1).ravel()
        # A column of a real transform stands for its mirror image too, but for the two outer ones.
        copies = np.full(number.shape, 2)
        copies[:, [0, -1]] = 1
        density = 2 * np.pi * number * self.height * width / np.sum(taper**2)
        powers = [_power(waves) * density for waves in (s, o, s - o)]
        totals = [np.bincount(ring, (copies * each).ravel(), size + 2) for each in (*powers, count)]
        variances = np.append((variance * varies).sum(axis=1), count)
        return np.array(totals, np.float64)[:, 1:-1], variances


def _power(waves: Values) -> Floats:
    """Summed over the first axis."""
    parts = waves.view(np.float64)
    squares = np.einsum("syx,syx->yx", parts, parts)
    return squares[:, ::2] + squares[:, 1::2]


def _without_plane(values: Floats) -> Floats:
    """Less the best-fitting plane over the last two axes, whose edges would leak into all waves."""
    y, x = (np.arange(size) - (size - 1) / 2 for size in values.shape[-2:])
    by_row, by_column = (np.einsum(f"...yx->...{axis}", values) for axis in "yx")
    northward, eastward = by_row @ y / (y @ y * x.size), by_column @ x / (x @ x * y.size)
    mean = by_row.mean(axis=-1) / x.size
    values -= (mean[..., None] + northward[..., None] * y)[..., None]
    values -= (eastward[..., None] * x)[..., None, :]
    return values


def _crossing(wavelengths: Floats, share: Floats) -> float:
    """The shortest wavelength down to which the share stays at half or more.

    A field that fails even at the longest gets that one. Left out, it would improve the mean.
    """
    lost = np.flatnonzero(share < HALF)
    if not lost.size:
        return float(wavelengths[-1])
    if lost[0] == 0:
        return float(wavelengths[0])
    around = [lost[0], lost[0] - 1]
    return float(1 / np.interp(HALF, share[around], 1 / wavelengths[around]))
