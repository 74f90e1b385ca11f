"""Populations for the empirical curve. Each turns standard normal numbers into scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize, special

import rocbook as rb


def _cauchy(z: Any) -> Any:
    return np.tan(np.pi * (special.ndtr(z) - 0.5))


def _five_ratings(z: Any, shift: float) -> Any:
    return 1.0 * np.digitize(z, np.linspace(-0.5, abs(shift) + 0.5, 4))


def _grades(z: Any, *cuts: float) -> Any:
    return 1.0 * np.digitize(z, cuts)


def _counts(z: Any, mean: float) -> Any:
    return _grades(z, *special.ndtri(special.pdtr(range(5), mean)))


# Each takes the two groups' normal numbers and a separation, which raises the area.
SHAPES: dict[str, Callable[[Any, Any, float], tuple[Any, Any]]] = {
    "normal": lambda x, y, d: (x, y + d),
    "positives' spread fourfold": lambda x, y, d: (x, 4 * y + d),
    "exponential": lambda x, y, d: (-special.log_ndtr(-x), -special.log_ndtr(-y) * np.exp(d)),
    "outliers (Cauchy)": lambda x, y, d: (_cauchy(x), _cauchy(y) + np.sinh(d)),
    "five ratings": lambda x, y, d: (_five_ratings(x, d), _five_ratings(y + d, d)),
    "yes or no": lambda x, y, d: (1.0 * (x > d / 2), 1.0 * (y > -d / 2)),
    # These have no separation to choose.
    "5% of positives score low": lambda x, y, d: (x, np.where(y < -1.645, y + 1, y + 8)),
    "rare sign, 1% against 10%": lambda x, y, d: (1.0 * (x > 2.28), 1.0 * (y > 1.27)),
}
# Nearly everybody has one score, but there are more than two.
MOSTLY_TIED: dict[str, Callable[[Any, Any, float], tuple[Any, Any]]] = {
    "rare sign in two grades": lambda x, y, d: (_grades(x, 2.05, 2.33), _grades(y, 1.64, 1.96)),
    "nine in ten undetected": lambda x, y, d: (np.maximum(x, 1.6), np.maximum(y + 0.4, 1.6)),
    "rare counts": lambda x, y, d: (_counts(x, 0.05), _counts(y, 0.15)),
    "nine in ten at the ceiling": lambda x, y, d: (np.minimum(x, -1), np.minimum(y + 0.5, -1)),
    "positives rated alike": lambda x, y, d: (_grades(x, -0.3, 1), _grades(y, -2, 1.4)),
}
ADJUSTABLE = tuple(SHAPES)[:6]


@dataclass(frozen=True)
class Marker:
    shape: str
    separation: float = 0.0

    def curve(self, negative: Any, positive: Any) -> rb.EmpiricalCurve:
        scores = (SHAPES | MOSTLY_TIED)[self.shape](negative, positive, self.separation)
        make = rb.roc_batch if np.ndim(negative) > 1 else rb.roc
        return make(negative=scores[0], positive=scores[1])

    def truth(self, points: int = 200_000) -> rb.EmpiricalCurve:
        """The population's curve, from evenly spaced quantiles."""
        z = special.ndtri((np.arange(points) + 0.5) / points)
        return self.curve(z, z)


@cache
def marker(shape: str, auc: float | None = None) -> Marker:
    if auc is None:
        return Marker(shape)
    return Marker(shape, optimize.brentq(lambda d: Marker(shape, d).truth(4000).auc - auc, 0, 12))


def normals(sizes: tuple[int, int], count: int, rng: np.random.Generator) -> list[Any]:
    return [rng.standard_normal((count, size)) for size in sizes]


def correlated(first: list[Any], correlation: float, rng: np.random.Generator) -> list[Any]:
    apart = np.sqrt(1 - correlation**2)
    return [correlation * z + apart * rng.standard_normal(z.shape) for z in first]


STATISTICS: dict[str, Callable[[Any], Any]] = {
    "partial area": lambda c: c.partial_auc(fpr=(0, 0.2)),
    "sensitivity at 90% specificity": lambda c: c.tpr(fpr=0.1),
    "Youden's index": lambda c: c.youden().index,
    "Youden's cut-off": lambda c: c.youden().threshold,
    "likelihood ratio at a threshold": lambda c: c.at(1).tpr / c.at(1).fpr,
}
BAND = np.arange(1, 20) / 20
