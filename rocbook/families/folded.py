"""Normal scores folded about the point where their likelihood ratio turns (chapter 28)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..numerics.arrays import Array, Shape, Value, bisect
from .laws import Law, LawDistribution
from .normal import NormalLaw

_REACH = 40  # standard deviations, beyond which a normal tail is zero in floats


@dataclass(frozen=True, eq=False)
class FoldedLaw(Law):
    """The law of fold + side |X - fold|, for a normal X whose mean lies on the side that is kept.

    The two laws of a model share their fold, which is where their likelihood ratio turns.
    """

    mu: Value
    sigma: Value
    fold: Value
    side: Value  # 1 or -1

    @property
    def support(self) -> tuple[Array, Array]:
        upward = self.side > 0
        return np.where(upward, self.fold, -np.inf), np.where(upward, np.inf, self.fold)

    def _normal_chance(self, low: Array, high: Array) -> Array:
        flip = np.where(low > self.mu, -1, 1) / self.sigma  # to the nearer tail
        return np.abs(special.ndtr(flip * (high - self.mu)) - special.ndtr(flip * (low - self.mu)))

    def chance_between(self, low: Value, high: Value) -> Array:
        low, high = np.clip(low, *self.support), np.clip(high, *self.support)
        mirrored = self._normal_chance(2 * self.fold - high, 2 * self.fold - low)
        return self._normal_chance(low, high) + mirrored

    def chances(self, cuts: Array) -> Array:
        """Of the intervals between cuts on the first axis."""
        cuts, mirrored = np.clip(cuts, *self.support), 2 * self.fold - self.mu
        kept, folded = (NormalLaw(mu, self.sigma).chances(cuts) for mu in (self.mu, mirrored))
        return kept + folded

    def logpdf(self, x: Array) -> Array:
        exponents = (-0.5 * np.square((y - self.mu) / self.sigma) for y in (x, 2 * self.fold - x))
        height = np.logaddexp(*exponents) - np.log(self.sigma * np.sqrt(2 * np.pi))
        return np.where(self.side * (x - self.fold) < 0, -np.inf, height)

    def cdf(self, x: Array) -> Array:
        return self.chance_between(-np.inf, x)

    def sf(self, x: Array) -> Array:
        return self.chance_between(x, np.inf)

    def _quantile(self, tail: Any, p: Array, first: Array, last: Array) -> Array:
        """Where a tail that grows from 0 at `first` to 1 at `last` reaches p."""
        near = self.mu - _REACH * self.sigma, self.mu + _REACH * self.sigma
        found = bisect(lambda x: tail(x) < p, np.clip(first, *near), np.clip(last, *near), 60)
        return np.select([p <= 0, p >= 1, p > 0], [first, last, found], np.nan)

    def ppf(self, p: Array) -> Array:
        return self._quantile(self.cdf, p, *self.support)

    def isf(self, p: Array) -> Array:
        return self._quantile(self.sf, p, *self.support[::-1])

    def draw(self, size: Shape, rng: np.random.Generator) -> Array:
        x = self.mu + self.sigma * rng.standard_normal(size)
        return np.where(self.side * (x - self.fold) < 0, 2 * self.fold - x, x)

    def chance_of_misranking(self, other: "FoldedLaw") -> Value:
        """One minus Metz and Pan's area, written with Owen's T function."""
        distance = (other.mu - self.mu) / np.hypot(self.sigma, other.sigma)
        b = self.sigma / other.sigma
        return 2 * special.owens_t(distance, 2 * b / np.abs(1 - b**2))

    def chance_below(self, other: Law) -> Value | None:
        if not isinstance(other, FoldedLaw):
            return None
        loss = self.chance_of_misranking(other)
        is_higher = other.mu - self.mu + self.side * (other.sigma - self.sigma) >= 0
        return np.where(is_higher, 1 - loss, loss)


class FoldedDistribution(LawDistribution):
    """The same law for scipy, whose own folded normal can only be folded upwards."""

    def law(self, *shapes: Value) -> FoldedLaw:
        return FoldedLaw(*shapes)

    def _argcheck(self, mu: Value, sigma: Value, fold: Value, side: Value) -> Array:
        return sigma > 0

    def _get_support(self, *shapes: Value) -> tuple[Array, Array]:
        return FoldedLaw(*shapes).support
