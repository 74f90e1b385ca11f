"""The three kinds of method. Each method is one file, which makes one of these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from ..errors import NoAnswerError
from ..numerics.arrays import Array, Value
from .draws import Draws
from .question import Kind, Question

Questions: TypeAlias = Sequence[Question]  # of one curve, or of two
Limits: TypeAlias = Callable[[float], tuple[Value, Value]]  # at a level
Sources: TypeAlias = dict[str, Callable[[Questions], bool]]


@dataclass(frozen=True)
class Method:
    name: str
    reference: str
    obstacle: Callable[[Questions], str | None]  # why it does not apply, if it does not
    # Further sources, each with the condition under which it is used.
    also: Sources = field(default_factory=dict, kw_only=True)

    def cite(self, questions: Questions) -> str:
        used = (source for source, is_used in self.also.items() if is_used(questions))
        of_curves = dict.fromkeys(q.curve.source for q in questions if q.curve.is_derived)
        return "; ".join([self.reference, *used, *of_curves])


@dataclass(frozen=True)
class Formula(Method):
    """Limits for the area of a curve, or of a whole batch, at a level."""

    limits: Callable[[Any, float], tuple[Value, Value]]


@dataclass(frozen=True)
class Sampling(Method):
    """Draws of any statistic of one curve, or of its difference between two paired curves."""

    draw: Callable[[Questions, int, np.random.Generator], Draws]
    takes_batches: bool = False


@dataclass(frozen=True)
class Verdict:
    pvalue: Value
    standard_error: Value
    limits: Limits
    degrees_of_freedom: Value = np.inf


@dataclass(frozen=True)
class AreaTest(Method):
    """A formula for the difference between the areas of two curves, paired or not."""

    test: Callable[[Any, Any, bool, float], Verdict]  # the last is the difference under the null


def can_be_drawn(question: Question) -> Array:
    """Whether each member has an estimate and is no perfect fit. A single perfect fit raises."""
    curve = question.curve
    is_perfect = hasattr(curve, "specification") and curve.specification.is_perfect(curve.working)
    if curve.shape:
        has_no_estimate = np.isnan(question.estimate).reshape(*curve.shape, -1).all(axis=-1)
        return np.ravel(~(has_no_estimate | is_perfect))
    if is_perfect:
        raise NoAnswerError(
            "The fit is the perfect curve, whose samples are all perfect and would show no error. "
            "Use the empirical curve."
        )
    return np.array([True])


def any_clustered(questions: Questions) -> bool:
    return any(q.curve.study.is_clustered and not q.curve.study.has_strata for q in questions)


FOR_CLUSTERS: Sources = {"with clusters, Obuchowski (1997)": any_clustered}
FOR_FOLDS: Sources = {
    "with the correlation between folds of Nadeau and Bengio (2003)": lambda questions: any(
        question.curve.dependence > 1 for question in questions
    )
}


def unless_ranked_area(questions: Questions) -> str | None:
    """The obstacle of the methods that rest on placement values."""
    if questions[0].kind is not Kind.AREA:
        return "is a formula for the area alone"
    if any(q.curve.is_fitted or q.curve.study.is_censored for q in questions):
        return "is for empirical curves without censored scores"
    return None


def unless_one_fit(questions: Questions) -> str | None:
    """The obstacle of the methods that assume one fit, to independent scores."""
    if len(questions) > 1:
        return "would ignore the pairing"
    if not questions[0].curve.is_fitted:
        return "is for fitted curves"
    return "would ignore the clusters" if questions[0].curve.study.is_clustered else None


def unless_regular(questions: Questions) -> str | None:
    """The obstacle of the methods that need a smooth likelihood, or that resample the data."""
    for question in questions:
        if question.curve.is_fitted and question.curve.specification.edges:
            return f"cannot cover the {question.curve.family} model's edge parameter"
    return None


def unless_normal_limit(questions: Questions) -> str | None:
    """The obstacle of the methods that start from a fit's standard errors."""
    if all(question.curve.specification.has_normal_limit for question in questions):
        return None
    return "needs standard errors, which estimates on a boundary do not have"


def unless_fitted_area(questions: Questions) -> str | None:
    if questions[0].kind is not Kind.AREA:
        return "is a formula for the area alone"
    return unless_one_fit(questions) or unless_regular(questions)


def unless_regular_area(questions: Questions) -> str | None:
    return unless_fitted_area(questions) or unless_normal_limit(questions)
