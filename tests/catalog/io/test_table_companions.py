"""A flag, depth or zone in a table is applied, or is a stop whose advice gives the right number."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from strandline.catalog.io import open_raw
from strandline.common.errors import StrandlineError
from support.files import field_of, save, series, tower
from support.raw_files import open_text, seconds

NAN = np.nan
HOURS = pd.date_range("2001-01-13 12:00", periods=4, freq="h")
HEAT = "latent_heat (W m-2)"


def clean(**more):
    return pd.DataFrame({"time": HOURS, HEAT: [10.0, 20, 30, 40], **more})


def ingested(workspace, tmp_path, frame, variable="latent_heat", **options):
    frame.to_csv(tmp_path / "a.csv", index=False)
    return field_of(workspace, tmp_path / "a.csv", variable, **options)


def advised(message):
    """The settings that a message names, where it gives their values."""
    return dict(re.findall(r"--set (\w+)=([^\s,]*[^\s,.)])", str(message)))


@pytest.mark.parametrize("name", ["latent_heat_qc", "Latent heat flag", "QC", "quality", "le_flag"])
def test_a_flag_in_words_is_applied(tmp_path, name):
    text = clean(**{name: ["good", "", "Bad", "OK"]}).to_csv(index=False)
    assert_array_equal(open_text(tmp_path, text).read("latent_heat").ravel(), [10, 20, NAN, 40])


def test_no_companion_is_ever_passed_over(workspace, tmp_path):
    """Whatever its name and codes, the marked row goes, at once or when the codes are given."""
    choose = random.Random(0)
    names = ["flag", "QC", "qa", "mask", "valid", "is_good", "latent_heat_QC", "qc_latent_heat"]
    codes = [("1", "4"), ("0", "1"), ("1", "0"), ("A", "X"), ("TRUE", "FALSE"), ("pass", "fail")]
    for name in names:
        (good, bad), row = choose.choice(codes), choose.randrange(4)
        frame = clean(**{name: [bad if at == row else good for at in range(4)]})
        try:
            field = ingested(workspace, tmp_path, frame)
        except StrandlineError as error:
            assert name in str(error) and "good_flags" in advised(error)
            field = ingested(workspace, tmp_path, frame, settings={"good_flags": good})
        assert_array_equal(series(field), frame[HEAT].mask(frame.index == row))


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("date,001,001_flag,002\n2001-01-01,1,bad,2\n2001-01-02,3,good,4", "value", [NAN, 2, 3, 4]),
        ("date,variable,value,qc\n2001-01-01,q,1,ok\n2001-01-02,q,2,bad", "q", [1, NAN]),
        ("time,lat,lon,h,qc\n2001-01-01 01:00,1,2,3,bad\n2001-01-01 02:00,1,3,4,ok", "h", [NAN, 4]),
        ("date,q,qa\n2001-01-01,1,0.01\n2001-01-02,2,0.02", "q", [1, 2]),
    ],
)
def test_flags_in_every_layout(tmp_path, text, name, expected):
    assert_array_equal(open_text(tmp_path, text).read(name).ravel(), expected)


def test_a_flag_of_no_known_column_is_a_stop(workspace, tmp_path):
    frame = clean(wind=3.0, le_flag=[0, 0, 1, 0])
    with pytest.raises(StrandlineError, match="le_flag may be the flag of latent_heat") as stop:
        ingested(workspace, tmp_path, frame)
    assert list(series(ingested(workspace, tmp_path, frame, settings=advised(stop.value)))) == [
        10, 20, 30, 40,
    ]  # fmt: skip


def test_what_may_be_a_depth_stops_only_what_has_depth(workspace, tmp_path):
    frame = clean(**{"thetao (degC)": 5.0, "probe depth (m)": 50.0, "snow depth (m)": 0.0})
    ingested(workspace, tmp_path, frame)
    index = workspace._open("it").index
    assert "latent_heat" in index.variables
    settings = {"depth_column": advised(index.skipped["temperature"])["depth_column"]}
    field = ingested(workspace, tmp_path, frame, "temperature", settings=settings)
    assert list(depths_of(field)) == [50]


def depths_of(field):
    return field.space.attributes["depth"] if field.depths is None else field.depths


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Time (UTC)", "2001-07-13 17:00"),
        ("Time (EST)", "2001-07-13 12:00"),
        ("datetime_cest", "2001-07-13 19:00"),
        ("time [UTC+9:30]", "2001-07-14 02:30"),
        ('"Date Time, GMT-05:00"', "07/13/2001 12:00:00 PM"),
        ("time (America/New_York)", "2001-07-13 13:00"),
        ("Date,Time (PDT)", "2001/07/13,10:00"),
        ("time,tz", "2001-07-13 19:00,Europe/Berlin"),
        ("time,Time zone", "2001-07-13 12:00,EST"),
        ("time_local,when_utc", "2001-07-13 12:00,2001-07-13 17:00"),
    ],
)
def test_a_zone_in_a_heading_or_column_is_applied(tmp_path, heading, cells):
    raw = open_text(tmp_path, f"{heading},q\n{cells},1\n")
    assert raw.read("time").tolist() == seconds("2001-07-13T17:00")


@pytest.mark.parametrize("heading", ["Time (LST/LDT)", "local_time", "time (CST)"])
def test_local_time_needs_its_offset(workspace, tmp_path, heading):
    frame = clean().rename(columns={"time": heading})
    with pytest.raises(StrandlineError, match="--utc-offset"):
        ingested(workspace, tmp_path, frame)
    field = ingested(workspace, tmp_path, frame, utc_offset=-5)
    assert [field.parts[0].time.start[0]] == seconds("2001-01-13T17:00")


def test_an_offset_that_is_also_given_is_applied_once(workspace, tmp_path):
    frame = clean().rename(columns={"time": "time (EST)"})
    field = ingested(workspace, tmp_path, frame, utc_offset=-5)
    assert [field.parts[0].time.start[0]] == seconds("2001-01-13T17:00")


def test_summer_time_needs_its_zone(tmp_path):
    rows = "".join(f"2001-10-28 0{hour}:00,{at}\n" for at, hour in enumerate((0, 1, 1, 2)))
    with pytest.raises(StrandlineError, match="summer time") as stop:
        open_text(tmp_path, "Time (LST/LDT),q\n" + rows)
    raw = open_text(tmp_path, "Time (LST/LDT),q\n" + rows, **advised(stop.value))
    assert raw.read("time").tolist() == seconds(*(f"2001-10-28T0{h}:00" for h in (4, 5, 6, 7)))
    skipped = "time,tz,q\n2001-03-25 02:30,Europe/Berlin,1\n"
    with pytest.raises(StrandlineError, match="skipped this time") as stop:
        open_text(tmp_path, skipped)
    raw = open_text(tmp_path, skipped, **advised(stop.value))
    assert raw.read("time").tolist() == seconds("2001-03-25T01:30")


def test_moving_rows_keep_their_own_clocks(tmp_path):
    rows = "2001-01-01 01:00,1,2,3,1\n2001-01-01 04:00,1,3,4,2\n"
    raw = open_text(tmp_path, "time,lat,lon,h,utc_offset\n" + rows)
    assert raw.read("time").tolist() == seconds("2001-01-01T00:00", "2001-01-01T02:00")
    with pytest.raises(StrandlineError, match="--set time_zone="):
        open_text(tmp_path, "time (local),lat,lon,h,n\n" + rows)
    pd.read_csv(tmp_path / "table.csv", parse_dates=[0]).to_parquet(tmp_path / "a.parquet")
    raw = open_raw(tmp_path / "a.parquet", {"time_zone": "UTC+1"})
    assert raw.read("time").tolist() == seconds("2001-01-01T00:00", "2001-01-01T03:00")


@pytest.mark.parametrize(
    ("heading", "depth"),
    [("depth_cm", 5000), ("Sensor depth (m)", 50), ("depth (ft)", 50 / 0.3048)],
)
def test_a_sensors_depth_in_any_unit(workspace, tmp_path, heading, depth):
    frame = clean(**{"thetao (degC)": 5.0, heading: depth})
    assert list(depths_of(ingested(workspace, tmp_path, frame, "temperature"))) == pytest.approx(
        [50]
    )


def test_a_setting_that_meets_nothing_is_refused(workspace, tmp_path):
    with pytest.raises(StrandlineError, match="has a flag whose codes --set good_flags"):
        ingested(workspace, tmp_path, clean(), settings={"good_flags": "1"})
    with pytest.raises(StrandlineError, match="as --set time_zone supposes"):
        path = save(tower([1.0, 2], [0.5, 1.5]), tmp_path / "a.nc")
        field_of(workspace, path, settings={"time_zone": "UTC+1"})
