"""Rank histograms and spectra, which runs keep in the column `extra` as NAME@POSITION."""

from strandline.metrics.of_ensembles import term
from strandline.warehouse.aggregate import weighted_mean
from strandline.warehouse.views import RUN_KEY, View, of_latest

LEVEL = "layer, depth, lead_day"
ENTRIES = "unnest(map_keys(extra)) AS key, unnest(map_values(extra)) AS amount"
POSITION = "split_part(key, '@', 2)"
BY_STEPS = "(is_forecast OR kind = 'observations')"


def rank_histograms() -> str:
    def entries(table: str, station: str, where: str) -> str:
        columns = f"{LEVEL}, {station} AS station, {ENTRIES}"
        return of_latest(table, columns, f"list_contains(extra_metrics, 'crps') AND {where}")

    return f"""
        SELECT *, count / nullif(sum(count) OVER (
            PARTITION BY {RUN_KEY}, layer, lead_day, station), 0) AS share
        FROM (
            SELECT {RUN_KEY}, {LEVEL}, station, {POSITION}::INTEGER AS rank, sum(amount) AS count
            FROM (
                {entries("points", "station", "station IS NOT NULL")}
                UNION ALL {entries("points", "NULL", f"NOT {BY_STEPS}")}
                UNION ALL {entries("steps", "NULL", BY_STEPS)}
            ) WHERE key LIKE 'rank@%' GROUP BY ALL
        )"""


def spectra() -> str:
    powers = ", ".join(
        weighted_mean(f"CASE WHEN key LIKE '{side}%' THEN amount END", "cut") + f" AS {side}_power"
        for side in ("model", "reference", "error")
    )
    entries = of_latest(
        "steps",
        f"{LEVEL}, {term('segments')} AS cut, {ENTRIES}",
        "list_contains(extra_metrics, 'variance_ratio')",
    )
    return f"""
        SELECT {RUN_KEY}, {LEVEL}, {POSITION}::DOUBLE AS wavelength_km, {powers},
            (sum(cut) FILTER (key LIKE 'model%'))::BIGINT AS segments
        FROM ({entries}) WHERE key LIKE '%power@%' AND amount IS NOT NULL GROUP BY ALL"""


POWER = "Power of the {}, in the unit squared per cycle per km"
VIEWS = (
    View(
        "rank_histograms",
        "Where the reference falls among the members of each latest ensemble run",
        rank_histograms,
        {
            "station": "The station's id; NULL for the whole domain",
            "rank": "1 below all members, up to their number plus 1 above all",
            "count": "Pairs with this rank; a tie is shared among its ranks",
            "share": "The count over that of all ranks",
        },
    ),
    View(
        "spectra",
        "Power spectra of each latest forecast run that asked for them, over all its starts",
        spectra,
        {
            "wavelength_km": "The wavelength",
            "model_power": POWER.format("model"),
            "reference_power": POWER.format("reference"),
            "error_power": POWER.format("error"),
            "segments": "Land-free segments, summed over the starts",
        },
    ),
)
