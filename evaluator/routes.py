"""The way of each part of a field onto the common places and steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from strandline.catalog.calendars import DAY
from strandline.catalog.field import Field, Part
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.places import Places
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.time.common_steps import Period, too_coarse
from strandline.evaluator.matching.time.steps import Bins, span, step_length


@dataclass(frozen=True, eq=False)
class Route:
    """From one part's own points to the places."""

    part: Part
    space_map: SpaceMap
    shift: int = 0  # seconds by which its times move to meet the bins
    period: Period | None = None  # of a climatology, where it is not the whole side's


def routes_of(source: Field, mapping: SpaceMap) -> Iterator[Route]:
    if source.parts[0].points is None:
        yield Route(source.parts[0], mapping)
        return
    part_of_point = np.full(source.space.size, -1)
    for number, part in enumerate(source.parts):
        part_of_point[part.points] = number
    part_of_row = part_of_point[mapping.first_sources]
    order = np.argsort(part_of_row, kind="stable")
    edges = np.searchsorted(part_of_row[order], np.arange(len(source.parts) + 1))
    for part, first, stop in zip(source.parts, edges[:-1], edges[1:], strict=True):
        if stop > first and part.points is not None:
            yield Route(part, mapping.rows(order[first:stop]).reading(part.points))


def fine_enough(source: Field, routes: list[Route], bins: Bins, places: Places) -> list[Route]:
    """Values are never refined: a station that is too coarse is left out."""
    kept = []
    for route in routes:
        if too_coarse(route.part.time, bins):
            reason = f"{source.dataset} has steps longer than the common step, {bins.step.name}"
            places.leave_out(route.space_map.targets, reason)
        else:
            kept.append(route)
    if not kept:
        raise StrandlineError(f"{reason}, and values are never refined. Use a longer --step.")
    return kept


def in_phase(routes: list[list[Route]], bins: Bins) -> list[list[Route]]:
    """Shift a station whose sides all have the bins' length and one offset from them.

    Splitting their samples between two bins would smooth both, and flatter the model.
    """
    length, phase = bins.step.length, bins.step.phase
    if phase is None or length >= DAY or all(len(ways) == 1 for ways in routes):
        return routes
    offsets = np.full((len(routes), routes[0][0].space_map.size), -1)
    for side, ways in zip(offsets, routes, strict=True):
        for route in ways:
            time = route.part.time
            if time.kind == "mean" and step_length(time) == length:
                side[route.space_map.targets] = (time.start[0] - phase) % length
    shared = np.where((offsets == offsets[0]).all(axis=0), offsets[0], 0).clip(min=0)
    return [
        [replace(route, shift=-int(shared[route.space_map.targets].min())) for route in ways]
        for ways in routes
    ]


def in_shared_years(routes: list[list[Route]], bins: Bins, period: Period) -> list[list[Route]]:
    """Take each station's climatology over the time that its own sides share."""
    size = routes[0][0].space_map.size
    start, end = np.full(size, period[0]), np.full(size, period[1])
    for route in (route for ways in routes for route in ways):
        first, last = span([route.part.time], bins.calendar)
        targets = route.space_map.targets
        start[targets], end[targets] = start[targets].clip(min=first), end[targets].clip(max=last)

    def split(route: Route) -> Iterator[Route]:
        own = np.column_stack([start, end])[route.space_map.targets]
        for first, last in np.unique(own[own[:, 0] < own[:, 1]], axis=0).tolist():
            rows = np.flatnonzero((own == (first, last)).all(axis=1))
            yield replace(route, space_map=route.space_map.rows(rows), period=(first, last))

    return [[piece for route in ways for piece in split(route)] for ways in routes]
