"""The profile-likelihood interval for a fitted area (chapters 14 and 17).

It holds the areas of all parameters that the likelihood-ratio test does not reject: those whose
root deviance, r = sqrt(2 (highest - own log-likelihood)), is at most z. Each limit is found as
Neale and Miller propose, by pushing the area outwards against a penalty that holds r near z.
"""

from typing import Any

import numpy as np
from scipy import special

from ..numerics.arrays import Array, Value, bisect, quiet
from ..numerics.newton import maximize
from ..numerics.quadrature import NODES
from . import delta
from .method import Formula, unless_regular_area
from .proportions import normal_quantile

STIFFNESS = 10  # the penalty lets r differ from z by about one part in this many


@quiet
def limits(fitted: Any, level: float) -> tuple[Value, Value]:
    z, specification = normal_quantile(level), fitted.specification
    working = fitted.flat
    likelihood = specification.likelihood(fitted.flat_groups)
    highest, members = likelihood.total(working), np.arange(working.shape[1])
    slopes = delta.probit_slopes(fitted).reshape(-1, len(members))
    error = np.linalg.norm(slopes, axis=0)
    # The delta method's limits lie z of these steps away, which makes them a good start.
    step = np.einsum("pdm,dm->pm", fitted.error_basis.reshape(-1, *slopes.shape), slopes / error)

    def probit(trial: Array) -> Array:
        return special.ndtri(fitted.with_parameters(trial).geometry.area)

    def root_deviance(trial: Array, index: Array) -> Array:
        return np.sqrt(2 * np.maximum(highest[index] - likelihood.members(index).total(trial), 0))

    def on_the_boundary(shift: Array) -> Array:
        """Where r reaches z, along a straight line from the estimates."""
        shift = np.where(np.isfinite(working), shift, 0)

        def is_plausible(stretch: Array) -> Array:
            return root_deviance(working + stretch * shift, members) <= z

        return working + bisect(is_plausible, np.zeros(len(members)), 2.0, steps=24) * shift

    def limit(side: int) -> Array:
        def merit(trial: Array, index: Array) -> Array:
            overshoot = root_deviance(trial, index) / z - (1 - 1 / STIFFNESS)
            return side * probit(trial) / (z * error[index]) - STIFFNESS / 2 * overshoot**2

        start, fixed = on_the_boundary(side * z * step), specification.fixed(working)
        peak = maximize(merit, start, cost=NODES, fixed=fixed, tolerance=1e-7, iterations=25)
        return probit(on_the_boundary(peak.point - working))

    return delta.from_probits(fitted, np.reshape([limit(-1), limit(1)], (2, *fitted.shape)), level)


METHOD = Formula(
    "profile",
    "Profile likelihood (Venzon and Moolgavkar 1988), found as by Neale and Miller (1997)",
    unless_regular_area,
    limits,
)
