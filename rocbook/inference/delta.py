"""The delta method for a fitted area, on the probit scale, where its error is nearly normal."""

from typing import Any

import numpy as np
from scipy import special, stats

from ..data.options import repeatable_rng
from ..errors import or_refuse
from ..families.likelihood import STEP
from ..numerics.arrays import Array, Value, quiet
from . import asymptotic
from .method import Formula, unless_regular_area
from .proportions import normal_quantile
from .question import ask

SATURATED = 5  # beyond this probit, the area's last digits are too few for a derivative


def probit_slopes(fitted: Any) -> Array:
    """How far the area's probit moves per standard error, in each direction of the basis."""
    step = STEP * fitted.error_basis
    up, down = (fitted.with_parameters(fitted.working[:, None] + s).auc for s in (step, -step))
    return (special.ndtri(up) - special.ndtri(down)) / (2 * STEP)


def standard_error(fitted: Any) -> Value:
    slopes = np.linalg.norm(probit_slopes(fitted), axis=0)
    error = stats.norm.pdf(special.ndtri(fitted.auc)) * slopes
    reason = "The fit lies at a limit, where the area has no slope. Use confidence_interval."
    return or_refuse(error, ~(error > 0), reason, fitted.shape)


def from_probits(fitted: Any, probits: Array, level: float) -> tuple[Value, Value]:
    """Turn probit limits into areas. An area too near 0 or 1 for a slope gets drawn limits."""
    limits = special.ndtr(probits).reshape(2, -1)
    for member in np.flatnonzero(np.abs(special.ndtri(fitted.auc)) > SATURATED):
        draws = asymptotic.draw([ask(fitted).part(member)], 2000, repeatable_rng(None))
        limits[:, member] = draws.limits(level)
    limits = limits.reshape(probits.shape)
    reason = "The likelihood is too flat to give limits. Try method='parametric_bootstrap'."
    low, high = or_refuse(limits, np.isnan(limits).any(axis=0), reason, fitted.shape)
    return low, high


@quiet
def limits(fitted: Any, level: float) -> tuple[Value, Value]:
    centre = special.ndtri(fitted.auc)
    reach = normal_quantile(level) * np.linalg.norm(probit_slopes(fitted), axis=0)
    return from_probits(fitted, np.array([centre - reach, centre + reach]), level)


METHOD = Formula("delta", "The delta method (Pepe 2003)", unless_regular_area, limits)
