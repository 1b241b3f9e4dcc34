"""Ids, units and samples in a reader's words."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from strandline.common.names import first_few
from strandline.config.options import flags_in_words

Row = Mapping[str, Any]

SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SEASONS = {
    "all": "All year", "DJF": "Dec–Feb", "MAM": "Mar–May", "JJA": "Jun–Aug", "SON": "Sep–Nov",
}  # fmt: skip
REGION_SETS = {
    "igbp": "Land cover (IGBP)", "pft": "Plant functional type", "koppen": "Köppen climate",
    "latitude": "Latitude band", "basin": "Ocean basin", "global": "Whole domain",
}  # fmt: skip
CATEGORIES = {"forcing": "Weather", "crop": "Crops", "urban": "Cities", "": "Other"}
STATISTICS = {
    "s": "Mann-Kendall S", "z": "Mann-Kendall z", "tau": "Kendall's tau", "p": "p-value",
    "sen_slope": "Sen's slope", "r": "Correlation", "r2": "R²", "f": "F", "min": "Minimum",
    "max": "Maximum", "p_bonferroni": "p-value, Bonferroni", "p_two_way": "p-value, two-way",
    "seasonal_slope": "Seasonal Sen's slope",
}  # fmt: skip
# With these, the values are no longer those that the variable's name leads one to expect.
CHANGE_THE_VALUES = ("detide", "anomaly", "rescale", "where", "average_over", "total_over")
PLACES = {"grid": "cells", "stations": "stations"}


def written_unit(unit: str | None, variable: str = "") -> str:
    """'W m-2' as 'W m⁻²'. A plain number has none, and CF's 1e-3 must not read as a factor."""
    thousandths = "psu" if "salinity" in variable else "‰"
    unit = {"1": "", "1e-3": thousandths, "degC": "°C"}.get(unit or "", unit or "")
    return re.sub(
        r"(?<=[A-Za-z])(?<!\d[eE])-?\d(?![\w.])",
        lambda power: power[0].translate(SUPERSCRIPT),
        unit,
    )


def metric_unit(kind: str, unit: str) -> str:
    squared = unit and f"({unit})²"
    return {"variable": unit, "squared": squared, "percent": "%"}.get(kind, "")


def with_unit(title: str, unit: str) -> str:
    return f"{title} ({unit})" if unit else title


def in_words(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def layer_in_words(label: str, depths: Sequence[float], bounds: object = None) -> str:
    """A suite's label need not be the depth that was scored: its "500m" may lie at 541 m.

    `bounds` is what the suite says of a bin: [top, bottom].
    """
    if isinstance(bounds, list):
        true = f"{span(bounds, '{:g}')} m"
        return (
            label if label in ("surface", "{:g}-{:g}m".format(*bounds)) else f"{true} (“{label}”)"
        )
    named = re.fullmatch(r"([\d.]+) ?m", label)
    if named and any(abs(depth - float(named[1])) > 0.01 * float(named[1]) for depth in depths):
        return f"{span(depths, '{:.3g}' if max(depths) < 100 else '{:.0f}')} m (“{label}”)"
    return label


def span(values: Sequence[Any], form: str = "{}") -> str:
    low, high = form.format(min(values)), form.format(max(values))
    return low if low == high else f"{low} to {high}"


def _period(runs: Sequence[Row]) -> list[str]:
    dated = [run for run in runs if run["period_start"] and run["period_end"]]
    days = [run["period_start"].date() for run in dated]
    days += [(run["period_end"] - timedelta(seconds=1)).date() for run in dated]
    return [span(days)] if days else []


def _left_out(runs: Sequence[Row]) -> list[str]:
    skipped = sorted({name for run in runs for name in run["skipped"] or ()})
    names = ", ".join(skipped[:3]) + (", …" if len(skipped) > 3 else "")
    return [f"{len(skipped)} left out ({names})"] if skipped else []


def runs_in_words(runs: Sequence[Row]) -> str:
    """What a whole report rests on."""
    counted = {"Models": "model_label", "variables": "variable", "references": "reference"}
    parts = [f"{word}: {len({run[name] for run in runs})}" for word, name in counted.items()]
    return " · ".join(parts + _period(runs) + _left_out(runs))


def changes_in_words(runs: Sequence[Row]) -> list[str]:
    """The options that changed these runs' values. Unless all share them, it says whose."""
    titles: dict[str, dict[str, None]] = {}
    for run in runs:
        given = json.loads(run["options"] or "{}")
        flags = flags_in_words({name: given[name] for name in CHANGE_THE_VALUES if name in given})
        titles.setdefault(flags, {})[f"{run['title']} against {run['reference_label']}"] = None
    return [
        f"{first_few(list(own), 2)} scored with {flags}"
        if len(titles) > 1
        else f"scored with {flags}"
        for flags, own in titles.items()
        if flags
    ]


def sample_in_words(runs: Sequence[Row]) -> str:
    """What the runs of one variable and reference were scored on."""
    first = runs[0]
    parts = [f"Unit: {first['written_unit'] or 'none'}", *_period(runs)]
    for name in ("step", "grid", "region"):
        values = sorted(
            {run[name] for run in runs if run[name] and run[name] not in ("global", first["kind"])}
        )
        parts += [f"{name}: {', '.join(values)}"] if values else []
    if first["kind"] in PLACES and not first["is_forecast"]:
        places = " or ".join(dict.fromkeys(PLACES.get(run["kind"], "steps") for run in runs))
        parts.append(f"{span([run['places'] for run in runs], '{:,}')} {places} scored")
    parts.append(f"{span([run['pairs'] for run in runs], '{:,}')} pairs")
    parts += changes_in_words(runs)
    parts += _left_out(runs)
    if len({run["sample_id"] for run in runs}) > 1:
        parts.append("the models' samples differ")
        parts.append("a figure uses each one's own, unless its note says that it cuts them")
    return " · ".join(parts)
