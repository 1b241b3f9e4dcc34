import numpy as np
import pytest

from strandline.evaluator.statistics import matchups
from support.ocean import daily, dates, forecast, observed, per_step, scores

KEY = ["start", "lead_day", "time", "depth"]


def floats(days, count=150):
    """Two floats. The model is 10 everywhere, and float b reads 2 too high."""
    rng = np.random.default_rng(3)
    time, which = rng.uniform(0, days, days * count), rng.integers(2, size=days * count)
    values = 10 + 2 * which + rng.normal(0, 0.1, time.size)
    names = np.array(["a", "b"])[which]
    return observed(time, depth=rng.uniform(0, 50, time.size), thetao=values, platform_id=names)


def add_starts(workspace, folder, starts):
    for start in starts:
        forecast([start], 2, depth=[0, 50], thetao=10).to_netcdf(folder / f"{start}.nc")
    if 0 in starts:
        workspace.ingest("model", folder, role="model")
    workspace.evaluate("model")
    return stored(workspace)


def stored(workspace):
    return workspace.sql("SELECT * EXCLUDE run_id FROM matchups").sort_values(KEY).values.tolist()


def test_a_row_for_each_observation_and_lead_day(score):
    model = forecast([0, 1], 2, depth=[0, 10], thetao=per_step([[1, 2], [4, 8]])[..., None])
    rows = observed(
        [0.5, 1.5, 1.5], lat=[10.1, 10.2, 50], depth=[3, 7, 7], thetao=[0.5, 1, 1],
        platform_id=["it's", "b", "off the grid"],
    )  # fmt: skip
    workspace = score(model, rows)
    found = workspace.sql("FROM matchups ORDER BY start, lead_day")
    shown = ["lead_day", "platform", "lat", "depth", "reference_value", "season", "stands_for"]
    assert found[shown].values.tolist() == [
        [1, "it's", 10.1, 3, 0.5, "DJF", 1], [2, "b", 10.2, 7, 1, "DJF", 1],
        [1, "b", 10.2, 7, 1, "DJF", 1],
    ]  # fmt: skip
    assert list(found.model_value) == pytest.approx([1, 2, 4])
    assert np.array_equal([found.start, found.time], dates([[0, 0, 1], [0.5, 1.5, 1.5]]))
    by_platform = workspace.sql("FROM platform_metrics ORDER BY platform")
    assert list(by_platform.bias) == pytest.approx([2, 0.5])
    assert list(by_platform.error_share) == pytest.approx([10 / 10.25, 0.25 / 10.25])
    by_start = workspace.sql("FROM start_metrics WHERE lead_day = 1 ORDER BY start")
    assert list(by_start.times_usual) == pytest.approx([0.5 / 1.75, 3 / 1.75])


def test_regions_are_a_query(score):
    model = forecast([0], 1, lat=[-60, 60], thetao=0)
    workspace = score(model, observed([0.5] * 3, lat=[-50, 0, 1], thetao=[1.0, 2, 4]))
    found = workspace.sql("""
        SELECT avg(error) AS bias FROM regional_matchups WHERE region_set IN ('latitude', 'global')
        GROUP BY region_set, region ORDER BY bias""")
    assert {-3, -7 / 3, -1} <= set(found.bias)


def test_a_sample_is_the_same_however_the_starts_came(workspace, tmp_path, monkeypatch, notes):
    monkeypatch.setattr(matchups, "MAX_ROWS", 500)
    (folder := tmp_path / "starts").mkdir()
    workspace.ingest("truth", rows := floats(6), role="reference")
    first = add_starts(workspace, folder, [0])
    assert len(first) == (rows.time < dates(2)).sum()
    grown = add_starts(workspace, folder, [1, 2, 3, 4])
    assert "4 of 5 starts are new" in notes.text
    workspace.evaluate("model", force=True)
    assert grown == stored(workspace)

    sample, day_one = workspace.sql("FROM matchups"), rows.thetao[rows.time < dates(5)]
    assert set(sample.stands_for) == {4}
    assert len(sample) == pytest.approx(1500 / 4, rel=0.25)
    assert scores(workspace, "n")[1] == day_one.size
    assert scores(workspace, "bias")[1] == pytest.approx(10 - float(day_one.mean()))
    on_both = sample[(sample.time >= dates(1)) & (sample.time < dates(5))]
    assert set(on_both.groupby(["time", "depth"]).size()) == {2}

    for start in range(1, 5):
        (folder / f"{start}.nc").unlink()
    assert add_starts(workspace, folder, []) == first


def test_pruned_matchups_are_made_again_with_the_next_start(workspace, tmp_path):
    (folder := tmp_path / "starts").mkdir()
    workspace.ingest("truth", observed([0.5, 2.5], thetao=9.0), role="reference")
    add_starts(workspace, folder, [0])
    workspace.prune_runs(models=["model"])
    assert not stored(workspace)
    assert len(add_starts(workspace, folder, [2])) == 2


@pytest.mark.parametrize(("format", "kept"), [("NETCDF4", 0.5), ("NETCDF3_64BIT", 0.9), (None, 0)])
def test_a_half_copied_start_waits_for_the_next_run(workspace, tmp_path, notes, format, kept):
    (folder := tmp_path / "starts").mkdir()
    workspace.ingest("truth", observed([0.5, 2.5, 4.5], thetao=9.0), role="reference")
    add_starts(workspace, folder, [0])
    forecast([4], 2, depth=[0, 50], thetao=10).to_netcdf(late := folder / "4.nc", format=format)
    whole = late.read_bytes()
    late.write_bytes(whole[: int(kept * len(whole))])
    assert len(add_starts(workspace, folder, [2])) == 2
    assert "files: 4.nc" in notes.text and "4.nc" in workspace.sql("FROM findings").message[0]
    late.write_bytes(whole)
    assert len(add_starts(workspace, folder, [])) == 3
    assert workspace.sql("FROM findings").empty


def test_a_store_that_lacks_chunks_waits_but_a_shorter_forecast_does_not(workspace, tmp_path):
    def write(start, leads):
        data, chunks = forecast([start], leads, thetao=10), {"thetao": {"chunks": (1, 1, 2, 2)}}
        data.to_zarr(tmp_path / "starts" / f"{start}.zarr", encoding=chunks, zarr_format=2)

    workspace.ingest("truth", observed([0.5, 2.5, 3.5, 4.5], thetao=9.0), role="reference")
    write(0, 2)
    write(2, 2)
    (chunk := tmp_path / "starts/2.zarr/thetao/0.1.0.0").rename(tmp_path / "late")
    workspace.ingest("model", tmp_path / "starts", role="model")
    assert len(add_starts(workspace, None, [])) == 1
    assert "2.zarr" in workspace.sql("FROM findings").message[0]
    (tmp_path / "late").rename(chunk)
    write(4, 1)
    assert len(add_starts(workspace, None, [])) == 4


def test_the_demos_bad_day_and_biased_float_stand_out(demo):
    failed = demo.check("tern", newest=1).having("failed")
    assert {finding.subject.split()[1] for finding in failed} >= {"eastward_velocity"}
    assert all(finding.subject.startswith("2024-02-22") for finding in failed)
    assert demo.check("petrel", newest=1, against=["ocean-reanalysis"]).passed
    worst = demo.sql("FROM platform_metrics WHERE variable = 'salinity' ORDER BY rmse DESC LIMIT 2")
    assert list(worst.platform) == ["float 006"] * 2
    assert list(worst.bias) == pytest.approx([-0.5] * 2, abs=0.05)


PACKED = {"dtype": "int16", "scale_factor": 0.01, "add_offset": 20.0, "_FillValue": -999}


@pytest.mark.parametrize(
    ("encoding", "absent", "read_as", "bias"),
    [
        ({"fill_value": 0.0}, ["1/0/0"], "blank", 1),
        (PACKED, ["1/0/0"], "blank", 1),
        ({}, ["1/0/0"], "blank", 1),
        ({}, ["0/0/0", "1/0/0"], None, 1),  # as land is
    ],
)
def test_absent_chunks_are_named(workspace, tmp_path, encoding, absent, read_as, bias):
    encoding = {"thetao": encoding | {"chunks": (1, 2, 2 if read_as else 1)}}
    daily([0, 1], thetao=10).to_zarr(tmp_path / "m.zarr", encoding=encoding, consolidated=False)
    for key in absent:
        (tmp_path / "m.zarr/thetao/c" / key).unlink()
    workspace.ingest("model", tmp_path / "m.zarr", role="model")
    workspace.ingest("truth", daily([0, 1], thetao=9), role="reference")
    assert workspace.evaluate("model").bias[0] == pytest.approx(bias)
    wanted = [f"model lacks chunks of thetao, which were read as {read_as}: m.zarr."]
    assert workspace.sql("FROM findings").message.tolist() == wanted * bool(read_as)
