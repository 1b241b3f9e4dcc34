"""Power spectra along the tracks of an altimeter, after Ballarotta et al. (2019).

A track is a run of 16 or more evenly spaced observations of one platform, at most a minute apart.
It ends at any gap, at a blank of the model and at the end of a day, so nothing is filled. Segments
are shorter than `segment_km` if most of the first day's tracks are.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import ObservationRows
from strandline.catalog.space import EARTH_RADIUS, Floats, unit_vectors
from strandline.config.options import Options
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.spectra import FEWEST_CELLS, FLAT, SIDES, Spectra
from strandline.evaluator.statistics.statistic import Statistic
from strandline.evaluator.transforms.chunk_cache import ChunkCache
from strandline.metrics import requested
from strandline.metrics.of_ensembles import OF_SPECTRA

_UNEVEN = 0.4  # how far a hop may stray from the usual spacing, as a share of it
_LONGEST_HOP = 60  # seconds; what is slower sees the sea change along its track
_DAYS_LOOKED_AT = 5


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    first = matchers[0]
    if first.kind != "observations" or not set(requested(options.metrics)) & set(OF_SPECTRA):
        return []
    found = {}
    blocks = (block for own in first.starts.values() for block in own)
    days = ([*first.pairs_in(block, ChunkCache(block.start, block.end, 0))] for block in blocks)
    for pairs in (pairs for day in islice(filter(None, days), _DAYS_LOOKED_AT) for pairs in day):
        rows, layer = pairs.observations, pairs.layer_day.layer
        assert rows
        if layer not in found and (own := Stretches.fitting(rows, options.rules.segment_km)):
            found[layer] = own
    return [Spectra(found)] if found else []


@dataclass(frozen=True)
class Stretches:
    """How tracks are cut into segments of one length. Neighbours overlap by half."""

    spacing: float  # km
    cells: int  # observations in a segment, at that spacing

    @property
    def wavelengths(self) -> Floats:
        return self.spacing * self.cells / np.arange(1, self.cells // 2 + 1)

    @classmethod
    def fitting(cls, rows: ObservationRows, length_km: float) -> "Stretches | None":
        """The length is shortened until half of all that lies on tracks is in such long ones."""
        _, hops = _along_tracks(rows)
        if not (hops > 0).any():
            return None
        spacing = float(np.median(hops[hops > 0]))
        sizes = np.sort([run.stop - run.start for run in _runs(hops, spacing)])
        if not sizes.size:
            return None
        typical = sizes[np.searchsorted(sizes.cumsum(), sizes.sum() / 2)]
        return cls(spacing, int(min(max(round(length_km / spacing), FEWEST_CELLS), typical)))

    def measure_pairs(self, pairs: Pairs) -> Iterator[tuple[Floats, Floats]]:
        """As `Segments.measure` gives them, for the one step of moving observations."""
        assert pairs.observations
        paired = np.flatnonzero(~np.isnan(pairs.model[0]))
        order, hops = _along_tracks(pairs.observations.taken(paired))
        values = np.vstack([pairs.model, pairs.reference])[:, paired[order]]
        power, variances = np.zeros((len(SIDES) + 1, self.wavelengths.size)), np.zeros(3)
        for run in _runs(hops, self.spacing):
            spacing = hops[run.start : run.stop - 1].mean()  # missions differ a little
            size = round(self.cells * self.spacing / spacing)
            firsts = np.arange(run.start, run.stop - size + 1, size // 2)
            if firsts.size:
                more, variance = _of_segments(values[:, firsts[:, None] + np.arange(size)], spacing)
                power[:, : more.shape[1]] += more[:, : power.shape[1]]
                variances += variance
        yield power, variances


def _along_tracks(rows: ObservationRows) -> tuple[Ints, Floats]:
    """An order of the rows, and the km from each to the next: 0 where that is long after it.

    Satellites fly at once. Where the files do not name them, their own order may keep them apart.
    """
    platform = np.zeros(rows.time.size) if rows.platform is None else rows.platform
    codes = np.unique(platform.astype(str), return_inverse=True)[1]
    vectors, found = unit_vectors(rows.lat, rows.lon), []
    for order in (np.lexsort((rows.time, codes)), np.argsort(codes, kind="stable")):
        hops = np.linalg.norm(np.diff(vectors[order], axis=0), axis=1) * EARTH_RADIUS / 1000
        found.append((order, hops * (np.abs(np.diff(rows.time[order])) <= _LONGEST_HOP)))
    return min(found, key=lambda one: np.median(one[1][one[1] > 0]) if one[1].any() else np.inf)


def _runs(hops: Floats, spacing: float) -> Iterator[slice]:
    breaks = np.flatnonzero(np.abs(hops / spacing - 1) > _UNEVEN) + 1
    ends = pairwise([0, *breaks.tolist(), hops.size + 1])
    return (slice(first, stop) for first, stop in ends if stop - first >= FEWEST_CELLS)


def _of_segments(segments: Floats, spacing: float) -> tuple[Floats, Floats]:
    """`segments` are [side, segment, observation]. Each loses its line, and takes a Hann window."""
    _, count, size = segments.shape
    x, taper = np.arange(size) - (size - 1) / 2, np.hanning(size + 1)[:-1]
    values = segments - segments.mean(axis=-1, keepdims=True)
    values -= (values @ x / (x @ x))[..., None] * x
    variance = np.mean(values**2, axis=-1)
    varies = variance > FLAT * segments[..., 0] ** 2
    s, o = np.fft.rfft(values * varies[..., None] * taper)[..., 1:]
    power = np.sum(np.abs([s, o, s - o]) ** 2, axis=1) * 2 * spacing / (taper @ taper)
    counts = np.full(power.shape[1], count)
    return np.vstack([power, counts]), np.append((variance * varies).sum(axis=1), count)
