"""Generate a synthetic ocean forecast workload.

    make_ocean.py OUT --scale tiny|small|full|twelfth [--seed N] [--starts N]

Needs numpy, numcodecs and pyarrow. Writes under OUT (Zarr format 2, consolidated):

    challenger.zarr        first_day_datetime x lead_day_index x depth x latitude x longitude
    reanalysis.zarr        daily series on the challenger's grid
    analysis.zarr          daily series on the challenger's grid
    ocean_mask.zarr        1/12 degree mask at seven depths, and the sea floor
    mdt.zarr               mean dynamic topography on the challenger's grid
    observations.parquet   altimetry, profiles and drifters, one row group a day

Values are rounded to binary fractions, which compresses well and hides last-bit differences
between platforms. Default sizes: tiny 70 MB, small 0.5 GB, full 3.5 GB.

The scale `twelfth` has one start at 1/12 degree, in full single precision. Its 52 GB of values take
6 GB of disk, because each dataset repeats its first few days, as hard links to their chunks.
"""

from __future__ import annotations

import argparse
import itertools
import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numcodecs import Blosc
from numpy.typing import NDArray

Array = NDArray[Any]
Maps = dict[str, Array]

FIRST_DAY = np.datetime64("2024-01-03")
LEADS = 10
DATUM = -0.1148  # zos = mdt + anomaly + DATUM
CODEC = Blosc(cname="lz4", clevel=5, shuffle=Blosc.SHUFFLE)
MASK_DEPTHS = (0.494025, 47.37369, 92.32607, 222.4752, 318.12741, 541.08893, 643.56677)
FEW_LEVELS = tuple(sorted((*MASK_DEPTHS[:6], 21.59882, 155.8507)))
MANY_LEVELS = tuple(sorted((*MASK_DEPTHS, 9.572997, 18.49556, 29.44473, 65.80727, 155.8507)))
# name: (standard name, units, rounding step)
VARIABLES = {
    "zos": ("sea_surface_height_above_geoid", "m", 2.0**-13),
    "thetao": ("sea_water_potential_temperature", "degrees_C", 2.0**-11),
    "so": ("sea_water_salinity", "1e-3", 2.0**-11),
    "uo": ("eastward_sea_water_velocity", "m s-1", 2.0**-12),
    "vo": ("northward_sea_water_velocity", "m s-1", 2.0**-12),
}
AXES = {
    "latitude": {"standard_name": "latitude", "units": "degrees_north", "axis": "Y"},
    "longitude": {"standard_name": "longitude", "units": "degrees_east", "axis": "X"},
    "depth": {"standard_name": "depth", "units": "m", "positive": "down", "axis": "Z"},
}
CALENDAR = {"units": f"days since {FIRST_DAY} 00:00:00", "calendar": "proleptic_gregorian"}
# latitude, longitude, and their half widths
CONTINENTS = (
    (50, -102, 22, 30), (-14, -59, 26, 15), (8, 18, 30, 23), (53, 85, 22, 62),
    (45, 10, 9, 17), (-25, 134, 11, 18), (73, -41, 9, 17), (-90, 0, 22, 1e4),
)  # fmt: skip


@dataclass(frozen=True)
class Scale:
    step: float
    south: float
    rows: int
    west: float
    levels: tuple[float, ...]
    starts: int
    chunks: tuple[int, int, int, int]  # challenger lead, depth, latitude, longitude
    altimetry: int  # points a day, land included
    profiles: int
    profile_levels: int
    drifters: int
    fixes: int  # per drifter a day
    is_rounded: bool = True
    forecast_days: int = LEADS  # that differ; later ones repeat these
    reference_days: int | None = None


# Grids and challenger chunks follow the published 1 degree track and GLONET. OceanBench gives
# a challenger references of its own resolution, on its own levels.
SCALES = {
    "tiny": Scale(1.0, -11.5, 71, -179.5, FEW_LEVELS, 2, (1, 1, 71, 360), 6000, 80, 20, 120, 2),
    "small": Scale(
        1.0, -77.5, 168, -179.5, MANY_LEVELS, 4, (1, 1, 168, 360), 30000, 200, 40, 300, 3
    ),
    "full": Scale(
        0.25, -78.0, 672, -180.0, MANY_LEVELS, 2, (2, 3, 168, 360), 400000, 600, 250, 1400, 24
    ),
    "twelfth": Scale(
        1 / 12, -80.0, 2040, -180.0, MANY_LEVELS, 1, (1, 1, 680, 1440), 400000, 600, 250, 1400, 24,
        is_rounded=False, forecast_days=3, reference_days=2,
    ),
}  # fmt: skip


class Store:
    """A minimal Zarr format 2 writer, independent of the zarr package's version."""

    def __init__(self, path: Path, title: str) -> None:
        self.path = path
        attrs = {"Conventions": "CF-1.8", "title": title, "source": "synthetic (make_ocean.py)"}
        self.meta: dict[str, Any] = {".zgroup": {"zarr_format": 2}, ".zattrs": attrs}
        path.mkdir(parents=True)

    def create(
        self,
        name: str,
        dims: dict[str, int],
        chunks: tuple[int, ...],
        dtype: str,
        attrs: dict[str, Any],
    ) -> None:
        (self.path / name).mkdir()
        self.meta[f"{name}/.zattrs"] = {"_ARRAY_DIMENSIONS": list(dims), **attrs}
        self.meta[f"{name}/.zarray"] = {
            "zarr_format": 2,
            "shape": list(dims.values()),
            "chunks": list(chunks),
            "dtype": dtype,
            "compressor": CODEC.get_config(),
            "fill_value": "NaN" if "f" in dtype and name not in dims else None,
            "filters": None,
            "order": "C",
        }

    def write(self, name: str, block: Array, origin: tuple[int, ...] = ()) -> None:
        """Write a block made of whole chunks; origin gives its leading indexes."""
        spec = self.meta[f"{name}/.zarray"]
        chunks = spec["chunks"]
        origin += (0,) * (block.ndim - len(origin))
        for corner in itertools.product(
            *(range(0, n, c) for n, c in zip(block.shape, chunks, strict=True))
        ):
            piece = block[tuple(slice(i, i + c) for i, c in zip(corner, chunks, strict=True))]
            if list(piece.shape) != chunks:
                piece = np.pad(
                    piece, [(0, c - n) for c, n in zip(chunks, piece.shape, strict=True)]
                )
            key = ".".join(
                str((o + i) // c) for o, i, c in zip(origin, corner, chunks, strict=True)
            )
            (self.path / name / key).write_bytes(
                CODEC.encode(np.ascontiguousarray(piece, spec["dtype"]))
            )

    def repeat(self, earlier: tuple[int, ...], later: tuple[int, ...]) -> None:
        """Give each variable the same chunks at two leading indexes."""
        old, new = (".".join(map(str, indexes)) for indexes in (earlier, later))
        for name in VARIABLES:
            for chunk in [*(self.path / name).glob(f"{old}.*")]:
                chunk.with_name(new + chunk.name.removeprefix(old)).hardlink_to(chunk)

    def axis(self, name: str, values: Array, attrs: dict[str, Any] | None = None) -> None:
        self.create(
            name, {name: values.size}, (values.size,), values.dtype.str, attrs or AXES[name]
        )
        self.write(name, values)

    def close(self) -> None:
        for key, value in self.meta.items():
            (self.path / key).write_text(json.dumps(value, indent=1))
        (self.path / ".zmetadata").write_text(
            json.dumps({"zarr_consolidated_format": 1, "metadata": self.meta})
        )


def rounded(values: Array, step: float) -> Array:
    return np.rint(values / step) * step


def noise(rng: np.random.Generator, size: int, deviation: float) -> Array:
    """Near-normal noise from uniform draws, whose stream is stable across numpy versions."""
    return (rng.random((3, size)).sum(axis=0) - 1.5) * 2 * deviation


def sea_floor(seed: int, lat: Array, lon: Array) -> Array:
    """Sea floor depth in metres; zero or less is land."""
    rng = np.random.default_rng([seed, 0])
    relief = np.zeros((lat.size, lon.size))
    for y, x, height, width in CONTINENTS:
        east = (lon - x + 180) % 360 - 180
        relief += np.outer(np.exp(-(((lat - y) / height) ** 2)), np.exp(-((east / width) ** 2)))
    draws = rng.random((4, 120))
    number = 4 * 50 ** draws[0]
    along = np.outer(np.rint(number * np.cos(np.pi * draws[1])), np.deg2rad(lon))
    across = np.outer(np.deg2rad(lat), number * np.sin(np.pi * draws[1])) + 2 * np.pi * draws[2]
    weight = 0.05 * (0.5 + draws[3]) * number**-0.4
    relief += (weight * np.cos(across)) @ np.cos(along) - (weight * np.sin(across)) @ np.sin(along)
    offshore = np.clip((0.4 - relief) / 0.4, -1, 1)
    return np.rint(offshore * (300 + 4500 * offshore**2)).astype("f4")


class Waves:
    """A random field of unit variance that drifts west and slowly decorrelates."""

    def __init__(
        self, key: list[int], shape: tuple[int, int], step: float, wavelength: float
    ) -> None:
        rng = np.random.default_rng(key)
        self.shape = shape
        kx = np.fft.rfftfreq(shape[1], step)[None, :]
        k = np.hypot(kx, np.fft.fftfreq(shape[0], step)[:, None]) * wavelength
        self.spectrum = k * np.exp(-(k**2)) * np.exp(2j * np.pi * rng.random(k.shape))
        self.spectrum /= np.fft.irfft2(self.spectrum, shape).std()
        self.rate = 2 * np.pi * 0.05 * kx + 0.3 * (rng.random(k.shape) - 0.5)

    def __call__(self, day: int) -> Array:
        return np.fft.irfft2(self.spectrum * np.exp(1j * self.rate * day), self.shape)


def column(maps: Maps, depth: float | Array) -> Maps:
    """Temperature, salinity and currents at a depth: a mixed layer over a thermocline."""
    below = np.maximum(depth - maps["layer"], 0) / maps["thermocline"]
    upper = 1 / (1 + below) ** 2
    shear, ekman = 1 / (1 + depth / 400), 1 / (1 + (depth / 20) ** 2)
    return {
        "thetao": maps["abyss"] + (maps["sst"] - maps["abyss"]) * upper,
        "so": 34.7 + (maps["sss"] - 34.7) * upper,
        "uo": maps["ug"] * shear + maps["ue"] * ekman,
        "vo": maps["vg"] * shear + maps["ve"] * ekman,
    }


class Ocean:
    """The grid, the coasts and the true state that every product departs from."""

    def __init__(self, scale: Scale, seed: int) -> None:
        self.scale, self.seed = scale, seed
        self.lat = scale.south + scale.step * np.arange(scale.rows)
        self.lon = scale.west + scale.step * np.arange(round(360 / scale.step))
        self.shape = (self.lat.size, self.lon.size)
        south, north = (-80, 90) if self.lat[0] < -70 else (self.lat[0] - 0.5, self.lat[-1] + 0.5)
        self.fine_lat = south + np.arange(round((north - south) * 12) + 1) / 12
        self.fine_lon = -180 + np.arange(4320) / 12
        self.fine_floor = sea_floor(seed, self.fine_lat, self.fine_lon)
        self.floor = self.floor_at(self.lat[:, None], self.lon[None, :])
        y, x = np.deg2rad(self.lat)[:, None], np.deg2rad(self.lon)[None, :]
        gyres = 0.3 * np.sin(2 * y) ** 2 * np.cos(y) * np.cos(2 * x + 1)
        self.mdt = rounded(
            0.9 * np.cos(y) ** 2 - 0.5 + 0.35 * np.tanh((y + 0.9) / 0.12) + gyres, 2.0**-13
        )
        self.true_waves = self.waves(1)

    def floor_at(self, lat: Array, lon: Array) -> Array:
        row = np.rint((lat - self.fine_lat[0]) * 12).astype(int).clip(0, self.fine_lat.size - 1)
        return self.fine_floor[row, np.rint((lon + 180) * 12).astype(int) % 4320]

    def waves(self, *key: int) -> tuple[Waves, Waves]:
        """An eddy field and a broader weather field."""
        step = self.scale.step
        return (
            Waves([self.seed, *key, 1], self.shape, step, max(3.5, 8 * step)),
            Waves([self.seed, *key, 2], self.shape, step, 16.0),
        )

    def maps(self, day: int, errors: list[tuple[float, tuple[Waves, Waves]]]) -> Maps:
        """The two-dimensional fields that define one day, with the given errors added."""
        eddy, weather = (
            sum(size * w[i](day) for size, w in [(1.0, self.true_waves), *errors]) for i in (0, 1)
        )
        y = np.deg2rad(self.lat)[:, None]
        warm = np.cos(y) ** 2
        anomaly = eddy * (0.025 + 0.075 * np.sin(2 * y) ** 2) + 0.015 * weather
        zos = self.mdt + anomaly + DATUM
        f = 1.4584e-4 * np.sin(y)
        g_over_f = 9.81 * f / (f**2 + 2e-5**2)  # stays finite at the equator
        metres = self.scale.step * 111195
        slope_x = (np.roll(zos, -1, 1) - np.roll(zos, 1, 1)) / (
            2 * metres * np.maximum(np.cos(y), 0.3)
        )
        sst = np.maximum(-1.5 + 30 * warm**1.3 + warm * (6 * anomaly + 0.7 * weather), -1.8)
        winter = 1 + 0.5 * np.sin(y) * np.cos(2 * np.pi * (day - 45) / 366)
        fields = {
            "zos": zos,
            "sst": sst,
            "abyss": np.minimum(sst, -0.5 + 4 * warm),
            "sss": 33.6
            + 1.2 * warm
            + 1.3 * warm * np.sin(2.5 * y) ** 2
            + 0.6 * anomaly
            + 0.12 * weather,
            "layer": (22 + 80 * np.sin(y) ** 2) * winter * np.exp(0.4 * weather + 0.15 * eddy),
            "thermocline": 420 * np.exp(1.2 * anomaly),
            "ug": -g_over_f * np.gradient(zos, axis=0) / metres - 0.25 * np.exp(-((y / 0.08) ** 2)),
            "vg": g_over_f * slope_x,
            "ue": -0.06 * np.cos(4 * y) + 0.05 * weather,
            "ve": 0.04 * np.sin(4 * y) + 0.05 * np.roll(weather, self.lon.size // 3, 1),
        }
        return {name: values.astype("f4") for name, values in fields.items()}

    def as_stored(self, name: str, values: Array) -> Array:
        return rounded(values, VARIABLES[name][2]) if self.scale.is_rounded else values

    def state(self, maps: Maps, floor: Array) -> Maps:
        """The five variables on the model's levels, blank on land and under the sea floor."""
        levels = self.scale.levels
        out = {
            name: np.empty((len(levels), *self.shape), "f4") for name in VARIABLES if name != "zos"
        }
        for k, depth in enumerate(levels):
            dry = floor < depth
            for name, values in column(maps, depth).items():
                out[name][k] = self.as_stored(name, values)
                out[name][k][dry] = np.nan
        out["zos"] = np.where(
            floor < levels[0], np.float32("nan"), self.as_stored("zos", maps["zos"])
        )
        return out

    def store(
        self, path: Path, title: str, leading: dict[str, int], chunks: tuple[int, ...]
    ) -> Store:
        store = Store(path, title)
        store.axis("depth", np.array(self.scale.levels, "f4"))
        store.axis("latitude", self.lat)
        store.axis("longitude", self.lon)
        plane = {"latitude": self.shape[0], "longitude": self.shape[1]}
        for name, (standard_name, units, _) in VARIABLES.items():
            attrs = {"standard_name": standard_name, "units": units}
            if name == "zos":
                store.create(name, leading | plane, chunks[:-3] + chunks[-2:], "<f4", attrs)
            else:
                store.create(
                    name, leading | {"depth": len(self.scale.levels)} | plane, chunks, "<f4", attrs
                )
        return store


def write_static(ocean: Ocean, out: Path) -> None:
    store = Store(out / "ocean_mask.zarr", "Synthetic ocean mask")
    store.axis("depth", np.array(MASK_DEPTHS))
    store.axis("latitude", ocean.fine_lat.astype("f4"))
    store.axis("longitude", ocean.fine_lon.astype("f4"))
    floor = ocean.fine_floor
    plane = {"latitude": floor.shape[0], "longitude": floor.shape[1]}
    attrs = {"standard_name": "sea_binary_mask", "units": "1"}
    store.create("ocean_mask", {"depth": len(MASK_DEPTHS)} | plane, (1, *floor.shape), "|i1", attrs)
    store.write("ocean_mask", floor >= np.array(MASK_DEPTHS)[:, None, None])
    store.create(
        "deptho",
        plane,
        floor.shape,
        "<f4",
        {"standard_name": "sea_floor_depth_below_geoid", "units": "m"},
    )
    store.write("deptho", np.where(floor > 0, floor, np.nan))
    store.close()

    store = Store(out / "mdt.zarr", "Synthetic mean dynamic topography")
    store.axis("latitude", ocean.lat)
    store.axis("longitude", ocean.lon)
    attrs = {
        "standard_name": VARIABLES["zos"][0],
        "long_name": "mean dynamic topography",
        "units": "m",
    }
    store.create(
        "mdt", {"latitude": ocean.shape[0], "longitude": ocean.shape[1]}, ocean.shape, "<f4", attrs
    )
    store.write("mdt", np.where(ocean.floor > 0, ocean.mdt, np.nan))
    store.close()


def write_reference(
    ocean: Ocean, out: Path, name: str, days: int, key: int, error: float, shift: float
) -> None:
    """Write a daily series whose sea floor lies `shift` metres below the mask's."""
    store = ocean.store(
        out / f"{name}.zarr", f"Synthetic {name}", {"time": days}, (1, 1, *ocean.shape)
    )
    store.axis(
        "time", np.arange(days, dtype="i8"), {"standard_name": "time", "axis": "T", **CALENDAR}
    )
    errors = [(error, ocean.waves(key))]
    distinct = ocean.scale.reference_days or days
    for day in range(distinct):
        for variable, values in ocean.state(ocean.maps(day, errors), ocean.floor + shift).items():
            store.write(variable, values[None], (day,))
    for day in range(distinct, days):
        store.repeat((day % distinct,), (day,))
    store.close()


def write_challenger(ocean: Ocean, out: Path, starts: int) -> None:
    leading = {"first_day_datetime": starts, "lead_day_index": LEADS}
    store = ocean.store(
        out / "challenger.zarr", "Synthetic forecasts", leading, (1, *ocean.scale.chunks)
    )
    attrs = {
        "standard_name": "forecast_reference_time",
        "long_name": "date of lead day 1",
        **CALENDAR,
    }
    store.axis("first_day_datetime", 7 * np.arange(starts, dtype="i8"), attrs)
    store.axis(
        "lead_day_index",
        np.arange(LEADS, dtype="i8"),
        {"standard_name": "forecast_period", "units": "days"},
    )
    # Its own coasts: drier than the mask in some places, wetter in others.
    floor = ocean.floor + np.rint(12 * np.sin(np.deg2rad(5 * ocean.lon)))
    hole = (np.abs(ocean.lat - 20)[:, None] < 4) & (np.abs(ocean.lon + 150) < 6)
    initial = (0.2, ocean.waves(3))  # starts from the analysis
    together, distinct = ocean.scale.chunks[0], ocean.scale.forecast_days
    for start in range(starts):
        drift = ocean.waves(4, start)
        for first in range(0, distinct, together):
            states = []
            for lead in range(first, first + together):
                growth = 0.9 * (1 - np.exp(-(lead + 1) / 9))
                state = ocean.state(ocean.maps(7 * start + lead, [initial, (growth, drift)]), floor)
                if (
                    start % 4 == 0 and 2 * lead >= distinct
                ):  # a patch is lost late in some forecasts
                    for values in state.values():
                        values[..., hole] = np.nan
                if start == 1 and lead == LEADS - 1:  # and one whole map is absent
                    state["uo"][ocean.scale.levels.index(MASK_DEPTHS[3])] = np.nan
                states.append(state)
            for name in VARIABLES:
                store.write(name, np.stack([state[name] for state in states])[None], (start, first))
        for lead in range(distinct, LEADS):
            store.repeat((start, lead % distinct), (start, lead))
    store.close()


def sample(ocean: Ocean, maps: Maps, lat: Array, lon: Array) -> Maps:
    row = np.rint((lat - ocean.lat[0]) / ocean.scale.step).astype(int).clip(0, ocean.shape[0] - 1)
    col = np.rint((lon - ocean.lon[0]) / ocean.scale.step).astype(int) % ocean.shape[1]
    return {name: values[row, col].astype("f8") for name, values in maps.items()}


def platforms(ocean: Ocean, day: int, rng: np.random.Generator) -> Maps:
    """When and where one day's measurements fall; obs_type numbers as in the published store."""
    scale = ocean.scale
    low, high = np.sin(np.deg2rad([max(ocean.fine_lat[0], -70), min(ocean.fine_lat[-1], 75)]))
    parts = []

    def scatter(source: np.random.Generator, count: int) -> tuple[Array, Array]:
        return np.rad2deg(
            np.arcsin(low + (high - low) * source.random(count))
        ), 360 * source.random(count)

    def add(kind: int, *values: Array | float) -> None:
        parts.append([part.ravel() for part in np.broadcast_arrays(kind, *values)])

    for orbit, (tilt, period) in enumerate(((66.0, 6745.7), (98.6, 6059.0), (92.0, 5952.0))):
        second = np.linspace(0, 86399, scale.altimetry // 3)
        turn, tilt = 2 * np.pi * (86400 * day + second) / period + orbit, np.deg2rad(tilt)
        lon = (
            np.rad2deg(np.arctan2(np.cos(tilt) * np.sin(turn), np.cos(turn)))
            - second / 240
            + 115 * orbit
        )
        add(4, second, np.rad2deg(np.arcsin(np.sin(tilt) * np.sin(turn))), lon, 0.0)

    lat, lon = scatter(rng, scale.profiles)
    depth = (
        700
        * ((np.arange(scale.profile_levels) + rng.random((lat.size, 1))) / scale.profile_levels)
        ** 2
    )
    add(1, 86399 * rng.random((lat.size, 1)), lat[:, None], lon[:, None], np.round(depth, 1))

    lat, lon = scatter(np.random.default_rng([ocean.seed, 6]), scale.drifters)
    second = 86400 * np.arange(scale.fixes) / scale.fixes
    age, phase = day + second / 86400, np.arange(scale.drifters)[:, None]
    lat = lat[:, None] + 0.5 * np.sin(0.2 * age + phase)
    lon = lon[:, None] + 0.15 * age * np.cos(phase)
    add(2, second, lat, lon, 0.5)
    # Most currents are at 15 m; some straddle it, and some lie only above it.
    add(3, second, lat, lon, np.select([phase % 20 == 0, phase % 20 == 1], [10.0, 0.0], 15.0))
    add(3, second, lat[::20], lon[::20], 25.0)

    kind, second, lat, lon, depth = (np.concatenate(values) for values in zip(*parts, strict=True))
    lat, lon = np.round(lat, 5), np.round((np.round(lon, 5) + 180) % 360 - 180, 5)
    wet = (
        (ocean.floor_at(lat, lon) > depth) & (lat > ocean.fine_lat[0]) & (lat < ocean.fine_lat[-1])
    )
    rows = {
        "obs_type": kind,
        "second": second.astype("i8"),
        "latitude": lat,
        "longitude": lon,
        "depth": depth,
    }
    return {name: values[wet] for name, values in rows.items()}


def write_observations(ocean: Ocean, out: Path, days: int) -> None:
    # variable: (platform types that measure it, instrument noise)
    measured = {
        "zos": ([4], 0.03),
        "thetao": ([1, 2], 0.2),
        "so": ([1], 0.04),
        "uo": ([3], 0.06),
        "vo": ([3], 0.06),
    }
    fields = [pa.field("time", pa.timestamp("us"), metadata={"standard_name": "time"})]
    fields += [pa.field(name, pa.float64(), metadata=attrs) for name, attrs in AXES.items()]
    for name, (standard_name, units, _) in VARIABLES.items():
        # As in the published store, the height column holds an anomaly.
        meaning = "sea_surface_height_above_sea_level" if name == "zos" else standard_name
        fields.append(
            pa.field(
                standard_name, pa.float64(), metadata={"standard_name": meaning, "units": units}
            )
        )
    flags = {
        "flag_values": "1 2 3 4",
        "flag_meanings": "profile drifter_temperature drifter_current altimetry",
    }
    fields.append(pa.field("obs_type", pa.int8(), metadata=flags))
    schema = pa.schema(fields, metadata={"Conventions": "CF-1.8", "featureType": "point"})
    true_maps = lru_cache(3)(lambda day: ocean.maps(day, []) | {"mdt": ocean.mdt})
    period = days if ocean.scale.forecast_days == LEADS else ocean.scale.forecast_days
    with pq.ParquetWriter(out / "observations.parquet", schema, compression="zstd") as writer:
        for day in range(days):
            rng = np.random.default_rng([ocean.seed, 5, day])
            rows = platforms(ocean, day, rng)
            size = rows["depth"].size
            local = sample(ocean, true_maps(day % period), rows["latitude"], rows["longitude"])
            truth = column(local, rows["depth"]) | {"zos": local["zos"] - local["mdt"] - DATUM}
            time = FIRST_DAY + np.timedelta64(day, "D") + rows["second"].astype("timedelta64[s]")
            table = {
                "time": time.astype("datetime64[us]"),
                "obs_type": rows["obs_type"].astype("i1"),
            }
            table |= {name: rows[name] for name in AXES}
            for name, (kinds, deviation) in measured.items():
                values = ocean.as_stored(name, truth[name] + noise(rng, size, deviation))
                good = np.isin(rows["obs_type"], kinds) & (
                    rng.random(size) > 0.02
                )  # 2% fail quality control
                table[VARIABLES[name][0]] = pa.array(values, mask=~good)
            writer.write_table(pa.table(table, schema=schema))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="a new or empty directory")
    parser.add_argument("--scale", choices=SCALES, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--starts", type=int, help="weekly forecasts (default: tiny 2, small 4, full 2, twelfth 1)"
    )
    args = parser.parse_args()
    scale = SCALES[args.scale]
    starts = scale.starts if args.starts is None else args.starts
    if starts < 1 or args.seed < 0:
        parser.error("--starts must be at least 1 and --seed at least 0")
    if args.out.exists() and (not args.out.is_dir() or any(args.out.iterdir())):
        parser.error(f"{args.out} exists and is not an empty directory")

    days = 7 * (starts - 1) + LEADS
    ocean = Ocean(scale, args.seed)
    write_static(ocean, args.out)
    write_challenger(ocean, args.out, starts)
    write_reference(ocean, args.out, "reanalysis", days, key=2, error=0.35, shift=-2)
    write_reference(ocean, args.out, "analysis", days, key=3, error=0.2, shift=5)
    write_observations(ocean, args.out, days)
    files = [path.stat() for path in args.out.rglob("*") if path.is_file()]
    size = sum(file.st_size / file.st_nlink for file in files)
    print(
        f"{args.scale}: {starts} starts, {len(scale.levels)} levels, "
        f"grid {ocean.shape}, {size / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    main()
