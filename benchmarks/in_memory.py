"""CPU time of `score` and `Objective` beside xskillscore, scores and HydroErr.

    python benchmarks/in_memory.py [--large]

It takes under a minute. `--large` adds 40 million values, and a few minutes.

Each library gives the bias, mae, rmse and r of every place and of all pairs, as far as it can, and
`score` gives its whole default set. `Objective` gives the median KGE. The numbers must agree.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import HydroErr
import numpy as np
import scores
import xarray as xr
import xskillscore
from tabulate import tabulate

import strandline

SIZES = {"4 gauges": (1096, 4), "1 million": (365, 40, 72), "10 million": (1096, 72, 128)}
LARGE = {"40 million": (1096, 144, 256)}
METRICS = ("bias", "mae", "rmse", "r")
Results = dict[str, tuple[float, Any]]  # each metric pooled, and by place


def sides(shape: tuple[int, ...]) -> tuple[xr.DataArray, xr.DataArray]:
    """Daily values, of which the reference lacks one in twenty."""
    random = np.random.default_rng(0)
    coords: dict[str, Any] = {"time": xr.date_range("2001-01-01", periods=shape[0])}
    if len(shape) == 2:
        coords["station"] = [f"gauge{number}" for number in range(shape[1])]
    else:
        coords |= {"lat": np.linspace(-60, 60, shape[1]), "lon": np.linspace(-170, 170, shape[2])}
    reference = 80 + 10 * random.standard_normal(shape, np.float32)
    model = reference + 2 + 5 * random.standard_normal(shape, np.float32)
    reference[random.random(shape, np.float32) < 0.05] = np.nan
    about = {"units": "W m-2", "cell_methods": "time: mean"}
    return tuple(xr.DataArray(own, coords, name="hfls", attrs=about) for own in (model, reference))


def by_strandline(model: xr.DataArray, reference: xr.DataArray) -> Results:
    result = strandline.score(model, reference, weights="none")
    pooled, maps = result.scores.set_index("metric").pooled, result.maps()
    return {name: (pooled[name], maps[name].values) for name in METRICS}


def by_xskillscore(model: xr.DataArray, reference: xr.DataArray) -> Results:
    functions = xskillscore.me, xskillscore.mae, xskillscore.rmse, xskillscore.pearson_r
    return {
        name: (f(model, reference, skipna=True), f(model, reference, "time", skipna=True))
        for name, f in zip(METRICS, functions, strict=True)
    }


def by_scores(model: xr.DataArray, reference: xr.DataArray) -> Results:
    own = scores.continuous
    functions = own.additive_bias, own.mae, own.rmse, own.correlation.pearsonr
    return {
        name: (f(model, reference), f(model, reference, reduce_dims="time"))
        for name, f in zip(METRICS, functions, strict=True)
    }


def series(model: xr.DataArray, reference: xr.DataArray) -> list[tuple[Any, Any]]:
    """Each place's pairs. HydroErr takes one series at a time, and warns of each gap."""
    both = zip(*(side.values.reshape(len(side), -1).T for side in (model, reference)), strict=True)
    return [(s[o == o].astype(float), o[o == o].astype(float)) for s, o in both]


def by_hydroerr(model: xr.DataArray, reference: xr.DataArray) -> Results:
    functions, pairs = (
        (HydroErr.me, HydroErr.mae, HydroErr.rmse, HydroErr.pearson_r),
        series(model, reference),
    )
    whole = [np.concatenate(side) for side in zip(*pairs, strict=True)]
    return {
        name: (f(*whole), np.reshape([f(*own) for own in pairs], model.shape[1:]))
        for name, f in zip(METRICS, functions, strict=True)
    }


def timed(function: Callable[..., Any], *arguments: Any, repeats: int) -> tuple[float, Any]:
    """The least CPU time of some calls, in ms, and their result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function(*arguments)
        times.append(1000 * (time.process_time() - start))
    return min(times), result


def measure(model: xr.DataArray, reference: xr.DataArray) -> dict[str, float]:
    repeats = 2 if model.size > 100_000 else 20
    row, ours = {}, None
    for name, function in (("score", by_strandline), ("xskillscore", by_xskillscore),
                           ("scores", by_scores), ("HydroErr", by_hydroerr)):  # fmt: skip
        row[name], found = timed(function, model, reference, repeats=min(repeats, 3))
        ours = ours or found
        for metric in METRICS:
            for own, expected in zip(ours[metric], found[metric], strict=True):
                np.testing.assert_allclose(own, expected, 1e-3, err_msg=f"{name}, {metric}")
    medians = {
        "Objective": (strandline.Objective(model, reference, "kge"), model.values),
        "KGE by scores": (
            lambda m: scores.continuous.kge(m, reference, reduce_dims="time").median(), model,
        ),
        "KGE by HydroErr": (
            lambda m: np.median([HydroErr.kge_2009(*own) for own in series(m, reference)]), model,
        ),
    }  # fmt: skip
    values = []
    for name, call in medians.items():
        row[name], value = timed(*call, repeats=repeats)
        values.append(float(value))
    np.testing.assert_allclose(values, values[0], 1e-4)
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    sizes = SIZES | (LARGE if parser.parse_args().large else {})
    rows = [{"Values, and CPU ms": name} | measure(*sides(shape)) for name, shape in sizes.items()]
    print(tabulate(rows, "keys", "github", floatfmt=",.1f"))
