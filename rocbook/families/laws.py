"""Distributions as bare parameter arrays, which cost nothing to make for a batch.

An argument's axes stand before the batch's, so it broadcasts against the parameters.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from ..numerics.arrays import Array, Direction, Shape, Value, quiet
from ..numerics.quadrature import Tail


class Law(ABC):
    @abstractmethod
    def logpdf(self, x: Array) -> Array: ...

    @abstractmethod
    def cdf(self, x: Array) -> Array: ...

    @abstractmethod
    def sf(self, x: Array) -> Array: ...

    @abstractmethod
    def ppf(self, p: Array) -> Array: ...

    @abstractmethod
    def isf(self, p: Array) -> Array: ...

    @abstractmethod
    def draw(self, size: Shape, rng: np.random.Generator) -> Array:
        """Random scores; `size` ends with the batch's shape."""

    def logcdf(self, x: Array) -> Array:
        return np.log(self.cdf(x))

    def logsf(self, x: Array) -> Array:
        return np.log(self.sf(x))

    def chance_between(self, low: Array, high: Array) -> Array:
        """From the nearer tail, so that a far interval keeps its digits."""
        below = self.cdf(high)
        return np.where(below < 0.5, below - self.cdf(low), self.sf(low) - self.sf(high))

    def chance_below(self, other: "Law") -> Value | None:
        """P(X < Y), for X from this law and Y from the other, where a closed form exists."""
        return None

    def tail(self, direction: Direction) -> Tail:
        return Tail(self.sf, self.isf) if direction == "higher" else Tail(self.cdf, self.ppf)


class HazardLaw(Law):
    """A law given by its cumulative hazard, -log S, which keeps both tails accurate."""

    @abstractmethod
    def hazard(self, x: Array) -> Array: ...

    @abstractmethod
    def inverse_hazard(self, hazard: Array) -> Array: ...

    def cdf(self, x: Array) -> Array:
        return -np.expm1(-self.hazard(x))

    def sf(self, x: Array) -> Array:
        return np.exp(-self.hazard(x))

    def logsf(self, x: Array) -> Array:
        return -self.hazard(x)

    def ppf(self, p: Array) -> Array:
        return self.inverse_hazard(-np.log1p(-p))

    def isf(self, p: Array) -> Array:
        return self.inverse_hazard(np.abs(np.log(p)))

    def draw(self, size: Shape, rng: np.random.Generator) -> Array:
        return self.inverse_hazard(rng.standard_exponential(size))


@dataclass(frozen=True, eq=False)
class OnLogScale(Law):
    """The law of X when log(X / unit) follows `base`.

    Dividing by the unit first keeps the edge of a support exact.
    """

    base: Any
    unit: Value = 1.0

    def _log(self, x: Array) -> Array:
        return np.log(np.maximum(x, 0) / self.unit)

    def logpdf(self, x: Array) -> Array:
        return np.where(x <= 0, -np.inf, self.base.logpdf(self._log(x)) - np.log(x))

    def cdf(self, x: Array) -> Array:
        return self.base.cdf(self._log(x))

    def sf(self, x: Array) -> Array:
        return self.base.sf(self._log(x))

    def logcdf(self, x: Array) -> Array:
        return self.base.logcdf(self._log(x))

    def logsf(self, x: Array) -> Array:
        return self.base.logsf(self._log(x))

    def ppf(self, p: Array) -> Array:
        return self.unit * np.exp(self.base.ppf(p))

    def isf(self, p: Array) -> Array:
        return self.unit * np.exp(self.base.isf(p))

    def draw(self, size: Shape, rng: np.random.Generator) -> Array:
        return self.unit * np.exp(self.base.draw(size, rng))

    def chance_below(self, other: Law) -> Value | None:
        if not isinstance(other, OnLogScale):
            return None
        return self.base.chance_below(other.base.shifted(np.log(other.unit / self.unit)))


class LawDistribution(stats.rv_continuous):
    """One of the library's own laws, as a scipy distribution. A subclass makes the `law`."""

    @abstractmethod
    def law(self, *shapes: Value, **named: Value) -> Law: ...

    @staticmethod
    def _from_law(name: str) -> Callable[..., Array]:
        return quiet(lambda self, x, *shapes, **named: getattr(self.law(*shapes, **named), name)(x))

    _logpdf, _cdf, _sf, _logsf = map(_from_law, ("logpdf", "cdf", "sf", "logsf"))
    _ppf, _isf = map(_from_law, ("ppf", "isf"))

    def _pdf(self, x: Array, *shapes: Value, **named: Value) -> Array:
        return np.exp(self._logpdf(x, *shapes, **named))


def _require_chances(values: Array) -> Array:
    if np.any(np.abs(values - 0.5) > 0.5 + 1e-9):
        raise ValueError(
            "A distribution function left the range from 0 to 1, as that of a circular "
            "distribution does. A ROC curve needs scores on a line: for angles, cut the circle "
            "open, as stats.vonmises_line does."
        )
    return np.clip(values, 0, 1)  # a mixture's weights may add up to a last bit more than one


@dataclass(frozen=True, eq=False)
class ScipyLaw(Law):
    """Any continuous scipy distribution, frozen or new-style."""

    distribution: Any

    def _method(self, frozen: str, new_style: str) -> Any:
        return getattr(self.distribution, frozen, None) or getattr(self.distribution, new_style)

    def logpdf(self, x: Array) -> Array:
        return self.distribution.logpdf(x)

    def cdf(self, x: Array) -> Array:
        return _require_chances(self.distribution.cdf(x))

    def sf(self, x: Array) -> Array:
        return _require_chances(self._method("sf", "ccdf")(x))

    def logcdf(self, x: Array) -> Array:
        return self.distribution.logcdf(x)

    def logsf(self, x: Array) -> Array:
        return self._method("logsf", "logccdf")(x)

    def _quantile(self, inverse: Any, p: Array, ends: tuple[Value, Value]) -> Array:
        """A mixture searches for its quantiles, and would never reach the ends of its support."""
        inner = inverse(np.where((p == 0) | (p == 1), 0.5, p))
        return np.where(p == 0, ends[0], np.where(p == 1, ends[1], inner))

    def ppf(self, p: Array) -> Array:
        return self._quantile(self._method("ppf", "icdf"), p, self.distribution.support())

    def isf(self, p: Array) -> Array:
        return self._quantile(self._method("isf", "iccdf"), p, self.distribution.support()[::-1])

    def draw(self, size: Shape, rng: np.random.Generator) -> Array:
        own = np.shape(self.distribution.support()[0])
        if hasattr(self.distribution, "rvs"):
            return self.distribution.rvs(size=size, random_state=rng)
        if size[len(size) - len(own) :] == own:
            return self.distribution.sample(size[: len(size) - len(own)], rng=rng)
        return self.ppf(rng.random(size))
