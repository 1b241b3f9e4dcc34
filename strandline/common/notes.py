"""What a command says about its work, apart from its result."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

# The CLI prints INFO and above to stderr. In Python, enable the logger "strandline".
note = logging.getLogger("strandline").info


@contextmanager
def quietly() -> Iterator[None]:
    """Say nothing meanwhile, for a step that is repeated too often to be worth reading."""
    logger = logging.getLogger("strandline")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
