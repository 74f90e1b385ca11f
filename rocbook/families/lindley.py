"""Fitting the three Lindley families."""

from typing import Any

import numpy as np
from scipy.special import expit

from ..data.group import Group
from ..numerics.arrays import Array, Value
from .distributions import extended_power_lindley, lindley, power_lindley
from .family import Family, highest_peaks
from .laws import Law
from .lindley_law import LindleyLaw
from .parameters import Parameters
from .weibull import match_log_moments

_UNIT_MATTERS = "no scale parameter: the fit depends on the unit"
_LARGEST_LOG = 300.0


def _freeze(law: LindleyLaw) -> Any:
    """The scipy distribution; a `scale` takes over where theta would leave the floats."""
    log_theta = -law.alpha * law.log_scale
    if np.any(np.abs(log_theta) > _LARGEST_LOG):
        beta, scale = np.exp(-law.log_odds), np.exp(law.log_scale)
        return extended_power_lindley(1.0, beta, law.alpha, scale=scale)
    return extended_power_lindley(np.exp(log_theta), np.exp(log_theta - law.log_odds), law.alpha)


class Lindley(Family):
    name = "lindley"
    parameters = ("theta",)
    support = "non-negative"

    def distribution(self, theta: Value) -> Any:
        return lindley(theta)

    def law(self, theta: Value) -> Law:
        return LindleyLaw.from_paper(theta, 1.0, 1.0)

    def _from_mean(self, mean: Value) -> Parameters:
        root = np.sqrt((mean - 1) ** 2 + 8 * mean)
        return (np.where(mean > 1, 4 / (root + mean - 1), (root + 1 - mean) / (2 * mean)),)

    def solve(self, group: Group) -> Parameters | None:
        return self._from_mean(group.mean(group.values)) if group.censoring is None else None

    def start(self, scores: Array) -> Parameters:
        return self._from_mean(scores.mean(axis=-1))

    def remark(self, theta: Value) -> str:
        return _UNIT_MATTERS


class PowerLindley(Family):
    name = "power_lindley"
    parameters = ("log_scale", "alpha")
    unbounded = ("log_scale",)

    def law(self, log_scale: Value, alpha: Value) -> LindleyLaw:
        return LindleyLaw(log_scale, alpha, -alpha * log_scale)

    def distribution(self, log_scale: Value, alpha: Value) -> Any:
        if np.any(np.abs(alpha * log_scale) > _LARGEST_LOG):
            return _freeze(self.law(log_scale, alpha))
        return power_lindley(np.exp(-alpha * log_scale), alpha)

    def starts(self, group: Group) -> Array:
        return match_log_moments(group, np.array([[1.0], [0.0]]))

    def report(self, log_scale: Value, alpha: Value) -> dict[str, Value]:
        return {"theta": np.exp(-alpha * log_scale), "alpha": alpha}

    def remark(self, log_scale: Value, alpha: Value) -> str:
        return _UNIT_MATTERS


class ExtendedPowerLindley(Family):
    name = "extended_power_lindley"
    parameters = ("log_scale", "alpha", "log_odds")
    unbounded = ("log_scale", "log_odds")

    def law(self, log_scale: Value, alpha: Value, log_odds: Value) -> LindleyLaw:
        return LindleyLaw(log_scale, alpha, log_odds)

    def distribution(self, log_scale: Value, alpha: Value, log_odds: Value) -> Any:
        return _freeze(self.law(log_scale, alpha, log_odds))

    def starts(self, group: Group) -> Array:
        """Both limits, and the two highest peaks of the profile in the mixing weight."""
        # One small score can raise a peak at a weight of about 1 / n.
        rare = -np.arange(3.0, np.log(np.max(group.size)) + 4, 1.25)[::-1]
        common = [-2.2, -1.5, -0.9, -0.3, 0.3, 1, 2]
        grid = np.concatenate([[-np.inf], rare, common, [np.inf]])[:, None]
        rough = match_log_moments(group, expit(grid))
        starts = np.concatenate([rough, np.broadcast_to(grid, rough[:1].shape)])
        flat, fixed = starts.reshape(3, -1), np.array([[False], [False], [True]])
        peak = self.likelihood(group).climb(flat, fixed, tolerance=1e-6)
        points, profile = peak.point.reshape(starts.shape), peak.value.reshape(starts.shape[1:])
        # The grid cannot see a peak between its last point and a limit; the slope there can.
        beyond = np.where(self._leaves_gamma_limit(points[:, 0], group), -np.inf, profile[0])
        peaks = highest_peaks(points[:, 1:-1], profile[1:-1], (beyond, profile[-1]))
        return np.concatenate([points[:, [0, -1]], peaks], axis=1)

    def _leaves_gamma_limit(self, limit: Array, group: Group) -> Array:
        """Whether the likelihood rises when the exponential component gets a tiny weight."""
        nudged = np.stack([limit[0], limit[1], np.full_like(limit[2], -18.0)])
        return self.likelihood(group).total(nudged) > self.likelihood(group).total(limit)

    def report(self, log_scale: Value, alpha: Value, log_odds: Value) -> dict[str, Value]:
        log_theta = -alpha * log_scale
        return {"theta": np.exp(log_theta), "beta": np.exp(log_theta - log_odds), "alpha": alpha}

    def remark(self, log_scale: Value, alpha: Value, log_odds: Value) -> str | None:
        if np.isfinite(log_odds):
            return None
        limit = "0: a Weibull" if log_odds > 0 else "inf: a generalised gamma"
        return f"at the limit beta = {limit}"
