"""What counts as an event, such as a flood or a heat wave."""

import re
from typing import NamedTuple

from strandline.common.errors import StrandlineError

_RULE = re.compile(
    r"(above|below)\s*:\s*+(q?)\s*([-+]?(?:\d++\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)"
    r"(?:\s*:\s*(month|day|spell))?"
)
_NAMED = {"heatwave": "above:q0.9:spell", "coldspell": "below:q0.1:spell"}


class Event(NamedTuple):
    """A value above or below a threshold, as a rule of `--event` states it."""

    is_above: bool
    level: float  # in the variable's unit, or a quantile of the reference at each place
    is_quantile: bool
    # Of a quantile: "" for the whole year, "month" or "day". A "spell" is by day, and must last.
    season: str = ""

    @classmethod
    def parse(cls, text: str) -> "Event":
        rule = str(text).strip().lower()
        match = _RULE.fullmatch(_NAMED.get(rule, rule))
        if match:
            side, quantile, level, season = match.groups("")
            # A quantile lies between 0 and 1, and only a quantile can follow the seasons.
            if (quantile and 0 < float(level) < 1) or not (quantile or season):
                return cls(side == "above", float(level), bool(quantile), season)
        raise StrandlineError(
            f"--event cannot be {text!r}. Write ID=above:25 for a value in the variable's "
            "unit, or ID=below:q0.1 for a quantile of the reference, between 0 and 1. Add "
            ":month or :day to a quantile for one of each season, or write ID=heatwave."
        )

    def __str__(self) -> str:
        side = "above" if self.is_above else "below"
        level = f"q{self.level!r}" if self.is_quantile else repr(self.level)
        return ":".join(filter(None, (side, level, self.season)))
