"""Spectra along the tracks of altimeters."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import welch

from support import native
from support.ocean import daily, observed

HEIGHT, KM = "sea_surface_height", 6371 * np.pi / 180
ASKED = {"metrics": "effective_resolution_km", "conventions": {"segment_km": 128 * 0.05 * KM}}
LAT = -40 + 0.05 * np.arange(1600)


def test_a_known_blur_and_welchs_spectra(scored, workspace):
    """A Gaussian blur of width σ keeps exp(−2π²σ²/λ²) of a wave of length λ."""
    random, spacing, width = np.random.default_rng(0), 0.05 * KM, 12.0
    waves = np.fft.rfft(random.normal(size=(LAT.size, 8)), axis=0) / 10
    kept = np.exp(-2 * (np.pi * width * np.fft.rfftfreq(LAT.size, spacing)) ** 2)
    truth, model = (np.fft.irfft(own, axis=0) for own in (waves, waves * kept[:, None]))
    lon = 10.0 + np.arange(8)
    tracks = observed(
        np.arange(truth.size) / 86400, lat=np.tile(LAT, 8), lon=lon.repeat(LAT.size),
        zos=truth.T.ravel(),
    )  # fmt: skip
    found = scored(daily([0, 1], lat=LAT, lon=lon, zos=model), tracks, HEIGHT, **ASKED)
    scale = np.pi * width * np.sqrt(2)
    half_the_power, half_the_error = np.sqrt(0.5), 1 - np.sqrt(0.5)
    for name, share in {"effective": half_the_power, "skilful": half_the_error}.items():
        assert found[f"{name}_resolution_km"] == pytest.approx(
            scale / np.sqrt(-np.log(share)), 0.02
        )
    spectra = workspace.sql("FROM spectra ORDER BY wavelength_km DESC")[:-1]
    number, power = welch(model - truth, 1 / spacing, nperseg=128, detrend="linear", axis=0)
    assert spectra.wavelength_km.tolist() == pytest.approx(1 / number[1:-1], 1e-5)
    assert spectra.error_power.tolist() == pytest.approx(power.mean(axis=1)[1:-1], 1e-5)


def test_two_satellites_at_once_over_a_native_grid(scored, workspace, tmp_path):
    """The model has half of every wave, so a quarter of the variance. Its land ends a track."""
    level = np.random.default_rng(0).normal(size=(native.ROWS, native.COLUMNS)) / 10
    run = native.roms().drop_vars(["temp", "u", "v"])
    run.zeta[:] = level / 2 * run.mask_rho.values
    column, tracks = np.arange(0, 13.1, 0.5) + 0.01, []
    for row in (2, 5, 10):
        lat, lon, _ = native.place(row + 0 * column, column)
        time = native.TIMES[0] + pd.to_timedelta(np.arange(column.size), "s")
        own = {"zos (m)": level[row, np.rint(column).astype(int)], "platform": f"sat{row}"}
        tracks.append(pd.DataFrame({"time": time, "lat": lat, "lon": lon, **own}))
    pd.concat(tracks).sort_values("time").to_csv(tmp_path / "tracks.csv", index=False)
    workspace.ingest("o", tmp_path / "tracks.csv", role="reference", settings={"layout": "moving"})
    found = scored(run, None, HEIGHT, metrics="variance_ratio")
    assert found["variance_ratio"] == pytest.approx(0.25)
    assert set(workspace.sql("FROM spectra").segments) == {2}
