"""The default for an empirical curve's other statistics, and for its bands (chapter 14).

Each draw gives every subject an exponential weight, as Rubin's Bayesian bootstrap does, and adds
to each group one subject who was not seen. Nothing is assumed of that subject's score: it is put
below all others and above all others, and the draw is the least and the greatest value that the
statistic then takes. For a rate this is exactly Clopper and Pearson's interval, and for two paired
rates the exact McNemar test.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from ..data import product_limit
from ..data.group import LEFT, RIGHT, Group
from ..data.resampling import tallied
from ..data.study import Study
from ..data.weighting import weighted_resamples
from ..numerics.arrays import Array
from . import optimum
from .differences import difference
from .draws import Draws
from .method import FOR_FOLDS, Questions, Sampling, Sources
from .pooling import is_long, pooled
from .question import Kind, Question


def _with_ends(scores: Array) -> Array:
    """The scores, with the lowest possible value put before them and the highest after."""
    if scores.dtype.kind == "f":
        return np.pad(scores, 1, constant_values=(-np.inf, np.inf))
    if np.abs(scores).max() < 2**53:
        return _with_ends(scores.astype(float))
    limits = np.iinfo(scores.dtype)  # floats would tie such large integers
    return np.concatenate(
        [[limits.min], scores, [limits.max]], dtype=scores.dtype, casting="unsafe"
    )


def _extremes(group: Group, unseen: Array) -> list[Group]:
    """The lowest and the highest distribution that a weighted group and an unseen subject allow."""
    nothing = np.zeros_like(unseen)
    lowest = np.hstack([unseen, group.counts, nothing])
    highest = np.hstack([nothing, group.counts, unseen])
    if group.censoring is None:
        return [Group(_with_ends(group.values), w, is_sorted=True) for w in (lowest, highest)]

    # The unseen subject is one more censored row, before the first or after the last.
    values = np.pad(group.values.astype(float), 1, "edge")
    flags = np.concatenate([[LEFT], group.censoring, [RIGHT]])
    # Mass that censoring leaves beyond the data may lie just beyond, or infinitely far.
    scores = _with_ends(values)
    scores[[1, -2]] = np.nextafter(values[[0, -1]], [-np.inf, np.inf])
    extremes = []
    for weights, places in ((lowest, [0, -2]), (highest, [1, -1])):
        below, mass, above = product_limit.masses(Group(values, weights, flags))
        mass = np.hstack([nothing, mass, nothing])
        mass[:, places] = np.transpose([below, above])
        extremes.append(Group(scores, mass * weights.sum(axis=1, keepdims=True), is_sorted=True))
    return extremes


def _range(question: Question, study: Study, unseen: list[Array]) -> Draws:
    """The least and the greatest value over the four ways to place two unseen subjects."""
    drawn = question.curve.on(study)
    curves = drawn.regrouped(lambda groups: list(product(*map(_extremes, groups, unseen))))
    if question.kind is Kind.CUTOFF:  # an unseen subject near the optimum moves it furthest
        groups = curves[0].geometry.groups
        shares = [w / group.size[:, None] for w, group in zip(unseen, groups, strict=True)]
        curves = [optimum.Leaning(c, shares[g], lenient=g == 1) for c in curves for g in (0, 1)]
    values = [question.measure(curve) for curve in curves]
    return Draws(np.fmin.reduce(values), np.fmax.reduce(values))


def _corrected(
    draws: Draws, question: Question, short: Study, count: int, rng: np.random.Generator
) -> Draws:
    """Allow for what an optimum does to the draws, and for what pooling did."""
    if question.kind is Kind.CUTOFF:
        draws = optimum.calibrated(draws) if optimum.has_cube_root_law(question.curve) else draws
    else:
        # Pooling moved the estimate a little, and the draws with it. Move them back.
        centre = question.measure(question.curve.on(short))
        draws = draws.shifted(np.nan_to_num((question.estimate - centre).round(12)))
    if (dependence := question.curve.dependence) > 1:
        draws = draws.recalibrated(lambda z: np.sqrt(dependence) * z)
    if question.kind is Kind.MAXIMUM:
        blocks = weighted_resamples([short], count, rng)
        seen_only = [question.measure(question.curve.on(block.study)) for (block,) in blocks]
        draws = optimum.without_bias(draws, np.concatenate(seen_only), centre)
    return optimum.across_the_gap(draws, question.curve) if question.is_threshold else draws


def _shortened(question: Question) -> tuple[Question, Array]:
    """The same question of a long study's `stand_in`, which is cheaper to resample.

    The stand-in holds some estimates fixed, so the statistic's slope in each is returned too. The
    draws then get those estimates' errors back, by the delta method.
    """
    curve, slopes = question.curve, []
    if is_long(curve):
        slopes = [(question.measure(a) - question.measure(b)) / 2 for a, b in curve.held_fixed()]
        curve = curve.stand_in(keep_scale=question.reads_thresholds)
    return replace(question, curve=curve), np.reshape(slopes, (-1, *question.estimate.shape))


def draw(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    unit_weights = [np.reshape(question.curve.unit_weights, (2, 1, 1)) for question in questions]
    questions, slopes = zip(*map(_shortened, questions), strict=True)
    if len(questions) == 1:  # sorted rows are quicker to pool, but would no longer be paired
        curve = questions[0].curve
        questions = [replace(questions[0], curve=curve.on(*tallied([curve.study])))]
    short = list(map(pooled, questions))
    ranges: list[list[Draws]] = [[] for _ in questions]
    for blocks in weighted_resamples(short, count, rng):
        weights = rng.standard_exponential((len(questions), 2, *blocks[0].study.shape, 1))
        for which, (question, block) in enumerate(zip(questions, blocks, strict=True)):
            # Paired rates share their unseen subjects, which makes the test McNemar's.
            own = weights[0 if question.kind is Kind.RATES else which]
            drawn = _range(question, block.study, list(unit_weights[which] * own))
            ranges[which].append(drawn.shifted(block.pulls @ slopes[which]))
    found = []
    for question, study, own_ranges in zip(questions, short, ranges, strict=True):
        low, high = np.concatenate([[r.low, r.high] for r in own_ranges], axis=1)
        found.append(_corrected(Draws(low, high), question, study, count, rng))
    return found[0] if len(found) == 1 else difference(questions, found[0], found[1], paired=True)


def obstacle(questions: Questions) -> str | None:
    if any(question.curve.is_fitted for question in questions):
        return "is for empirical curves"
    if any(question.kind is Kind.OTHER for question in questions):
        return "is for statistics of the curve, not of the scores"
    return None


_ALSO: Sources = {
    "with censoring, Mangili and others (2015)": lambda qs: any(
        q.curve.study.is_censored for q in qs
    ),
    "resampled as by Rao and Wu (1988)": lambda qs: qs[0].curve.study.has_strata,
    "calibrated as by Chakraborty and Ghosal (2021)": lambda qs: any(
        q.kind is Kind.CUTOFF and optimum.has_cube_root_law(q.curve) for q in qs
    ),
    "corrected for bias (Efron and Tibshirani 1993)": lambda qs: qs[0].kind is Kind.MAXIMUM,
    "combined as by Zou and Donner (2008)": lambda qs: len(qs) > 1 and qs[0].kind is not Kind.RATES,
}
METHOD = Sampling(
    "dirichlet",
    "The imprecise Dirichlet process with one unseen subject (Benavoli and others 2015)",
    obstacle,
    draw,
    also=_ALSO | FOR_FOLDS,
)
