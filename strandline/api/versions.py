"""Ingest many versions of a model, such as an ensemble of parameters, from one table."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from strandline.api.datasets import ingest
from strandline.api.stores import Stores
from strandline.catalog.entries.entry import split_label
from strandline.catalog.entries.files import paths_of
from strandline.catalog.io.base import naming_faults
from strandline.catalog.io.file_names import WORKBOOK_SUFFIXES
from strandline.common.errors import StrandlineError, unknown
from strandline.common.notes import note

_COLUMN = re.compile(r"\{([^{}]+)\}")


def ingest_versions(
    stores: Stores, name: str, source: Any, table: Any, tags: Mapping[str, str], **options: Any
) -> str:
    """A row's version is in the column `version`, or else the first. The others are its tags."""
    rows, paths = _rows(table), paths_of(source)
    if "@" in name:
        raise StrandlineError(f"The table names the versions, so write {name.split('@')[0]} alone.")
    key = next((column for column in rows[0] if column.lower() == "version"), next(iter(rows[0])))
    in_paths = {column for path in paths for column in _COLUMN.findall(path)}
    for column in in_paths - rows[0].keys():
        raise unknown("column", column, rows[0])
    if not in_paths:
        raise StrandlineError(
            f"Each version needs files of its own. Put a column in the path, as in runs/{{{key}}}."
        )
    labels = [f"{name}@{row[key]}" for row in rows]
    for label in labels:
        split_label(label)
        if labels.count(label) > 1:
            raise StrandlineError(f"The table has {label} twice. Give each row its own {key}.")
    for done, (label, row) in enumerate(zip(labels, rows, strict=True)):
        own = [_COLUMN.sub(partial(_cell, row), path) for path in paths]
        given = {column: cell for column, cell in row.items() if column != key and cell}
        try:
            ingest(stores, label, own, tags={**tags, **given}, quietly=done > 0, **options)
        except StrandlineError as error:
            kept = f" The {done} versions before it are ingested." if done else ""
            raise StrandlineError(f"{label}: {error}{kept}") from error
    note(f"Score them all with: strandline evaluate '{name}@*'")
    return f"{len(labels)} versions of {name}"


def _cell(row: Mapping[str, str], column: re.Match[str]) -> str:
    return row[column[1]]


def _rows(table: Any) -> list[dict[str, str]]:
    """Cells stay text, so that the version 007 keeps its zeros."""
    frame = table if isinstance(table, pd.DataFrame) else _read(Path(table).expanduser())
    frame = frame.reset_index(drop=frame.index.name is None).astype("string").fillna("")
    columns = {str(name).strip(): frame[name].str.strip().tolist() for name in frame}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if not rows:
        raise StrandlineError("The table of versions has no rows.")
    return rows


def _read(path: Path) -> pd.DataFrame:
    with naming_faults(str(path)):
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            return pd.read_excel(path, dtype=str, engine="calamine")
        if path.suffix.lower() == ".parquet":
            return pd.read_parquet(path)
        text = {"dtype": str, "encoding": "utf-8-sig", "keep_default_na": False}
        return pd.read_csv(path, sep="\t" if path.suffix.lower() == ".tsv" else ",", **text)
