"""Testing whether two curves differ, or two surfaces."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..curves.estimated import EstimatedCurve
from ..curves.specific import SpecificCurve
from ..data import options
from ..data.join import join
from ..errors import or_refuse
from ..inference import mover
from ..inference.defaults import choose
from ..inference.delong import NO_SPREAD
from ..inference.differences import difference
from ..inference.draws import MOST_FAILURES, Draws, checked_resamples, require_few_failures
from ..inference.method import AreaTest, Limits, Method, Questions, Sampling, Verdict, can_be_drawn
from ..inference.question import Statistic, ask
from ..numerics.arrays import Seed, Value, quiet
from ..numerics.progress import progress
from ..results import Bound, Interval, Result
from ..surfaces import EstimatedSurface, Surface


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """The `difference` (first minus second), and the two-sided `pvalue` for there being none.

    `statistic` is the difference over its `standard_error`. `n_subjects` is the number of
    subjects that were used, `failures` counts resamples that gave no value, and `reference`
    says what to cite for the `method`. With a `margin`, the p-value is one-sided, and both it and
    the statistic measure the distance from minus the margin.
    """

    difference: Value
    statistic: Value
    pvalue: Value
    standard_error: Value
    method: str
    n_subjects: Value
    failures: Value
    margin: float | None
    reference: str = field(repr=False)
    degrees_of_freedom: Value = field(repr=False)
    limits: Limits = field(repr=False, compare=False)

    @quiet
    def confidence_interval(self, level: float = 0.95) -> Interval:
        """An interval for the difference, which excludes zero when the test rejects."""
        low, high = self.limits(options.between("level", level))
        return Interval(low, high, level, self.method, self.failures, self.reference)


@dataclass(frozen=True, eq=False)
class _DrawnLimits:
    draws: Draws

    def __call__(self, level: float) -> tuple[Value, Value]:
        checked_resamples(len(self.draws.low), level)
        return self.draws.limits(level)


def _differences(questions: Questions, methods: list[Any], count: int, seed: Seed) -> Draws:
    """One method draws two paired curves together; unpaired ones have a method each."""
    rng = options.repeatable_rng(seed)
    if len(methods) == 1:
        return methods[0].draw(questions, count, rng)
    first, second = (m.draw([q], count, rng) for m, q in zip(methods, questions, strict=True))
    return difference(questions, first, second, paired=False)


def _drawn_verdict(
    questions: Questions, methods: list[Any], null: float, n_resamples: int, rng: Seed
) -> tuple[Verdict, Value]:
    shape = questions[0].curve.shape
    members = int(np.prod(shape))
    count = checked_resamples(n_resamples, 0.95, members)
    gap = questions[0].estimate - questions[1].estimate
    low, high = np.full((2, count, members), np.nan)
    usable = np.flatnonzero(can_be_drawn(questions[0]) & can_be_drawn(questions[1]))
    for member in progress(usable, len(usable)):
        drawn = _differences([q.part(member) for q in questions], methods, count, rng)
        low[:, member], high[:, member] = drawn.low, drawn.high
    failures = Draws(low, high).failures.reshape(shape)
    if not shape:
        require_few_failures(failures, count)
    lost = failures > MOST_FAILURES * count
    draws = Draws(*(np.where(lost, np.nan, x.reshape(count, *shape)) for x in (low, high)))
    middle = (draws.low + draws.high) / 2
    error = middle.std(axis=0, ddof=1, where=lost | ~np.isnan(middle))
    is_certain = (error < 1e-14) & np.all(draws.low == draws.high, axis=0)
    no_test = lost | (is_certain & (np.abs(gap - null) > 1e-14))
    pvalue = or_refuse(draws.shifted(-null).pvalue(), no_test, NO_SPREAD, shape)
    return Verdict(pvalue, error, _DrawnLimits(draws)), failures


def matched(a: Any, b: Any, paired: bool) -> tuple[Any, Any]:
    """Two checked curves. Paired ones are cut to the subjects that have both scores."""
    for name, curve in (("a", a), ("b", b)):
        if not isinstance(curve, EstimatedCurve):
            raise TypeError(
                f"{name} must be an empirical or a fitted curve; got {type(curve).__name__}."
            )
        curve.study.require_whole_weights("A comparison")
    if a.shape != b.shape:
        raise ValueError(f"The two batches must have one shape; got {a.shape} and {b.shape}.")
    if not options.flag("paired", paired):
        if all(isinstance(c, SpecificCurve) for c in (a, b)) and a.regression is b.regression:
            raise ValueError(
                "Both curves come from one regression, so they are correlated. Pass paired=True."
            )
        return a, b
    first, second = join(a.study, b.study)
    return a if first is a.study else a.on(first), b if second is b.study else b.on(second)


def subjects(a: Any, b: Any, paired: bool) -> Value:
    return np.asarray(a.study.scores.size + (0 if paired else b.study.scores.size)).astype(int)


def _methods(questions: Questions, paired: bool, name: str | None) -> list[Method]:
    if paired:
        return [choose(questions, name, AreaTest, Sampling)]
    methods = [choose([question], name, AreaTest, Sampling) for question in questions]
    if all(isinstance(method, AreaTest) for method in methods):
        return methods[:1]
    return [choose([question], name, Sampling) for question in questions]


def _one_sided(pvalue: Value, is_above: Value) -> Value:
    if isinstance(pvalue, Bound) and is_above:
        return Bound(pvalue / 2)
    return np.where(is_above, pvalue / 2, 1 - pvalue / 2)


def _null(margin: float | None) -> float:
    return 0 if margin is None else -options.between("margin", margin, 0, np.inf)


def _comparison(gap: Value, verdict: Verdict, margin: float | None, **about: Any) -> Comparison:
    gap, null = np.where(np.abs(gap) < 1e-14, 0.0, gap), _null(margin)
    return Comparison(
        gap,
        np.where(gap == null, 0.0, (gap - null) / verdict.standard_error),
        verdict.pvalue if margin is None else _one_sided(verdict.pvalue, gap > null),
        verdict.standard_error,
        margin=margin,
        degrees_of_freedom=verdict.degrees_of_freedom,
        limits=verdict.limits,
        **about,
    )


@quiet
def judge(
    questions: Questions,
    paired: bool,
    name: str | None,
    count: int,
    rng: Seed,
    margin: float | None = None,
) -> Comparison:
    null = _null(margin)
    a, b = (question.curve for question in questions)
    methods = _methods(questions, paired, name)
    if isinstance(methods[0], AreaTest):
        verdict, failures = methods[0].test(a, b, paired, null), 0
    else:
        verdict, failures = _drawn_verdict(questions, methods, null, count, rng)
    return _comparison(
        questions[0].estimate - questions[1].estimate,
        verdict,
        margin,
        method=" / ".join(dict.fromkeys(method.name for method in methods)),
        n_subjects=subjects(a, b, paired),
        failures=failures,
        reference=". ".join(dict.fromkeys(method.cite(questions) for method in methods)),
    )


def _compare_volumes(a: Any, b: Any, paired: bool, margin: float | None) -> Comparison:
    if not (isinstance(a, EstimatedSurface) and isinstance(b, EstimatedSurface)):
        raise TypeError(
            "A surface is compared with another, and both must be empirical or fitted; got "
            f"{type(a).__name__} and {type(b).__name__}."
        )
    count = a.stages.study.scores.size + b.stages.study.scores.size
    correlation = 0.0
    if options.flag("paired", paired):
        own, others = a.stages.joined(b.stages)
        a, b, count = a.on(own), b.on(others), own.study.scores.size
        (first, shared), (_, second) = a.covariance(b)[0]
        correlation = shared / np.sqrt(first * second) if first * second > 1e-40 else 0.0
    limits = [a.uncertainty[0], b.uncertainty[0]]
    errors = [np.sqrt(own.variance) for own in limits]
    references = "Zou and Donner (2008)", a.uncertainty[1], b.uncertainty[1]
    return _comparison(
        a.volume - b.volume,
        mover.verdict((a.volume, b.volume), limits, errors, correlation, _null(margin)),
        margin,
        method="mover",
        n_subjects=int(count),
        failures=0,
        reference=". ".join(dict.fromkeys(references)),
    )


@quiet
def compare(
    a: EstimatedCurve | EstimatedSurface,
    b: EstimatedCurve | EstimatedSurface,
    *,
    paired: bool,
    statistic: Statistic | None = None,
    margin: float | None = None,
    method: str | None = None,
    n_resamples: int = 2000,
    rng: Seed = None,
) -> Comparison:
    """Test whether two curves differ in area, or in another `statistic`; see chapter 16.

    Parameters
    ----------
    a, b : empirical or fitted curves
        Or two such surfaces, whose volumes are compared by "mover" (chapter 31).
    paired : bool
        True when both were measured on the same subjects. Rows are matched by their pandas index
        if both curves have one, and else by position. Only subjects with both scores are used.
    statistic : callable, optional
        As in `confidence_interval`.
    margin : float, optional
        Tests non-inferiority instead: a small p-value shows that `a` falls short of `b` by less
        than this. Below 0.025, the 95% interval lies above minus the margin.
    method : str, optional
        For the areas of uncensored empirical curves the default is "mover", by Zou and Donner
        (2008), and "delong" is the test that pROC reports. Paired fits also take "mover". Any
        comparison can take a method of `confidence_interval` that draws, and else their default.
    n_resamples, rng
        As in `confidence_interval`.

    Examples
    --------
    >>> asah = rb.datasets.load("asah")
    >>> a, b = (rb.roc(asah["poor_outcome"], asah[name]) for name in ("s100b", "ndka"))
    >>> result = rb.compare(a, b, paired=True)
    >>> round(result.difference, 3), round(result.pvalue, 2), result.n_subjects
    (0.119, 0.17, 113)
    """
    if isinstance(a, Surface) or isinstance(b, Surface):
        if statistic is not None or method not in (None, "mover"):
            raise ValueError(
                "Surfaces are compared by their volumes, with method='mover'. Leave statistic "
                "and method out, or compare their .curves."
            )
        return _compare_volumes(a, b, paired, margin)
    questions = [ask(curve, statistic) for curve in matched(a, b, paired)]
    return judge(questions, paired, method, n_resamples, rng, margin)
