"""Following an error's advice gives the right number, and nothing in a file is passed over."""

import re
import shlex

import numpy as np
import pytest

from support.files import (
    WATTS,
    everywhere,
    grid,
    intervals,
    on_grid,
    save,
    series,
    timed,
    tower,
    values,
)

DAYS = [0.5, 1.5], [[0, 1], [1, 2]]
MONTHS = [0, 31], [[0, 31], [31, 59]]
HOURS = {"units": "hours since 2001-06-01"}
_OPTION = re.compile(r"--[a-z-]+ (?:'[^']*'|[^\s,]*[^\s,.])")


def named(name, unit, numbers, time=DAYS, **attrs):
    return grid(numbers, *time, name=name, attrs={"units": unit, **attrs})


def masked(data):
    return data.assign(mask=(("lat", "lon"), [[1, 0], [0, 0]]))


def mean(field):
    return np.nanmean(values(field))


def first_time(field):
    return intervals(field)[0][0]


UPWARD = {"standard_name": "surface_upward_latent_heat_flux"}
DOWNWARD = {"standard_name": "surface_downward_latent_heat_flux"}
PEAK = named(
    "sfcWindmax", "m s-1", [9, 11], standard_name="wind_speed", cell_methods="time: maximum"
)
UNEVEN = named("le", "W m-2", [10, 30], **UPWARD)
UNEVEN["le"].values *= [[1, 2], [2, 2]]

LEVELS = timed(
    on_grid(
        {"so": (("time", "depth", "lat", "lon"), everywhere([[7, 8]]), {"units": "1e-3"})},
        depth=[5.0, 50],
    ),
    [15],
    [[0, 31]],
)

# The files, which of the message's options to give, what only the user knows, and the result.
CASES = {
    "a maximum under its own id": (PEAK, [0], {}, series, [9, 11]),
    "a maximum all the same": (PEAK, [1], {}, series, [9, 11]),
    "a state at the month's end": (
        named("snw", "mm", [31, 59], MONTHS, cell_methods="time: end"),
        [0],
        {},
        first_time,
        "2001-02-01",
    ),
    "local time": (
        tower([1, 2], [0, 1], **HOURS, coordinate="LOC"),
        [0],
        {"HOURS": "10"},
        first_time,
        "2001-05-31 14:00",
    ),
    "a zone with summer time": (
        tower([1, 2], [0, 1], **HOURS, time_zone="Europe/Oslo"),
        [0],
        {"HOURS": "2"},
        first_time,
        "2001-05-31 22:00",
    ),
    "files read by two rules": (
        [tower([1, 2], [0, 1], [[0, 1], [1, 2]], **HOURS), tower([3, 4], [2, 3], **HOURS)],
        [0],
        {},
        series,
        [1, 2, 3, 4],
    ),
    "means with no bounds": (
        grid([1, 2], [1, 2], attrs=WATTS | {"cell_methods": "time: mean"}, **HOURS),
        [0],
        {"start": "end"},
        first_time,
        "2001-06-01",
    ),
    "a lone mean": (
        grid([1], [40], attrs=WATTS | {"cell_methods": "time: mean"}),
        [0],
        {"hour": "month"},
        first_time,
        "2001-02-01",
    ),
    "an unknown calendar": (
        grid([1, 2], [59, 60], calendar="none"),
        [0],
        {"standard": "360_day"},
        first_time,
        "2001-02-30",
    ),
    "files that differ": ([grid([1, 2], [0, 1]), grid([5, 6], [1, 2])], [0], {}, series, [1, 5, 6]),
    "a summed rate": (
        named("pr", "mm/day", [31, 84], MONTHS, cell_methods="time: sum"),
        [0],
        {"precipitation=UNIT": "precipitation=mm/step"},
        series,
        [1, 3],
    ),
    "levels with no unit": (LEVELS, [0], {"m": "cm"}, lambda field: field.depths, [0.05, 0.5]),
    "another dimension": (LEVELS.rename(depth="band"), [0], {}, series, [7]),
    "a fill": (named("swh", "m", [2, 99]), [0], {}, mean, 2),
    "a converted fill": (named("discharge", "m3 s-1", [2, -28316.818]), [0], {}, mean, 2),
    "a real -999": (named("discharge", "m3 s-1", [1, -999]), [1], {}, mean, -499),
    "a fraction": (named("siconc", "percent", [0.5, 1]), [0], {}, mean, 0.75),
    "a real 1%": (named("siconc", "percent", [0.5, 1]), [1], {}, mean, 0.0075),
    "a sign": (named("mrro", "kg m-2 s-1", [-1 / 86400, -3 / 86400]), [0, 1], {}, mean, 2),
    "a sign of totals": (
        named("pr", "mm", [-31, -84], MONTHS, cell_methods="time: sum"),
        [0, 1, 2],
        {},
        series,
        [1, 3],
    ),
    "a mask": (masked(UNEVEN), [0, 1], {}, mean, 20),
    "a mask of no bearing": (masked(UNEVEN), [2], {}, mean, 35),
    "a mask on a flux counted downward": (
        masked(named("le", "W m-2", [-10, -30], **DOWNWARD)),
        [0, 1],
        {},
        mean,
        20,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_advice_gives_the_right_number(cli, workspace, tmp_path, case):
    files, chosen, known, measure, expected = CASES[case]
    for number, data in enumerate(files if isinstance(files, list) else [files]):
        save(data, tmp_path / "in" / f"200{number}0000.nc")
    ingest = "ingest", "it", tmp_path / "in", "--role", "model"
    reason = cli(*ingest, exit_code=2).output.strip().splitlines()[-1]
    options = _OPTION.findall(reason)
    words = shlex.split(" ".join(options[at] for at in chosen))
    cli(*ingest, *(known.get(word, word) for word in words))
    dataset = workspace._open("it")
    assert measure(dataset.fields(dataset.variables[0])[0]) == pytest.approx(expected)


def _with_attributes(**attrs):
    return lambda data, _: data.assign(tas=data["tas"].assign_attrs(attrs))


def _with_time(**attrs):
    return lambda data, _: data.assign_coords(time=data["time"].assign_attrs(attrs))


def _with_companion(name, good, bad, **attrs):
    def add(data, is_bad):
        return data.assign(
            {name: (data["tas"].dims, np.where(is_bad, bad, good).astype("i1"), attrs)}
        )

    return add


def _with_scalar(name, value, **attrs):
    return lambda data, _: data.assign_coords({name: ((), value, attrs)})


STOPS = "stops"
# Each addition to a clean file, and what it must do: stop, blank the bad values, or move the times.
ADDITIONS = [
    (_with_attributes(cell_methods="time :  median"), STOPS),
    (_with_attributes(cell_methods="area: maximum"), STOPS),
    (_with_attributes(cell_methods="area: mean where trees"), STOPS),
    (_with_attributes(GRIB_typeOfLevel="isobaricInhPa"), STOPS),
    (_with_scalar("level", 850.0, units="hPa"), STOPS),
    (_with_scalar("height", 8000.0, units="cm"), STOPS),
    (_with_scalar("quantile", 0.9), STOPS),
    (_with_scalar("pft", 3), STOPS),
    (_with_scalar("type", "crops", standard_name="area_type"), STOPS),
    (_with_time(long_name="local standard time"), STOPS),
    (_with_time(time_zone="AEST"), STOPS),
    (_with_time(time_zone="UTC-5"), 5),
    (lambda data, _: data.assign_attrs(Timezone="Asia/Tokyo"), -9),
    (lambda data, _: data.assign(timezone=((), "CET")), STOPS),
    (_with_companion("valid_mask", 1, 0), STOPS),
    (_with_companion("tas_flag", 0, 3), STOPS),
    (
        _with_companion("tas_qc", 1, 4, flag_values=[1, 4], flag_meanings="good_data bad_data"),
        "blanks",
    ),
]


@pytest.mark.parametrize("seed", range(len(ADDITIONS)))
def test_a_meaningful_addition_to_a_clean_file_is_never_ignored(cli, workspace, tmp_path, seed):
    random, (add, effect) = np.random.default_rng(seed), ADDITIONS[seed]
    steps = random.integers(3, 9)
    hours = random.choice([1, 3, 6]) * np.arange(steps + 1)
    bounds = np.c_[hours[:-1], hours[1:]] if random.integers(2) else None
    clean = grid(np.zeros(steps), hours[:-1], bounds, name="tas", attrs={"units": "K"}, **HOURS)
    clean["tas"].values[:] = truth = random.normal(285, 5, (steps, 2, 2))
    is_bad = random.permutation(truth.size).reshape(truth.shape) < 3
    path = tmp_path / random.choice(["a.nc", "a.zarr"])
    options = {"zarr_format": 2} if path.suffix == ".zarr" else {}
    ingest = "ingest", "it", save(add(clean, is_bad), path, **options), "--role", "reference"
    if effect == STOPS:
        assert re.search(r"--(variable '|utc-offset|set )", cli(*ingest, exit_code=2).output)
        return
    cli(*ingest)
    [field] = workspace._open("it").fields("air_temperature")
    expected = np.where(is_bad & (effect == "blanks"), np.nan, truth)
    assert values(field).ravel() == pytest.approx(expected.ravel(), nan_ok=True)
    midnight = np.datetime64("2001-06-01", "s").astype(int)
    shift = 0 if effect == "blanks" else effect
    assert field.parts[0].time.start.tolist() == (midnight + 3600 * (hours[:-1] + shift)).tolist()
