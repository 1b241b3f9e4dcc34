"""How often `check --newest 1` fails by chance, and how often it finds a bad day.

    python benchmarks/false_alarms.py [--trials 2000]

Each trial invents a record of rmse by start for some layers and lead days, and judges its last
start as `check` does. It takes about a minute.
"""

import argparse

import numpy as np
from timing import print_table

from strandline.warehouse.comparison.newest_starts import FALSE_ALARMS, MOST_STARTS, usual_error

SERIES, NOISE = 10, 0.05  # layers and lead days, and the standard deviation of log rmse
KINDS = (
    "Independent starts", "Correlation 0.7 between starts", "Seasons, 20% up and down",
    "30 observations a start", "Heavy tails (Student's t, 5 degrees of freedom)",
)  # fmt: skip


def invented(kind: str, starts: int, rng: np.random.Generator) -> np.ndarray:
    """rmse [series, start]. The series are independent, which gives the most false alarms."""
    shape = SERIES, starts
    noise = rng.standard_t(5, shape) * 0.6**0.5 if "tails" in kind else rng.normal(size=shape)
    if "observations" in kind:
        return np.sqrt(rng.chisquare(30, shape) / 30)
    for start in range(1, starts) if "Correlation" in kind else ():
        noise[:, start] = 0.7 * noise[:, start - 1] + 0.51**0.5 * noise[:, start]
    seasons = 0.2 * np.sin(2 * np.pi * (np.arange(starts) / 365 + rng.random()))
    return np.exp(NOISE * noise + seasons * ("Seasons" in kind))


def rates(kind: str, starts: int, trials: int) -> tuple[float, float]:
    """The share of checks that fail: as they are, and with one series' last rmse doubled."""
    rng, alarms, found = np.random.default_rng(starts), 0, 0
    for _ in range(trials):
        rmse = invented(kind, starts + 1, rng)
        limits = [usual_error(own[:-1], FALSE_ALARMS / SERIES).limit for own in rmse]
        alarms += (rmse[:, -1] > limits).any()
        found += 2 * rmse[0, -1] > limits[0]
    return alarms / trials, found / trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials, rows = parser.parse_args().trials, []
    for kind in KINDS:
        row = {"Record": kind}
        for starts in (10, 25, MOST_STARTS):
            row[f"{starts} starts"] = "{:.1%} / {:.0%}".format(*rates(kind, starts, trials))
        rows.append(row)
    print_table(rows)


if __name__ == "__main__":
    main()
