"""What counts as an event, such as a flood or a heat wave."""

import re
from typing import NamedTuple

from strandline.common.errors import StrandlineError

_RULE = re.compile(r"(above|below)\s*:\s*(q?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)")


class Event(NamedTuple):
    is_above: bool
    level: float  # in the variable's unit, or a quantile of the reference at each place
    is_quantile: bool

    @classmethod
    def parse(cls, text: str) -> "Event":
        match = _RULE.fullmatch(str(text).strip().lower())
        if not match or (match[2] and not 0 < float(match[3]) < 1):
            raise StrandlineError(
                f"--event cannot be {text!r}. Write ID=above:25 for a value in the variable's "
                "unit, or ID=below:q0.1 for a quantile of the reference, between 0 and 1."
            )
        return cls(match[1] == "above", float(match[3]), bool(match[2]))

    def __str__(self) -> str:
        side = "above" if self.is_above else "below"
        return f"{side}:{'q' * self.is_quantile}{self.level!r}"
