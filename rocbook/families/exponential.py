"""The exponential family, its shifted form, and Pareto as that form's image."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import stats

from ..data.group import LEFT, Group
from ..numerics.arrays import Array, Shape, Value
from .family import PivotalFamily
from .laws import HazardLaw, Law, OnLogScale
from .parameters import Parameters


@dataclass(frozen=True, eq=False)
class ExponentialLaw(HazardLaw):
    mu: Value
    theta: Value

    def hazard(self, x: Array) -> Array:
        return np.maximum(x - self.mu, 0) / self.theta

    def inverse_hazard(self, hazard: Array) -> Array:
        return self.mu + self.theta * hazard

    def logpdf(self, x: Array) -> Array:
        return np.where(x < self.mu, -np.inf, -self.hazard(x) - np.log(self.theta))

    def shifted(self, shift: Value) -> "ExponentialLaw":
        return replace(self, mu=self.mu + shift)

    def chance_below(self, other: Law) -> Value | None:
        if not isinstance(other, ExponentialLaw):
            return None
        # Both are memoryless, so given that both pass the later edge, the edges no longer matter.
        race = other.theta / (self.theta + other.theta)
        return self.cdf(other.mu) + self.sf(other.mu) * other.sf(self.mu) * race


class Exponential(PivotalFamily):
    name = "exponential"
    parameters = ("theta",)
    support = "non-negative"

    def distribution(self, theta: Value) -> Any:
        return stats.expon(scale=theta)

    def law(self, theta: Value) -> Law:
        return ExponentialLaw(0.0, theta)

    def solve(self, group: Group) -> Parameters | None:
        if group.is_censored(LEFT):
            return None
        return (group.total(group.values) / group.observed.size,)

    def start(self, scores: Array) -> Parameters:
        return (scores.mean(axis=-1),)

    def pivots(
        self, group: Group, estimates: Parameters, shape: Shape, rng: np.random.Generator
    ) -> Parameters:
        return (estimates[0] * group.size / rng.standard_gamma(group.size, shape),)


class ShiftedExponential(PivotalFamily):
    name = "shifted_exponential"
    parameters = ("mu", "theta")
    unbounded = ("mu",)
    support = "real"
    has_edge = True

    def distribution(self, mu: Value, theta: Value) -> Any:
        return stats.expon(mu, theta)

    def law(self, mu: Value, theta: Value) -> Law:
        return ExponentialLaw(mu, theta)

    def excess(self, scores: Value, edge: Value) -> Value:
        """How far scores lie above the edge, on the scale where they are exponential."""
        return scores - edge

    def lowered(self, edge: Value, excess: Value) -> Value:
        return edge - excess

    def mean_excess(self, parameter: Value) -> Value:
        """The mean excess that the second parameter stands for, and the other way round."""
        return parameter

    def solve(self, group: Group) -> Parameters:
        edge = group.observed.lowest
        excess = self.excess(group.values, edge[..., None])
        if group.censoring is not None or group.weights is not None:
            excess = np.maximum(excess, 0)
        return edge, self.mean_excess(group.total(excess) / group.observed.size)

    def has_pivots(self, group: Group) -> bool:
        return True

    def pivots(
        self, group: Group, estimates: Parameters, shape: Shape, rng: np.random.Generator
    ) -> Parameters:
        """Exact without censoring. With it, events and subjects at risk take the place of n."""
        edge, theta = estimates[0], self.mean_excess(estimates[1])
        events = at_risk = group.observed.size
        if group.censoring is not None:
            at_risk = group.total(group.values >= edge)
        theta = theta * events / rng.standard_gamma(events - 1, shape)
        overshoot = theta * rng.standard_exponential(shape) / at_risk
        return self.lowered(edge, overshoot), self.mean_excess(theta)


class Pareto(ShiftedExponential):
    """On the log scale it is shifted exponential, with mean excess 1 / alpha."""

    name = "pareto"
    parameters = ("lambda", "alpha")
    unbounded = ("lambda",)  # a logarithm would move the edge off the smallest score
    support = "positive"

    def distribution(self, edge: Value, alpha: Value) -> Any:
        return stats.pareto(alpha, scale=edge)

    def law(self, edge: Value, alpha: Value) -> Law:
        return OnLogScale(ExponentialLaw(0.0, 1 / alpha), edge)

    def excess(self, scores: Value, edge: Value) -> Value:
        return np.log(scores / edge)

    def lowered(self, edge: Value, excess: Value) -> Value:
        return np.maximum(edge * np.exp(-excess), 1e-300)

    def mean_excess(self, parameter: Value) -> Value:
        return 1 / parameter
