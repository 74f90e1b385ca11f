"""The table of a test at one cut-off (chapter 24)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from scipy import special

from ..data import options
from ..errors import NoAnswerError
from ..numerics.arrays import Array, Value, quiet
from ..results import OperatingPoint
from . import intervals, proportions
from .question import ask

Row: TypeAlias = tuple[Value, Value, str, str]  # low, high, method, reference

Measure: TypeAlias = Callable[[OperatingPoint], Value]
_OF_ONE_RATE = {"exact": "Clopper and Pearson (1934)", "wilson": "Wilson (1927)"}
_COUNTS = "true positives", "false negatives", "false positives", "true negatives"


def is_binomial(curve: Any) -> bool:
    """Whether the calls at a threshold are counts of independent subjects."""
    return _has_counts(curve) and not curve.study.is_clustered


def _has_counts(curve: Any) -> bool:
    return not (curve.is_fitted or curve.is_derived or curve.study.is_censored)


def _measures(prevalence: float | None) -> dict[str, Measure]:
    measures: dict[str, Measure] = {
        "sensitivity": lambda point: point.sensitivity,
        "specificity": lambda point: point.specificity,
        "positive likelihood ratio": lambda point: np.divide(point.tpr, point.fpr),
        "negative likelihood ratio": lambda point: np.divide(1 - point.tpr, 1 - point.fpr),
    }
    if prevalence is None:
        return measures
    return measures | {
        "positive predictive value": lambda point: point.predictive_values(prevalence).positive,
        "negative predictive value": lambda point: point.predictive_values(prevalence).negative,
    }


def _from_counts(counts: list[int], prevalence: Any, method: str, level: float) -> list[Row]:
    hits, misses, alarms, all_clear = counts
    sizes = np.array([hits + misses, alarms + all_clear])

    def rate(right: int, wrong: int) -> Row:
        size, z = right + wrong, proportions.normal_quantile(level)
        if not size:
            return 0.0, 1.0, method, _OF_ONE_RATE[method]
        if method == "exact":
            return *proportions.clopper_pearson(right, size, level), method, _OF_ONE_RATE[method]
        return *proportions.wilson(right / size, size, z), method, _OF_ONE_RATE[method]

    def ratio(called: list[int], sizes: Any) -> Row:
        return *proportions.koopman(np.array(called), sizes, level), "koopman", "Koopman (1984)"

    def predictive(called: list[int], sizes: Any, share: float) -> Row:
        """The odds of a class, given a call, are its odds before times a likelihood ratio."""
        low, high, *source = ratio(called, sizes)
        if all(counts):
            low, high = proportions.mercaldo(np.array(called), sizes, level)
            source = ["mercaldo", "Mercaldo, Lau and Zhou (2007)"]
        low, high = special.expit(special.logit(share) + np.log([low, high]))
        return low, high, source[0], source[1]

    rows = [rate(hits, misses), rate(all_clear, alarms)]
    rows += [ratio([hits, alarms], sizes), ratio([misses, all_clear], sizes)]
    if prevalence == "sample":  # in a cohort, each predictive value is a proportion of its own
        rows += [rate(hits, alarms), rate(all_clear, misses)]
    elif prevalence is not None:
        rows.append(predictive([hits, alarms], sizes, prevalence))
        rows.append(predictive([all_clear, misses], sizes[::-1], 1 - prevalence))
    return rows


def _from_draws(
    curve: Any, threshold: Any, measures: list[Measure], method: str | None, level: float
) -> list[Row]:
    def measure(drawn: Any) -> Array:
        point = drawn.at(threshold)
        return np.stack([of_point(point) for of_point in measures], axis=-1)

    of_one_rate = ask(curve, lambda drawn: drawn.at(threshold).tpr)
    question = replace(of_one_rate, measure=measure, estimate=measure(curve))
    found = intervals.several(question, level, method, 2000, None)
    return [(low, high, found.method, found.reference) for low, high in zip(*found, strict=True)]


def _share_of_positives(curve: Any, prevalence: Any) -> float | None:
    if not isinstance(prevalence, str):
        return None if prevalence is None else options.between("prevalence", prevalence)
    options.choice("prevalence, if not a number,", prevalence, ["sample"])
    if not is_binomial(curve):
        raise NoAnswerError(
            "prevalence='sample' needs plain counts, which a fit, censoring, clusters and "
            "derived curves do not give. Pass the prevalence as a number."
        )
    return curve.study.groups[1].size / curve.study.scores.size


@quiet
def accuracy(curve: Any, threshold: Any, prevalence: Any, method: str | None, level: float) -> Any:
    import pandas as pd

    if curve.shape or np.ndim(threshold):
        raise ValueError("accuracy describes one curve at one threshold. For several, use .at().")
    level = options.between("level", level)
    curve.study.require_whole_weights("An interval")
    point, measures = curve.at(threshold), _measures(_share_of_positives(curve, prevalence))
    negatives, positives = (group.size for group in curve.study.groups)
    hits, alarms = round(point.tpr * positives), round(point.fpr * negatives)
    counts = [hits, round(positives) - hits, alarms, round(negatives) - alarms]
    if is_binomial(curve):
        name = options.choice("method", method or "exact", _OF_ONE_RATE)
        rows = _from_counts(counts, prevalence, name, level)
    else:
        rows = _from_draws(curve, threshold, list(measures.values()), method, level)
    table = {}
    if _has_counts(curve):
        table = {
            name: (n, np.nan, np.nan, "count") for name, n in zip(_COUNTS, counts, strict=True)
        }
    for (name, measure), (low, high, used, _) in zip(measures.items(), rows, strict=True):
        table[name] = float(measure(point)), float(low), float(high), used
    frame = pd.DataFrame.from_dict(table, "index", columns=["estimate", "low", "high", "method"])
    frame.attrs["reference"] = {used: reference for _, _, used, reference in rows}
    return frame
