"""The study, put through the library's public calls. What the data do not allow becomes a note."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd

import rocbook as rb

from ..numerics.progress import progress
from . import designs
from .cutoffs import in_words, shortest
from .settings import Score, Settings

SMOOTH_FAMILIES = ["normal", "lognormal", "box_cox", "gamma", "weibull", "exponential"]
EDGE_FAMILIES = ["shifted_exponential", "pareto"]  # these have no interval for clustered data
MOST_RATINGS = 10
FIT_RESAMPLES = 199
SIGNIFICANCE = 0.05


@dataclass
class Cutoff:
    rule: str  # "given", "specificity", "cost" or "youden"
    point: rb.OperatingPoint
    words: str
    is_fitted: bool  # censoring hid the point, so the model stands in
    accuracy: Any = None
    optimism: rb.Optimism | None = None
    at_target: rb.Interval | None = None  # for the sensitivity, with the cut-off found anew


@dataclass
class Marker:
    """One score, and all that was found out about it."""

    score: Score
    name: str
    values: pd.Series  # of the rows that were used
    curve: Any  # empirical, or derived for the study's design
    counts: dict[str, Any] = field(default_factory=dict)
    bounds: tuple[Any, Any] | None = None
    interval: rb.Interval | None = None
    band: rb.Band | None = None
    candidates: list[str] = field(default_factory=list)  # if the data chose the family
    family: str | None = None  # the one that was tried
    fitted: rb.FittedCurve | None = None
    fitted_interval: rb.Interval | None = None
    fit_test: rb.GoodnessOfFit | None = None
    cutoffs: list[Cutoff] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_reversed(self) -> bool:
        """Whether the area is clearly under a half."""
        highest = self.interval.high if self.interval else self.bounds[1] if self.bounds else 1
        return bool(highest < 0.5)

    @property
    def passes_fit_test(self) -> bool:
        test = self.fit_test
        return test is not None and min(test.negative.pvalue, test.positive.pvalue) > SIGNIFICANCE

    @property
    def optimism_resamples(self) -> int:
        """The correction's Monte Carlo error depends on resamples times subjects."""
        return int(np.clip(2e7 // (self.curve.n_negative + self.curve.n_positive), 20, 2000))


@dataclass
class Analysis:
    settings: Settings
    markers: list[Marker]
    comparisons: rb.Comparisons | None = None
    notes: list[str] = field(default_factory=list)


def _attempt(notes: list[str], what: str, compute: Callable[[], Any]) -> Any:
    try:
        return compute()
    except rb.NoAnswerError as reason:
        notes.append(f"No {what}. {reason}")
        return None


def _marker(columns: dict[str, pd.Series], score: Score, settings: Settings) -> Marker:
    curve, values = designs.curve_of(columns, score, settings), columns[score.column]
    used = curve.study.input_positions[curve.study.scores.counts > 0]
    return Marker(score, settings.name(score.column), values.iloc[used], curve)


def _area(marker: Marker, settings: Settings) -> None:
    curve, attempt = marker.curve, partial(_attempt, marker.notes)
    marker.counts = designs.counts_of(curve)
    marker.bounds = attempt("area", lambda: curve.auc_bounds)
    if marker.bounds and marker.bounds[0] == marker.bounds[1]:
        marker.interval = attempt("interval for the area", curve.confidence_interval)
    if marker.bounds and len(settings.scores) == 1:  # several bands would hide one another
        marker.band = attempt("band", curve.confidence_band)


def _best_family(curve: rb.EmpiricalCurve, candidates: list[str]) -> str:
    """The family of least AIC. Testing the fit of all the others would take far longer."""
    fits = filter(None, (_attempt([], "fit", partial(rb.fit, curve, name)) for name in candidates))
    # A fit's own AIC flatters a family with an edge, so `compare_families` judges any that leads.
    contenders = []
    for fitted in sorted(fits, key=lambda fitted: float(fitted.aic)):
        contenders.append(fitted.family)
        if fitted.family in SMOOTH_FAMILIES:
            break
    if len(contenders) > 1:
        return rb.compare_families(curve, contenders, n_resamples=FIT_RESAMPLES).index[0]
    return (contenders or candidates)[0]


def _model(marker: Marker, settings: Settings) -> None:
    if marker.curve.is_derived:  # a family would be fitted to other groups than the curve's
        return
    attempt, family = partial(_attempt, marker.notes), settings.family
    is_rating = marker.values.nunique() <= MOST_RATINGS and marker.score.event is None
    if family == "auto" and (is_rating or marker.curve.levels):
        family = "ratings"
    elif family == "auto":
        marker.candidates = SMOOTH_FAMILIES + (EDGE_FAMILIES if settings.cluster is None else [])
        family = _best_family(marker.curve, marker.candidates)
    if family is None or not (fitted := attempt("model", lambda: rb.fit(marker.curve, family))):
        return
    marker.family = fitted.family
    marker.fit_test = attempt(
        "test of fit", lambda: fitted.goodness_of_fit(n_resamples=FIT_RESAMPLES)
    )
    if marker.passes_fit_test or not marker.candidates:
        marker.fitted = fitted
        marker.fitted_interval = attempt("interval for the model", fitted.confidence_interval)


def _add_cutoff(marker: Marker, settings: Settings, rule: str, find: Callable[[Any], Any]) -> None:
    attempt = partial(_attempt, marker.notes)
    source: Any = marker.curve
    point = attempt("empirical cut-off", lambda: find(source))
    if point is None and (source := marker.fitted):
        point = attempt("fitted cut-off", lambda: find(source))
    if point is None:
        return
    if settings.covariates:
        words = f"one that depends on {', '.join(map(settings.name, settings.covariates))}"
    else:
        point = point if rule == "given" else shortest(point, source, marker.values)
        words = in_words(point, source, marker.values)
    cutoff = Cutoff(rule, point, words, source.is_fitted)
    marker.cutoffs.append(cutoff)
    if rule != "given" and point.tpr + point.fpr in (0, 2):  # the same call for everybody
        return
    if not settings.covariates:
        table = partial(source.accuracy, point.threshold, prevalence=settings.prevalence)
        cutoff.accuracy = attempt(f"accuracy at {cutoff.words}", table)
    if rule == "specificity":
        interval = partial(source.confidence_interval, statistic=lambda c: find(c).tpr)
        cutoff.at_target = attempt("interval at the target specificity", interval)
    elif rule != "given" and not source.is_fitted:
        correct = partial(source.optimism, n_resamples=marker.optimism_resamples)
        cutoff.optimism = attempt("correction", lambda: correct(**_costs(settings)))


def _costs(settings: Settings) -> dict[str, Any]:
    costs = {"prevalence": settings.prevalence, "cost_ratio": settings.cost_ratio}
    return {} if settings.cost_ratio is None else costs


def _cutoffs(marker: Marker, settings: Settings) -> None:
    add, target = partial(_add_cutoff, marker, settings), settings.specificity
    for threshold in marker.score.cutoffs:
        add("given", methodcaller("at", threshold))
    if marker.is_reversed:  # the best cut-off would call nearly everybody positive
        return
    if target is not None:
        add("specificity", lambda curve: curve.at(fpr=1 - target))
    if costs := _costs(settings):
        add("cost", lambda curve: curve.best_cutoff(**costs))
    elif target is None and not (marker.score.cutoffs or settings.covariates):
        add("youden", lambda curve: curve.youden())


def _compare(analysis: Analysis) -> None:
    curves = {marker.score.column: marker.curve for marker in analysis.markers}
    if len(curves) > 1:
        compare = partial(rb.compare_all, curves, paired=True)
        analysis.comparisons = _attempt(analysis.notes, "comparison", compare)


def analyse(columns: dict[str, pd.Series], settings: Settings) -> Analysis:
    analysis = Analysis(settings, [_marker(columns, score, settings) for score in settings.scores])
    stages = _area, _model, _cutoffs
    steps = [partial(stage, marker, settings) for marker in analysis.markers for stage in stages]
    for step in progress([*steps, partial(_compare, analysis)], len(steps) + 1):
        step()
    return analysis
