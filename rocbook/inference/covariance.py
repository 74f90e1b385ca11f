"""The covariance of estimates, from their influence values (chapters 14 and 16).

An estimate's error is nearly the sum, over the groups, of the mean of one value per subject:
its influence value. For the empirical area these are the placement values, and the result is
DeLong's covariance. With clusters it is Obuchowski's, in which each cluster's total is one draw.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ..data import counting
from ..data.group import Group
from ..data.study import Study
from ..numerics.arrays import Array, Value, both

Influence: TypeAlias = tuple[Array, Array]  # a value for each negative row, and each positive row


def _products(columns: Array, weights: Array | None = None) -> Array:
    """Sums over the last axis of the products of each two entries of the first."""
    weighted = columns if weights is None else columns * weights
    return np.einsum("a...i,b...i->ab...", weighted, columns)


def covariance(
    groups: Sequence[Group], influences: Sequence[Sequence[Array]]
) -> tuple[Array, list[Array]]:
    """The covariance matrix, on the first two axes, and each group's own part of it."""
    deviations = []
    for which, group in enumerate(groups):
        values = np.stack([influence[which] for influence in influences], dtype=float)
        values -= group.mean(values)[..., None]
        # Dividing by n - 1 in place of n makes a variance unbiased.
        values /= np.asarray(group.size * np.sqrt(1 - 1 / np.asarray(group.units)))[..., None]
        deviations.append(values)
    if groups[0].clusters is None:
        parts = [_products(own, g.weights) for own, g in zip(deviations, groups, strict=True)]
        return np.sum(parts, axis=0), parts
    count = 1 + max(np.max(np.asarray(group.clusters)) for group in groups)
    totals = [
        np.array([np.bincount(np.asarray(group.clusters), group.counts * d, count) for d in own])
        for group, own in zip(groups, deviations, strict=True)
    ]
    return _products(np.sum(totals, axis=0)), [_products(total) for total in totals]


def _of_totals(study: Study, influences: Sequence[Influence]) -> tuple[Array, list[Array]]:
    """A survey's linearised covariance: as above, with the strata in place of the two groups.

    Here both classes have a value in every row, and the error is their sum, not their mean.
    """
    units = study.sampled_units

    def matrix(columns: list[Array]) -> Array:
        totals = map(units.totals, columns)
        scaled = [[s.size * total[..., s.values] for s in units.strata] for total in totals]
        return covariance(units.strata, scaled)[0]

    parts = [matrix([influence[which] for influence in influences]) for which in (0, 1)]
    return matrix([negative + positive for negative, positive in influences]), parts


def area_covariance(*curves: Any) -> tuple[Array, list[Array]]:
    """The covariance of the areas of one empirical curve, or of several paired ones."""
    first, study = curves[0], curves[0].study
    if len(curves) == 1 and not study.is_clustered and not first.is_derived:
        tallies = both(group.tally for group in study.groups)  # sorted already, for the area
        return covariance(tallies, [counting.placements(tallies, first.direction)])
    influences = [curve.influence for curve in curves]
    if study.has_strata:
        return _of_totals(study, influences)
    return covariance(study.groups, influences)


def most_freedom(study: Study) -> Value:
    """The degrees of freedom that no variance from this study can exceed."""
    return study.sampled_units.degrees_of_freedom if study.has_strata else study.scores.units - 1


def welch(variances: Sequence[Value], units: Sequence[Value]) -> Value:
    """Welch and Satterthwaite's degrees of freedom for a sum of independent variances."""
    spread = sum(v**2 / (n - 1) for v, n in zip(variances, units, strict=True))
    return np.where(spread > 0, sum(variances) ** 2 / spread, np.inf)


def symmetric_root(matrix: Array, negligible: float = 0) -> Array:
    """A covariance's square root which, unlike its eigenvectors, is the same on every processor.

    A variance counts as zero up to the `negligible` share of the largest.
    """
    variances, axes = np.linalg.eigh(matrix)
    is_real = variances > negligible * variances[-1]
    return axes * np.sqrt(np.where(is_real, variances, 0)) @ axes.T
