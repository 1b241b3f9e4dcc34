"""Gather every figure's data and write the page.

Figures of up to 5,000 rows are kept first. Of the others, each one's first selections are kept
before any one's later ones. The page holds five digits of each value, four of a map's, and three on
a map of over 20,000 cells.
"""

import gzip
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import pyarrow as pa
from altair.utils.schemapi import debug_mode

from strandline.common.atomic import staged
from strandline.common.version import VERSION
from strandline.reports.detail import DetailRule
from strandline.reports.figure import COMPARISON, OVERVIEW, VARIABLE, Figure
from strandline.reports.page.packing import Blobs
from strandline.reports.page.queries import written_out
from strandline.reports.scope import OF_SIZE, Scope, batches, by_metrics
from strandline.reports.selections import SelectedRows, models_in, panels, selections, titles_of
from strandline.reports.source import QueryRunner, placeholders_in, whole_query
from strandline.reports.style import Style
from strandline.reports.view import View
from strandline.reports.wording import (
    CATEGORIES,
    changes_in_words,
    in_words,
    runs_in_words,
    sample_in_words,
)

DATA_BYTES = 44_000_000  # at --detail 1; with Vega and the queries, the page stays under 50 MB
FEW_ROWS = 5000  # of a figure for one variable, which then takes a small part of one map's bytes
SCRIPTS = (
    "data",
    "state",
    "elements",
    "tables",
    "charts",
    "reading",
    "maps",
    "sharing",
    "cards",
    "pages",
    "main",
)
PAGE_FACTS = {"aspect", "least_width", "most_width", "models", "panels_across", "unit"}
MORE = "For more, raise --detail, narrow with --model and --variable, or use `strandline figure`."

Offered = dict[str | None, dict[str, list[SelectedRows]]]  # by variable and figure


class Page:
    def __init__(self, source: QueryRunner, rule: DetailRule, figures: Sequence[Figure]) -> None:
        self._source, self._rule, self._figures = source, rule, figures
        self._contents, self._style, self._blobs = rule.contents, Style(), Blobs()
        self._shares_left = 1 + len(self._contents.variables)
        self._entries: dict[str, dict[str, Any]] = {}
        self._computed: dict[str, str] = {}
        self._used_facts: dict[str, set[str]] = {}
        self.notes: list[dict[str, Any]] = [
            {"variable": None, "text": text} for text in self._contents.notes
        ]

    @property
    def has_figures(self) -> bool:
        return bool(self._entries)

    def gather(self) -> None:
        """Each variable may fill an equal share of the bytes that are left.

        A query has a fixed cost, so only the figures of places are asked for batch by batch.
        The figures of no variable come last, since they wait for the statistical tests.
        """
        rule, source, whole = self._rule, self._source, Scope.of(self._rule)
        of_all, of_places, of_scores = list[Figure](), list[Figure](), list[Figure]()
        for figure in self._figures:
            if "variable" not in figure.by:
                of_all.append(figure)
            elif placeholders_in(figure) & OF_SIZE or source.reads_places(figure, whole):
                of_places.append(figure)
            else:
                of_scores.append(figure)
        source.start_tests([*of_scores, *of_all], whole)
        small: Offered = defaultdict(dict)
        for scope in by_metrics(rule):
            small |= self._offered(scope, of_scores)
        queue = [*((batch, of_places) for batch in batches(rule)), (whole, of_all)]
        with ThreadPoolExecutor(1) as ahead:  # the next queries run while these rows are packed
            coming = ahead.submit(self._offered, *queue[0])
            for index, (batch, _) in enumerate(queue, 1):
                offered = coming.result()
                if index < len(queue):
                    coming = ahead.submit(self._offered, *queue[index])
                for variable in [None] if batch is whole else batch.variables:
                    own = offered.pop(variable, {}) | small.pop(variable, {})
                    self._keep(variable, Scope.of(rule, variable), own)

    def _offered(self, scope: Scope, figures: Sequence[Figure]) -> Offered:
        offered: Offered = defaultdict(dict)
        for figure in figures:
            for one in selections(figure, self._source.rows(figure, scope), self._contents):
                offered[one.key.get("variable")].setdefault(figure.name, []).append(one)
        self._source.release()
        return offered

    def _keep(
        self, variable: str | None, scope: Scope, offered: Mapping[str, Sequence[SelectedRows]]
    ) -> None:
        """Pack what fits: small figures, then each other's first selections before later ones."""
        free = DATA_BYTES * self._rule.factor - self._blobs.size
        size_limit = self._blobs.size + free / self._shares_left
        self._shares_left -= 1
        by_name = {figure.name: figure for figure in self._figures}
        is_large = {name: _is_large(found) for name, found in offered.items()}
        queue = sorted(
            (is_large[name], rank, name, position)
            for name, found in offered.items()
            for position, rank in enumerate(_ranks(found))
        )
        packed: dict[str, dict[int, Any]] = defaultdict(dict)
        for *_, name, position in queue:
            if self._blobs.size < size_limit:
                packed[name][position] = self._pack(by_name[name], offered[name][position])
        self._blobs.flush()
        for name, kept in packed.items():
            self._entries[name]["parts"].append(
                {
                    "variable": variable,
                    "selections": self._blobs.add([kept[position] for position in sorted(kept)]),
                    "query": self._blobs.add(whole_query(by_name[name], scope.placeholders())),
                }
            )
        notes = list(scope.detail.cuts) if variable else []
        if not (variable or scope.detail.with_sources):
            notes.append(
                "only `strandline report --compare A B` says what carries a change, and tests "
                "the correlation, KGE and overall score"
            )
        if cut := [n for n in by_name if len(packed.get(n, ())) < len(offered.get(n, ()))]:
            titles = ", ".join(f"“{by_name[name].title}”" for name in cut)
            notes.append(f"some selections of {titles} are left out")
        if notes:
            text = f"To keep this report small, {'; '.join(notes)}. {MORE}"
            self.notes.append({"variable": variable, "text": text})

    def _pack(self, figure: Figure, selection: SelectedRows) -> dict[str, Any]:
        rows = selection.rows
        if figure.name not in self._entries:
            self._describe(figure)
            times = [field.name for field in rows.schema if pa.types.is_temporal(field.type)]
            self._entries[figure.name]["times"] = times
        used = self._used_facts[figure.name]
        selection = selection._replace(parts=[rows])
        titles = titles_of(selection.key, rows, self._contents)
        return {
            "key": selection.key,
            "titles": {name: text for name, text in titles.items() if text != selection.key[name]},
            "models": models_in(rows),
            "panels": [
                {
                    "name": panel.name,
                    "heading": panel.heading or panel.name,
                    "image": panel.image and self._blobs.pack_image(panel.image),
                    "facts": {name: value for name, value in panel.facts.items() if name in used},
                    "data": [[name, self._blobs.pack(data)] for name, data in panel.data.items()],
                }
                for panel in panels(figure, selection, self._contents, self._style)
            ],
        }

    def _describe(self, figure: Figure) -> None:
        view = View(self._contents.models, self._style)
        with debug_mode(False):  # validation would take seconds; `strandline figure` does it
            spec = figure.chart and figure.chart(view).to_dict(validate=False)
        spec = spec and spec | {"config": self._style.config()}
        shown = ("name", "title", "caption", "page", "section", "by", "repeat", "wide")
        self._entries[figure.name] = {name: getattr(figure, name) for name in shown}
        computed = self._source.computed_for(figure)
        for name in computed.keys() - self._computed.keys():
            self._computed[name] = self._blobs.add(written_out(computed[name]))
        self._entries[figure.name] |= {"spec": spec, "parts": [], "computed": list(computed)}
        self._used_facts[figure.name] = view.used_facts | PAGE_FACTS

    def write(self, path: Path, workspace: Path, categories: Mapping[str, str]) -> None:
        """The printed commands open `workspace`, and `categories` group the variables."""
        contents = self._contents
        figures = [self._entries[f.name] for f in self._figures if f.name in self._entries]
        order = [None, *contents.variables]
        for figure in figures:
            figure["parts"].sort(key=lambda part: order.index(part["variable"]))
        with_page = {p["variable"] for f in figures if f["page"] == VARIABLE for p in f["parts"]}
        samples = groupby(contents.runs, lambda run: (run["variable"], run["reference_label"]))
        index = {
            "figures": figures,
            "opensOn": COMPARISON if contents.is_comparison else OVERVIEW,
            "models": contents.models,
            "variables": [
                {"id": name, "title": title, "group": _group(categories.get(name, ""))}
                for name, title in contents.variables.items()
                if name in with_page
            ],
            "invented": contents.is_invented,
            "computed": self._computed,
            "workspace": {"name": workspace.absolute().name, "way": _way_to(workspace, path)},
            "samples": [_sample(list(runs)) for _, runs in samples],
            "summary": runs_in_words(contents.runs),
            "notes": self.notes,
            "options": [*contents.options, *(f"--metric={name}" for name in self._rule.metrics)],
        }
        vega = gzip.decompress((files(__package__) / "vega.js.gz").read_bytes()).decode()
        template = jinja2.Template(_read("page.html"), autoescape=True)
        with staged(path) as draft:
            template.stream(
                index=index,
                blobs=self._blobs.by_id,
                style=_read("page.css"),
                script="\n".join(_read(f"{name}.js") for name in SCRIPTS),
                vega=vega,
                made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
                version=VERSION,
            ).dump(str(draft), encoding="utf-8")


def _way_to(workspace: Path, report: Path) -> str | None:
    """From the report's folder. None if that would name other folders: a report gets published."""
    workspace, folder = workspace.absolute(), report.absolute().parent
    for steps, above in enumerate((folder, *folder.parents)):
        if above in (workspace, workspace.parent):
            return "../" * steps + quote(workspace.name) * (above != workspace) or "."
    return None


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _group(category: str) -> str:
    return CATEGORIES.get(category, in_words(category))


def _sample(runs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {
        "variable": runs[0]["variable"],
        "reference": runs[0]["reference_label"],
        "kind": runs[0]["kind"],
        "models": [run["model_label"] for run in runs],
        "findings": list(dict.fromkeys(text for run in runs for text in run["findings"])),
        "text": sample_in_words(runs),
        "changes": [
            f"{runs[0]['title']} against {runs[0]['reference_label']}: {words}"
            for words in changes_in_words(runs)
        ],
    }


def _is_large(found: Sequence[SelectedRows]) -> bool:
    parts = [part for selection in found for part in selection.parts]
    return any(isinstance(part, pa.Buffer) for part in parts) or sum(map(len, parts)) > FEW_ROWS


def _ranks(found: Sequence[SelectedRows]) -> list[int]:
    """How far down its selectors each selection lies. No reference ranks below another."""
    places: dict[str, dict[str, int]] = defaultdict(dict)
    return [
        sum(
            places[name].setdefault(value, len(places[name]))
            for name, value in selection.key.items()
            if name not in ("reference", "station")
        )
        for selection in found
    ]
