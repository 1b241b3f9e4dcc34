"""A known ocean, written as models write it: on a turned C-grid, with land and a halo."""

import numpy as np
import pandas as pd
import pyproj
import xarray as xr

from support.files import EAST, NORTH

ROWS, COLUMNS, LEVELS = 12, 14, 8
SPACING = 4000.0  # metres
TIMES = pd.date_range("2020-01-01", periods=2, freq="6h")
DOWN = {"units": "m", "positive": "down"}
SPEED = {"units": "m s-1"}
_MAP = pyproj.Proj(proj="stere", lat_0=60, lon_0=5, R=6_371_000)


def place(row, column, turn=35.0):
    """The latitude and longitude of fractional indexes, and the grid's angle from east there."""
    x = (column + 1j * row) * SPACING * np.exp(1j * np.radians(turn))
    lon, lat = _MAP(x.real, x.imag, inverse=True)
    # The map's own north is turned from true north by the convergence of the meridians.
    return lat, lon, np.radians(turn - _MAP.get_factors(lon, lat).meridian_convergence)


def temperature(lat, lon, depth):
    return 12 + 2 * (lat - 60) - (lon - 5) - 0.03 * depth


def current(lat, lon, depth):
    """East + i north."""
    return (0.3 + 0.2 * (lat - 60) - 0.001 * depth) + 1j * (-0.1 + 0.1 * (lon - 5))


def floor(row, column):
    return 100 + 4.0 * column + 2.0 * row


def is_wet(row, column):
    return ~((row >= 9) & (column >= 10))


def s_depths(h, zeta):
    """Below the surface, from the bottom up, as the ROMS manual has it for Vtransform 2."""
    s, stretched = stretching()
    z = zeta + (zeta + h) * (20 * s[:, None, None] + h * stretched[:, None, None]) / (20 + h)
    return zeta - z


def stretching():
    s = (np.arange(LEVELS) + 0.5) / LEVELS - 1
    return s, -(s**2)


def roms(turn=35.0):
    """Land holds 99, and the faces towards it 0."""
    zeta = np.array([1.5, -0.5])[:, None, None, None]
    variables = {}
    for point, down, across in (("rho", 0, 0), ("u", 0, 0.5), ("v", 0.5, 0)):
        row, column = np.mgrid[down : ROWS - 0.75, across : COLUMNS - 0.75]
        lat, lon, angle = place(row, column, turn)
        plane, depth = (f"eta_{point}", f"xi_{point}"), s_depths(floor(row, column), zeta)
        dims, wet = ("ocean_time", "s_rho", *plane), is_wet(row + down, column + across)
        along = current(lat, lon, depth) * np.exp(-1j * angle) * wet
        variables |= {f"lat_{point}": (plane, lat, NORTH), f"lon_{point}": (plane, lon, EAST)}
        if point != "rho":
            variables[point] = dims, along.real if point == "u" else along.imag, SPEED
            continue
        variables |= {
            "temp": (dims, np.where(wet, temperature(lat, lon, depth), 99), {"units": "Celsius"}),
            "zeta": (("ocean_time", *plane), zeta[:, 0] * wet, {"units": "meter"}),
            "h": (plane, floor(row, column), {"units": "meter"}),
            "angle": (plane, angle, {"units": "radians"}),
            "mask_rho": (plane, wet * 1.0),
        }
    s, stretched = stretching()
    terms = "s: s_rho C: Cs_r eta: zeta depth: h depth_c: hc"
    said = {"standard_name": "ocean_s_coordinate_g2", "formula_terms": terms, "positive": "up"}
    variables |= {"Cs_r": ("s_rho", stretched), "hc": ((), 20.0), "s_rho": ("s_rho", s, said)}
    return xr.Dataset(variables, {"ocean_time": TIMES}, {"type": "ROMS/TOMS history file"})


def nemo(depths=(5.0, 15.0, 30.0)):
    """Its files by name. The deepest level is dry in the first four columns. Dry cells hold 0."""
    level = np.arange(len(depths))[:, None, None]
    files, depth = {}, np.array(depths)[:, None, None]
    row, column = np.mgrid[:ROWS, :COLUMNS]
    water = is_wet(row, column) & ((level < len(depths) - 1) | (column >= 4))
    for point, down, across in (("t", 0, 0), ("u", 0, 1), ("v", 1, 0)):
        lat, lon, angle = place(row + down / 2, column + across / 2)
        beyond = np.pad(water, ((0, 0), (0, 1), (0, 1)), mode="edge")
        wet = water & beyond[:, down : down + ROWS, across : across + COLUMNS]
        along = current(lat, lon, depth) * np.exp(-1j * angle)
        held = {
            "t": {"toce": (temperature(lat, lon, depth), "degC"), "soce": (35 + lon / 9, "1e-3")},
            "u": {"uoce": (along.real, "m/s")},
            "v": {"voce": (along.imag, "m/s")},
        }[point]
        plane, axis = (f"y_grid_{point}", f"x_grid_{point}"), f"depth{point}"
        files[f"run_grid_{point.upper()}.nc"] = xr.Dataset(
            {
                name: (("time_counter", axis, *plane), [values * wet] * 2, {"units": unit})
                for name, (values, unit) in held.items()
            },
            {"time_counter": TIMES, axis: (axis, [*depths], DOWN)}
            | {"nav_lat": (plane, lat, NORTH), "nav_lon": (plane, lon, EAST)},
        )
    lat, lon, _ = place(row, column)
    files["mesh_mask.nc"] = xr.Dataset(
        {
            "tmask": (("t", "z", "y", "x"), water[None].astype("i1")),
            "gphit": (("t", "y", "x"), lat[None]),
            "glamt": (("t", "y", "x"), lon[None]),
            "nav_lev": ("z", [*depths]),
        }
    )
    return files, water


def triangles(seed):
    """Nodes, and the triangles of an L-shaped bay."""
    row, column = np.mgrid[:5, :5] + np.random.default_rng(seed).uniform(-0.25, 0.25, (2, 5, 5))
    first = np.array([5 * r + c for r in range(4) for c in range(4) if r < 2 or c < 2])[:, None]
    lat, lon, _ = place(row.ravel(), column.ravel())
    return lat, lon, np.concatenate([np.add(first, [0, 1, 6]), np.add(first, [0, 5, 6])])
