"""Format 2: the parts of a fingerprint become columns, and spectra and histograms tables.

It only adds, so a workspace that is half upgraded is still a whole one of format 1.
"""

import hashlib
import re
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from alembic import context

from strandline.common.atomic import staged
from strandline.common.totals import total_of

revision = "2"
down_revision = "1"

# A new run.parquet names the one that it replaced, which the list may still hold after a kill.
REPLACED = b"replaces_sha256"
# Format 1 told what a mass is of by the variable's name.
MASSES = {
    "C": "^(gpp|npp|nee|nbp|biomass)$|respiration|assimilation|carbon|methane",
    "water": "evapo|transpiration|runoff|precipitation|snow|irrigation|infiltration|recharge|water",
}
READ = ("run_id", "layer", "depth", "lead_day", "extra")
WITH_KEYS = {"steps": "time", "points": "station"}  # and the further column that is read
# Format 1 kept spectra and ranks in the column `extra`, as NAME@POSITION.
LEVEL = "layer, depth, lead_day"
ENTRIES = "unnest(map_keys(extra)) AS key, unnest(map_values(extra)) AS amount"
POSITION = "split_part(key, '@', 2)"
WRITERS = 8  # they mostly wait for the disk


def upgrade() -> None:
    workspace, durable = (context.config.attributes[key] for key in ("workspace", "durable"))
    folders = [file.parent for file in workspace.glob("runs/[!.]*/run.parquet")]
    pool = ThreadPoolExecutor(WRITERS)
    try:
        list(pool.map(lambda folder: _upgrade_run(folder, durable), folders))
    finally:
        pool.shutdown(cancel_futures=True)
    shutil.rmtree(workspace / "cache" / "merged", ignore_errors=True)


def _upgrade_run(folder: Path, durable: bool) -> None:
    """A damaged run is left as it is, so that `runs verify` still finds it."""
    listed = _checksums(folder)
    try:
        stored = (folder / "run.parquet").read_bytes()
    except FileNotFoundError:  # another process has just removed the run
        return
    try:
        header = pq.ParquetFile(pa.BufferReader(stored)).read(use_threads=False)
    except (pa.ArrowException, OSError):
        return
    replaced = (header.schema.metadata or {}).get(REPLACED, b"").decode()
    if listed and listed["run.parquet"] not in (_sha256(stored), replaced):
        return
    files = _new_tables(folder, header)
    files["run.parquet"] = stored if replaced else _with_new_columns(header, _sha256(stored))
    if listed:
        listed |= {name: _sha256(content) for name, content in files.items()}
        files["SHA256SUMS"] = "".join(f"{listed[n]}  {n}\n" for n in sorted(listed)).encode()
    for name, content in files.items():
        with staged(folder / name, folder.parent / ".staging", durable=durable) as draft:
            draft.write_bytes(content)


def _with_new_columns(header: pa.Table, replaced: str) -> bytes:
    """A fingerprint was three hashes, joined by hyphens."""
    parts = [*(header["fingerprint"][0].as_py() or "").split("-"), None]
    for name, part in zip(("reference_digest", "model_digest"), parts, strict=False):
        header = header.append_column(name, pa.array([part or None], pa.string()))
    variable = header["variable"][0].as_py()
    mass_of = next((mass for mass, names in MASSES.items() if re.search(names, variable)), "")
    header = header.append_column("mass_of", pa.array([mass_of]))
    if total := total_of(variable, header["unit"][0].as_py(), mass_of):
        header = header.append_column("total_unit", pa.array([total.unit]))
        header = header.append_column("total_factor", pa.array([total.factor]))
    return _as_parquet(header.replace_schema_metadata({REPLACED: replaced}))


def _new_tables(folder: Path, header: pa.Table) -> dict[str, bytes]:
    held = {name: name for name in WITH_KEYS if (folder / f"{name}.parquet").exists()}
    files = {}
    for table, query in _unpacking_queries(header.to_pylist()[0], held).items():
        with duckdb.connect() as connection, suppress(pa.ArrowInvalid):  # a damaged file
            for name in held:
                with (folder / f"{name}.parquet").open("rb") as file:
                    connection.register(name, pq.ParquetFile(file).read([*READ, WITH_KEYS[name]]))
            if len(rows := connection.sql(query).to_arrow_table()):
                files[f"{table}.parquet"] = _as_parquet(rows)
    return files


def _unpacking_queries(header: Mapping[str, Any], relations: Mapping[str, str]) -> dict[str, str]:
    """A query for each new table of a run. `relations` has its "steps" and "points", as SQL."""
    asked, queries = header.get("extra_metrics") or (), {}
    if "variance_ratio" in asked and "steps" in relations:
        queries["spectra"] = _spectra(relations["steps"])
    if "crps" in asked and (ranks := _ranks(header, relations)):
        queries["histograms"] = f"""
            SELECT run_id, {LEVEL}, station::VARCHAR AS station, time::TIMESTAMP AS time,
                'rank' AS histogram, {POSITION}::INTEGER AS bin, sum(amount) AS count
            FROM ({" UNION ALL ".join(ranks)}) WHERE key LIKE 'rank@%' GROUP BY ALL ORDER BY ALL"""
    return queries


def _spectra(steps: str) -> str:
    powers = ", ".join(
        f"max(amount) FILTER (key LIKE '{side}%') AS {side}_power"
        for side in ("model", "reference", "error")
    )
    return f"""
        SELECT run_id, {LEVEL}, time, {POSITION}::DOUBLE AS wavelength_km, {powers}, segments
        FROM (
            SELECT run_id, {LEVEL}, time, extra['segments']::BIGINT AS segments, {ENTRIES}
            FROM {steps}
        ) WHERE key LIKE '%power@%' AND amount IS NOT NULL GROUP BY ALL ORDER BY ALL"""


def _ranks(header: Mapping[str, Any], relations: Mapping[str, str]) -> list[str]:
    """A simulation's ranks were counted by place alone, so its domain's rows have no time."""
    by_step = header.get("is_forecast") or header["kind"] == "observations"
    parts = [
        ("points", "station", "NULL", "station IS NOT NULL"),
        ("steps", "NULL", "time", "true") if by_step else ("points", "NULL", "NULL", "true"),
    ]
    return [
        f"SELECT run_id, {LEVEL}, {station} AS station, {time} AS time, {ENTRIES} "
        f"FROM {relations[table]} WHERE {where}"
        for table, station, time, where in parts
        if table in relations
    ]


def _checksums(folder: Path) -> dict[str, str]:
    """Empty for a run that has lost its list."""
    with suppress(FileNotFoundError, ValueError):
        lines = (folder / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
        listed = {name: sha for sha, name in map(str.split, lines)}
        if "run.parquet" in listed:
            return listed
    return {}


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _as_parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="lz4", write_statistics=["run_id"])
    return sink.getvalue().to_pybytes()
