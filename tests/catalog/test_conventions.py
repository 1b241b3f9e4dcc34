"""Less usual spellings and layouts that the CF conventions allow."""

import numpy as np
import pytest
import xarray as xr

from strandline import StrandlineError
from support.files import (
    EAST,
    NORTH,
    WATTS,
    field_of,
    grid,
    intervals,
    on_grid,
    pooled,
    save,
    series,
    timed,
    values,
)

DAYS = [1, 2], [[0, 1], [1, 2]]


@pytest.mark.parametrize(
    ("methods", "kind"),
    [
        ("time: POINT", "snapshot"),
        ("time: mean (comment: of time: point samples)", "mean"),
        ("area: mean (time: constant mask) time: point (interval: 1 day)", "snapshot"),
    ],
)
def test_case_and_comments_do_not_change_a_cell_method(workspace, tmp_path, methods, kind):
    data = grid([1, 2], *DAYS, attrs=WATTS | {"cell_methods": methods})
    assert field_of(workspace, save(data, tmp_path / "a.nc")).parts[0].time.kind == kind


def test_a_cell_method_may_name_the_time_dimension(workspace, tmp_path):
    data = grid([1, 2], *DAYS, attrs=WATTS | {"cell_methods": "day: point"}).rename(time="day")
    assert field_of(workspace, save(data, tmp_path / "a.nc")).parts[0].time.kind == "snapshot"


@pytest.mark.parametrize("method", ["standard_deviation", "Variance", "range"])
def test_a_spread_is_not_taken_for_the_variable(workspace, tmp_path, method):
    named = WATTS | {"standard_name": "surface_upward_latent_heat_flux"}
    data = grid([1, 2], *DAYS, name="a", attrs=named | {"cell_methods": f"time: {method}"})
    with pytest.raises(StrandlineError, match="No variable"):
        field_of(workspace, save(data, tmp_path / "a.nc"))
    insisted = {"variables": {"latent_heat": "a"}}
    assert series(field_of(workspace, tmp_path / "a.nc", **insisted)) == [1, 2]


@pytest.mark.parametrize(
    ("units", "calendar", "first"),
    [
        ("hours after 2001-06-15", "standard", "2001-06-15"),
        ("hours from 2001-06-15 06:00", "noleap", "2001-06-15 06:00"),
        ("hours since 2001-06-15 06:00:00 -6:00", "julian", "2001-06-15 12:00"),
        ("hours since 1500-06-15 6", "standard", "1500-06-15 06:00"),
        ("hours since 20010615", "julian", "2001-06-15"),
        ("hours since 0000-01-01", "noleap", "0000-01-01"),
    ],
)
def test_an_origin_means_the_same_in_every_calendar(workspace, tmp_path, units, calendar, first):
    path = save(grid([1, 2], [0, 1], units=units, calendar=calendar), tmp_path / "a.nc")
    assert intervals(field_of(workspace, path))[0][0] == first


@pytest.mark.parametrize(
    ("origin", "calendar", "first"),
    [
        ("-4713-01-01T00:00:00Z", "julian", 2451545),  # SeaDataNet's days begin at midnight
        ("-4713-01-01 12:00", "standard", 2451544.5),
        ("-4712-01-01 12:00", "julian", 2451544.5),
    ],
)
def test_julian_day_numbers_count_real_days(workspace, tmp_path, origin, calendar, first):
    data = grid([1, 2], [first, first + 1], units=f"days since {origin}", calendar=calendar)
    assert intervals(field_of(workspace, save(data, tmp_path / "a.nc")))[0][0] == "2000-01-01"


def test_recent_years_need_no_unit(workspace, tmp_path):
    path = save(grid([1, 2, 3], [1948, 1949, 1950], units=""), tmp_path / "a.nc")
    assert intervals(field_of(workspace, path))[2] == ("1950-01-01", "1951-01-01")


@pytest.mark.parametrize(
    "attrs", [{"month_lengths": [30] * 12}, {"calendar": "utc"}, {"calendar": "none"}]
)
def test_other_calendars_are_refused_until_one_is_named(workspace, tmp_path, attrs):
    path = save(grid([1, 2], [30, 31], **attrs), tmp_path / "a.nc")
    with pytest.raises(StrandlineError, match="Give --calendar"):
        field_of(workspace, path)
    assert intervals(field_of(workspace, path, calendar="360_day"))[0][0].startswith("2001-02-01")


def test_padded_stations_may_have_their_samples_first(workspace, tmp_path):
    data = xr.Dataset(
        {"hfls": (("obs", "station"), [[1, 4], [2, 5], [3, np.nan]], WATTS)},
        {
            "time": (
                ("obs", "station"),
                [[0, 7], [1, 8], [2, np.nan]],
                {"units": "days since 2001-01-01"},
            ),
            "lat": ("station", [10, 20], NORTH),
            "lon": ("station", [30, 40], EAST),
        },
    )
    field = field_of(workspace, save(data, tmp_path / "a.nc"))
    assert [series(field, 0), series(field, 1)] == [[1, 2, 3], [4, 5]]


def gathered(numbers, index, compress="lat lon", **axes):
    data = on_grid({"hfls": (("time", "land"), [numbers], WATTS)}, **axes)
    data["land"] = "land", index, {"compress": compress}
    return timed(data, [15], [[0, 31]])


def test_gathered_cells_have_the_size_that_their_grid_gives(workspace, tmp_path):
    axes = {"lat": [20.0, 10, 0], "lon": [0.0, 10, 20]}
    data = gathered([1.0, 2, 3, 4], [0, 2, 6, 8], **axes)
    space = field_of(workspace, save(data, tmp_path / "a.nc")).space
    assert space.corner_lat[0].tolist() == [15, 15, 25, 25]
    assert space.corner_lon[1].tolist() == [15, 25, 25, 15]


def test_gathered_cells_take_their_areas_from_the_whole_grid(workspace, tmp_path):
    paths = []
    for name, numbers in (("model", [4.0, 0, 0]), ("truth", [0.0, 0, 0])):
        data = gathered(numbers, [1, 2, 3], "lon lat")
        data["cell_area"] = ("lat", "lon"), [[1.8e6, 2e5], [1.2e6, 2e5]], {"units": "km2"}
        paths.append(save(data, tmp_path / f"{name}.nc"))
    assert pooled(workspace, *paths)["bias"] == pytest.approx(4 * 6 / 8)


def test_a_reduced_grid_has_positions_of_its_own(workspace, tmp_path):
    data = gathered([1.0, 2, 3], [0, 1, 3], "rows columns")
    data = data.assign_coords(lat=("land", [0, 0, 9], NORTH), lon=("land", [5, 8, 5], EAST))
    assert field_of(workspace, save(data, tmp_path / "a.nc")).space.size == 3


def test_stations_of_one_file_keep_their_listed_years_in_local_time(workspace, tmp_path):
    data = xr.Dataset(
        {"hfls": (("time", "station"), [[1.0, 3, 5], [2, 4, 6]], WATTS)}, {"station": [*"ABC"]}
    )
    data = timed(data, [0, 1], [[0, 1], [1, 2]], units="hours since 2001-12-31 23:00")
    (tmp_path / "list.csv").write_text(
        "id,lat,lon,utc_offset,SYEAR,EYEAR\n"
        "A,1,1,9,2002,2005\nB,2,2,9,,2001\nC,3,3,9,2001,2001\nC,3,3,9,2002,2002\n"
    )
    options = {"stations": tmp_path / "list.csv", "settings": {"years": "listed"}}
    field = field_of(workspace, save(data, tmp_path / "a.nc"), **options)
    np.testing.assert_array_equal(values(field)[:, 0], [[np.nan, 3, 5], [2, np.nan, 6]])
    np.testing.assert_array_equal(values(field, points=np.array([1])).ravel(), [3, np.nan])
