"""The extended power Lindley law, which holds Lindley, power Lindley and Weibull."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..numerics.arrays import Array, Shape, Value
from .laws import HazardLaw, Law


def _log1p_gap(y: Array) -> Array:
    """y - log(1 + y), without the cancellation near zero."""
    gap = np.asarray(y - np.log1p(y))
    small = y < 0.01
    z = np.asarray(y)[small]
    gap[small] = z * z * np.polyval([-1 / 9, 1 / 8, -1 / 7, 1 / 6, -1 / 5, 1 / 4, -1 / 3, 1 / 2], z)
    return gap


@dataclass(frozen=True, eq=False)
class LindleyLaw(HazardLaw):
    """U = (X / scale)^alpha is exponential with odds theta / beta, and otherwise gamma(2).

    Logarithms hold the scale and the odds, as theta = scale^-alpha soon leaves the floats.
    """

    log_scale: Value
    alpha: Value
    log_odds: Value

    @classmethod
    def from_paper(cls, theta: Value, beta: Value, alpha: Value) -> "LindleyLaw":
        return cls(-np.log(theta) / alpha, alpha, np.log(theta) - np.log(beta))

    @property
    def weights(self) -> tuple[Value, Value]:
        return expit(self.log_odds), expit(-self.log_odds)

    @property
    def _is_weibull(self) -> bool:
        return np.ndim(self.log_odds) == 0 and self.log_odds == np.inf

    def _log_standard(self, x: Array) -> Array:
        return self.alpha * (np.log(np.maximum(x, 0)) - self.log_scale)

    def _from_standard(self, u: Array) -> Array:
        return np.exp(self.log_scale + np.log(u) / self.alpha)

    def _standard_hazard(self, u: Array) -> Array:
        first, second = self.weights
        return first * u + _log1p_gap(second * u)

    def hazard(self, x: Array) -> Array:
        u = np.exp(np.minimum(self._log_standard(x), 700))
        return u if self._is_weibull else self._standard_hazard(u)

    def inverse_hazard(self, hazard: Array) -> Array:
        """U = -c - W(-p c exp(-c)) on Lambert's lower branch, with c = 1 + theta / beta.

        That argument underflows for large c and meets the branch point for small theta, so W
        is found from its logarithmic equation, by Newton's method from an upper bound.
        """
        if self._is_weibull:
            return self._from_standard(hazard)
        first, second = self.weights
        # Start where a rational lower bound of the hazard reaches it: the root of a quadratic.
        square, linear = second * (2 * first + second), first - hazard * second
        root = np.sqrt(linear**2 + 2 * square * hazard)
        u = np.where(linear > 0, 2 * hazard / (root + linear), (root - linear) / square)
        for _ in range(4):
            u = u - (self._standard_hazard(u) - hazard) * (1 + second * u) / (first + second * u)
        return self._from_standard(np.where((hazard == 0) | np.isinf(hazard), hazard, u))

    def logpdf(self, x: Array) -> Array:
        first, second = self.weights
        log_u = self._log_standard(x)
        u = np.exp(log_u)
        density = log_u - u
        if not self._is_weibull:
            density = density + np.log(first + second * u)
        density = density + np.log(self.alpha) - np.log(x)
        if np.all((x > 0) & (x < np.inf)):
            return density
        power = np.where(first > 0, self.alpha, 2 * self.alpha)
        at_zero = np.log(0.0 ** (power - 1) * self.alpha * np.where(first > 0, first, 1))
        edge = np.where(x == 0, at_zero - self.log_scale, -np.inf)
        return np.where((x <= 0) | (x == np.inf), edge, density)

    def draw(self, size: Shape, rng: np.random.Generator) -> Array:
        u = rng.standard_exponential(size)
        if not self._is_weibull:
            u += rng.standard_exponential(size) * (rng.random(size) < self.weights[1])
        return self._from_standard(u)

    def chance_below(self, other: Law) -> Value | None:
        """With equal powers, a weighted sum of P(X < Y) over the four pairs of components."""
        if not isinstance(other, LindleyLaw) or np.any(np.abs(self.alpha - other.alpha) > 0):
            return None
        lead = self.alpha * (other.log_scale - self.log_scale)
        wins, loses = expit(lead), expit(-lead)
        own, others = self.weights[1], other.weights[1]
        return wins * (1 + loses * (others - own + own * others * (wins - loses)))
