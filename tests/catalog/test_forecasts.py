import numpy as np
import pytest
import xarray as xr

from strandline import StrandlineError
from strandline.catalog.calendars import format_time
from support.files import (
    WATTS,
    everywhere,
    field_of,
    grid,
    intervals,
    on_grid,
    save,
    series,
    values,
)

STARTS = np.array(["2024-01-03", "2024-01-10"], "datetime64[s]")
FLUX = [[1, 2, 3], [4, 5, 6]]
FIRST_DAY = ("2024-01-03", "2024-01-04")


def forecasts(start, lead, leads, **lead_attrs):
    variables = {"hfls": ((start, lead, "lat", "lon"), everywhere(FLUX), WATTS)}
    return on_grid(variables, **{start: STARTS, lead: (lead, leads, lead_attrs)})


def issued(field):
    return [format_time("standard", part.issued) for part in field.parts]


def test_a_lead_day_index_counts_from_the_first_day(cli, workspace, tmp_path):
    data = forecasts("first_day_datetime", "lead_day_index", [0, 1, 2])
    path = save(data.transpose("lon", "lead_day_index", "lat", ...), tmp_path / "all.zarr")
    assert (
        "lead day 1 of the first is 2024-01-03" in cli("ingest", "f", path, "--role=model").stderr
    )
    field = field_of(workspace, path)
    assert issued(field) == ["2024-01-03", "2024-01-10"]
    assert intervals(field)[0] == FIRST_DAY
    assert [series(field, 0), series(field, 1)] == FLUX


def test_a_bare_lead_index_needs_an_option(workspace):
    data = forecasts("init", "lead", [1, 2, 3])
    with pytest.raises(StrandlineError, match=r"bare index.*--first-lead-day"):
        field_of(workspace, data)
    assert intervals(field_of(workspace, data, first_lead_day=0))[0] == FIRST_DAY
    assert issued(field_of(workspace, data, first_lead_day=1))[0] == "2024-01-04"


@pytest.mark.parametrize("split", ["one file", "by start", "by start and lead"])
def test_time_and_step(workspace, tmp_path, split):
    data = forecasts("time", "step", np.array([0, 6, 12], "timedelta64[h]"))
    data = data.assign_coords(valid_time=data.time + data.step)
    pieces = {
        "one file": [data],
        "by start": [data.isel(time=start) for start in (1, 0)],
        "by start and lead": [data.isel(time=i // 3, step=i % 3) for i in range(6)],
    }[split]
    for number, piece in enumerate(pieces):
        save(piece, tmp_path / "run" / f"{number}.nc")
    field = field_of(workspace, tmp_path / "run")
    assert issued(field) == ["2024-01-03", "2024-01-10"]
    assert intervals(field, 1)[2] == ("2024-01-10 12:00",) * 2
    assert [series(field, 0), series(field, 1)] == FLUX


def test_valid_times_with_a_reference_time(workspace):
    data = grid([1, 2], [1, 2], [[0, 1], [1, 2]], units="days since 2024-01-03")
    data = data.assign_coords(forecast_reference_time=STARTS[0])
    field = field_of(workspace, data)
    assert (issued(field), intervals(field)[0]) == (["2024-01-03"], FIRST_DAY)
    assert not field_of(workspace, data, forecast=False).is_forecast


def test_an_ensemble_of_an_index_with_no_position(workspace):
    data = xr.Dataset(
        {"nino": (("S", "M", "L"), np.arange(12.0).reshape(2, 3, 2))},
        {"S": STARTS, "M": [1, 2, 3], "L": ("L", [0.5, 1.5], {"units": "days"})},
    )
    field = field_of(workspace, data, variables={"nino": "nino"})
    assert (field.members, field.space.ids, intervals(field)[0]) == (3, ("series",), FIRST_DAY)
    assert values(field, 1, member=2).ravel().tolist() == [10, 11]


def test_members_in_files_of_their_own(workspace, tmp_path):
    data = forecasts("first_day_datetime", "lead_day_index", [0, 1, 2])
    for member in (0, 1):
        own = data.copy(data={"hfls": data.hfls.values + 10 * member})
        save(own.assign_coords(realization=member), tmp_path / "run" / f"{member}.nc")
    field = field_of(workspace, tmp_path / "run")
    assert field.members == 2
    assert values(field, 1, member=1)[:, 0, 0].tolist() == [14, 15, 16]


def dated_store(folder, name, flux, **coords):
    data = on_grid({"hfls": (("time", "lat", "lon"), everywhere(flux), WATTS)}, **coords)
    return save(data, folder / f"{name}.zarr", zarr_format=2)


def test_a_store_per_start_holds_lead_days_by_position(workspace, tmp_path):
    dated_store(tmp_path / "set", "20240103", [1, 2, 3], time=[0, 1, 2])
    dated_store(tmp_path / "set", "20240105", [3, 4, 5])
    assert issued(field_of(workspace, tmp_path / "set")) == ["2024-01-03", "2024-01-05"]
    reference = field_of(workspace, tmp_path / "set", role="reference")
    assert (reference.is_forecast, series(reference)) == (False, [1, 2, 3, 4, 5])
    late = dated_store(tmp_path, "glo12_rg_1d-m_fcst_R20240104", [1, 2])
    assert intervals(field_of(workspace, late))[0] == FIRST_DAY


def test_a_store_whose_dates_contradict_its_name(workspace, tmp_path):
    path = dated_store(tmp_path, "20240102", [1, 2], time=STARTS[0] + np.array([0, 86400]))
    with pytest.raises(StrandlineError, match="--first-lead-day 1 to go by the time"):
        field_of(workspace, path)
    assert intervals(field_of(workspace, path, first_lead_day=1))[0] == FIRST_DAY


def test_a_new_start_leaves_the_stamps_of_the_others(workspace, tmp_path):
    data, steps = forecasts("first_day_datetime", "lead_day_index", [0, 1, 2]), np.arange(3)
    path = save(data.isel(first_day_datetime=[0]), tmp_path / "all.zarr")
    before = field_of(workspace, path).parts[0].stamp(steps)
    save(data.isel(first_day_datetime=[1]), path, append_dim="first_day_datetime")
    first, second = workspace._open("it").fields("latent_heat")[0].parts
    assert before == first.stamp(steps) != second.stamp(steps)
    save(data, path, mode="w")
    assert workspace._open("it").fields("latent_heat")[0].parts[0].stamp(steps) != before


def test_a_start_with_no_date_is_refused(workspace):
    data = forecasts("init", "lead", [0, 6, 12], units="hours")
    data["init"] = "init", [0, np.nan], {"units": "days since 2024-01-03"}
    with pytest.raises(StrandlineError, match="start init has a missing value"):
        field_of(workspace, data)


def test_whole_days_of_lead_from_one_need_a_label(workspace):
    data = forecasts("time", "step", [24, 48, 72], units="hours")
    with pytest.raises(StrandlineError, match=r"first lead is 1 day.*--time-label"):
        field_of(workspace, data)
    assert intervals(field_of(workspace, data, time_label="end"))[0] == FIRST_DAY
    data["hfls"].attrs = WATTS | {"cell_methods": "step: point"}
    assert intervals(field_of(workspace, data))[0] == ("2024-01-04",) * 2


@pytest.mark.parametrize("leads", [[3, 6, 12], [24, 48, 96]])
def test_a_total_since_the_start_is_kept_where_the_leads_grow_apart(workspace, leads):
    data = forecasts("time", "step", leads, units="hours").rename(hfls="pr")
    data["time"] = STARTS + np.timedelta64(12, "h")
    data["pr"][:] = everywhere([leads, leads])
    data["pr"].attrs = {"units": "mm", "GRIB_stepType": "accum"}
    field = field_of(workspace, data, accumulated={"precipitation": "start"})
    assert ((field.parts[0].time.end - STARTS[0].astype(int)) // 3600 - 12).tolist() == leads
    assert series(field) == pytest.approx([24] * 3)


def test_a_forecast_month_of_1_is_the_month_of_the_start(workspace):
    data = forecasts("forecast_reference_time", "forecastMonth", [1, 2, 3], units="1")
    data["forecast_reference_time"] = np.array(["2024-01-01", "2024-02-01"], "datetime64[s]")
    assert intervals(field_of(workspace, data))[0] == ("2024-01-01", "2024-02-01")


def test_starts_that_are_bare_years_are_refused_as_such(workspace):
    data = forecasts("init", "lead", [1, 2, 3]).assign_coords(init=[1954.0, 1955.0])
    with pytest.raises(StrandlineError, match=r"its starts \(init\) are no dates"):
        field_of(workspace, data)


def test_the_first_and_last_days_of_a_season_are_its_bounds(workspace):
    days = {"Ti": ["2001-06-01", "2002-06-01"], "Tf": ["2001-08-31", "2002-08-31"]}
    edges = {name: ("time", np.array(dates, "datetime64[s]")) for name, dates in days.items()}
    time = np.array(["2001-07-16", "2002-07-16"], "datetime64[s]")
    data = on_grid(
        {"hfls": (("time", "lat", "lon"), everywhere([1, 2]), WATTS)}, time=time, **edges
    )
    assert intervals(field_of(workspace, data))[0] == ("2001-06-01", "2001-09-01")


def test_a_lead_with_a_point_width_is_the_middle_of_a_mean(workspace):
    data = forecasts("S", "L", [2.5, 5.5, 8.5], units="months", pointwidth=3.0)
    data["S"] = np.array(["2024-05-01", "2025-05-01"], "datetime64[s]")
    assert intervals(field_of(workspace, data))[0] == ("2024-06-01", "2024-09-01")
