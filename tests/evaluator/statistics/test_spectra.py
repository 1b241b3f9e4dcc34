import csv

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from strandline import StrandlineError
from strandline.catalog.space import Grid
from strandline.evaluator.statistics.spectra import Segments, Spectra
from support.ocean import daily, forecast, scores

KM = 111.195  # in a degree


def rough(rng, *shape):
    """Its power falls as the square of the wavenumber."""
    number = np.hypot(np.fft.fftfreq(shape[-2])[:, None], np.fft.rfftfreq(shape[-1]))
    waves = np.fft.rfft2(rng.standard_normal(shape)) / (number + 0.02) ** 1.5
    return np.fft.irfft2(waves, shape[-2:])


def blurred(fields, km, lat, degrees):
    """Half the power is left at this wavelength, in every direction."""
    sigma = km * np.sqrt(np.log(2)) / (2 * np.pi) / (KM * degrees)
    along = gaussian_filter(fields, sigma, axes=-2, mode="wrap")
    rows = [
        gaussian_filter(along[..., row, :], sigma / np.cos(np.radians(y)), axes=-1, mode="wrap")
        for row, y in enumerate(lat)
    ]
    return np.stack(rows, axis=-2)


def measured(segments, model, reference):
    """The tables of all the steps together."""
    totals = zip(*map(segments.measure, model, reference), strict=True)
    power, variances = (np.sum(own, axis=0)[..., None] for own in totals)
    state = {"power": power, "variances": variances, "wavelengths": segments.wavelengths[:, None]}
    return Spectra({}).step_tables(state, np.zeros(1, int))


def test_a_wave_has_its_variance_at_its_wavelength():
    axis = (np.arange(64) - 31.5) / 8
    y, x = np.indices((64, 64))
    wave = 3 * np.cos(2 * np.pi * (6 * y + 8 * x) / 64) + 0.5 * y  # ten waves, on a slope
    segments = Segments.of(Grid.around(axis, axis), 8 * KM)
    found = measured(segments, wave[None], 0 * wave[None])
    power = found["spectra"]["model_power"]
    assert segments.wavelengths[power.argmax()] == pytest.approx(0.8 * KM, rel=1e-3)
    assert power.sum() / (8 * KM) == pytest.approx(4.5, rel=0.1)
    assert found["steps"]["extra"]["model_variance"][0] == pytest.approx(4.5)


@pytest.mark.parametrize("south", [0, 45])
@pytest.mark.parametrize("km", [150, 300, 600])
def test_the_scale_of_a_blur_is_found_at_any_latitude(south, km):
    lat, lon = south + np.arange(72) / 4, np.arange(512) / 4
    truth = rough(np.random.default_rng(0), 2, lat.size, lon.size)
    smooth = blurred(truth, km, lat, 0.25)
    segments = Segments.of(Grid.around(lat, lon), 2000)
    found = measured(segments, smooth, truth)["steps"]["extra"]
    assert found["effective_resolution_km"][0] == pytest.approx(km, rel=0.15)


def test_a_field_that_is_wrong_at_every_scale_counts_with_the_longest():
    axis, truth = (np.arange(64) - 31.5) / 8, rough(np.random.default_rng(0), 1, 64, 64)
    found = measured(Segments.of(Grid.around(axis, axis), 8 * KM), -truth, truth)["steps"]["extra"]
    assert found["skilful_resolution_km"][0] == pytest.approx(8 * KM, rel=1e-3)


def test_a_blurred_forecast_is_measured_and_flagged_despite_its_rmse(workspace, tmp_path):
    rng, axes = (
        np.random.default_rng(1),
        {"lat": np.arange(128) / 4 + 10, "lon": np.arange(160) / 4},
    )
    truth = rough(rng, 4, 128, 160) / 10
    misplaced = np.roll(truth, 3, axis=-1)
    models = {
        "sharp": misplaced,
        "blur200": blurred(misplaced, 200, axes["lat"], 0.25),
        "blur500": blurred(misplaced, 500, axes["lat"], 0.25),
        "faint": truth / 2,
    }
    truth[:, 100:, :30] = np.nan
    workspace.ingest("truth", daily(range(4), hfls=truth, **axes), role="reference")
    for name, values in models.items():
        workspace.ingest(name, forecast(range(4), 1, hfls=values[:, None], **axes), role="model")
    workspace.evaluate(*models, metrics="effective_resolution_km")
    found = scores(workspace, "effective_resolution_km", "model")
    assert found.pop("faint") > 1000
    assert found == pytest.approx({"sharp": 0.5 * KM, "blur200": 200, "blur500": 500}, rel=0.15)
    assert scores(workspace, "variance_ratio", "model")["sharp"] == pytest.approx(1, rel=0.05)
    workspace.figure("blurring", tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8") as file:
        findings = {row["model"]: row["finding"] for row in csv.DictReader(file)}
    assert findings["sharp"] == "Not blurred"
    assert findings["faint"].startswith("Blurred at every scale")
    assert findings["blur200"].endswith("km, although its RMSE is lower than that of sharp")


def test_a_grid_with_no_unbroken_segment_has_no_spectrum(evaluated):
    axes = {"lat": np.arange(16.0), "lon": np.arange(16.0)}
    truth = np.where(np.eye(16), np.nan, np.random.default_rng(0).normal(size=(16, 16)))
    pair = forecast([0], 1, hfls=truth, **axes), daily([0, 1], hfls=truth, **axes)
    with pytest.raises(StrandlineError, match="spectra need an even grid with 16 by 16 cells"):
        evaluated(*pair, metrics="variance_ratio")
