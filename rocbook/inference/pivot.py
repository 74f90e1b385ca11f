"""Generalised pivotal intervals (chapter 14).

A pivot, such as n (s / sigma)^2, has a known law whatever the truth. Drawing its value and
solving for the parameters gives a curve that could have produced these estimates.
"""

import numpy as np

from ..families.separate import Separate
from ..numerics import blocks
from ..numerics.arrays import Array
from .draws import Draws
from .method import Questions, Sampling, unless_one_fit


def draw(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    (question,) = questions
    fitted, specification = question.curve, question.curve.specification

    def measure(size: int) -> Array:
        shape = (size,) + (1,) * len(fitted.shape)  # a batch's members share their random numbers
        drawn = specification.pivots(fitted.working, fitted.study.groups, shape, rng)
        return question.measure(fitted.with_parameters(drawn))

    return Draws.of(map(measure, blocks.block_sizes(count, 32)))


def obstacle(questions: Questions) -> str | None:
    if found := unless_one_fit(questions):
        return found
    fitted = questions[0].curve
    specification = fitted.specification
    if isinstance(specification, Separate) and specification.has_pivots(fitted.study.groups):
        return None
    return f"needs pivots, and the {fitted.family} model has no pivots for these data"


METHOD = Sampling(
    "pivot", "Generalised pivots (Weerahandi 1993)", obstacle, draw, takes_batches=True
)
