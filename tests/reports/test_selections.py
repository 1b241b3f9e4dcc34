from types import SimpleNamespace

import numpy as np
import pyarrow as pa

from strandline.reports import selections
from strandline.reports.charts.colour_scale import ColourScale
from strandline.reports.figure import Figure
from strandline.reports.style import Style


def test_rows_that_come_in_parts_and_wait_compressed_keep_their_order(monkeypatch):
    monkeypatch.setattr(selections, "LONG", 2)
    rows = pa.table({"metric": pa.array(list("babab")).dictionary_encode(), "value": range(5)})
    found = selections.selections(
        Figure("name", "Title", "", by=("metric",)),
        [rows[:2], rows[2:]],
        SimpleNamespace(sort_key=lambda name, value, prefer: value),
    )
    assert [(one.key["metric"], one.rows["value"].to_pylist()) for one in found] == [
        ("a", [1, 3]),
        ("b", [0, 2, 4]),
    ]


def test_colours_do_not_depend_on_the_order_of_rows():
    values = np.tile([0.0, 10.0], 30_000)
    for ordered in (values, np.sort(values)):
        scale = ColourScale.fit(ordered, {}, Style())
        assert (scale.low, scale.high) == (0, 10)
