"""A few columns of a large text table that a program wrote, parsed by Arrow."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from strandline.catalog.io.tables.heading import Heading
from strandline.catalog.io.tables.table import TEXT, Texts


def regular_columns(
    path: Path, heading: Heading, skipped_lines: int, positions: Sequence[int]
) -> dict[int, Texts] | None:
    """None unless every line is a full row of data with no quotes."""
    wanted = [str(position) for position in sorted({0, 1, *positions})]
    names = [str(position) for position in range(len(heading.cells))]
    try:
        with csv.open_csv(
            path,
            csv.ReadOptions(skip_rows=skipped_lines, column_names=names, use_threads=False),
            csv.ParseOptions(
                delimiter=heading.separator, quote_char=False, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())
            ),
        ) as reader:
            table = reader.read_all()
    except pa.ArrowInvalid:
        return None
    columns = {
        int(name): np.strings.strip(np.array(table[name].to_pylist(), TEXT)) for name in wanted
    }
    first = columns[0]
    is_odd = (first == "") | (first == heading.cells[0]) | np.strings.startswith(first, "#")
    has_quotes = any((np.strings.find(cells, '"') >= 0).any() for cells in columns.values())
    return None if has_quotes or (is_odd | (columns[1] == "")).any() else columns
