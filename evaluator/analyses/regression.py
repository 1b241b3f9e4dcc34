"""Partial least squares of the first dataset on the others.

It needs 12 values and no constant series. It keeps up to 10 components, chosen by the mean R² over
five forward-chaining folds, not counting a fold whose y is constant. `coefficient` and `intercept`
are in the data's units. p uses the standard errors of ordinary least squares.
"""

import numpy as np

from strandline.catalog.space import Floats
from strandline.evaluator.analyses.sample import (
    AnalysisInput,
    AnalysisResult,
    steps_per_independent,
    unweighted,
)
from strandline.evaluator.analyses.significance import two_sided_p
from strandline.evaluator.statistics.distributions import complete_series
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import ratio

MOST_COMPONENTS = 10
FOLDS = 5
FEWEST_STEPS = 2 * (FOLDS + 1)  # a fold's R² needs two


def partial_least_squares(sample: AnalysisInput) -> list[AnalysisResult]:
    moments = [unweighted(values) for values in sample.values]
    mean, deviation = (np.array([m[name] for m in moments]) for name in ("model_mean", "model_sd"))
    varies = np.all(deviation[..., None] > 0, axis=0)
    standard = ratio(sample.values - mean[..., None], deviation[..., None], where=varies)

    components, r2 = np.full((2, mean.shape[1]), np.nan)
    beta, p = np.full((2, *mean[1:].shape), np.nan)
    alike = np.array([steps_per_independent(sample, standard[0], x) for x in standard[1:]])
    for points, (y, *xs) in complete_series(list(standard), FEWEST_STEPS):
        fit = _fit(np.stack(xs, 2), y, alike[:, points])
        components[points], r2[points], beta[:, points], p[:, points] = fit

    coefficients = beta * ratio(deviation[0], deviation[1:])
    results = [
        AnalysisResult("components", components),
        AnalysisResult("r2", r2),
        AnalysisResult("intercept", mean[0] - (coefficients * mean[1:]).sum(axis=0)),
    ]
    for k, name in enumerate(sample.names[1:]):
        results += [
            AnalysisResult("coefficient", coefficients[k], name),
            AnalysisResult("standardised_coefficient", beta[k], name),
            AnalysisResult("p", p[k], name),
        ]
    return results


def _fit(x: Floats, y: Floats, alike: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """From standardised x [point, step, predictor] and y: components, R², coefficients and p.

    For p, `alike` [predictor, point] steps count as one.
    """
    n, fold = y.shape[1], y.shape[1] // (FOLDS + 1)
    starts = range(n - FOLDS * fold, n, fold)
    most = min(MOST_COMPONENTS, x.shape[2], starts[0])
    unexplained = np.zeros((len(y), most))
    for start in starts:
        dx = x - x[:, :start].mean(axis=1, keepdims=True)
        dy = y - y[:, :start].mean(axis=1, keepdims=True)
        tried = _coefficients(dx[:, :start], dy[:, :start], most)
        held_out = slice(start, start + fold)
        squared = ((dx[:, held_out] @ tried - dy[:, held_out, None]) ** 2).mean(axis=1)
        variance = unweighted(y[:, held_out])["model_sd"][:, None] ** 2
        unexplained += np.nan_to_num(ratio(squared, variance))
    best = unexplained.argmin(axis=1)
    beta = _coefficients(x, y, most)[np.arange(len(y)), :, best]
    residual = ((np.matvec(x, beta) - y) ** 2).sum(axis=1)
    freedom = n - (best + 1) - 1
    spread = np.diagonal(np.linalg.pinv(x.mT @ x, hermitian=True), axis1=1, axis2=2).T
    t = ratio(beta.T, np.sqrt(spread * residual / freedom), where=residual > n * ROUNDING**2)
    return best + 1.0, 1 - residual / n, beta.T, two_sided_p(t / np.sqrt(alike), freedom / alike)


def _coefficients(x: Floats, y: Floats, most: int) -> Floats:
    """[point, predictor, number of components], from the Gram matrix of data of size 1."""
    gram, covariance = x.mT @ x, np.vecmat(y, x)
    negligible = ROUNDING * y.shape[1]
    rotations, loadings, steps = (np.zeros((*covariance.shape, most)) for _ in range(3))
    for k in range(most):
        length = np.linalg.norm(covariance, axis=1, keepdims=True)
        direction = np.nan_to_num(ratio(covariance, length, where=length > negligible))
        rotation = direction - np.matvec(rotations, np.vecmat(direction, loadings))
        spread = np.matvec(gram, rotation)
        inverse = np.nan_to_num(ratio(1, np.vecdot(rotation, spread)))[:, None]
        gain = np.vecdot(rotation, covariance)[:, None] * inverse
        covariance = covariance - spread * gain
        rotations[..., k], loadings[..., k], steps[..., k] = (
            rotation,
            spread * inverse,
            rotation * gain,
        )
    return steps.cumsum(axis=2)
