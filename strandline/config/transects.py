"""The lines through the sea that `--section` names."""

from itertools import pairwise

from strandline.common.errors import StrandlineError

MOST_POINTS = 1000


def parse_section(text: str) -> list[tuple[float, float]]:
    """The longitude and latitude of each point of LON,LAT,LON,LAT,..."""
    try:
        numbers = [float(number) for number in text.split(",")]
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
    except ValueError:
        points = []
    is_on_earth = all(abs(lon) <= 360 and abs(lat) <= 90 for lon, lat in points)
    if not (is_on_earth and len(set(points)) > 1 and len(points) <= MOST_POINTS):
        raise StrandlineError(
            f"--section cannot be {text[:80]!r}. Give 2 to {MOST_POINTS} points as "
            "NAME=LON,LAT,LON,LAT, such as florida=-80.1,26.5,-78.8,26.5."
        )
    for (first, _), (second, _) in pairwise(points):
        if 180 < abs(second - first) != 360:
            raise StrandlineError(
                f"--section could run either way round from longitude {first:g} to {second:g}. "
                "Add a point between them, or cross the date line as from 170 to 190."
            )
    return points


def spelt_sections(given: object) -> object:
    """A suite or Python may give a section's points as a list, of numbers or of pairs."""

    def spelt(points: object) -> str:
        return ",".join(map(spelt, points)) if isinstance(points, list | tuple) else str(points)

    return {n: spelt(points) for n, points in given.items()} if isinstance(given, dict) else given
