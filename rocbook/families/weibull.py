"""The Weibull family."""

from typing import Any

import numpy as np
from scipy import stats

from ..data.group import LEFT, Group
from ..numerics.arrays import Array, Value
from .family import Family
from .laws import Law
from .lindley_law import LindleyLaw
from .parameters import Parameters


def match_log_moments(group: Group, weight: Value) -> Array:
    """Log scale and log power of the Lindley law whose log has the data's mean and spread.

    `weight` is that of the exponential part: one for the Weibull.
    """
    mean, spread = np.atleast_1d(*group.moments(np.log(group.values)))
    alpha = np.sqrt(np.pi**2 / 6 - (1 - weight) ** 2) / spread
    log_scale = mean - (1 - weight - np.euler_gamma) / alpha
    # No start may put the largest score so far out that it swamps all the others.
    reach = np.log(group.size + 10) / (np.log(group.highest) - log_scale)
    return np.stack([log_scale, np.log(np.where(reach > 0, np.minimum(alpha, reach), alpha))])


class Weibull(Family):
    name = "weibull"
    parameters = ("scale", "shape")

    def distribution(self, scale: Value, shape: Value) -> Any:
        return stats.weibull_min(shape, scale=scale)

    def law(self, scale: Value, shape: Value) -> Law:
        return LindleyLaw(np.log(scale), shape, np.inf)

    def solve(self, group: Group) -> Parameters | None:
        """Newton's method on the one equation that is left once the scale is eliminated."""
        if group.is_censored(LEFT):
            return None
        logs = np.minimum(np.log(group.values / group.highest[..., None]), 0)
        centre, spread = group.observed.moments(logs)
        shape = 1.28 / spread  # log scores have the standard deviation pi / (sqrt(6) shape)
        for _ in range(12):
            powers = np.exp(shape[..., None] * logs)
            total = group.total(powers)
            powers *= logs
            mean = group.total(powers) / total
            variance = group.total(powers * logs) / total - mean**2
            step = np.log(shape * (mean - centre)) / (1 + shape * variance / (mean - centre))
            change = shape * np.expm1(-step)
            shape, log_total = shape + change, np.log(total) + mean * change
            if not np.any(np.abs(step) > 1e-6):
                break
        scale = group.highest * np.exp((log_total - np.log(group.observed.size)) / shape)
        return scale, np.where(np.abs(step) <= 1e-6, shape, np.nan)

    def starts(self, group: Group) -> Array:
        return match_log_moments(group, 1.0)[:, None]

    def report(self, scale: Value, shape: Value) -> dict[str, Value]:
        return {"shape": shape, "scale": scale}
