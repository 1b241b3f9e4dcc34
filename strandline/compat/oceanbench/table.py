"""A model's scores in the layout of OceanBench's tables: a row per field, a column per lead day.

Where a bin has no observation on a lead day, OceanBench gives NaN and `scores` has no row.
"""

from collections.abc import Callable
from typing import Any

import pyarrow as pa

from strandline.common.errors import StrandlineError

_HEIGHT = "(m) [sea_surface_height_above_geoid]"
# In the order of the published tables: the table, and the row's label before its depth.
_ROWS = {
    "sea_surface_height": ("rmsd", f"Sea surface height {_HEIGHT}"),
    "sea_level_anomaly": ("rmsd", f"Sea level anomaly {_HEIGHT}"),
    "temperature": ("rmsd", "Temperature (°C) [sea_water_potential_temperature]"),
    "salinity": ("rmsd", "Salinity (PSU) [sea_water_salinity]"),
    "northward_velocity": ("rmsd", "Meridional current (m/s) [northward_sea_water_velocity]"),
    "eastward_velocity": ("rmsd", "Zonal current (m/s) [eastward_sea_water_velocity]"),
    "mixed_layer_depth": ("mld", "Mixed layer depth (m) [ocean_mixed_layer_thickness]"),
    "geostrophic_northward_velocity": (
        "geostrophic",
        "Meridional geostrophic current (m/s) [geostrophic_northward_sea_water_velocity]",
    ),
    "geostrophic_eastward_velocity": (
        "geostrophic",
        "Zonal geostrophic current (m/s) [geostrophic_eastward_sea_water_velocity]",
    ),
    "trajectory": ("lagrangian", "Lagrangian trajectory deviation (km) []"),
}
_QUERY = """
SELECT runs.run_id, runs.reference, runs.region, runs.grid, runs.variable, runs.kind,
       runs.details['oceanbench_comparable'] AS comparable, layer, lead_day, metric, value
FROM runs JOIN scores USING (run_id)
WHERE runs.model = $model AND runs.version = $version AND comparable IS NOT NULL
  AND runs.is_forecast AND list_contains($variables, runs.variable)
  AND NOT contains(comparable, '--unit')
  AND metric IN ('rmse', 'separation_km', 'n', 'missing', 'missing_fraction')
ORDER BY runs.region, runs.protocol, runs.reference, list_position($variables, runs.variable), depth
"""


def oceanbench_table(query: Callable[..., pa.Table], model: str, version: str) -> pa.Table:
    """From the latest runs of the suite `oceanbench`. Counts are those of lead day 1."""
    parameters = {"model": model, "version": version, "variables": list(_ROWS)}
    fields: dict[tuple[str, str], tuple[dict[str, Any], dict[Any, float]]] = {}
    for score in query(_QUERY, parameters).to_pylist():
        values = fields.setdefault((score["run_id"], score["layer"]), (score, {}))[1]
        values[score["metric"], score["lead_day"]] = score["value"]
    if not fields:
        raise StrandlineError(
            f"{model} has no scores in OceanBench's conventions. "
            f"Run `strandline evaluate {model} --suite oceanbench` first."
        )
    days = sorted({day for _, values in fields.values() for _, day in values if day})
    return pa.Table.from_pylist([_row(run, values, days) for run, values in fields.values()])


def _row(run: dict[str, Any], values: dict[Any, float], days: list[int]) -> dict[str, Any]:
    table, label = _ROWS[run["variable"]]
    metric = "separation_km" if table == "lagrangian" else "rmse"
    observed = run["kind"] == "observations"
    pairs, missing = (int(values.get((name, 1)) or 0) for name in ("n", "missing"))
    has_fraction = not observed and table != "lagrangian"
    return {
        "table": "class4" if observed else table,
        "reference": run["reference"],
        "label": f"{label}{{{run['layer']}}}",
        **{f"Lead day {day}": values.get((metric, day)) for day in days},
        "Missing fraction": values.get(("missing_fraction", None)) if has_fraction else None,
        "Observations": pairs + missing if observed else None,
        "Missing": missing if observed else None,
        **{name: run[name] for name in ("region", "grid", "comparable")},
    }
