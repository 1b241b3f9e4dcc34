"""Spectra and rank histograms from format 1, which kept them in `extra` as NAME@POSITION."""

from collections.abc import Mapping
from typing import Any

LEVEL = "layer, depth, lead_day"
ENTRIES = "unnest(map_keys(extra)) AS key, unnest(map_values(extra)) AS amount"
POSITION = "split_part(key, '@', 2)"


def unpacking_queries(header: Mapping[str, Any], relations: Mapping[str, str]) -> dict[str, str]:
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
