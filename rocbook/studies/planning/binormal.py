"""The default for areas: formulas from the exact variance of the empirical area (chapter 25).

Scores are normal after some increasing transformation, and the positives' standard deviation is
`spread` times the negatives'. The formulas need a study that shows enough errors.
"""

import numpy as np
from scipy import integrate, special

from ...inference.covariance import welch
from ...inference.logit import ENOUGH_MISPLACED, Area
from ...inference.proportions import combine
from ...numerics.arrays import Array, bisect
from .aim import Aim, Sizes

REFERENCE = (
    "The exact variance of the empirical area (Hanley and McNeil 1982) under the binormal "
    "model of Obuchowski and McClish (1997), put into the logit interval (Pepe 2003); for two "
    "markers, into that of Zou and Donner (2008)"
)


def is_reliable(aim: Aim, sizes: Sizes) -> bool:
    """Whether each area's errors amount to enough wholly misplaced subjects."""
    areas = aim.values if aim.is_paired or aim.width else (*aim.values, aim.null)
    return all(min(sizes) * min(area, 1 - area) >= ENOUGH_MISPLACED - 1e-9 for area in areas)


def _shared(first: float, second: float, correlation: float) -> float:
    """The covariance of two events with these chances, each a normal variable below a limit."""
    h, k = special.ndtri([first, second])

    def slope(angle: float) -> float:  # with r = sin(angle), no pole is left at r = 1
        return np.exp(-((h - k) ** 2) / (2 * np.cos(angle) ** 2) - h * k / (1 + np.sin(angle)))

    return integrate.quad(slope, 0, np.arcsin(correlation))[0] / (2 * np.pi)


def _parts(first: float, second: float, correlation: float, spread: float) -> list[float]:
    """The covariance of two pairs that share a negative, a positive, and both."""
    share = 1 / (1 + spread**2)
    return [_shared(first, second, correlation * r) for r in (share, 1 - share, 1)]


def _covariance(parts: list[float], sizes: Sizes) -> float:
    (negative, positive, both), (n0, n1) = parts, sizes
    return (both + (n1 - 1) * negative + (n0 - 1) * positive) / (n0 * n1)


def _typical(auc: float, spread: float, sizes: Sizes) -> Area:
    """A study whose estimates of the area and of its variance are exactly right."""
    parts = _parts(auc, auc, 1, spread)
    freedom = welch([parts[0] / sizes[0], parts[1] / sizes[1]], sizes)
    return Area(np.array(auc), np.array(_covariance(parts, sizes)), np.array(freedom), min(sizes))


def _difference(aim: Aim, sizes: Sizes) -> tuple[float, float, float]:
    """The difference's standard error, and how far a typical interval reaches below and above."""
    first, second = aim.values
    a, b = (_typical(auc, aim.spread, sizes) for auc in aim.values)
    shared = _covariance(_parts(first, second, aim.correlation, aim.spread), sizes)
    correlation = shared / np.sqrt(a.variance * b.variance)
    low, high = combine((first, second), [a.limits(aim.tail), b.limits(aim.tail)], correlation)
    error = np.sqrt(a.variance + b.variance - 2 * shared)
    return float(error), float(first - second - low), float(high - first + second)


def _critical(aim: Aim, sizes: Sizes, edge: float) -> float:
    """On the way from the null to an edge, the first estimate whose interval leaves it out."""

    def covers_null(auc: Array) -> Array:
        low, high = _typical(float(auc), aim.spread, sizes).limits(aim.tail)
        return (low <= aim.null) & (aim.null <= high)

    return float(bisect(covers_null, aim.null, edge, steps=30))


def power(aim: Aim, sizes: Sizes) -> float:
    """The chance that the estimate lies further from the null than its interval reaches."""
    if aim.is_paired:
        error, below, above = _difference(aim, sizes)
        higher, lower = special.ndtr([(aim.effect - below) / error, (-aim.effect - above) / error])
    else:
        # One area's estimate is skewed, like the beta distribution with its mean and variance.
        auc = aim.values[0]
        total = auc * (1 - auc) / _typical(auc, aim.spread, sizes).variance - 1
        shapes = auc * total, (1 - auc) * total
        higher = special.betaincc(*shapes, _critical(aim, sizes, 1))
        lower = special.betainc(*shapes, _critical(aim, sizes, 0))
    return higher + aim.either_side * lower


def width(aim: Aim, sizes: Sizes) -> float:
    if aim.is_paired:
        _, below, above = _difference(aim, sizes)
        return below + above
    low, high = _typical(aim.values[0], aim.spread, sizes).limits(aim.tail)
    return float(high - low)
