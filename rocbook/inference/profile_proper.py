"""The profile-likelihood limits of a proper binormal area (chapter 28).

The search in `profile` sets out from the estimates, along their standard errors. This model's
likelihood can have several peaks, and its estimates can lie at a limit and have no standard
errors. So we push the area outwards from several shapes of curve, and keep the farthest.
"""

from typing import Any

import numpy as np
from scipy import special

from ..errors import or_refuse
from ..families.proper_ratings import LEANS, ProperRatings
from ..numerics.arrays import Array, Value, quiet
from ..numerics.newton import maximize
from . import profile
from .method import Formula, Questions, unless_fitted_area
from .profile import STIFFNESS
from .proportions import normal_quantile

_ROUNDS = 8
_SLACK = 1e-4  # by which a limit's root deviance may miss z


@quiet
def limits(fitted: Any, level: float) -> tuple[Value, Value]:
    z, family = normal_quantile(level), fitted.specification
    working = fitted.flat
    tables = family.tables(fitted.flat_groups)
    likelihood, members = family.likelihood(tables), working.shape[1]
    highest, centre = likelihood.total(working), family.probit(working)
    # Roughly the standard error of the probit. It sets only the starts and the penalty's scale.
    unit = np.sqrt(sum(1 / table.counts.sum(axis=1) for table in tables))
    # A perfect fit has an infinite probit, so the search for the lower limit starts from a cap.
    middle = np.minimum(centre, -special.ndtri(np.minimum(unit, 1) ** 2 / 4) + z * unit)

    def root_deviance(trial: Array, index: Array) -> Array:
        drop = highest[index % members] - likelihood.members(index).total(trial)
        return np.sqrt(2 * np.maximum(drop, 0))

    def limit(side: int) -> Array:
        point = family.starts(tables, (middle if side < 0 else centre) + side * z * unit, LEANS)
        every, fixed = np.arange(point.shape[1]), family.fixed(point)
        aim, reached = np.full(len(every), z - 1 / STIFFNESS), np.full(len(every), -np.inf)

        def merit(trial: Array, index: Array) -> Array:
            overshoot = np.maximum(root_deviance(trial, index) - aim[index], 0)
            push = side * family.probit(trial) / unit[index % members]
            return push - STIFFNESS / 2 * overshoot**2

        point[:, np.tile(~np.isfinite(centre if side > 0 else highest), len(LEANS))] = np.nan
        for _ in range(_ROUNDS):
            point = maximize(
                merit, point, cost=likelihood.cost, fixed=fixed, tolerance=1e-7, iterations=15
            ).point
            miss = root_deviance(point, every) - z
            outward = side * family.probit(point)
            reached = np.where(miss < _SLACK, np.fmax(reached, outward), reached)
            # The method of multipliers: move the penalty's target by what the last round missed.
            aim -= np.nan_to_num(miss)
            point[:, ~(np.abs(miss) > _SLACK) | (aim < z - 3)] = np.nan
        return side * reached.reshape(-1, members).max(axis=0)

    low, high = limit(-1), np.where(np.isposinf(centre), np.inf, limit(1))
    found = special.ndtr([np.minimum(low, centre), np.maximum(high, centre)])
    failed = (np.isposinf(low) | np.isneginf(high)).reshape(fitted.shape)
    reason = "The search for the profile limits failed. Try method='parametric_bootstrap'."
    low, high = or_refuse(found.reshape(2, *fitted.shape), failed, reason, fitted.shape)
    return low, high


def obstacle(questions: Questions) -> str | None:
    if found := unless_fitted_area(questions):
        return found
    is_proper = isinstance(questions[0].curve.specification, ProperRatings)
    return None if is_proper else "is for proper binormal fits"


METHOD = Formula("profile", profile.METHOD.reference, obstacle, limits)
