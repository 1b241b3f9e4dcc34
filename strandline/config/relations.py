"""What `--relate` asks for."""

import re
from typing import NamedTuple

from strandline.common.errors import StrandlineError


class Relation(NamedTuple):
    """How a variable follows a driver. With no `reference`, the driver is the run's own one's."""

    variable: str
    driver: str
    reference: str

    @classmethod
    def parse(cls, text: str) -> "Relation":
        if not (found := re.fullmatch(r"(\w+)=(\w+)(?:@(\S+))?", text.replace(" ", ""))):
            raise StrandlineError(
                f"--relate {text} is not ID=DRIVER or ID=DRIVER@REFERENCE, as gpp=precipitation is."
            )
        return cls(*found.groups(""))

    @property
    def use(self) -> str:
        """Its name among a run's further datasets."""
        return f"driver {self.driver}@{self.reference}"
