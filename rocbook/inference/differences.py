"""Draws of a difference from the draws of its two terms, by MOVER (Zou and Donner 2008).

Subtracting two ranges would add their allowances in full, as if both curves were at their worst
at once. MOVER adds them as errors add, in squares.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import stats

from ..numerics.arrays import Array
from . import sandwich
from .draws import Draws
from .method import Questions, Sampling
from .proportions import combined_reach
from .question import Kind, Question


def rank_correlation(first: Array, second: Array) -> float:
    values = np.stack([first, second])
    ranks = stats.rankdata(values[:, ~np.isnan(values).any(axis=0)], axis=1)
    return float(np.nan_to_num(np.corrcoef(ranks)[0, 1]))


def recovered(questions: Questions, first: Draws, second: Draws, correlation: float) -> Draws:
    """MOVER at every level: it joins the first's k-th lowest draw to the second's k-th highest."""
    a, b = (question.estimate for question in questions)
    usable = ~np.isnan([first.low, first.high, second.low, second.high]).any(axis=0)

    def limits(of_first: Array, of_second: Array) -> Array:
        one, other = np.sort(of_first[usable]) - a, b - np.sort(of_second[usable])[::-1]
        reach = np.where(
            np.isinf(one) | np.isinf(other), np.inf, combined_reach(one, other, correlation)
        )
        found = np.full(len(of_first), np.nan)
        found[usable] = a - b + np.where(one + other < 0, -reach, reach)
        return found

    return Draws(limits(first.low, second.high), limits(first.high, second.low))


def difference(questions: Questions, first: Draws, second: Draws, *, paired: bool) -> Draws:
    """Plain draws are subtracted, and so are ranges of rates, which gives their exact tests."""
    are_plain = all(np.array_equal(d.low, d.high, equal_nan=True) for d in (first, second))
    if are_plain or questions[0].kind is Kind.RATES:
        return first - second
    correlation = (
        rank_correlation(first.low + first.high, second.low + second.high) if paired else 0
    )
    return recovered(questions, first, second, correlation)


def _draw_paired_fits(
    default_for: Callable[[Question], Sampling],
    questions: Questions,
    count: int,
    rng: np.random.Generator,
) -> Draws:
    first, second = (default_for(q).draw([q], count, rng) for q in questions)
    together = sandwich.joint_values(questions, count, rng)
    return recovered(questions, first, second, rank_correlation(together[0], together[1]))


def for_paired_fits(default_for: Callable[[Question], Sampling]) -> Sampling:
    """Each fit is drawn by its own default method, and the sandwich gives their correlation."""

    def obstacle(questions: Questions) -> str | None:
        if len(questions) == 1:
            return "is for two paired curves"
        return sandwich.unless_regular_fits(questions)

    reference = "Zou and Donner (2008), on each fit's own limits"
    return Sampling("mover", reference, obstacle, partial(_draw_paired_fits, default_for))
