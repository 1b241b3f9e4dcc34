"""A perfect model scores perfectly, whatever its grid, step, calendar, clock and levels.

The truth is constant within each of the reference's cells and samples, and linear in depth, so
that both sides can hold it exactly. The reference has gaps at random.
"""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from support.ocean import ATTRS
from support.samples import edges, rows_of, with_time

HOURS = {"h": 1, "3h": 3, "6h": 6, "D": 24}
DAYS = 70  # from 1 January 2004, so that 29 February is among them
MODELS = ("grid", "stations", "forecast", "ensemble")
REFERENCES = ("grid", "stations", "moving")


class Truth:
    """By hour since 2004 on its own clock, and by cell of 2°. It warms by 0.1 K a metre."""

    def __init__(self, rng, hours):
        self.hours, self.lat, self.lon = hours, rng.integers(-30, 30) * 2, rng.integers(-90, 87) * 2
        self.values = 15 + rng.normal(size=((DAYS + 4) * 24 // hours, 3, 3))

    def at(self, hour, lat, lon, depth):
        row, column = (lat - self.lat) // 2, (lon - self.lon) % 360 // 2
        step = (np.asarray(hour) + 48) // self.hours
        return self.values[step.astype(int), row.astype(int), column.astype(int)] + 0.1 * depth


def real_hours(times):
    """Since 2004 in the standard calendar, by date."""
    return np.array(
        [(pd.Timestamp(t.isoformat()) - pd.Timestamp("2004")) / pd.Timedelta("1h") for t in times]
    )


def on_axes(values, dims, coords):
    coords = {name: (name, own, ATTRS.get(name)) for name, own in coords.items()}
    return xr.Dataset({"thetao": (dims, values, ATTRS["thetao"])}, coords)


def grid_of(truth, hours, depths, degrees, rng):
    lat, lon = (origin + np.arange(degrees / 2, 6, degrees) for origin in (truth.lat, truth.lon))
    lat, lon = (
        lat[:: rng.choice([1, -1])],
        lon % 360 if truth.lon + 6 < 0 and rng.random() < 0.5 else lon,
    )
    values = truth.at(hours[:, None, None, None], lat[:, None], lon, depths[:, None, None])
    axes = {"depth": depths, "latitude": lat, "longitude": lon}
    return on_axes(values, ("time", *axes), axes)


def stations_of(truth, hours, depths, positions, **attributes):
    lat, lon = positions
    values = truth.at(hours[:, None, None], lat, lon, depths[:, None])
    data = on_axes(values, ("time", "depth", "station"), {"depth": depths})
    return data.assign_coords(
        name=("station", [f"s{k}" for k in range(lat.size)], {"cf_role": "timeseries_id"}),
        latitude=("station", lat, ATTRS["latitude"]),
        longitude=("station", lon, ATTRS["longitude"]),
        **{name: ("station", np.full(lat.size, value)) for name, value in attributes.items()},
    ).assign_attrs(featureType="timeSeries")


def as_forecast(data, times, per_day, rng):
    """Starts a few days apart, each with five days."""
    starts = []
    for first in range(0, len(times) - 5 * per_day, per_day * int(rng.integers(3, 9))):
        own = with_time(
            data.isel(time=slice(first, first + 5 * per_day)),
            times[first : first + 5 * per_day + 1],
        )
        issued = {"standard_name": "forecast_reference_time", **own.time.attrs}
        del issued["bounds"]
        starts.append(own.assign_coords(issued=((), own.bounds.values[0, 0], issued)))
    return starts


@pytest.mark.parametrize("seed", range(24))
def test_a_perfect_model_has_no_error(workspace, tmp_path, seed):
    rng = np.random.default_rng(seed)
    of_model, of_reference = MODELS[seed % 4], REFERENCES[seed // 4 % 3]
    if (of_model, of_reference) == ("stations", "moving"):  # stations cannot be interpolated
        of_model = "grid"
    reference_step = rng.choice(list(HOURS))
    # A station's days may be its own, which only a model of hours can follow.
    is_local = of_reference == "stations" and rng.random() < 0.5
    offset = int(rng.integers(-11, 12)) if is_local else 0
    reference_step = "D" if is_local else reference_step
    model_step = (
        "h" if is_local else rng.choice([s for s in HOURS if HOURS[s] <= HOURS[reference_step]])
    )
    calendar = "standard" if is_local else rng.choice(["standard", "noleap", "all_leap"])
    truth = Truth(rng, HOURS[reference_step])
    positions = [origin + rng.uniform(0.1, 5.9, 4) for origin in (truth.lat, truth.lon)]
    levels = np.sort(np.append(rng.uniform(1, 4, 1), [*rng.uniform(5, 80, 2), 100]))
    depths = np.sort(rng.uniform(4, 99, 2)).round(2)

    per_day = 24 // HOURS[model_step]
    late = int(rng.integers(0, 3))
    times = edges(f"2004-01-0{1 + late}", (DAYS - 3) * per_day, model_step, calendar)
    hours = real_hours(times[:-1]) + offset
    if of_model == "stations":
        model = stations_of(truth, hours, levels, positions)
    else:
        model = grid_of(truth, hours, levels, rng.choice([0.5, 1.0]), rng)
    if of_model == "ensemble":
        apart = xr.DataArray([-1.0, 0, 1], coords={"realization": [0, 1, 2]})
        model["thetao"] = (model.thetao + apart).assign_attrs(ATTRS["thetao"])
    parts = (
        as_forecast(model, times, per_day, rng)
        if of_model == "forecast"
        else [with_time(model, times)]
    )
    (tmp_path / "model").mkdir()
    for number, part in enumerate(parts):
        part.to_netcdf(tmp_path / "model" / f"part_{chr(97 + number)}.nc")
    workspace.ingest("model", tmp_path / "model", role="model")

    options = {}
    if of_reference == "moving":
        when, depth = rng.uniform(0, DAYS * 24, 200), rng.uniform(4, 99, 200)
        # Between the model's centres within one cell of the truth, where it is flat.
        lat, lon = (
            origin + 2 * rng.integers(0, 3, 200) + rng.uniform(0.5, 1.5, 200)
            for origin in (truth.lat, truth.lon)
        )
        time = np.datetime64("2004", "s") + (when * 3600).astype("timedelta64[s]")
        columns = {
            "time": time,
            "latitude": lat,
            "longitude": lon,
            "depth": depth,
            "thetao": truth.at(when, lat, lon, depth),
        }
        reference = xr.Dataset(
            {k: ("obs", v, ATTRS.get(k)) for k, v in columns.items()},
            attrs={"featureType": "point"},
        )
    else:
        times = edges("2004-01-01", DAYS * 24 // HOURS[reference_step], reference_step)
        hours = real_hours(times[:-1])
        if of_reference == "grid":
            reference = grid_of(truth, hours, depths, 2.0, rng)
        else:
            clock = {"utc_offset": offset} if is_local else {}
            reference = stations_of(truth, hours, depths, positions, **clock)
        reference["thetao"] = reference.thetao.where(rng.random(reference.thetao.shape) > 0.1)
        reference = with_time(reference, times)
        longer = [{"step": "day"}] + [
            {"step": "8day"},
            {"step": "month"},
            {"climatology": "month"},
        ] * (of_model != "forecast")
        options = rng.choice([{}, *longer])
    workspace.ingest("reference", reference, role="reference")

    workspace.evaluate("model", **options)
    scores = rows_of(workspace, "SELECT n, pooled FROM scores WHERE metric = 'rmse' AND n > 0")
    assert len(scores) >= (1 if of_reference == "moving" else 2)
    assert max(row["pooled"] for row in scores) < 1e-9
