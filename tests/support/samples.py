"""Small CF datasets, and a shortcut from two of them to their scores."""

import numpy as np
import pytest
import xarray as xr

from strandline import EvaluationError

VARIABLE = "latent_heat"
ATTRS = {"standard_name": "surface_upward_latent_heat_flux", "units": "W m-2"}
LAT, LON = {"units": "degrees_north"}, {"units": "degrees_east"}


def edges(start, steps, freq="MS", calendar="standard"):
    """The edges of consecutive intervals."""
    dates = xr.date_range(start, periods=steps + 1, freq=freq, calendar=calendar, use_cftime=True)
    return np.array(dates)


def with_time(dataset, edges):
    """Add a time axis with bounds, in seconds, as a file would hold it."""
    origin = edges[0].replace(month=1, day=1, hour=0, minute=0)
    seconds = np.array([(edge - origin).total_seconds() for edge in edges])
    attrs = {"units": f"seconds since {origin}", "calendar": origin.calendar, "bounds": "bounds"}
    dataset = dataset.assign_coords(time=("time", (seconds[:-1] + seconds[1:]) / 2, attrs))
    return dataset.assign(bounds=(("time", "nv"), np.column_stack([seconds[:-1], seconds[1:]])))


def grid(values, lat, lon, time=None, attrs=ATTRS):
    """Values [time, lat, lon]; monthly from January 2001 unless `time` gives the edges."""
    values = (
        np.asarray(values) * 1.0 if np.asarray(values).dtype.kind == "i" else np.asarray(values)
    )
    coords = {"lat": ("lat", np.asarray(lat), LAT), "lon": ("lon", np.asarray(lon), LON)}
    dataset = xr.Dataset({"flux": (("time", "lat", "lon"), values, attrs)}, coords)
    return with_time(dataset, edges("2001-01-01", len(values)) if time is None else time)


def stations(series, lat=None, lon=None, time=None, attrs=ATTRS):
    """A series for each station id."""
    values = np.array(list(series.values()))
    values = values * 1.0 if values.dtype.kind == "i" else values
    spread = np.arange(len(series)) + 0.0
    coords = {
        "name": ("station", list(series), {"cf_role": "timeseries_id"}),
        "lat": ("station", spread if lat is None else np.array(lat, float), LAT),
        "lon": ("station", spread if lon is None else np.array(lon, float), LON),
    }
    dataset = xr.Dataset(
        {"flux": (("time", "station"), values.T, attrs)}, coords, {"featureType": "timeSeries"}
    )
    return with_time(dataset, edges("2001-01-01", values.shape[1]) if time is None else time)


def tower(values, time=None, attrs=ATTRS):
    return stations({"A": values}, time=time, attrs=attrs)


def score(workspace, model, reference, column="pooled", **options):
    """Ingest and evaluate both, and return each metric's value (None where undefined)."""
    workspace.ingest("model", model, role="model", replace=True)
    workspace.ingest("reference", reference, role="reference", replace=True)
    return scores_of(workspace, workspace.evaluate("model", **options).run_id[0], column)


def no_pairs():
    """Expect a run that fails for having no pairs."""
    return pytest.raises(EvaluationError, match="there are no pairs")


def scores_of(workspace, run_id, column="pooled"):
    rows = rows_of(
        workspace, f"SELECT metric, {column} AS x FROM score_history WHERE run_id = '{run_id}'"
    )
    return {row["metric"]: row["x"] for row in rows}


def rows_of(workspace, query):
    return workspace._warehouse.rows(query)


def close_to(value, tolerance):
    """A float within tolerance · max(1, |value|); anything else exactly."""
    return pytest.approx(value, tolerance, tolerance) if isinstance(value, float) else value
