"""How the work is cut up never changes a score."""

import numpy as np
import pytest

from strandline import Workspace
from strandline.evaluator.execution import align, scratch, tiles, windows
from strandline.warehouse.storage import writing
from support.samples import close_to, edges, grid, rows_of, score, stations

DAYS = 430
STORED = [
    "SELECT metric, pooled, mean, median, n FROM scores ORDER BY metric",
    "SELECT lat, lon, n, bias, r, iav_score, phase_score FROM cell_metrics ORDER BY lat, lon",
    "SELECT station, n, bias, r FROM station_metrics ORDER BY station",
    "SELECT n, bias, valid_hash::VARCHAR FROM step_metrics ORDER BY time",
    "SELECT season, lat, lon, n, bias FROM stored_seasons ORDER BY ALL",
    "SELECT sample_id FROM runs",
]


def noise(seed, *shape):
    rng = np.random.default_rng(seed)
    values = 50 + 10 * rng.normal(size=shape)
    values[rng.random(shape) < 0.1] = np.nan
    return values


def daily_model():
    values = noise(1, DAYS, 12, 18).astype("f4")
    values[:, :3, :5] = np.nan
    values[:200, 6:, 9:] = np.nan  # points that get data only late
    time = edges("2001-01-01", DAYS, "D")
    return grid(values, np.arange(-55.0, 60, 10), np.arange(10.0, 360, 20), time)


REFERENCES = {
    "monthly": grid(noise(2, 14, 6, 9), np.arange(-47.0, 60, 20), np.arange(-155.0, 180, 40)),
    "daily": daily_model().assign(flux=lambda d: d.flux.copy(data=noise(3, DAYS, 12, 18))),
    "weekly": stations(
        dict(zip("abc", noise(4, 3, 60), strict=True)), [0, 40, -8], [10, -100, 170],
        edges("2001-01-03", 60, "7D"),
    ),
}  # fmt: skip


def assert_same_results(first, second):
    for query in STORED:
        for one, other in zip(rows_of(first, query), rows_of(second, query), strict=True):
            assert one == {name: close_to(value, 1e-11) for name, value in other.items()}, query


@pytest.mark.parametrize(
    ("chunks", "reference", "options"),
    [
        ((1, 12, 18), "monthly", {}),
        ((DAYS, 2, 18), "monthly", {}),
        ((45, 5, 7), "daily", {}),
        ((DAYS, 2, 18), "weekly", {}),
        ((45, 5, 7), "monthly", {"climatology": "month"}),
    ],
    ids=str,
)
def test_slabs_tiles_windows_and_spilling_change_nothing(
    workspace, tmp_path, monkeypatch, chunks, reference, options
):
    score(workspace, daily_model(), REFERENCES[reference], **options)

    path = tmp_path / "model.nc"
    daily_model().to_netcdf(path, encoding={"flux": {"zlib": True, "chunksizes": chunks}})
    monkeypatch.setattr(align, "SLAB_VALUES", 216 * 11)
    monkeypatch.setattr(align, "_READING_SHARE", 1e-4)
    monkeypatch.setattr(windows, "TILE_POINTS", 23)
    monkeypatch.setattr(scratch, "_ALWAYS_IN_MEMORY", 0)
    monkeypatch.setattr(writing, "ROW_GROUP", 50)
    monkeypatch.setattr(tiles, "_HELD_SHARE", 0)
    monkeypatch.setattr(windows, "_SCRATCH_BUDGETS", 2e-6 if reference == "monthly" else 2e-4)
    cut_up = Workspace(tmp_path / "cut up")
    score(cut_up, path, REFERENCES[reference], workers=2, memory="2GB", **options)
    assert_same_results(workspace, cut_up)


@pytest.mark.parametrize(
    ("share", "count", "step"), [(1e-9, 15, "week"), (2e-4, 5, "day"), (4e-4, 3, "month")]
)
def test_windows_of_a_few_months_change_nothing(
    workspace, tmp_path, monkeypatch, share, count, step
):
    options = {"step": step, "min_coverage": 0.5}
    score(workspace, daily_model(), REFERENCES["daily"], **options)

    made = []
    for name, data in (("model", daily_model()), ("reference", REFERENCES["daily"])):
        data.to_netcdf(tmp_path / f"{name}.nc", encoding={"flux": {"chunksizes": (1, 12, 18)}})
    monkeypatch.setattr(windows, "_SHORT_SHARE", share)
    monkeypatch.setattr(windows, "TILE_POINTS", 100)
    monkeypatch.setattr(tiles, "windows_of", lambda *a: made.extend(windows.windows_of(*a)) or made)
    cut_up = Workspace(tmp_path / "cut up")
    score(cut_up, tmp_path / "model.nc", tmp_path / "reference.nc", memory="2GB", **options)
    assert len(made) in (count, count - 1)  # the last days make no whole month
    assert_same_results(workspace, cut_up)


@pytest.mark.parametrize("region", ["global", "-100,-40,100,50"])
def test_a_refined_reference_equals_one_repeated_by_hand(workspace, tmp_path, monkeypatch, region):
    rng = np.random.default_rng(5)
    coarse = np.where(rng.random((24, 4, 6)) < 0.4, np.nan, 50 + rng.normal(size=(24, 4, 6)))
    lat, lon = np.arange(-82.5, 90, 15), np.arange(10.0, 360, 20)
    model = grid(50 + rng.normal(size=(24, 12, 18)), lat, lon)
    score(workspace, model, grid(coarse.repeat(3, 1).repeat(3, 2), lat, lon), region=region)
    monkeypatch.setattr(align, "SLAB_VALUES", 48)
    refined = Workspace(tmp_path / "refined")
    score(refined, model, grid(coarse, lat[1::3], lon[1::3]), grid="model", region=region)
    assert_same_results(workspace, refined)


def test_references_scored_together_equal_each_alone(workspace, tmp_path):
    workspace.ingest("model", daily_model(), role="model")
    for name, reference in REFERENCES.items():
        workspace.ingest(name, reference, role="reference")
    together = workspace.evaluate("model").set_index("reference")
    for name in REFERENCES:
        alone = workspace.evaluate("model", against=name, force=True).iloc[0]
        assert (alone.n, alone.rmse) == (together.n[name], pytest.approx(together.rmse[name]))


def test_a_model_is_read_once_for_all_references(workspace, monkeypatch):
    workspace.ingest("model", daily_model(), role="model")
    for name, reference in REFERENCES.items():
        workspace.ingest(name, reference, role="reference")
    (field,) = workspace._catalog.open(workspace._catalog.resolve("model")).fields("latent_heat")
    reader, steps_read = type(field.parts[0].read), []
    original = reader.__call__

    def counting(self, steps, *arguments, **keywords):
        slab = original(self, steps, *arguments, **keywords)
        steps_read.extend(steps if slab.values.dtype == "f4" else ())
        return slab

    monkeypatch.setattr(reader, "__call__", counting)
    workspace.evaluate("model")
    assert sorted(steps_read) == list(range(DAYS))
