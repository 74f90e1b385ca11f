"""Fits of clustered or paired scores: draw parameters with the sandwich covariance.

A subject's influence on the estimates is the slope of its own log-likelihood, times the inverse
information. The covariance of those values allows for clusters and pairs with no resampling.
"""

from typing import Any

import numpy as np

from ..data.group import Group
from ..families.likelihood import STEP
from ..numerics import blocks
from ..numerics.arrays import Array
from .covariance import covariance, symmetric_root
from .draws import Draws, contrast
from .method import Questions, Sampling, unless_normal_limit, unless_regular


def influences(fitted: Any, steps: Array) -> list[list[Array]]:
    """For each step of one standard error, each group's influence values along it."""

    def of_group(which: int, group: Group, step: Array) -> Array:
        moved = (fitted.working + sign * STEP * step for sign in (1, -1))
        populations = (fitted.specification.populations(working[:, None]) for working in moved)
        up, down = (own.log_likelihood_terms(which, group) for own in populations)
        return group.size * group.present(up - down, 0) / (2 * STEP)

    groups = [group.as_floats() for group in fitted.groups]
    return [[of_group(which, group, step) for which, group in enumerate(groups)] for step in steps]


def joint_values(questions: Questions, count: int, rng: np.random.Generator) -> list[Array]:
    """Draws of the statistic for one fit, or for each of two paired fits."""
    fits = [question.curve for question in questions]
    each = [own for fitted in fits for own in influences(fitted, fitted.error_basis.T)]
    matrix = covariance(fits[0].groups, each)[0]
    root = symmetric_root(np.nan_to_num(matrix))

    def measure(size: int) -> list[Array]:
        errors = root @ rng.standard_normal((len(root), size))
        own_errors = np.split(errors, [fits[0].error_basis.shape[1]])
        values = []
        for question, fitted, own in zip(questions, fits, own_errors, strict=False):
            working = fitted.working[:, None] + fitted.error_basis @ own
            values.append(question.measure(fitted.with_parameters(working)))
        return values

    return list(np.hstack([measure(size) for size in blocks.block_sizes(count, 32)]))


def draw(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    return Draws.of([contrast(joint_values(questions, count, rng))])


def unless_regular_fits(questions: Questions) -> str | None:
    if not all(question.curve.is_fitted for question in questions):
        return "is for fitted curves"
    return unless_regular(questions)


def obstacle(questions: Questions) -> str | None:
    return unless_regular_fits(questions) or unless_normal_limit(questions)


METHOD = Sampling(
    "sandwich", "The covariance of Huber (1967), drawn as by Mandel (2013)", obstacle, draw
)
