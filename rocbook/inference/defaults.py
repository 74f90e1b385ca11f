"""The table of methods. The default is the first row that applies and whose condition holds."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ..data import options
from ..errors import NoAnswerError
from . import (
    asymptotic,
    binary,
    bootstrap,
    delong,
    delta,
    differences,
    dirichlet,
    induced,
    logit,
    mover,
    newcombe,
    parametric_bootstrap,
    pivot,
    profile,
    profile_proper,
    sandwich,
)
from .method import Method, Questions, Sampling
from .question import Question

Table: TypeAlias = tuple[tuple[Method, Callable[[Questions], bool]], ...]
LARGE = 500  # uncensored scores, and independent units, in each group


def always(questions: Questions) -> bool:
    return True


def if_named(questions: Questions) -> bool:
    return False


def if_large(questions: Questions) -> bool:
    groups = (group for question in questions for group in question.curve.study.groups)
    return all(np.min(np.minimum(g.observed.size, g.effective_units)) >= LARGE for g in groups)


def _default_sampling(question: Question) -> Any:
    return choose([question], None, Sampling)


TABLE: Table = (
    # Empirical curves
    (binary.METHOD, always),
    (logit.METHOD, always),
    (mover.METHOD, always),
    (dirichlet.METHOD, always),
    (newcombe.METHOD, if_named),
    (delong.INTERVAL, if_named),
    (delong.TEST, if_named),
    # Fitted curves
    (pivot.METHOD, always),
    (delta.METHOD, if_large),
    (profile.METHOD, always),
    (profile_proper.METHOD, always),
    (asymptotic.METHOD, if_large),
    (parametric_bootstrap.METHOD, always),
    (sandwich.METHOD, if_large),
    (differences.for_paired_fits(_default_sampling), always),
    # Any curve
    (bootstrap.CORRECTED, always),
    (bootstrap.PLAIN, if_named),
)
FOR_REGRESSIONS: Table = ((induced.PIVOT, always), (induced.SANDWICH, always))


def choose(questions: Questions, name: str | None, *kinds: type[Method]) -> Method:
    """The method that was named, or else the default, among those of the given kinds."""
    table = FOR_REGRESSIONS if any(induced.is_induced(q.curve) for q in questions) else TABLE
    rows = [row for row in table if isinstance(row[0], kinds)]
    if name is not None:
        options.choice("method", name, dict.fromkeys(method.name for method, _ in rows))
        rows = [(method, always) for method, _ in rows if method.name == name]
    for method, condition in rows:
        if not method.obstacle(questions) and condition(questions):
            return method
    if name is not None:
        raise ValueError(f"method={name!r} {rows[0][0].obstacle(questions)}. Leave method out.")
    raise NoAnswerError(
        f"Clusters and pairs need a method that resamples subjects, which "
        f"{bootstrap.CORRECTED.obstacle(questions)}. Use another family or the empirical curve."
    )
