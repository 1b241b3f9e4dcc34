"""The rule by which a large report shrinks.

Cells are mapped for as many metrics as fit in `PLACE_VALUES`, in the order of `FIRST_METRICS` or of
--metric. Differences, classes and seasons get the first few that fit in a quarter of that, and the
two means are mapped where two metrics fit. With ever more places, the seasons go, then all region
sets but one, then that one and the parts that carry a change.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from strandline.reports.contents import FIRST_METRICS, ReportContents
from strandline.reports.wording import SEASONS
from strandline.warehouse.aggregate import metrics_of

Runs = Sequence[Mapping[str, Any]]

# All at --detail 1.
PLACE_VALUES = 12_000_000  # places times metrics, shared equally by the variables
MOST_PLACES = 10_000_000  # of one variable; above it, not even one metric is mapped
DERIVED_SHARE = 1 / 4
MOST_DERIVED = 3
STATION_PAGES = 200  # of one variable and reference
PLACES_FOR_SEASONS, PLACES_FOR_ALL_SETS, PLACES_FOR_ONE_SET = 60_000, 400_000, 2_000_000
LAND_SETS = ("igbp", "pft", "koppen")


@dataclass(frozen=True)
class Detail:
    metrics: list[str]  # those shown by station
    mapped: list[str]  # by cell
    derived: list[str]  # in differences, regions and seasons
    region_sets: list[str]
    seasons: list[str]
    station_pages: int
    with_sources: bool  # whether a comparison says what carries the change, and tests r and KGE
    with_means: bool  # whether the model's and the reference's means are mapped
    cuts: list[str] = field(compare=False)  # what was left out, in words


@dataclass(frozen=True)
class DetailRule:
    """`places` counts each run's stored cells or stations. `metrics`, `region_sets` and `seasons`
    are all that is wanted; no `metrics` stands for the usual ones and those asked of `evaluate`."""

    contents: ReportContents
    places: Mapping[str, int]
    region_sets: Sequence[str]
    seasons: Sequence[str] = tuple(SEASONS)
    metrics: Sequence[str] = ()
    factor: float = 1
    marine: Collection[str] = ()  # the variables of the ocean, which have no classes of land

    def places_of(self, runs: Runs) -> int:
        return sum(self.places.get(run["run_id"], 0) for run in runs)

    def detail(self, runs: Runs) -> Detail:
        """For the runs of one variable, or of all."""
        places, factor, wanted = self.places_of(runs), self.factor, self._wanted(runs)
        share = len({run["variable"] for run in runs}) / max(len(self.contents.variables), 1)
        fitting = PLACE_VALUES * factor * share / max(places, 1)
        mapped = wanted[: int(max(fitting, places <= MOST_PLACES * factor))]
        derived = mapped[: int(min(fitting * DERIVED_SHARE, MOST_DERIVED * factor))]
        stations = int(STATION_PAGES * factor)
        with_means, cuts = fitting >= 2, []
        if not with_means:
            cuts.append("maps of the means are left out")
        if len(mapped) < len(wanted):
            cuts.append(f"cells are mapped for {', '.join(mapped) or 'no metric'}")
        if wanted and not derived:
            cuts.append("maps of differences are left out")
        if any(run["kind"] == "stations" and run["places"] > stations for run in runs):
            cuts.append(f"the {stations} stations with the most pairs have a page")
        sets, seasons, cut = self._slices(runs, bool(derived))
        cuts += cut * bool(wanted)
        is_small = self.places_of(self.contents.runs) <= PLACES_FOR_ONE_SET * factor
        with_sources = is_small or len(self.contents.pairs) <= 1
        return Detail(
            wanted, mapped, derived, sets, seasons, stations, with_sources, with_means, cuts
        )

    def _wanted(self, runs: Runs) -> list[str]:
        asked = dict.fromkeys(metric for run in runs for metric in run["extra_metrics"] or ())
        usual = ("bias", "rmse") if all(run["is_forecast"] for run in runs) else FIRST_METRICS
        scored = {metric for run in runs for metric in run["metrics"] or ()}
        scored &= {metric.id for metric in metrics_of("points")}
        chosen = self.metrics or [*usual, *list(asked)[:4]]
        return [metric for metric in dict.fromkeys(chosen) if metric in scored]

    def _slices(self, runs: Runs, any_metric: bool) -> tuple[list[str], list[str], list[str]]:
        """Slices are computed on demand, at a cost for each place, region set and season."""
        forecasts = all(run["is_forecast"] for run in runs)
        at_sea = all(run["is_forecast"] or run["variable"] in self.marine for run in runs)
        alike = [run for run in self.contents.runs if bool(run["is_forecast"]) == forecasts]
        places = self.places_of(alike) / self.factor
        sets = [name for name in self.region_sets if not (at_sea and name in LAND_SETS)]
        if places > PLACES_FOR_ONE_SET or not any_metric:
            return [], [], ["the scores of regions and seasons are left out"]
        if places > PLACES_FOR_ALL_SETS:
            return sets[:1], ["all"], [f"only the regions of {sets[0]} are scored, for all year"]
        if places > PLACES_FOR_SEASONS and not forecasts:
            return sets, ["all"], ["classes are scored for all year only"]
        return sets, list(self.seasons), []
