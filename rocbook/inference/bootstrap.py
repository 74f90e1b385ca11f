"""The bootstrap: draw rows with replacement, and run the estimator again (chapters 3 and 14).

Its plain percentiles are too narrow in small studies, and it cannot draw what was never seen.
"""

import numpy as np
from scipy import special

from ..data.resampling import resamples
from ..numerics.arrays import Array
from .draws import Draws, contrast
from .method import Questions, Sampling, unless_regular


def draw(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    def measure(studies: list) -> Array:
        pairs = zip(questions, studies, strict=True)
        return contrast([q.measure(q.curve.on(study)) for q, study in pairs])

    return Draws.of(map(measure, resamples([q.curve.study for q in questions], count, rng)))


def corrected(draws: Draws, questions: Questions) -> Draws:
    """Efron's correction for median bias, with Hesterberg's expansion for a small group."""
    estimate, values = contrast([question.estimate for question in questions]), draws.low
    ties = np.isclose(values, estimate, rtol=1e-12, atol=0)
    below = ((values < estimate) & ~ties).sum(axis=0) + ties.sum(axis=0) / 2
    bias = special.ndtri((below + 0.5) / (len(values) - draws.failures + 1))
    size = max(min(questions[0].curve.effective_units), 2)

    def move(z: Array) -> Array:
        return 2 * bias + np.sqrt(size / (size - 1)) * special.stdtrit(size - 1, special.ndtr(z))

    return draws.recalibrated(move)


def draw_corrected(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    return corrected(draw(questions, count, rng), questions)


CORRECTIONS = "bias-corrected (Efron 1987) and expanded (Hesterberg 2015)"
PLAIN = Sampling("bootstrap", "Percentiles (Efron and Tibshirani 1993)", unless_regular, draw)
CORRECTED = Sampling("bc_bootstrap", f"Percentiles, {CORRECTIONS}", unless_regular, draw_corrected)
