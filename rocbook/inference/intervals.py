"""From a question to an interval or a band: choose the method, run it, and read its limits."""

from operator import methodcaller
from typing import Any

import numpy as np

from ..data import categories, options
from ..numerics import blocks
from ..numerics.arrays import Array, Seed, quiet
from ..numerics.progress import progress
from ..numerics.quadrature import TOLERANCE
from ..results import Band, Interval
from .defaults import choose
from .draws import MOST_FAILURES, checked_resamples, require_few_failures
from .method import Formula, Sampling, can_be_drawn
from .question import Kind, Question, Statistic, ask


def _drawn_limits(
    question: Question, method: Sampling, level: float, count: int, rng: Seed, whole: bool = False
) -> list[Array]:
    """Low, high and failures. With a seed, each member of a batch gets what it would alone."""
    curve = question.curve
    members = int(np.prod(curve.shape))
    estimates = question.estimate.reshape(members, *question.estimate.shape[len(curve.shape) :])
    checked_resamples(count, level, estimates[0].size)
    parts: Any = range(members)
    # Members can share their random numbers only if all have the same numbers of subjects.
    alike = curve.study.scores.weights is None and not curve.study.is_censored
    if curve.shape and method.takes_batches and alike and not whole:
        parts = blocks.block_slices(members, count * estimates[0].size)
    found = np.full((3, *estimates.shape), np.nan)
    usable = can_be_drawn(question)
    for index in progress(parts, len(parts)):
        if not usable[index].any():
            continue
        draws = method.draw([question.part(index)], count, options.repeatable_rng(rng))
        if not curve.shape:
            require_few_failures(int(np.max(draws.failures)), count)
        low, high = draws.limits(draws.pointwise_level(level) if whole else level)
        own = estimates[index]
        found[:, index] = np.fmin(low, own), np.fmax(high, own), draws.failures
    found[:2, found[2] > MOST_FAILURES * count] = np.nan
    found[2] = np.nan_to_num(found[2], nan=count)
    return list(found.reshape(3, *question.estimate.shape))


@quiet
def interval(
    curve: Any, level: float, name: str | None, statistic: Statistic | None, count: int, rng: Seed
) -> Interval:
    level, count = options.between("level", level), options.count("n_resamples", count)
    curve.study.require_whole_weights("An interval")
    question = ask(curve, statistic)
    method = choose([question], name, Formula, Sampling)
    if isinstance(method, Formula):
        (low, high), failures = method.limits(curve, level), np.asarray(0)
    else:
        assert isinstance(method, Sampling)
        low, high, failures = _drawn_limits(question, method, level, count, rng)
    if question.kind is Kind.AREA and curve.is_fitted:
        # A model's area is known only to the tolerance, so limits that round to 0 or 1 move off it.
        low, high = np.minimum(low, 1 - TOLERANCE), np.maximum(high, TOLERANCE)
    if question.is_threshold:
        low, high = (categories.from_codes(curve.levels, limit) for limit in (low, high))
    return Interval(low, high, level, method.name, failures.astype(int), method.cite([question]))


def several(
    question: Question, level: float, name: str | None, count: int, rng: Seed, whole: bool = False
) -> Interval:
    """Limits for several numbers of a curve, which are all read from the same draws."""
    method = choose([question], name, Formula, Sampling)
    assert isinstance(method, Sampling)  # every formula refuses all but the area
    low, high, failures = _drawn_limits(question, method, level, count, rng, whole)
    return Interval(low, high, level, method.name, failures.astype(int), method.cite([question]))


@quiet
def band(
    curve: Any,
    level: float,
    simultaneous: bool,
    grid: Array,
    name: str | None,
    count: int,
    rng: Seed,
) -> Band:
    level, count = options.between("level", level), options.count("n_resamples", count)
    whole = options.flag("simultaneous", simultaneous)
    curve.study.require_whole_weights("A band")
    if not grid.size:
        raise ValueError("fpr must hold at least one rate.")
    question = Question(curve, methodcaller("tpr", grid), curve.tpr(grid), Kind.SHAPE)
    found = several(question, level, name, count, rng, whole)
    failures = found.failures.max(axis=-1)
    return Band(grid, found.low, found.high, level, whole, found.method, failures, found.reference)
