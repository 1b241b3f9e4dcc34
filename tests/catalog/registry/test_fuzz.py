"""Scrambled input is either read or refused with a message."""

import json
import random
from contextlib import suppress

import pytest

from strandline.catalog.registry import Registry
from strandline.catalog.registry.formula import parse
from strandline.common.errors import StrandlineError
from strandline.compat.importers import plan_import
from strandline.compat.importers.python_formula import translate
from strandline.config.suites import load_suite
from support.headers import match, value

SEED, ROUNDS = 0, 500
ODD = ["", " ", "\0", "é", "²", "٣", "\ud7ff", "\n", "\\", "'", '"', "1e400", "9" * 30, "0", "-1"]
FORMULA = "a b c c[z=1] + - * / ^ ( ) , sum( mean( weighted( where( total( z 2 .5 < == `a` [ ] ="
UNIT = (
    "mm kg g C CO2 mol m s day month yr step W K degC % / ^ - -1 -2 2 ( ) * . e since start $ { }"
)
PYTHON = "ds['a'] ds value + - * ** ( ) .sum( .isel( .where( z= 'z' 1 if in else ; x = np.sqrt( ,"
SUITE = {
    ".nml": "&s &units / step = day , 'a' models (2) .true. ! # min_area 0.5 period \n \n &end",
    ".yaml": "step: units: conventions: levels: period: grid: day - [ ] { } , &a *a <<: ? ! \n \n",
    ".json": '{ } [ ] "step" "units" "day" : , // /* */ 1 "\\ud83d" "\\ud83d\\ude00" null \t \n',
}


def scrambled(pieces, most=9):
    chance = random.Random(SEED)
    pool = pieces.split(" ") * 4 + ODD
    for _ in range(ROUNDS):
        parts = chance.choices(pool, k=chance.randint(1, most))
        yield "".join(part + chance.choice(["", " "]) for part in parts)


def test_formulas():
    registry, computed = Registry(), 0
    file = {"a": "m", "b": "m", "c": {"units": "m", "sizes": {"time": 1, "z": 2}}}
    for text in scrambled(FORMULA, 6):
        with suppress(StrandlineError):
            assert parse(parse(text).text()) == parse(text), text
            options = {"formulas": {"snow_depth": text}, "units": {"snow_depth": "m"}}
            recipe = match(file, registry=registry, **options).recipes.get("snow_depth")
            if recipe and recipe.dims == ("time",):
                assert abs(value(recipe, a=2, b=0, c=[[1, 3]])) != float("inf"), text
                computed += 1
    assert computed > 3


@pytest.mark.parametrize("variable", ["evapotranspiration", "gpp", "air_temperature"])
def test_units(variable, capfd):
    registry = Registry()
    for text in scrambled(UNIT, 5):
        with suppress(StrandlineError):
            recipe = match({"x": text}, registry=registry, formulas={variable: "x"}).recipes[
                variable
            ]
            assert 0 < recipe.scale < float("inf"), text
    assert capfd.readouterr().err == ""


def test_python():
    translated = 0
    for text in scrambled(PYTHON, 6):
        with suppress(StrandlineError):
            translated += all(parse(formula).names() for formula in translate(text, "v"))
    assert translated > 3


@pytest.mark.parametrize("suffix", SUITE)
def test_suites(tmp_path, suffix):
    path, refused = tmp_path / f"s{suffix}", 0
    for text in scrambled(SUITE[suffix]):
        before, after = {".nml": ("&s ", ""), ".json": ('{"name": ', "}")}.get(suffix, ("", ""))
        path.write_text(before + text + after, encoding="utf-8")
        try:
            load_suite(path)
        except StrandlineError as error:
            assert str(path) in str(error), text
            refused += 1
    assert 0 < refused < ROUNDS


DATASET = {
    "root_dir": ".", "data_groupby": "single", "prefix": "a", "timezone": 1, "years": [1, 2],
    "fulllist": "", "station_matching": None, "model": "CLM5",
    "variables": {"Runoff": {"varname": "q", "varunit": "mm", "accumulated": "run", "sub_dir": "",
                             "fallbacks": [{"varname": "r", "convert": "value * 2"}]}},
}  # fmt: skip
SETUPS = [
    {
        "project": {"name": "a", "years": [1, 2], "tim_res": "Day", "grid_res": 1, "weight": "mass",
                    "lat_range": [0, 9], "regrid_backend": "cdo_remapcon", "other": 1},
        "evaluation": {"variables": ["Runoff"]}, "metrics": ["bias"],
        "reference": {"data_root": ".", "Runoff": ["r", "s"], "overrides": {"r": DATASET}},
        "simulation": {"_defaults": DATASET, "m": {"suffix": ""}}, "statistics": {"enabled": True},
    },
    {
        "metadata": {"parameters": {"p": {"default": "a"}}}, "aliases": {"x": "e"},
        "sources": {"s": {"driver": "zarr", "metadata": {"role": "model"},
                          "args": {"urlpath": "{{p}}", "xarray_kwargs": {"a": 1}}},
                    "t": {"driver": "catalog", "args": {"path": "b.yaml"}}},
        "entries": {"e": {"reader": "intake.readers.readers:PandasCSV",
                          "kwargs": {"args": ["{data(d)}"]}}},
        "data": {"d": {"kwargs": {"url": "a.csv"}}},
    },
]  # fmt: skip
WRONG = [
    None,
    True,
    -1,
    1e99,
    "",
    "x" * 300,
    "a\0",
    "~nobody0/a",
    "/a",
    "**",
    "[",
    [],
    [{}],
    {"a": []},
]


def mutated(value, chance):
    if chance.random() < 0.025:
        return chance.choice(WRONG)
    if isinstance(value, dict):
        return {key: mutated(item, chance) for key, item in value.items()}
    return [mutated(item, chance) for item in value] if isinstance(value, list) else value


def test_setups(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBENCH_HOME", str(tmp_path))
    (tmp_path / "a.nc").touch()
    chance, registry, planned = random.Random(SEED), Registry(), 0
    for _ in range(ROUNDS):
        (tmp_path / "a.json").write_text(json.dumps(mutated(chance.choice(SETUPS), chance)))
        with suppress(StrandlineError):
            planned += len(plan_import(tmp_path / "a.json", registry, None, "model", None).datasets)
    assert planned > ROUNDS / 2
