"""Split a figure's rows by its selectors, and a selection's rows into panels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import pyarrow as pa

from strandline.reports.contents import ReportContents
from strandline.reports.figure import REFERENCE, Figure, Panel
from strandline.reports.rows import first_row, groups
from strandline.reports.style import Style

LONG = 100_000  # rows of a figure, from which they wait compressed
SHORT = 2000  # rows of a selection, below which that is not worth its time


class SelectedRows(NamedTuple):
    key: Mapping[str, str]
    parts: Sequence[pa.Table | pa.Buffer]

    @property
    def rows(self) -> pa.Table:
        if len(self.parts) == 1 and isinstance(self.parts[0], pa.Table):
            return self.parts[0]
        return pa.concat_tables(
            part if isinstance(part, pa.Table) else pa.ipc.open_stream(part).read_all()
            for part in self.parts
        ).combine_chunks()


def titles_of(key: Mapping[str, str], rows: pa.Table, contents: ReportContents) -> dict[str, str]:
    """A selection's values in words."""
    own = {name: f"{name}_title" for name in key if f"{name}_title" in rows.column_names}
    return contents.titles(key) | {name: rows[own[name]][0].as_py() or "" for name in own}


def models_in(rows: pa.Table) -> list[str] | None:
    """None if the rows are not by model."""
    if "model" not in rows.schema.names:
        return None
    return [model for model in rows["model"].unique().to_pylist() if model is not None]


def selections(
    figure: Figure, tables: Iterable[pa.Table], contents: ReportContents
) -> list[SelectedRows]:
    """In the order in which the selectors offer them."""
    parts, count = defaultdict(list), 0
    for table in tables:
        count += len(table)
        split = list(groups(table, figure.by))
        is_long = count > LONG and len(table) > SHORT * len(split)
        for key, rows in split:
            parts[key].append(_compressed(rows) if is_long else rows)
    found = [
        SelectedRows(dict(zip(figure.by, key, strict=True)), own) for key, own in parts.items()
    ]
    place = cache(partial(contents.sort_key, prefer=figure.prefer))
    return sorted(found, key=lambda one: [place(name, value) for name, value in one.key.items()])


def _compressed(rows: pa.Table) -> pa.Buffer:
    """A map's rows are mostly positions and names, which repeat."""
    sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_stream(sink, rows.schema, options=options) as writer:
        writer.write_table(rows)
    return sink.getvalue()


def panels(
    figure: Figure, selection: SelectedRows, contents: ReportContents, style: Style
) -> list[Panel]:
    rows, repeat = selection.rows.drop_columns(list(figure.by)), figure.repeat
    if repeat:
        made = [Panel(name, {"rows": group}) for (name,), group in groups(rows, [repeat])]
        made.sort(key=lambda panel: contents.sort_key(repeat, panel.name or "", figure.prefer))
    else:
        made = [Panel(None, {"rows": rows})]
    for panel in made:
        panel.facts = {**selection.key, **contents.facts(selection.key), **first_row(panel.rows)}
        if repeat != "model" and (present := models_in(panel.rows)):
            panel.facts["models"] = [model for model in contents.models if model in present]
            panel.facts["models_and_reference"] = [*panel.facts["models"], REFERENCE]
    if figure.prepare:
        figure.prepare(made, style)
    return made
