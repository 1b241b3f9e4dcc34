"""Analysis of variance of the first dataset on the others.

The one-way test groups y by the quartiles of each x, and reports the x with the least p as
`strongest`, counted from 1. If the groups explain all of y, p is 0 and F is NULL.

The two-way test regresses y, scaled from 0 to 1, on all x and their pairwise products, with type II
sums of squares. It is NULL if a term is constant or repeats the others, and it is slow with many
drivers.
"""

from itertools import combinations

import numpy as np
from scipy.special import fdtrc

from strandline.catalog.space import Floats
from strandline.evaluator.analyses.sample import (
    AnalysisInput,
    AnalysisResult,
    steps_per_independent,
    unweighted,
)
from strandline.evaluator.statistics.distributions import complete_series
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import ratio

SMALLEST_GROUP = 2
_DEPENDENT = 1e-8  # a column with less of its own than this repeats the others

Term = tuple[int, ...]  # the predictors that are multiplied


def anova(sample: AnalysisInput) -> list[AnalysisResult]:
    names, points = sample.names[1:], sample.values.shape[1]
    factors = range(len(names))
    terms = [*combinations(factors, 1), *combinations(factors, 2)]
    f, p = np.full((2, len(names), points), np.nan)
    squares, term_p = np.full((2, len(terms) + 1, points), np.nan)
    alike = np.array(
        [steps_per_independent(sample, sample.values[0], x) for x in sample.values[1:]]
    )
    of_terms = np.array([alike[list(term)].max(axis=0) for term in terms])
    for chosen, sides in complete_series(list(sample.values), fewest=3):
        y, *xs = map(_scaled, sides)
        for k, x in enumerate(sides[1:]):
            f[k, chosen], p[k, chosen] = _one_way(y, x, alike[k, chosen])
        if y.shape[1] > len(terms) + 1:
            squares[:, chosen], term_p[:-1, chosen] = _two_way(y, xs, terms, of_terms[:, chosen])

    tested = (~np.isnan(p)).sum(axis=0)
    # A p that has run out of digits is 0 for several; then the larger F decides.
    best = np.lexsort([-f, p], axis=0)[0], np.arange(points)
    results = [
        AnalysisResult("strongest", np.where(tested > 0, best[0] + 1.0, np.nan)),
        AnalysisResult("f", f[best]),
        AnalysisResult("p", p[best]),
        AnalysisResult("p_bonferroni", np.minimum(p[best] * tested, 1)),
        AnalysisResult("sum_of_squares", squares[-1], "residual"),
    ]
    for k, term in enumerate(terms):
        label = " * ".join(names[factor] for factor in term)
        results += [
            AnalysisResult("sum_of_squares", squares[k], label),
            AnalysisResult("p_two_way", term_p[k], label),
        ]
    return results


def _scaled(values: Floats) -> Floats:
    """From 0 to 1; all 0 for a constant series."""
    moments = unweighted(values)
    span = np.where(moments["model_sd"] > 0, moments["model_max"] - moments["model_min"], np.inf)
    return (values - moments["model_min"][:, None]) / span[:, None]


def _one_way(y: Floats, x: Floats, alike: Floats) -> tuple[Floats, Floats]:
    """F and p. For p, `alike` steps count as one."""
    quartiles = np.quantile(x, [0.25, 0.5, 0.75], axis=1, keepdims=True)
    group = (x > quartiles + ROUNDING * np.abs(quartiles)).sum(axis=0)
    members = group == np.arange(4)[:, None, None]  # [group, point, step]
    members &= members.sum(axis=2, keepdims=True) >= SMALLEST_GROUP
    sizes = members.sum(axis=2)
    sums = (members * y).sum(axis=2)
    means, n = sums / np.maximum(sizes, 1), sizes.sum(axis=0)
    between = (sizes * (means - ratio(sums.sum(axis=0), n)) ** 2).sum(axis=0)
    within = (members * (y - means[:, :, None]) ** 2).sum(axis=(0, 2))
    groups, noise = (sizes > 0).sum(axis=0), n * ROUNDING**2
    f = ratio(between * (n - groups), within * (groups - 1), where=within > noise)
    # Groups that explain all of y have an infinite F, and must not lose to weaker ones.
    perfect = (within <= noise) & (between > noise)
    return f, np.where(perfect, 0, fdtrc(groups - 1, (n - groups) / alike, f / alike))


def _triangular(columns: Floats) -> Floats:
    return np.asarray(np.linalg.qr(columns, mode="r"))


def _two_way(
    y: Floats, xs: list[Floats], terms: list[Term], alike: Floats
) -> tuple[Floats, Floats]:
    """Type II sums of squares (the residual's last) and their p."""
    products = [np.prod([xs[factor] for factor in term], axis=0) for term in terms]
    triangle = _triangular(np.stack([np.ones_like(y), *products, y], axis=2))
    squares = []
    for k, term in enumerate(terms):
        # In a triangular factor, a column's entry for y is what it adds to those before it.
        others = [j + 1 for j, other in enumerate(terms) if not set(term) <= set(other)]
        reordered = _triangular(triangle[:, :, [0, *others, k + 1, -1]])
        squares.append(reordered[:, -2, -1] ** 2)
    residual, freedom = triangle[:, -1, -1] ** 2, y.shape[1] - len(terms) - 1
    own = np.abs(np.diagonal(triangle, axis1=1, axis2=2))[:, :-1]
    defined = (own > _DEPENDENT).all(axis=1) & y.any(axis=1)
    sums = np.where(defined, [*squares, residual], np.nan)
    f = ratio(sums[:-1] * freedom, residual, where=residual > y.shape[1] * ROUNDING**2)
    return sums, fdtrc(1, freedom / alike, f / alike)
