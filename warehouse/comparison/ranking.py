"""Turn the verdicts on pairs into ranks with ties, for each row of a board and overall."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from strandline.config.options import flags_in_words
from strandline.warehouse.comparison.inference import ROUNDING
from strandline.warehouse.comparison.runs import Row, StoredRun
from strandline.warehouse.comparison.tables import BOARD

OVERALL = "overall"
BLANK: Row = dict.fromkeys(column.name for column in BOARD)


@dataclass(eq=False)
class Contest:
    """One variable, reference, layer and lead day. Models go by their labels."""

    run: StoredRun
    baselines: set[str]  # they are ranked, but move no relative score and no overall rank
    rows: dict[str, Row] = field(default_factory=dict)
    ranked: list[str] = field(default_factory=list)
    wins: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), bool))

    def beats(self, labels: Sequence[str]) -> np.ndarray:
        """[winner, loser] among these of `ranked`, in whose order `wins` is."""
        position = {label: index for index, label in enumerate(self.ranked)}
        chosen = [position[label] for label in labels]
        return self.wins[np.ix_(chosen, chosen)]

    def rank(self, merits: Mapping[str, float], wins: np.ndarray) -> None:
        """Give ranks and relative scores. A higher merit is better."""
        self.ranked, self.wins = list(merits), wins
        merit = np.array(list(merits.values()))
        of_models = [label not in self.baselines for label in merits]
        usual = merit[of_models] if any(of_models) else merit
        mean, spread, rounding = usual.mean(), usual.std(), ROUNDING * np.abs(merit).max()
        for label, own, losses in zip(merits, merit, wins.sum(axis=0), strict=True):
            lead = own - mean if abs(own - mean) > rounding else 0
            relative = float(lead / spread) if spread > rounding else None
            self.rows[label] |= {"rank": 1 + int(losses), "relative_score": relative}


def overall_boards(
    contests: Sequence[Contest], weights: Mapping[str, float], metric: str
) -> list[dict[str, Row]]:
    """One for each set of options, since protocols are never mixed."""
    by_options = defaultdict(list)
    for contest in contests:
        by_options[contest.run.options_key].append(contest)
    boards = []
    for options_key, alike in by_options.items():
        flags = flags_in_words(json.loads(options_key)) or "the default options"
        shared = {
            "variable": OVERALL,
            "metric": metric,
            "protocol": ",".join(sorted({contest.run.protocol for contest in alike})),
            "note": f"Of the runs with {flags}." if len(by_options) > 1 else None,
            "is_baseline": False,
        }
        boards.append(_overall(alike, weights, BLANK | shared))
    return boards


def _overall(
    contests: Sequence[Contest], weights: Mapping[str, float], shared: Row
) -> dict[str, Row]:
    """A model must be ranked in every contest that counts.

    Models are ordered by their clear wins less their clear losses. Relative scores would not do:
    one who blows up widens the spread, and so shortens the others' lead over it. A model ties with
    one that is higher in that order but clearly beats it nowhere.
    """
    rows = {
        label: shared | {"model": row["model"], "version": row["version"]}
        for contest in contests
        for label, row in contest.rows.items()
        if label not in contest.baselines
    }
    weighted = [contest for contest in contests if weights.get(contest.run.variable, 1) > 0]
    counted = _counted(weighted, rows)
    if not counted:
        return {}
    by_variable = defaultdict(list)
    for contest in counted:
        by_variable[contest.run.variable].append(contest)
    left_out = sorted(
        {c.run.variable for c in weighted if c not in counted and set(c.ranked) - c.baselines}
    )
    absent = defaultdict(set)
    for contest in counted:
        for label in rows.keys() - set(contest.ranked):
            absent[label].add(contest.run.variable)
    for label, row in rows.items():
        if label in absent:
            row["note"] = (
                f"Unranked: it lacks one of the ranks of {', '.join(sorted(absent[label]))}."
            )
        elif left_out:
            dropped = f"It leaves out rows of {', '.join(left_out)}, which too few models have."
            row["note"] = " ".join(filter(None, (row["note"], dropped)))

    labels = [label for label in rows if label not in absent]
    total = sum(weights.get(variable, 1) for variable in by_variable)
    scores, points = np.zeros((2, len(labels)))
    beats = np.zeros((len(labels), len(labels)), bool)
    for contest in counted:
        variable, wins = contest.run.variable, contest.beats(labels)
        share = weights.get(variable, 1) / total / len(by_variable[variable])
        scores += share * np.array([contest.rows[own]["relative_score"] or 0 for own in labels])
        points += share * (wins.sum(axis=1) - wins.sum(axis=0))
        beats |= wins
    losses = (beats & (points[:, None] > points + ROUNDING)).sum(axis=0)
    for label, score, lost in zip(labels, scores.tolist(), losses.tolist(), strict=True):
        rows[label] |= {"rank": 1 + lost, "relative_score": score if abs(score) > ROUNDING else 0.0}
    return rows


def _counted(contests: Sequence[Contest], models: Collection[str]) -> list[Contest]:
    """Those that rank at least half of the models.

    Of two models, one may be the only one with a variable. That row counts against the other,
    unless each has one that the other lacks.
    """
    ranked = [(contest, set(contest.ranked) - contest.baselines) for contest in contests]
    half = [(contest, own) for contest, own in ranked if len(own) >= len(models) / 2]
    if not any(len(contest.rows.keys() - contest.baselines) > 1 for contest in contests):
        return []
    if half and set.intersection(*(own for _, own in half)):
        return [contest for contest, _ in half]
    return [contest for contest, own in half if len(own) > 1]
