"""OpenBench's project settings and metric names, as a suite's options."""

from typing import Any

from strandline.compat.importers.openbench_formats import OpenBenchCase
from strandline.compat.importers.plan import ImportPlan
from strandline.config.sections import Section
from strandline.metrics import all_metrics

# What OpenBench always does: steps weigh alike, one sample makes a mean, and a regridded cell
# needs all of its area (less rounding).
CONVENTIONS = {"time_weights": "equal", "min_coverage": 0, "min_area": 0.999999}

_STEPS = {
    "year": "year", "y": "year", "month": "month", "mon": "month", "m": "month", "8day": "8day",
    "day": "day", "d": "day", "6hour": "6hour", "6hr": "6hour", "6h": "6hour", "3hour": "3hour",
    "3hr": "3hour", "3h": "3hour", "hour": "hour", "hr": "hour", "h": "hour", "30min": "30min",
}  # fmt: skip
_METRICS = {
    "mean_absolute_error": "mae", "crmsd": "ubrmse", "percent_bias": "pbias",
    "absolute_percent_bias": "apbias", "correlation": "r", "ubcorrelation": "r",
    "correlation_r2": "r2", "ubcorrelation_r2": "r2", "rspearman": "spearman", "rsd": "sd_ratio",
    "l": "likelihood", "pbiasfdc": "pbias_fdc", "kappa_coeff": "kappa",
    "kgekm": "openbench_kgekm", "kgelf": "openbench_kgelf", "ria": "openbench_ria",
    "nbiasscore": "bias_score", "nrmsescore": "rmse_score", "nphasescore": "phase_score",
    "niavscore": "iav_score", "nseasonalityscore": "seasonality_score",
    "nspatialscore": "spatial_score",
}  # fmt: skip
_REGRIDDING = {
    "openbench_conservative": "conservative", "cdo_remapcon": "conservative",
    "xesmf_conservative": "conservative", "basic_interpolation": "bilinear",
}  # fmt: skip
_CARRIED = {
    "name", "basename", "years", "syear", "eyear", "tim_res", "compare_tim_res", "grid_res",
    "compare_grid_res", "lat_range", "lon_range", "min_lat", "max_lat", "min_lon", "max_lon",
    "min_year_threshold", "min_year", "weight", "regrid_backend", "reference_nml", "simulation_nml",
}  # fmt: skip
_CHANGE_NO_NUMBER = {
    "output_dir", "basedir", "num_cores", "dask", "io", "force", "debug_mode", "only_drawing",
    "strict_reference", "generate_report", "station_plots", "evaluation", "comparison",
    "statistics", "statistics_nml", "figure_nml",
}  # fmt: skip
_COMMON_SAMPLE = "Each model is scored alone; `compare` and `leaderboard` use the common sample."
_CLASSES = "Scores by class are a query: ingest the class map with --role static."
_REASONS = {
    "unified_mask": _COMMON_SAMPLE,
    "time_alignment": _COMMON_SAMPLE,
    "timezone": "Times are compared in UTC.",
    "compare_tzone": "Times are compared in UTC.",
    "igbp_groupby": _CLASSES,
    "pft_groupby": _CLASSES,
    "climate_zone_groupby": _CLASSES,
}


def suite_options(plan: ImportPlan, case: OpenBenchCase) -> dict[str, Any]:
    project = case.project
    options: dict[str, Any] = {"conventions": {"averaging": "separate"}}
    if years := years_of(project):
        options["period"] = f"{years[0]:04.0f}/{years[1]:04.0f}"
    step_key = "tim_res" if "tim_res" in project else "compare_tim_res"
    step = project.text(step_key, "").lower()
    if step in ("climatology-month", "climatology-year"):
        options["climatology"] = step.partition("-")[2]
    elif step:
        if step not in _STEPS:
            raise project.fault(step_key, f"It must be one of {', '.join(_STEPS)}.")
        options["step"] = _STEPS[step]
    for key in filter(project.get, ("grid_res", "compare_grid_res")):
        options["grid"] = project.number(key)
    west, east = _pair(project, "lon_range", "min_lon", "max_lon", (-180, 180))
    south, north = _pair(project, "lat_range", "min_lat", "max_lat", (-90, 90))
    if east - west < 360 or north - south < 180:
        options["region"] = [west, south, east, north]
    options["weights"] = project.text("weight", "area").lower()
    if options["weights"] not in ("area", "mass", "none"):
        raise project.fault("weight", "It must be area, mass or none.")
    backend = project.text("regrid_backend", "openbench_conservative", _REGRIDDING)
    options["regrid"] = _REGRIDDING[backend]
    least = project.number("min_year_threshold") or project.number("min_year") or 0
    if least > 1:  # OpenBench counts calendar years, so that 1 keeps every station
        options["min_years"] = least
        plan.left.append(
            (f"minimum of {least:g} years", "It now counts the span of a station's pairs.")
        )
    options["metrics"] = _metric_ids(plan, case.metrics)

    for key, value in project.items():
        if key.lower() not in _CARRIED | _CHANGE_NO_NUMBER and value not in (None, 0, "per_pair"):
            plan.left.append((f"{key}: {value}", _REASONS.get(key.lower(), "It is not known.")))
    plan.left += [(key, "It is not known.") for key in case.unread]
    plan.left += [
        (extra, "Run `strandline report`, `figure`, `compare` or `analyse` after evaluating.")
        for extra in case.extras
    ]
    return options | CONVENTIONS


def years_of(section: Section) -> tuple[float, ...] | None:
    if all(section.get(key) in (None, "") for key in ("years", "syear", "eyear")):
        return None
    return _pair(section, "years", "syear", "eyear", (1, 9999))


def _pair(
    section: Section, key: str, low: str, high: str, usual: tuple[float, float]
) -> tuple[float, ...]:
    """A range, which the older format gives as two keys."""
    return section.numbers(key, 2) or tuple(
        default if section.get(name) in (None, "") else section.number(name) or 0
        for name, default in zip((low, high), usual, strict=True)
    )


def _metric_ids(plan: ImportPlan, names: list[str]) -> list[str]:
    ids = {name: _METRICS.get(name.lower(), name.lower()) for name in names}
    for name in (name for name in names if ids[name] not in all_metrics()):
        plan.left.append((f"metric {name}", "There is no such metric here."))
    return list(dict.fromkeys(metric for metric in ids.values() if metric in all_metrics()))
