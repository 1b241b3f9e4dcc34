"""Draw figures and the report."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from strandline.api.datasets import newest_version
from strandline.api.outputs import output_path
from strandline.api.stores import Stores
from strandline.common.names import one_or_many

if TYPE_CHECKING:
    import altair as alt

    from strandline.reports.contents import ReportContents


def report(
    stores: Stores,
    output: str | os.PathLike[str] | None = None,
    *,
    models: str | Sequence[str] = (),
    variables: str | Sequence[str] = (),
    metrics: str | Sequence[str] = (),
    compare: Sequence[str] | None = None,
    detail: float = 1,
) -> Path:
    """Write one offline HTML file, by default report.html in the workspace. Returns its path."""
    from strandline.reports.making import write_report

    path = output_path(stores, output).absolute() if output else stores.path / "report.html"
    contents = _contents(stores, models, variables, compare)
    categories = _categories(stores, contents)
    write_report(
        stores.warehouse, stores.path, contents, path, one_or_many(metrics), detail, categories
    )
    return path


def figure(
    stores: Stores,
    name: str,
    output: str | os.PathLike[str] | None = None,
    *,
    select: Mapping[str, object] | None = None,
    models: str | Sequence[str] = (),
    variables: str | Sequence[str] = (),
    compare: Sequence[str] | None = None,
    width: str | float | None = None,
    height: str | float | None = None,
    dpi: float = 300,
    title: str | None = None,
    limits: tuple[float, float] | None = None,
    colours: str | Sequence[str] | None = None,
    font: str | None = None,
    font_size: float = 12,
    projection: str | None = None,
    metrics: str | Sequence[str] = (),
) -> alt.TopLevelMixin | None:
    """One figure as an Altair chart; None for a table."""
    from strandline.reports.export import fit, pixels, save
    from strandline.reports.making import drawing
    from strandline.reports.style import Style

    size = pixels(width, "--width"), pixels(height, "--height")
    style = Style(title, limits, colours, font, font_size, projection)
    contents = _contents(stores, models, variables, compare)
    drawn = drawing(
        stores.warehouse, stores.path, contents, name, select or {}, one_or_many(metrics), style,
        _categories(stores, contents),
    )  # fmt: skip
    chart = fit(drawn, *size) if drawn.figure.chart else None
    if output:
        output_path(stores, Path(output).with_suffix(".csv"))  # its data go beside it
        save(chart, drawn.rows, output_path(stores, output), *size, dpi)
    return chart


def figure_rows(stores: Stores) -> list[dict[str, str]]:
    """The built-in figures and those of plug-ins and of the workspace, with their selectors."""
    from strandline.reports.library import all_figures

    return [
        {"name": f.name, "title": f.title, "selectors": ", ".join(f.selectors)}
        for f in all_figures(stores.path).values()
    ]


def _categories(stores: Stores, contents: ReportContents) -> dict[str, str]:
    """By variable. A derived one has that of its first input."""
    from strandline.catalog.registry import Registry
    from strandline.evaluator.variables import inputs_of

    known = Registry(stores.path).definitions()
    categories = {one.variable.id: one.category for one in known}
    for derived in contents.variables.keys() - categories.keys():
        categories[derived] = categories.get(next(iter(inputs_of(derived)), ""), "")
    return categories


def _contents(
    stores: Stores,
    models: str | Sequence[str],
    variables: str | Sequence[str],
    compare: Sequence[str] | None,
) -> ReportContents:
    from strandline.api.staleness import stale_runs
    from strandline.reports.contents import ReportContents

    named, pair = (
        [newest_version(stores, name) for name in one_or_many(names)]
        for names in (models, compare or ())
    )
    find_stale = partial(stale_runs, stores.catalog, stores.warehouse)
    return ReportContents(stores.warehouse, named, one_or_many(variables), pair, find_stale)
