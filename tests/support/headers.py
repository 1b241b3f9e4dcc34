"""File headers for the registry's tests, and the values that their recipes give."""

import numpy as np

from strandline.catalog.calendars import month_start
from strandline.catalog.io.raw import RawVariable
from strandline.catalog.registry import Registry
from strandline.catalog.registry.matching import match_variables
from strandline.catalog.time_axis import TimeAxis


def header(variables):
    """From names to a unit, or to attributes that may hold `sizes` by dimension."""
    found = {}
    for name, given in variables.items():
        attrs = {"units": given} if isinstance(given, str) else dict(given)
        sizes = attrs.pop("sizes", {"time": 1})
        found[name] = RawVariable(name, tuple(sizes), tuple(sizes.values()), "float32", attrs)
    return found


def match(variables, attrs=None, path="run/file.nc", registry=None, **options):
    return match_variables(registry or Registry(), path, attrs or {}, header(variables), **options)


def reasons(variables, **options):
    """Why a file gives no variable at all."""
    found = match(variables, **options)
    assert not found.recipes
    return " ".join(found.skipped.values())


def months(year=2001, first=1, count=1, calendar="standard", length=1):
    edges = month_start(calendar, (year - 1970) * 12 + first - 1 + length * np.arange(count + 1))
    return TimeAxis(edges[:-1], edges[1:], calendar)


def value(recipe, time=None, **inputs):
    """The recipe's result for one step, from a number or an array for each input."""

    def read(name, picks):
        dims = recipe.inputs[name]
        values = np.array(inputs[name], float, ndmin=len(dims))
        return values[tuple([picks[dim]] if dim in picks else slice(None) for dim in dims)]

    return (recipe.compute(read) * recipe.scales(time or months()) + recipe.offset).item()


def own_registry(folder, text):
    (folder / "registry").mkdir(parents=True, exist_ok=True)
    (folder / "registry" / "own.yaml").write_text(text, encoding="utf-8")
    return Registry(folder)
