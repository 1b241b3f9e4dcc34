"""Seeded changes to good text, for testing that a parser reads it or refuses it."""

import random
from collections.abc import Iterator, Sequence

ODD = ["", " ", "\0", "é", "²", "٣", "\n", "\\", "'", '"', "1e400", "9" * 30, "0", "-1", "nan"]


def mangled(samples: Sequence[str], rounds: int = 500) -> Iterator[str]:
    """Samples in which up to three stretches gave way to oddities, or to parts of others."""
    chance = random.Random(0)
    for _ in range(rounds):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 3)):
            other = chance.choice(samples)
            start, at = chance.randrange(len(other)), chance.randint(0, len(text))
            piece = chance.choice([chance.choice(ODD), other[start : start + chance.randint(1, 8)]])
            text = text[:at] + piece + text[at + chance.randrange(4) :]
        yield text
