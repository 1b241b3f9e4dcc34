"""Turn estimates into ranks with ties, and relative scores into an overall rank."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from strandline.common.false_discovery import q_values
from strandline.config.options import flag_of
from strandline.warehouse.comparison import inference
from strandline.warehouse.comparison.inference import Estimate
from strandline.warehouse.comparison.runs import Row, StoredRun
from strandline.warehouse.comparison.tables import BOARD

OVERALL = "overall"
BLANK: Row = dict.fromkeys(column.name for column in BOARD)


@dataclass
class Contest:
    """One variable, reference, layer and lead day. Models go by their labels."""

    run: StoredRun
    direction: int
    baselines: set[str]  # they are ranked, but move no relative score and no overall rank
    rows: dict[str, Row] = field(default_factory=dict)
    estimates: dict[str, Estimate] = field(default_factory=dict)
    wins: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), bool))

    def beats(self, labels: Sequence[str]) -> np.ndarray:
        """[winner, loser] among these of `estimates`, in whose order `wins` is."""
        position = {label: index for index, label in enumerate(self.estimates)}
        chosen = [position[label] for label in labels]
        return self.wins[np.ix_(chosen, chosen)]

    def p_values(self) -> np.ndarray:
        """For each pair of models, in the order of `np.triu_indices`; none without a test."""
        estimates = list(self.estimates.values())
        if any(estimate.noise is None for estimate in estimates):
            return np.zeros(0)
        return inference.p_values(estimates)[np.triu_indices(len(estimates), 1)]


def rank(contests: Sequence[Contest]) -> None:
    """The false discovery rate is controlled over the whole board. With no test, any gap counts."""
    contests = [contest for contest in contests if contest.estimates]
    p = [contest.p_values() for contest in contests]
    is_clear = q_values(np.concatenate([np.zeros(0), *p])) < inference.ALPHA
    parts = np.split(is_clear, np.cumsum([own.size for own in p], dtype=int))
    for contest, clear in zip(contests, parts[:-1], strict=True):
        labels = list(contest.estimates)
        merit = contest.direction * np.array([found.value for found in contest.estimates.values()])
        rounding = inference.ROUNDING * np.abs(merit).max()
        wins = merit[:, None] > merit + rounding
        if clear.size:
            apart = np.zeros_like(wins)
            apart[np.triu_indices(len(labels), 1)] = clear
            wins &= apart | apart.T
        contest.wins = wins
        of_models = [label not in contest.baselines for label in labels]
        usual = merit[of_models] if any(of_models) else merit
        mean, spread = usual.mean(), usual.std()
        for label, own, losses in zip(labels, merit, wins.sum(axis=0), strict=True):
            lead = own - mean if abs(own - mean) > rounding else 0
            relative = float(lead / spread) if spread > rounding else None
            contest.rows[label] |= {"rank": 1 + int(losses), "relative_score": relative}


def overall_boards(
    contests: Sequence[Contest], weights: Mapping[str, float], metric: str
) -> list[dict[str, Row]]:
    """One for each set of options, since protocols are never mixed."""
    by_setting = defaultdict(list)
    for contest in contests:
        by_setting[contest.run.setting].append(contest)
    boards = []
    for setting, alike in by_setting.items():
        flags = ", ".join(map(flag_of, json.loads(setting))) or "the default options"
        shared = {
            "variable": OVERALL,
            "metric": metric,
            "protocol": ",".join(sorted({contest.run.protocol for contest in alike})),
            "note": f"Of the runs with {flags}." if len(by_setting) > 1 else None,
        }
        boards.append(_overall(alike, weights, BLANK | shared))
    return boards


def _overall(
    contests: Sequence[Contest], weights: Mapping[str, float], shared: Row
) -> dict[str, Row]:
    """The weighted mean over variables of each variable's mean relative score.

    A contest counts if it ranks at least half of the models, and two. A model must be ranked in
    all that count. It ties with one that scores higher but clearly beats it in none.
    """
    rows = {
        label: shared | {"model": row["model"], "version": row["version"]}
        for contest in contests
        for label, row in contest.rows.items()
        if label not in contest.baselines
    }
    counted = defaultdict(list)
    for contest in contests:
        variable = contest.run.variable
        models = contest.estimates.keys() - contest.baselines
        if len(models) >= max(2, len(rows) / 2) and weights.get(variable, 1) > 0:
            counted[variable].append(contest)
    if not counted:
        return {}
    ranked = {
        name: set.intersection(*(set(c.estimates) for c in own)) for name, own in counted.items()
    }
    scores = {}
    for label, row in rows.items():
        if absent := [variable for variable in counted if label not in ranked[variable]]:
            row["note"] = f"Unranked: it is not ranked for all of {', '.join(absent)}."
            continue
        means = [
            np.mean([contest.rows[label]["relative_score"] or 0 for contest in own])
            for own in counted.values()
        ]
        score = float(np.average(means, weights=[weights.get(v, 1) for v in counted]))
        scores[label] = score if abs(score) > inference.ROUNDING else 0.0
    beats = np.any([c.beats(list(scores)) for own in counted.values() for c in own], axis=0)
    totals = np.array(list(scores.values()))
    losses = (beats & (totals[:, None] > totals + inference.ROUNDING)).sum(axis=0)
    for (label, score), lost in zip(scores.items(), losses, strict=True):
        rows[label] |= {"rank": 1 + int(lost), "relative_score": score}
    return rows
