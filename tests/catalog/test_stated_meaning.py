"""What a file says of its values in less usual ways, each of which changes the number."""

import numpy as np
import pyproj
import pytest
import xarray as xr

from strandline import StrandlineError
from support.files import (
    WATTS,
    everywhere,
    field_of,
    grid,
    intervals,
    on_grid,
    pooled,
    save,
    series,
    timed,
    tower,
    values,
)

JANUARY = [15], [[0, 31]]


@pytest.mark.parametrize(
    ("origin", "first"),
    [
        ("20010615", "2001-06-15"),
        ("20010615 06:00", "2001-06-15 06:00"),
        ("20010615T063000Z", "2001-06-15 06:30"),
        ("2001-06-15 0630", "2001-06-15 06:30"),
        ("2001-06-15 06:00:00 -6", "2001-06-15 12:00"),
        ("2001-06-15 06:00:00 0:00", "2001-06-15 06:00"),
        ("2001-6-15T6:00+0530", "2001-06-15 00:30"),
    ],
)
def test_the_origin_of_times_is_read_as_udunits_reads_it(workspace, tmp_path, origin, first):
    path = save(grid([1, 2], [0, 1], units=f"hours since {origin}"), tmp_path / "a.nc")
    assert intervals(field_of(workspace, path))[0][0] == first


@pytest.mark.parametrize("origin", ["15-06-2001", "2001-06-15 31:00", "200106"])
def test_an_origin_in_doubt_is_refused(workspace, tmp_path, origin):
    path = save(grid([1, 2], [0, 1], units=f"days since {origin}"), tmp_path / "a.nc")
    with pytest.raises(StrandlineError, match="not of the form YYYY-MM-DD"):
        field_of(workspace, path)


def rain(unit, methods, *time):
    return grid([62], *time or JANUARY, name="pr", attrs={"units": unit, "cell_methods": methods})


@pytest.mark.parametrize(
    ("methods", "per_day"),
    [
        ("time: sum", 2),
        ("area: time:sum (interval: 1 hour)", 2),
        ("time: mean within days time: sum over days", 2),
        ("time: sum within years time: mean over years", 2),
        ("time: sum within days time: mean over days", 62),
    ],
)
def test_an_amount_is_that_of_the_period_that_was_summed(workspace, methods, per_day):
    assert series(field_of(workspace, rain("mm", methods))) == pytest.approx([per_day])


def test_a_sum_that_was_then_averaged_is_in_doubt(workspace):
    with pytest.raises(StrandlineError, match="--unit precipitation=UNIT"):
        field_of(workspace, rain("mm", "time: sum time: mean"))


def test_a_summed_rate_is_a_rate_only_over_its_own_period(workspace):
    monthly = rain("mm/day", "time: sum")
    with pytest.raises(StrandlineError, match=r"a sum over 1 month, yet in 'mm/day'"):
        field_of(workspace, monthly)
    assert series(field_of(workspace, monthly, units={"precipitation": "mm/step"})) == [2]
    assert series(field_of(workspace, rain("mm/month", "time: sum"))) == [2]
    assert series(field_of(workspace, rain("mm/day", "time: sum", [0.5], [[0, 1]]))) == [62]


def at_depth(name, unit, depth, value):
    data = grid([value], *JANUARY, name=name, attrs={"units": unit})
    return data.assign_coords(depth=((), depth, {"units": "m", "positive": "down"}))


def test_a_level_that_was_picked_out_keeps_its_depth(workspace):
    column = (
        ("time", "depth", "lat", "lon"),
        everywhere([[20, 12, 8]]),
        {"units": "degC"},
    )
    depth = "depth", [0.5, 50, 150], {"units": "m"}
    model = timed(on_grid({"thetao": column}, depth=depth), *JANUARY)
    for metres, bias in ((100.0, 1), (0.49, 11)):
        scores = pooled(workspace, model, at_depth("thetao", "degC", metres, 9))
        assert scores["bias"] == pytest.approx(bias)


@pytest.mark.parametrize("is_axis", [False, True])
def test_deep_soil_is_not_the_surface_layer(workspace, is_axis):
    def soil(depth):
        data = at_depth("tsl", "K", depth, 280)
        return data.assign(tsl=data.tsl.expand_dims("depth")) if is_axis else data

    assert series(field_of(workspace, soil(0.05))) == [280]
    with pytest.raises(StrandlineError, match=r"0\.5 m.* 0 to 0\.1 m"):
        field_of(workspace, soil(0.5))


def projected(x, y, unit, mapping):
    flux = ("time", "y", "x"), np.ones((1, 2, 2)), WATTS | {"grid_mapping": "crs"}
    axes = {"x": ("x", x, {"units": unit}), "y": ("y", y, {"units": unit})}
    return timed(xr.Dataset({"hfls": flux, "crs": ((), 0, mapping)}, axes), *JANUARY)


CONIC = {
    "grid_mapping_name": "lambert_conformal_conic",
    "standard_parallel": [46.0, 49],
    "latitude_of_projection_origin": 47.5,
    "longitude_of_central_meridian": 13.0,
}


@pytest.mark.parametrize(
    ("unit", "x", "false"), [("km", 400, 400), ("km", 400, 4e5), ("m", 4e5, 4e5)]
)
def test_a_false_origin_is_in_the_unit_of_its_axis(workspace, unit, x, false):
    mapping = CONIC | {"false_easting": false, "false_northing": false}
    space = field_of(workspace, projected([x, 1.1 * x], [x, 1.1 * x], unit, mapping)).space
    assert (space.lat[0], space.lon[0]) == pytest.approx((47.5, 13))


def test_a_geostationary_grid_is_in_scanning_angles(workspace):
    height, radius, angle = 35_786_000.0, 6_378_000.0, 0.1
    mapping = {
        "grid_mapping_name": "geostationary", "perspective_point_height": height,
        "earth_radius": radius, "longitude_of_projection_origin": 0.0, "sweep_angle_axis": "x",
        "latitude_of_projection_origin": 0.0,
    }  # fmt: skip
    space = field_of(workspace, projected([0, angle], [0, 0.01], "rad", mapping)).space
    # By the law of sines, in the triangle of the satellite, the point and the Earth's centre.
    east = np.arcsin((height + radius) / radius * np.sin(angle)) - angle
    assert space.lon[1] == pytest.approx(np.degrees(east))


def test_axes_in_another_unit_are_not_taken_for_metres(workspace):
    with pytest.raises(StrandlineError, match="'ft'"):
        field_of(workspace, projected([0, 9], [0, 9], "ft", CONIC))
    feet = {"crs_wkt": pyproj.CRS("EPSG:2263").to_wkt()}
    space = field_of(workspace, projected([984_250, 1e6], [0, 9e3], "US_survey_foot", feet)).space
    assert (space.lat[0], space.lon[0]) == pytest.approx((40 + 1 / 6, -74))


@pytest.mark.parametrize(("unit", "km2"), [("mi2", 25.89988), ("ha", 0.1), ("sq km", 10), ("", 10)])
def test_a_gauge_s_area_is_converted(workspace, unit, km2):
    gauge = tower([1], *JANUARY).assign(drainage_area=((), 10.0, {"units": unit}))
    assert field_of(workspace, gauge).space.attributes["drainage_area"] == pytest.approx([km2])


def test_hectares_of_a_crop_are_a_share_of_their_cell(workspace, tmp_path):
    hectares = np.diff(np.sin(np.radians([5, 15, 25]))) * np.radians(10) * 6_371_000**2 / 1e4
    area = hectares[:, None] * [0.1, 0.3]
    crops = on_grid({"croparea": (("lat", "lon"), area, {"units": "ha"})})
    path = save(crops, tmp_path / "CROPGRIDSv1.08_maize.nc")
    share = ("lat", "lon"), np.full((2, 2), 25.0), {"units": "%"}
    model = on_grid({"maize_cropped_fraction": share}, [15.0, 35], [35.0, 55])
    assert pooled(workspace, model, path)["bias"] == pytest.approx(0.05)
    crops["croparea"][0, 0] = -1  # its mark for water
    shares = values(field_of(workspace, save(crops, path), "maize_cropped_fraction")).ravel()
    assert shares == pytest.approx([np.nan, 0.3, 0.1, 0.3], nan_ok=True)


def test_a_table_s_gap_is_no_offset_and_its_days_count_from_1(workspace, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("site,utc_offset,time,hfls (W m-2)\nA,-999,2001-01-01 12:00,1\n")
    assert intervals(field_of(workspace, path))[0][0] == "2001-01-01 12:00"
    path.write_text("year,doy,hfls (W m-2)\n2001,0,1\n2001,1,1\n")
    with pytest.raises(StrandlineError, match="line 2: its year has no day 0"):
        field_of(workspace, path)


def test_a_table_s_sensors_keep_their_depth(workspace, tmp_path):
    def sensors(unit, *depths):
        rows = [f"s{depth},2001-01-01,{depth},280\n" for depth in depths]
        (tmp_path / "a.csv").write_text("".join([f"site,date,depth ({unit}),tsl (K)\n", *rows]))
        return field_of(workspace, tmp_path / "a.csv")

    assert values(sensors("cm", 5, 10)).ravel().tolist() == [280, 280]
    with pytest.raises(StrandlineError, match=r"lies at 0\.5 m"):
        sensors("cm", 50)
    with pytest.raises(StrandlineError, match=r"from 0\.05 to 0\.5 m deep"):
        sensors("m", 0.05, 0.5)


def test_a_station_list_may_hold_only_ids_and_other_columns(workspace, tmp_path):
    (tmp_path / "list.csv").write_text("id,cama_lat_15min\nA,44.125\nB,\n")
    gauge = field_of(workspace, tower([1], *JANUARY), stations=tmp_path / "list.csv").space
    assert gauge.attributes["cama_lat_15min"].tolist() == [44.125]


@pytest.mark.parametrize("grid", ["coarser", "model", "reference"])
def test_hectares_add_up_on_a_coarser_grid_and_divide_on_a_finer(workspace, tmp_path, grid):
    hectares = np.diff(np.sin(np.radians([5, 15, 25]))) * np.radians(10) * 6_371_000**2 / 1e4
    crops = on_grid({"croparea": (("lat", "lon"), hectares[:, None] * [0.2, 0.2], {"units": "ha"})})
    km2 = ("lat", "lon"), np.full((2, 2), 0.3 * 2 * hectares.sum() / 100), {"units": "km2"}
    model = on_grid({"maize_cropped_area": km2}, [15.0, 35], [35.0, 55])
    workspace.ingest("model", model, role="model")
    workspace.ingest("crops", save(crops, tmp_path / "CROPGRIDSv1.08_maize.nc"), role="reference")
    workspace.evaluate("model", grid=grid, weights="none")
    rows = workspace.sql_arrow("select variable, unit, value from scores where metric = 'bias'")
    cell = hectares.mean() * (1 if grid == "reference" else 4)
    assert {(row["variable"], row["unit"]): row["value"] for row in rows.to_pylist()} == {
        ("maize_cropped_area", "ha"): pytest.approx(0.1 * cell),
        ("maize_cropped_fraction", "1"): pytest.approx(0.1),
    }


def air_at(*metres):
    """One air temperature for each height, of 280 K plus that height."""
    data = grid([1], *JANUARY)
    ones = xr.ones_like(data[next(name for name in data if "lat" in data[name].dims)])
    data = data.drop_vars(ones.name)
    for height in metres:
        air = (ones * (280 + height)).expand_dims({f"height{height}": [height]}, axis=1)
        data[f"air{height}"] = air.drop_attrs(deep=False).assign_attrs(
            standard_name="air_temperature", units="K"
        )
        data[f"height{height}"].attrs = {"long_name": "height", "units": "m", "positive": "up"}
    return data


def test_the_weather_at_screen_height_is_chosen_from_among_its_namesakes(workspace, tmp_path):
    path = save(air_at(0, 2, 50), tmp_path / "a.nc")
    assert series(field_of(workspace, path, "air_temperature")) == [282]


def test_two_heights_near_the_surface_are_not_chosen_between(workspace, tmp_path):
    with pytest.raises(StrandlineError, match="air2 and air10 could each be"):
        field_of(workspace, save(air_at(0, 2, 10), tmp_path / "a.nc"), "air_temperature")


def test_the_summary_says_what_an_index_picked(workspace, tmp_path, caplog):
    caplog.set_level("INFO", "strandline")
    path, picked = save(air_at(50), tmp_path / "a.nc"), {"air_temperature": "air50[height50=0]"}
    workspace.ingest("a", path, role="model", variables=picked)
    assert "is at height50 = 50 m" in caplog.text


def test_a_full_name_is_a_long_name(workspace, tmp_path):
    data = air_at(2).squeeze("height2", drop=True)
    data["air2"].attrs = {"full-name": "2 metre temperature", "units": "K"}
    assert series(field_of(workspace, save(data, tmp_path / "a.nc"), "air_temperature")) == [282]
