"""Find the orders of models that another reference turns round."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from strandline.warehouse.comparison.ranking import Contest


def mark_reversals(contests: Sequence[Contest]) -> None:
    """Only orders that count for the ranks do: a tie against one reference reverses nothing."""
    alike = defaultdict(list)
    for contest in contests:
        row = next(iter(contest.rows.values()))
        key = row["variable"], row["layer"], row["lead_day"], contest.run.options_key
        alike[key].append(contest)
    for here, there in (pair for own in alike.values() for pair in combinations(own, 2)):
        both = sorted((set(here.ranked) & set(there.ranked)) - here.baselines)
        for winner, loser in np.argwhere(here.beats(both) & there.beats(both).T):
            text = (
                f"{both[winner]} is ahead of {both[loser]} against {here.run.reference}, "
                f"but behind it against {there.run.reference}."
            )
            row = here.rows[both[winner]]
            row["reversal"] = " ".join(filter(None, (row["reversal"], text)))
