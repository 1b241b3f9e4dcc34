"""Run the figures' queries over the warehouse's views and the relations in relations/."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from string import Template
from textwrap import indent

import duckdb
import pyarrow as pa

from strandline.common.errors import StrandlineError
from strandline.common.schema import TABLES
from strandline.reports.detail import Detail
from strandline.reports.figure import Figure
from strandline.reports.scope import Scope
from strandline.warehouse.regions.region_sets import WHOLE
from strandline.warehouse.sql_text import exact_pattern, literal, literals, words
from strandline.warehouse.storage.store import Warehouse
from strandline.warehouse.views import all_views

ROWS_AT_ONCE = 500_000
LARGE_TABLES = ("points", "seasons", "blocks", "series", "matchups", "drivers")


@cache
def relations() -> dict[str, str]:
    """Queries that several figures build on, by name."""
    return {
        file.name.removesuffix(".sql"): file.read_text(encoding="utf-8")
        for file in (files(__package__) / "relations").iterdir()
    }


class QueryRunner:
    """`computed` holds the relations that come from statistical tests rather than from SQL."""

    def __init__(
        self,
        warehouse: Warehouse,
        figures: Iterable[Figure],
        computed: Mapping[str, Callable[[Detail], pa.Table]],
    ) -> None:
        named = {name for figure in figures for name in _names(whole_query(figure, {}))}
        self._warehouse, self._computed = warehouse, computed
        self._tester = ThreadPoolExecutor(1)
        self._tested: dict[str, Future[pa.Table]] = {}
        self._connection = warehouse.connect(" ".join([*named, "runs", "regions"]))
        self._scope: Scope | None = None
        self._made: set[str] = set()
        # Every view joins `runs`, so it is read once and not by each query.
        self._connection.execute("""
            SET parquet_metadata_cache = true;
            SET memory_limit = '1.5GB';
            SET streaming_buffer_size = '64MB';
            CREATE TEMP TABLE all_runs AS FROM runs;
            CREATE OR REPLACE VIEW runs AS FROM all_runs""")

    def places(self, run_ids: Sequence[str]) -> dict[str, int]:
        """How many rows of cells or stations each run has."""
        counts = f"SELECT run_id, count(*) FROM ({self._warehouse.source('points', run_ids)})"
        return dict(self._connection.execute(f"{counts} GROUP BY run_id").fetchall())

    def region_sets(self) -> list[str]:
        found = self._connection.execute("SELECT DISTINCT region_set FROM regions").fetchall()
        return [*(name for (name,) in found), WHOLE]

    def reads_places(self, figure: Figure, scope: Scope) -> bool:
        """Whether it reads a table of these runs that grows with their cells or stations."""
        tables = _tables(_names(whole_query(figure, {}))).intersection(LARGE_TABLES)
        return any(self._has(scope, table) for table in tables)

    def _has(self, scope: Scope, table: str) -> bool:
        layout = self._warehouse.layout
        return any(layout.file(run["run_id"], table).exists() for run in scope.runs)

    def start_tests(self, figures: Iterable[Figure], scope: Scope) -> None:
        """Compute the relations that these figures will need, while other queries run."""
        for figure in figures:
            if (names := _names(whole_query(figure, {}))) & scope.left_out():
                continue
            for name, compute in self._computed.items():
                if name in names and name not in self._tested:
                    self._tested[name] = self._tester.submit(compute, scope.detail)

    def computed_for(self, figure: Figure) -> dict[str, pa.Table]:
        """Of a figure whose tests were started."""
        names = _names(whole_query(figure, {}))
        return {name: self._tested[name].result() for name in self._computed if name in names}

    def rows(self, figure: Figure, scope: Scope) -> Iterator[pa.Table]:
        """In parts, of which none is empty. Read them all before the next query."""
        if _names(whole_query(figure, {})) & scope.left_out():
            return  # DuckDB would compute it all, and then keep none
        if figure.needs and not self._has(scope, figure.needs):
            return
        self.start_tests([figure], scope)
        for name, table in self.computed_for(figure).items():
            self._connection.register(name, table)
        try:
            if scope is not self._scope:
                self._enter(scope)
            result = self._run(figure, scope.placeholders())
            for column in figure.selectors:
                if column not in result.columns:
                    raise StrandlineError(
                        f"The query of the figure {figure.name} gives no {column!r}."
                    )
            for batch in filter(len, result.to_arrow_reader(ROWS_AT_ONCE)):
                yield pa.Table.from_batches([batch])
        except (duckdb.Error, OSError) as error:  # Arrow gives DuckDB's errors as OSError
            raise StrandlineError(
                f"The query of the figure {figure.name} failed: {error}"
            ) from error

    def release(self) -> None:
        """Drop the relations that the last scope's figures shared."""
        while self._made:
            self._connection.execute(f"DROP TABLE {self._made.pop()}")

    def _enter(self, scope: Scope) -> None:
        """From now on, the views of detail open only the files of these runs."""
        layout, cases = self._warehouse.layout, []
        for table in TABLES:
            own = filter(Path.exists, (layout.file(run["run_id"], table) for run in scope.runs))
            # DuckDB plans its joins by the size of the first file, so the empty one comes last.
            listed = literals(map(exact_pattern, [*own, layout.empty(table)]))
            cases.append(f"WHEN 'runs/*/{table}.parquet' THEN {listed}")
        root = literal(f"{exact_pattern(layout.root)}/")
        self._connection.execute(f"""
            CREATE OR REPLACE MACRO workspace_glob(pattern) AS
                CASE pattern {" ".join(cases)} ELSE [{root} || pattern] END""")
        self._scope = scope
        self.release()

    def _run(self, figure: Figure, values: Mapping[str, str]) -> duckdb.DuckDBPyRelation:
        query = _filled(figure.query, values)
        statements = self._connection.extract_statements(query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise StrandlineError(f"The query of the figure {figure.name} must be one SELECT.")
        for name in _used(figure.query):
            if name not in self._made:
                relation = _filled(relations()[name], values)
                self._connection.execute(f"CREATE TEMP TABLE {name} AS {relation}")
                self._made.add(name)
        return self._connection.sql(query)


def whole_query(figure: Figure, values: Mapping[str, str]) -> str:
    """The figure's query with the relations that it uses, as `strandline sql` takes it."""
    query = _filled(figure.query, values).strip().rstrip(";")
    used = [
        f"{name} AS (\n{indent(_filled(relations()[name], values).strip(), '    ')}\n)"
        for name in _used(figure.query)
    ]
    return f"WITH {', '.join(used)}\nFROM (\n{indent(query, '    ')}\n)" if used else query


def placeholders_in(figure: Figure) -> set[str]:
    return set(Template(whole_query(figure, {})).get_identifiers())


def _tables(names: set[str]) -> set[str]:
    """The stored tables that the views among these names read."""
    found = {table for table in TABLES if f"stored_{table}" in names}
    return found.union(*map(_tables_of_view, all_views().keys() & names))


@cache
def _tables_of_view(name: str) -> set[str]:
    query = all_views()[name].query()
    return set(re.findall(r"runs/\*/(\w+)\.parquet", query)) | _tables(words(query) - {name})


def _filled(query: str, values: Mapping[str, str]) -> str:
    return Template(query).safe_substitute(values)


@lru_cache(maxsize=512)
def _names(query: str) -> set[str]:
    return words(re.sub(r"--.*", "", query))


def _used(query: str) -> Sequence[str]:
    """The relations that a query needs, each after those that it needs itself."""

    def visit(text: str) -> Iterator[str]:
        for name in sorted(_names(text) & relations().keys()):
            yield from visit(relations()[name])
            yield name

    return list(dict.fromkeys(visit(query)))
