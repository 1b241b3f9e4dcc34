"""The leaderboard and the scorecards, as relations that a figure's query can read."""

from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa

from strandline.reports.contents import Contents
from strandline.warehouse.comparison.leaderboard import rank_models
from strandline.warehouse.comparison.runs import Selection
from strandline.warehouse.comparison.scorecard import compare
from strandline.warehouse.comparison.tables import BOARD, CARD
from strandline.warehouse.storage.store import Warehouse
from strandline.warehouse.tabular import typed_table


def computed_relations(
    warehouse: Warehouse, contents: Contents
) -> dict[str, Callable[[], pa.Table | None]]:
    def in_view(models: Sequence[str]) -> Selection:
        """The overall rank and the verdicts depend on which variables take part."""
        return Selection([run["variable"] for run in contents.runs if run["model_label"] in models])

    def board(family: Sequence[str]) -> pa.Table:
        rows = rank_models(warehouse, family, selection=in_view(family))
        return _with(typed_table(rows, BOARD), family=", ".join(family))

    def card(pair: tuple[str, str]) -> pa.Table:
        rows = compare(warehouse, *pair, selection=in_view(pair)).rows
        return _with(typed_table(rows, CARD), first=pair[0], second=pair[1])

    return {
        "ranking": lambda: _stacked(map(board, _families(contents))),
        "verdicts": lambda: _stacked(map(card, contents.pairs)),
    }


def _families(contents: Contents) -> list[list[str]]:
    """The groups of models that meet on some variable: land models do not rank with ocean ones."""
    family = {model: {model} for model in contents.models}
    first: dict[tuple[str, str], str] = {}
    for run in contents.runs:
        rival = first.setdefault((run["variable"], run["reference"]), run["model_label"])
        joined = family[rival] | family[run["model_label"]]
        family |= dict.fromkeys(joined, joined)
    ordered = (tuple(m for m in contents.models if m in members) for members in family.values())
    return [list(members) for members in dict.fromkeys(ordered)]


def _with(table: pa.Table, **constants: str) -> pa.Table:
    for name, value in constants.items():
        table = table.append_column(name, pa.repeat(value, len(table)))
    return table


def _stacked(tables: Iterable[pa.Table]) -> pa.Table | None:
    listed = list(tables)
    return pa.concat_tables(listed) if listed else None
