"""Least squares within clusters of the predictors, from sums that add up over sites.

For `3km27`, the three predictors are standardised and divided by k-means, anew for each tower. A
cluster with under 10 steps is dropped, and the other towers must have 270 steps in all. A long
record is sampled with a fixed seed: about 300,000 steps train the regressions, and at most 20,000
place the clusters.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.vq import kmeans, vq

from strandline.catalog.space import Floats

CLUSTERED_ROWS = 20_000  # at most, to place the centres
ROWS_A_CLUSTER = 10  # at least, for each centre that is kept
_CONSTANT = 1e-10  # a direction with less variance, for predictors of size 1, gets no slope


class Fit(NamedTuple):
    coefficients: Floats  # [cluster, intercept and slopes]
    centres: Floats | None = None  # [cluster, predictor], in units of `spread`
    spread: Floats | float = 1.0

    def predict(self, predictors: Floats) -> Floats:
        """For [row, predictor]; NaN where one is missing."""
        valid = np.isfinite(predictors).all(axis=1)
        cluster = np.zeros(len(predictors), np.int64)
        if self.centres is not None and valid.any():
            cluster[valid] = vq(predictors[valid] / self.spread, self.centres)[0]
        own = self.coefficients[cluster]
        return own[:, 0] + np.einsum("rp,rp->r", own[:, 1:], predictors)


def cross_products(rows: Floats) -> Floats:
    """XᵀX, where X is a column of ones beside `rows` [row, predictors and then the target]."""
    padded = np.column_stack([np.ones(len(rows)), rows])
    return padded.T @ padded


def linear_fit(products: Floats) -> Fit | None:
    """None without more rows than coefficients."""
    return Fit(_solved(products)[None]) if products[0, 0] >= len(products) else None


def clustered_fit(rows: Floats, clusters: int) -> Fit | None:
    """k-means of the standardised predictors, then a regression within each cluster."""
    if len(rows) < clusters * ROWS_A_CLUSTER:
        return None
    spread = rows[:, :-1].std(axis=0).clip(min=_CONSTANT**0.5)
    places = rows[:, :-1] / spread
    some = places[np.random.default_rng(0).permutation(len(places))[:CLUSTERED_ROWS]]
    centres = kmeans(some, some[:clusters], thresh=1e-4)[0]
    sizes = np.bincount(vq(places, centres)[0], minlength=len(centres))
    centres = centres[sizes >= ROWS_A_CLUSTER]
    cluster = vq(places, centres)[0]
    fits = [_solved(cross_products(rows[cluster == number])) for number in range(len(centres))]
    return Fit(np.array(fits), centres, spread)


def _solved(products: Floats) -> Floats:
    means = products[0, 1:] / products[0, 0]
    covariance = products[1:, 1:] / products[0, 0] - np.outer(means, means)
    variances, directions = np.linalg.eigh(covariance[:-1, :-1])
    varying = variances > _CONSTANT
    along = directions[:, varying]
    slopes = along @ (along.T @ covariance[:-1, -1] / variances[varying])
    return np.append(means[-1] - means[:-1] @ slopes, slopes)
