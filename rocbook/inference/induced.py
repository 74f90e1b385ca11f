"""Limits and tests for the curves that a regression induces (chapter 29).

Both methods draw errors for the whole regression, and read each curve from the same draw. Two
curves of one regression therefore keep their correlation.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from ..errors import NoAnswerError
from ..families.location_scale import MOST_SIMULATED
from ..numerics import blocks
from ..numerics.arrays import Array, both
from .covariance import covariance, symmetric_root
from .draws import Draws, contrast
from .method import Questions, Sampling


def is_induced(curve: Any) -> bool:
    return hasattr(curve, "regression")


def freedoms(regression: Any) -> list[float]:
    """Each group's independent units, less its coefficients; fewer if clusters are unequal."""
    study, width = regression.study, regression.fits[0].width
    if (fewest := min(study.units)) <= width:
        raise NoAnswerError(
            f"A group has {fewest} clusters, and the errors of {width} coefficients need more "
            "clusters than that. Use fewer covariates."
        )
    return [float(min(group.units - width, group.effective_units - 1)) for group in study.groups]


def sandwich_covariance(regressions: Sequence[Any]) -> Array:
    """Of the errors of one regression, or of several on the same subjects."""
    groups, influences = regressions[0].study.groups, []
    for regression in regressions:
        for which, (fit, group) in enumerate(zip(regression.fits, groups, strict=True)):
            # `covariance` takes means, and has a small-sample factor that is not needed twice.
            scale = group.size * np.sqrt(1 - 1 / group.units)
            for values in scale * fit.influence(group.clusters):
                others = np.zeros(groups[1 - which].length)
                influences.append(both((others, values) if which else (values, others)))
    return covariance(groups, influences)[0]


def wald_test(estimates: Array, matrix: Array, spare: float) -> tuple[float, float]:
    """The F statistic for all the estimates being zero, and its p-value."""
    errors = np.sqrt(np.diag(matrix))
    ratios = estimates / errors
    statistic = ratios @ np.linalg.solve(matrix / np.outer(errors, errors), ratios) / len(ratios)
    return statistic, stats.f.sf(statistic, len(ratios), spare)


def _regressions(questions: Questions) -> list[Any]:
    return list(dict.fromkeys(question.curve.regression for question in questions))


def _measured(questions: Questions, errors: dict[Any, Array], count: int) -> Draws:
    def measure(part: slice) -> Array:
        curves = (q.curve.moved(errors[q.curve.regression][part]) for q in questions)
        return contrast([q.measure(curve) for q, curve in zip(questions, curves, strict=True)])

    return Draws.of(map(measure, blocks.block_slices(count, 32)))


def _draw_pivots(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    (regression,) = _regressions(questions)
    errors = np.hstack([fit.pivots(count, rng) for fit in regression.fits])
    return _measured(questions, {regression: errors}, count)


def _draw_sandwich(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    regressions = _regressions(questions)
    spare, matrix = np.min([*map(freedoms, regressions)]), sandwich_covariance(regressions)
    root = symmetric_root(matrix, negligible=1e-12)
    normal = rng.standard_normal((count, len(root))) @ root
    errors = normal * np.sqrt(spare / rng.chisquare(spare, (count, 1)))
    fits = [fit for regression in regressions for fit in regression.fits]
    own = np.split(np.diag(matrix), np.cumsum([fit.length for fit in fits])[:-1])
    errors += np.hstack([fit.shortfall(part) for fit, part in zip(fits, own, strict=True)])
    parts = np.split(errors, [regressions[0].length], axis=1)
    return _measured(questions, dict(zip(regressions, parts, strict=False)), count)


def _unless_induced(questions: Questions) -> str | None:
    if all(is_induced(question.curve) for question in questions):
        return None
    raise ValueError(
        "A curve from regress can be paired only with another such curve. Make the other with "
        "regress too; with covariates={} it is the plain fit."
    )


def _unless_independent(questions: Questions) -> str | None:
    if found := _unless_induced(questions):
        return found
    if len(_regressions(questions)) > 1:
        return "would ignore the pairing"
    return "would ignore the clusters" if questions[0].curve.study.is_clustered else None


def _is_too_large_to_simulate(questions: Questions) -> bool:
    fits = (fit for q in questions if is_induced(q.curve) for fit in q.curve.regression.fits)
    return any(not fit.form.is_normal and fit.size >= MOST_SIMULATED for fit in fits)


PIVOT = Sampling(
    "pivot",
    "Generalised pivots (Weerahandi 1993)",
    _unless_independent,
    _draw_pivots,
    takes_batches=True,
    also={"in a large group, their normal limit (Mandel 2013)": _is_too_large_to_simulate},
)
SANDWICH = Sampling(
    "sandwich",
    "The covariance of Mancl and DeRouen (2001), drawn as by Mandel (2013) with Student's tails "
    "and with the spread corrected for its bias",
    _unless_induced,
    _draw_sandwich,
    takes_batches=True,
)
