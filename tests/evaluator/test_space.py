import numpy as np
import pytest

from strandline import StrandlineError
from support.samples import grid, no_pairs, rows_of, score, stations

NAN = np.nan
HEAVY = 4 * 0.366025 / (0.5 + 4 * 0.366025)  # the share of 30-60 N, where the reference is 4, not 1
QUARTERS = grid([[[10, 0, 0, 28]] * 2] * 2, [-10, 10], [45, 135, 225, 315])


def steady(field, lat, lon):
    return grid([field, field], lat, lon)


def cells(workspace, column="bias"):
    rows = rows_of(workspace, f"SELECT lon, avg({column}) AS x FROM cell_metrics GROUP BY lon")
    return {row["lon"]: row["x"] for row in rows}


@pytest.mark.parametrize("lon", [-45, 315])
def test_a_station_finds_its_cell_in_either_longitude_convention(workspace, lon):
    assert score(workspace, QUARTERS, stations({"A": [0, 0]}, [5], [lon]))["bias"] == 28


def test_model_stations_meet_a_gridded_reference(workspace):
    assert score(workspace, stations({"A": [0, 0]}, [5], [50]), QUARTERS)["bias"] == -10


def test_descending_latitudes_are_put_in_order(workspace):
    model = steady([[3, 3], [1, 1]], [45, 15], [0, 10])
    reference = steady([[1, 1], [3, 3]], [15, 45], [0, 10])
    assert score(workspace, model, reference, region="-180,30,180,60")["rmse"] == 0
    rows = rows_of(workspace, "SELECT DISTINCT lat, area > 0 AS positive FROM cell_metrics")
    assert rows == [{"lat": 45, "positive": True}]


def test_a_region_may_cross_the_date_line(workspace):
    score(workspace, QUARTERS, QUARTERS, region="130,-90,-130,90")
    assert set(cells(workspace)) == {135, -135}


def test_single_and_double_precision_make_one_grid(workspace):
    lon, field = np.array([0.1, 0.2, 0.3, 0.4, 0.5]), [[[1, 2, 3, 4, 5], [NAN] * 5]]
    reference = grid(field, [0, 0.1], lon)
    scores = score(workspace, grid(field, [0, 0.1], lon.astype("f4")), reference, min_area=1)
    assert (scores["n"], scores["rmse"]) == (5, 0)
    moved = score(workspace, grid(field, [0, 0.1], lon + 0.05), reference, min_area=1)
    assert (moved["n"], moved["bias"]) == (4, pytest.approx(-0.5))


def test_regridding_averages_what_is_valid(workspace):
    fine = grid([[[1, 2], [3, NAN]]], [-0.5, 0.5], [0.5, 1.5])
    coarse = grid(np.zeros((1, 2, 2)), [0, 2], [1, 3])
    scores = score(workspace, fine, coarse)
    assert (scores["n"], scores["bias"]) == (1, pytest.approx(2))
    assert score(workspace, fine, coarse, min_area=0.75)["n"] == 1
    with no_pairs():
        score(workspace, fine, coarse, min_area=0.76)


def test_bilinear_crosses_the_seam_of_a_global_grid_only(workspace):
    target = steady(np.zeros((2, 2)), [-1, 1], [350, 360])
    score(workspace, QUARTERS, target, regrid="bilinear", grid="reference")
    assert cells(workspace) == pytest.approx({0: 19, -10: 21})
    with pytest.raises(StrandlineError, match="No place is shared"):
        score(workspace, QUARTERS.isel(lon=[0, 1]), target, regrid="bilinear", grid="reference")


def test_nearest_takes_the_containing_cell(workspace):
    target = steady(np.zeros((2, 2)), [-1, 1], [-10, 10])
    score(workspace, QUARTERS, target, regrid="nearest", grid="reference")
    assert cells(workspace) == {-10: 28, 10: 10}


def test_both_sides_move_to_a_grid_in_degrees(workspace):
    reference = QUARTERS.assign(flux=QUARTERS.flux.copy(data=np.zeros((2, 2, 4))))
    score(workspace, QUARTERS, reference, grid=60, min_area=0)
    assert cells(workspace) == pytest.approx({-150: 0, -90: 14, -30: 28, 30: 10, 90: 5, 150: 0})


@pytest.mark.parametrize(
    ("weights", "bias", "rmse"),
    [
        ("area", 1.845299, 2.093131),
        ("none", 2, 2.236068),
        ("mass", 1 + 2 * HEAVY, (1 + 8 * HEAVY) ** 0.5),
    ],
)
def test_cells_weigh_by_area_or_mass_or_equally(workspace, weights, bias, rmse):
    model = steady([[2, 2], [7, 7]], [15, 45], [0, 10])
    reference = steady([[1, 1], [4, 4]], [15, 45], [0, 10])
    scores = score(workspace, model, reference, weights=weights)
    assert (scores["bias"], scores["rmse"]) == pytest.approx((bias, rmse), abs=1e-5)
    steps = rows_of(workspace, "SELECT bias FROM step_metrics")
    assert [row["bias"] for row in steps] == pytest.approx([bias, bias], abs=1e-5)


def test_stations_join_by_id_then_by_position(workspace):
    model = stations({"a": [1, 1], "near": [2, 2], "far": [3, 3]}, [0.5, 10.005, 20.02], [0, 0, 0])
    towers = stations({"a": [0, 0], "b": [0, 0], "c": [0, 0]}, [0, 10, 20], [0, 0, 0])
    score(workspace, model, towers)
    scored = rows_of(workspace, "SELECT station, bias FROM station_metrics ORDER BY 1")
    assert scored == [{"station": "a", "bias": 1}, {"station": "b", "bias": 2}]
    left_out = rows_of(workspace, "SELECT station FROM exclusions ORDER BY 1")
    assert [row["station"] for row in left_out] == ["c", "far"]


def test_every_station_left_out_has_a_reason(workspace):
    model = steady([[1, NAN], [1, 1]], [0, 10], [0, 10])
    towers = stations(dict.fromkeys(["in", "sea", "off"], (0, 0)), [0, 0, 50], [0, 10, 0])
    assert score(workspace, model, towers)["n"] == 2
    reasons = {row["station"]: row["reason"] for row in rows_of(workspace, "FROM exclusions")}
    assert reasons.keys() == {"sea", "off"}
    assert "empty" in reasons["sea"]
    assert "outside the grid" in reasons["off"]


def test_short_records_can_be_left_out(workspace):
    towers = stations({"long": np.zeros(12), "short": [0] * 11 + [NAN]})
    model = stations({"long": np.ones(12), "short": np.ones(12)})
    assert score(workspace, model, towers, min_years=1)["n"] == 12
