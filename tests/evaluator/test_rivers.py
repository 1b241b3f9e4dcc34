"""Gauges find their river cell, or are left out with a reason."""

import numpy as np
import pytest

from strandline.catalog.space import Grid, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.rivers import match_gauges

QUARTER = Grid.around(np.arange(40.125, 42, 0.25), np.arange(10.125, 12, 0.25))  # 8 by 8


def gauges(lat, lon, **attributes):
    ids = tuple("abcdefgh"[: len(lat)])
    columns = {name: np.array(values) for name, values in attributes.items()}
    return Stations(ids, np.array(lat, float), np.array(lon, float), columns)


def upstream(grid, areas):
    field = np.full(grid.shape, 100.0)
    for cell, area in areas.items():
        field[cell] = area
    return field.ravel()


def test_a_gauge_takes_the_nearby_cell_that_drains_its_area():
    areas = upstream(QUARTER, {(2, 2): 4000, (4, 3): 5500, (5, 2): 5000})
    found = match_gauges(QUARTER, gauges([40.6], [10.6], drainage_area=[5000]), areas, "auto")
    assert found.cells.tolist() == [4 * 8 + 3]  # the exact one is three cells away
    assert found.attributes == [
        {"matched_by": "area", "cell_lat": "41.125", "cell_lon": "10.875", "area_error": "0.1"}
    ]


def test_of_equally_good_cells_the_nearest_wins():
    areas = upstream(QUARTER, {(2, 1): 4500, (2, 3): 5500})
    stations = gauges([40.6, 40.6], [10.55, 10.7], drainage_area=[5000, 5000])
    assert match_gauges(QUARTER, stations, areas, "area").cells.tolist() == [17, 19]


def test_the_search_crosses_the_date_line():
    globe = Grid.around(np.arange(-85.0, 90, 10), np.arange(-175.0, 180, 10))
    stations = gauges([5], [179], drainage_area=[9000])
    found = match_gauges(globe, stations, upstream(globe, {(9, 1): 9000}), "area")
    assert found.cells.tolist() == [9 * 36 + 1]


def test_every_gauge_left_out_has_its_reason():
    areas = upstream(QUARTER, {(0, 0): 1200})
    areas.reshape(8, 8)[5:, 5:] = np.nan
    stations = gauges(
        [40.1, 40.1, 40.1, 0, np.nan, 41.9],
        [10.1, 10.1, 10.1, 0, np.nan, 11.9],
        drainage_area=[1000, 960, -999, 100, 100, 100],
    )
    found = match_gauges(QUARTER, stations, areas, "area")
    assert found.cells.tolist() == [0, -1, -1, -1, -1, -1]
    assert found.reasons == {
        "b": "no cell within 2 cells drains its 960 km2 to within 20%; the best is off by +25.0%",
        "c": "the gauge has no drainage area",
        "d": "the gauge lies outside the model's grid",
        "e": "the gauge has no position",
        "f": "no river lies within 2 cells",
    }


def test_an_allocation_is_used_within_its_limits():
    stations = gauges(
        [40.1] * 5,
        [10.1] * 5,
        drainage_area=[3000, np.nan, 2999, 5000, 5000],
        cama_lat_15min=[40.375, 40.125, 40.375, 40.375, -9999],
        cama_lon_15min=[10.375, 10.625, 10.375, 10.375, -9999],
        cama_alloc_err_15min=np.float32([-0.2, 0, 0, 0.21, -9999]),
    )
    found = match_gauges(QUARTER, stations, None, "auto")
    assert found.cells.tolist() == [9, 2, -1, -1, -1]
    assert found.attributes[0]["matched_by"] == "allocation"
    assert found.reasons == {
        "c": "its 2999 km2 are under the 3000 that the grid resolves",
        "d": "its allocation error, +21.0%, exceeds 20%",
        "e": "the gauge has no allocation on the 15-minute river map",
    }


def test_the_cell_under_a_gauge_is_taken_only_on_request():
    stations = gauges([40.6], [10.6])
    with pytest.raises(StrandlineError, match="--gauges cell"):
        match_gauges(QUARTER, stations, None, "auto")
    assert match_gauges(QUARTER, stations, None, "cell").cells.tolist() == [18]


@pytest.mark.parametrize(
    ("grid", "method", "message"),
    [
        (QUARTER, "area", "needs the model's `drainage_area`"),
        (QUARTER, "allocation", "no cama_lat_15min"),
        (Grid.around(np.arange(40.0, 43), np.arange(10.0, 13)), "allocation", "15, 6, 5, 3 or 1"),
    ],
)
def test_a_method_says_what_it_lacks(grid, method, message):
    with pytest.raises(StrandlineError, match=message):
        match_gauges(grid, gauges([40.6], [10.6]), None, method)
