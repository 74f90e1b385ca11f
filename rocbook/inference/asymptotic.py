"""Draw parameters from the normal law that their estimates have in a large study."""

import numpy as np

from ..numerics import blocks
from ..numerics.arrays import Array
from .draws import Draws
from .method import Questions, Sampling, unless_normal_limit, unless_one_fit, unless_regular


def draw(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    (question,) = questions
    fitted, basis = question.curve, question.curve.error_basis

    def measure(size: int) -> Array:
        shifts = basis @ rng.standard_normal((basis.shape[1], size))
        return question.measure(fitted.with_parameters(fitted.working[:, None] + shifts))

    return Draws.of(map(measure, blocks.block_sizes(count, 32)))


def obstacle(questions: Questions) -> str | None:
    return unless_one_fit(questions) or unless_regular(questions) or unless_normal_limit(questions)


METHOD = Sampling("asymptotic", "Krinsky and Robb (1986); Mandel (2013)", obstacle, draw)
