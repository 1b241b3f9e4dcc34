"""What the API calls: a report or one figure, from a workspace's warehouse."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from strandline.common.errors import StrandlineError, unknown
from strandline.common.notes import note
from strandline.metrics import all_metrics, metric_id
from strandline.reports.choosing import choose
from strandline.reports.contents import ReportContents
from strandline.reports.detail import DetailRule
from strandline.reports.figure import Figure
from strandline.reports.library import all_figures
from strandline.reports.page.build import Page
from strandline.reports.significance import computed_relations
from strandline.reports.single import Drawing
from strandline.reports.source import QueryRunner
from strandline.reports.style import Style
from strandline.warehouse.storage.store import Warehouse

UNLIMITED = 1e9  # as a level of detail


def write_report(
    warehouse: Warehouse,
    workspace: Path,
    contents: ReportContents,
    path: Path,
    metrics: Sequence[str],
    detail: float,
    categories: Mapping[str, str],
    figures: Sequence[Figure] = (),
) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise StrandlineError(f"Cannot write {path}: end the report's name in .html.")
    if not 0 < detail <= UNLIMITED:
        raise StrandlineError("--detail is a positive number, such as 4.")
    figures = list(figures or all_figures(workspace).values())
    source = QueryRunner(warehouse, figures, computed_relations(warehouse, contents))
    page = Page(source, _rule(source, contents, metrics, detail, categories), figures)
    page.gather()
    if not page.has_figures:
        raise StrandlineError("There is no run to show. Run `strandline evaluate MODEL`.")
    page.write(path, workspace, categories)
    for text in dict.fromkeys(entry["text"] for entry in page.notes):
        note(text)


def drawing(
    warehouse: Warehouse,
    workspace: Path,
    contents: ReportContents,
    name: str,
    select: Mapping[str, object],
    metrics: Sequence[str],
    style: Style,
    categories: Mapping[str, str],
) -> Drawing:
    figures = all_figures(workspace)
    if name not in figures:
        raise unknown("figure", name, figures)
    figure = figures[name]
    wanted = {key: "" if value is None else str(value) for key, value in select.items()}
    for selector in wanted.keys() - {*figure.selectors, "model"}:
        raise unknown(f"{name} selector", selector, figure.selectors)
    source = QueryRunner(warehouse, [figure], computed_relations(warehouse, contents))
    rule = _rule(source, contents, metrics, UNLIMITED, categories)
    only = {name: value for name, value in wanted.items() if name not in figure.by}
    drawn = Drawing(figure, choose(figure, source, rule, wanted), contents, style, only)
    for text in (*(() if figure.every_version else contents.notes), *drawn.notes()):
        note(text)
    return drawn


def _rule(
    source: QueryRunner,
    contents: ReportContents,
    metrics: Sequence[str],
    factor: float,
    categories: Mapping[str, str],
) -> DetailRule:
    metrics = [*map(metric_id, metrics)]
    for metric in set(metrics) - all_metrics().keys():
        raise unknown("metric", metric, all_metrics())
    places = source.places([run["run_id"] for run in contents.runs])
    sets = sorted(source.region_sets(), key=lambda name: contents.sort_key("region_set", name))
    marine = [variable for variable, category in categories.items() if category == "ocean"]
    return DetailRule(contents, places, sets, metrics=metrics, factor=factor, marine=marine)
