"""The default interval for an empirical area (chapter 14).

It is DeLong's variance on the logit scale, with Welch's degrees of freedom. That variance rests
on the subjects who are misplaced, so a study with less than one subject's worth of them cannot
estimate it. Birnbaum and Klose's bound, A (1 - A) / min(n0, n1), then takes its place: it holds
for any two distributions, and makes the interval Wilson's for the smaller group.

A group in which nearly everybody has one score shows too little of its spread as well. Each limit
then allows for one more subject, who was not seen, and who pulls the area towards that limit.

Unequal clusters count as their effective number, in the variance's factor n / (n - 1) and in the
degrees of freedom, since a large cluster draws the area towards itself and so hides its own error.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

from ..data.group import Group
from ..numerics.arrays import Array, Value, quiet
from .covariance import area_covariance, most_freedom, welch
from .method import FOR_CLUSTERS, FOR_FOLDS, Formula, Sources, unless_ranked_area
from .proportions import wilson

ENOUGH_MISPLACED = 5  # the usual rule for an expected count under a normal approximation


def unseen_among_ties(groups: Sequence[Group], units: Sequence[Value]) -> Value:
    """The share 1 / (n + 1) of an unseen subject if a group is nearly constant, and else zero."""
    shares = []
    for group, count in zip(groups, units, strict=True):
        tied = group.share_at_median
        is_nearly_constant = (tied > 0.5 + 1e-9) & (count * (1 - tied) < ENOUGH_MISPLACED - 1e-9)
        shares.append(is_nearly_constant / (count + 1))
    return reduce(np.maximum, shares)


def for_unequal_clusters(
    parts: Sequence[Value], units: Sequence[Value], effective: Sequence[Value]
) -> Value:
    """The factor on a variance with these parts, when n / (n - 1) takes the effective numbers."""
    factors = (np.divide(1 - 1 / n, 1 - 1 / m) for n, m in zip(units, effective, strict=True))
    widened = sum(part * factor for part, factor in zip(parts, factors, strict=True))
    return np.where(widened > 0, widened / sum(parts), 1)


@dataclass(frozen=True, eq=False)
class Area:
    """An empirical area, with all that its limits need."""

    auc: Array
    variance: Array
    freedom: Array
    fewest: Value  # independent units in the smaller group
    unseen: Value = 0  # the share of a group that one subject who was not seen could take

    @classmethod
    def of(cls, curve: Any, parts: list[Array], variance: Array) -> "Area":
        units = curve.units
        freedom = np.minimum(welch(parts, curve.effective_units), most_freedom(curve.study))
        unseen = np.maximum(curve.unseen, unseen_among_ties(curve.groups, units))
        return cls(np.asarray(curve.auc), variance, freedom, np.minimum(*units), unseen)

    @property
    def misplaced(self) -> Array:
        """The wrongly ordered pairs, counted in wholly misplaced subjects of the smaller group."""
        return self.fewest * np.minimum(self.auc, 1 - self.auc)

    def _limit(self, end: int, tail: Value) -> Array:
        """The limit towards `end`, 0 or 1. An unseen subject shifts it and adds to its error."""
        pull = self.unseen * (end - self.auc)
        auc, error = self.auc + pull, np.sqrt(self.variance + pull**2)
        reach = -special.stdtrit(self.freedom, tail) * error / (auc * (1 - auc))
        return special.expit(special.logit(auc) + (reach if end else -reach))

    @quiet
    def limits(self, tail: Value) -> tuple[Array, Array]:
        """The limits that each leave out this chance."""
        has_variance = (self.misplaced >= 1 - 1e-9) & (self.variance > 1e-26)
        by_bound = wilson(self.auc, self.fewest, -special.ndtri(tail))
        low, high = np.where(has_variance, [self._limit(end, tail) for end in (0, 1)], by_bound)
        return low, high


@quiet
def areas(*curves: Any) -> tuple[list[Area], Array]:
    """The area of one curve or of each of several paired ones, and their covariance."""
    total, parts = area_covariance(*curves)
    own = [[part[k, k] for part in parts] for k in range(len(curves))]
    widening = np.sqrt(
        [
            curve.dependence * for_unequal_clusters(own[k], curve.units, curve.effective_units)
            for k, curve in enumerate(curves)
        ]
    )
    total = np.einsum("a...,b...,ab...->ab...", widening, widening, total)
    found = [Area.of(curve, own[k], total[k, k]) for k, curve in enumerate(curves)]
    return found, total


def limits(curve: Any, level: float) -> tuple[Value, Value]:
    (area,), _ = areas(curve)
    return area.limits((1 - level) / 2)


ALSO: Sources = FOR_CLUSTERS | FOR_FOLDS
ALSO["allowing for an unseen heavy subject, after Fay and Feuer (1997)"] = lambda questions: any(
    question.curve.unseen for question in questions
)
FOR_TIES = "allowing for an unseen subject among ties, after Benavoli and others (2015)"
ALSO[FOR_TIES] = lambda questions: any(
    np.any(unseen_among_ties(q.curve.groups, q.curve.units)) for q in questions
)
FOR_UNEQUAL = "with the effective number of clusters, after Carter, Schnepel and Steigerwald (2017)"
ALSO[FOR_UNEQUAL] = lambda questions: any(
    np.any(np.less(q.curve.effective_units, q.curve.units)) for q in questions
)
METHOD = Formula(
    "logit",
    "DeLong, DeLong and Clarke-Pearson (1988), on the logit scale (Pepe 2003) with Welch's degrees "
    "of freedom (Brunner and Munzel 2000); near an area of 0 or 1, the bound of Birnbaum and Klose "
    "(1957)",
    unless_ranked_area,
    limits,
    also=ALSO,
)
