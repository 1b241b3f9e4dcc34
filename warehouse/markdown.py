"""The views, their columns and the macros as a Markdown page, from their comments."""

import tempfile
from itertools import groupby

from strandline.warehouse.database import column_comments, every_file, with_stored
from strandline.warehouse.storage.store import Warehouse


def views_markdown() -> str:
    views = with_stored(every_file)
    with tempfile.TemporaryDirectory() as folder:
        warehouse = Warehouse(folder)
        warehouse.create()
        with warehouse.connect() as connection:
            columns = list(column_comments(connection, views))
    lines = ["# Views and macros", ""]
    columns.sort(key=lambda row: row[0].startswith("stored_"))
    for name, rows in groupby(columns, key=lambda row: row[0]):
        lines += [f"## `{name}`", "", f"{views[name].comment}.", ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        for _, column, kind, comment in rows:
            meaning = (comment or "").replace("|", r"\|")
            lines.append(f"| `{column}` | {kind} | {meaning} |")
        lines.append("")
    lines += ["## Macros", "", "| Macro | Gives |", "|---|---|"]
    lines += [
        f"| `{view.name}({view.parameters})` | {view.comment} |"
        for view in views.values()
        if view.parameters is not None
    ]
    return "\n".join(lines) + "\n"
