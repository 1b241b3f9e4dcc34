"""Whether a run can stand beside OceanBench's published tables, and if not, why."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from strandline.catalog.calendars import DAY
from strandline.catalog.entries.entry import PUBLISHED_TAG
from strandline.catalog.field import Field
from strandline.catalog.space import Grid, Space
from strandline.config.options import Options, flag_of
from strandline.config.suites import load_suite
from strandline.evaluator.matching.masks import static_field
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.space.geometry import same_points
from strandline.evaluator.matching.space.regular import same_lattice, spacing
from strandline.evaluator.matching.time.steps import period_in
from strandline.evaluator.variables import HEIGHT, TOPOGRAPHY

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset

_SAME_SPACING = 0.1
_HARMLESS = {"conventions", "region", "metrics", "maps", "depths", "events", "uncertainty"}


def changed_rules(options: Options) -> list[str]:
    """How the options depart from the suite that they name."""
    ours = options.rules
    suite = Options.parse(load_suite(ours.published["suite"]).options)
    theirs = suite.rules
    if ours.track in theirs.published["grids"]:
        ours = replace(ours, track=theirs.track)
    changed = [name for name, value in vars(ours).items() if value != getattr(theirs, name)]
    reasons = [f"the convention {name} is changed" for name in changed]
    reasons += [f"{flag_of(name)} is set" for name in options.changed() if name not in _HARMLESS]
    if options.region.lower() not in theirs.published["regions"]:
        reasons.append(f"the region {options.region} is not a published one")
    return reasons


def _holds(space: Space, grid: Grid) -> bool:
    return same_points(space, grid) or same_lattice(space, grid) is not None


def other_inputs(
    matcher: Matcher,
    reference: Dataset,
    statics: Mapping[str, Dataset],
    published: Mapping[str, Any],
) -> list[str]:
    reasons = []
    first = period_in("standard", str(published["first_start"]))[0]
    official = [first + week * published["days_apart"] * DAY for week in range(published["starts"])]
    if sorted(matcher.starts) != official:
        reasons.append(
            f"other starts than the {published['starts']} from {published['first_start']}"
        )
    model, other = matcher.model, matcher.reference
    grid = model.space if isinstance(model, Field) else None
    if not isinstance(grid, Grid) or not any(
        np.allclose(spacing(grid), size, rtol=_SAME_SPACING) for size in published["grids"]
    ):
        reasons.append("a grid of another spacing")
    elif isinstance(other, Field) and not _holds(other.space, grid):
        reasons.append("the reference is on another grid")
    elif "topography" in statics:
        own = static_field(statics["topography"], TOPOGRAPHY, HEIGHT).space
        if not _holds(own, grid):
            reasons.append("the topography is on another grid")
    for use, dataset in {"reference": reference, **statics}.items():
        if PUBLISHED_TAG not in dataset.entry.tags:
            reasons.append(f"the {use} {dataset.entry.label} is not the published one")
    return reasons
