"""An invented land climate, and datasets that each see it with errors of their own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

Floats = NDArray[np.float64]

SPACING = 3.75
LAT = np.arange(-60 + SPACING / 2, 82.5, SPACING)
LON = np.arange(-180 + SPACING / 2, 180, SPACING)
MONTH_EDGES = np.arange("2011-01", "2021-02", dtype="datetime64[M]")
MONTHS = len(MONTH_EDGES) - 1

# Centre (lat, lon) and half-extents, in degrees.
DESERTS = [
    (23, 10, 9, 30), (23, 48, 9, 14), (41, 85, 7, 30), (-25, 131, 8, 15),
    (-25, 19, 6, 7), (33, -111, 7, 8), (-35, -69, 14, 4),
]  # fmt: skip


@dataclass(frozen=True)
class Departures:
    """How a dataset departs from the truth."""

    seed: int
    noise: float  # relative size of the errors that change from month to month
    pattern: float  # relative size of the errors that stay
    tropics: float = 0.0  # relative excess of moisture near the equator
    lag: float = 0.0  # months by which the growing season is late


def _smooth_noise(rng: np.random.Generator, steps: int, degrees: float) -> Floats:
    cells = degrees / SPACING
    white = rng.standard_normal((steps, len(LAT), len(LON)))
    field = gaussian_filter(white, (0.6, cells, cells), mode=("nearest", "nearest", "wrap"))
    return field / field.std()


def _season(lag: float) -> Floats:
    """From -1 in midwinter to 1 in midsummer, and weak in the tropics."""
    month = np.arange(MONTHS)[:, None, None]
    return np.cos(2 * np.pi * (month - 6 - lag) / 12) * np.tanh(LAT[:, None] / 25)


def _drivers(errors: Departures) -> tuple[Floats, Floats, Floats]:
    """Sunshine, warmth and moisture [time, lat, lon], each from 0 to about 1."""
    lat, lon = np.meshgrid(LAT, LON, indexing="ij")
    dryness = sum(np.exp(-(np.hypot((lat - y) / h, (lon - x) / w) ** 3)) for y, x, h, w in DESERTS)
    weather = _smooth_noise(np.random.default_rng(0), MONTHS, 6)
    moisture = np.clip((0.62 + 0.25 * np.exp(-((lat / 12) ** 2))) * (1 - 0.85 * dryness), 0.08, 1)
    moisture = moisture * (1 + errors.tropics * np.exp(-((lat / 18) ** 2)))
    moisture = moisture * np.exp(0.14 * weather + 0.22 * _season(1 + errors.lag))
    sunshine, warmth = (
        np.logaddexp(0, 8 * (np.cos(np.radians(lat)) ** 1.6 + 0.42 * _season(lag) - 0.12)) / 8
        for lag in (0, 0.5 + errors.lag)
    )
    return sunshine, warmth, moisture


def weather_at(rows: NDArray[np.int64], columns: NDArray[np.int64]) -> dict[str, Floats]:
    """What towers in these cells measure. Humidity tells only a little of the soil's moisture."""
    sunshine, warmth, moisture = (d[:, rows, columns] for d in _drivers(Departures(0, 0, 0)))
    noise = np.random.default_rng(8).standard_normal((3, *warmth.shape))
    return {
        "rsds": 300 * sunshine * np.exp(0.06 * noise[0]),
        "tas": 262 + 40 * warmth + 1.5 * noise[1],
        "hurs": np.clip(25 + 65 * moisture + 4 * noise[2], 5, 100),
    }


def fields(errors: Departures) -> dict[str, Floats]:
    """Monthly values [time, lat, lon] by CMIP name, in CMIP units."""
    sunshine, warmth, moisture = _drivers(errors)
    truth = {
        "hfls": 135 * warmth * moisture,
        "hfss": 105 * sunshine * np.clip(1.15 - moisture, 0.1, None) + 3,
        "gpp": 11 * warmth * moisture**1.5 / 8.64e7,
        "lai": 5.5 * np.sqrt(warmth) * moisture**2,
    }
    rng = np.random.default_rng(errors.seed)
    return {
        name: values
        * np.exp(
            rng.uniform(0.7, 1.3) * errors.noise * _smooth_noise(rng, MONTHS, 3)
            + errors.pattern * _smooth_noise(rng, 1, 7.5)
        )
        for name, values in truth.items()
    }
