"""The curve of a population, from a sample whose subjects had unequal chances (chapter 27)."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from ..data.study import Study
from ..numerics.arrays import GROUPS, Array, Direction, Value, both, kept
from .derived import WeightedCurve


class SampledCurve(WeightedCurve):
    """Each pair counts by the product of its two sampling weights."""

    name = "weighted curve"
    source = "with sampling weights, treated as by Binder (1983)"

    @classmethod
    def of(cls, study: Study, direction: Direction) -> Self:
        ones = np.ones(len(study.is_positive), np.intp)
        design = {"sampling_weight": ones, "strata": ones, **study.covariates}
        curve = cls(replace(study, covariates=design), direction)
        for name, group in zip(GROUPS, curve.groups, strict=True):
            if not group.size > 0:
                raise ValueError(f"The {name} group has no sampling_weight above zero.")
        return curve

    @kept
    def weights(self) -> tuple[Array, Array]:
        weights = self.study.covariates["sampling_weight"]
        return weights * ~self.study.is_positive, weights * self.study.is_positive

    @property
    def _was_sampled_by_class(self) -> bool:
        """Whether no stratum has both classes, or the middle 90% of their weights lie apart."""
        strata, is_positive = self.study.covariates["strata"], self.study.is_positive
        if not np.isin(strata[is_positive], strata[~is_positive]).any():
            return True
        first, second = (
            np.quantile(
                w, [0.05, 0.95], weights=(w > 0) * self.study.scores.counts, method="inverted_cdf"
            )
            for w in self.weights
        )
        return first[0] > second[1] or second[0] > first[1]

    @kept
    def _subject_weights(self) -> tuple[Value, Value]:
        """For each class, the weight of one more subject, drawn at random from the population.

        Unless each class was sampled at its own rate, that weight may so far have been seen only in
        the other class: if few test negatives are verified, the sample may hold no false negative.
        """
        counts, (negative, positive) = self.study.scores.counts, self.weights
        of_negative, of_positive, of_anyone = (
            np.average(w, weights=w * counts) for w in (negative, positive, negative + positive)
        )
        if self._was_sampled_by_class:
            return of_negative, of_positive
        return max(of_negative, of_anyone), max(of_positive, of_anyone)

    @property
    def unit_weights(self) -> tuple[Value, Value]:
        return both(map(max, super().unit_weights, self._subject_weights))

    @kept
    def unseen(self) -> float:
        groups = zip(
            self._subject_weights, self.groups, (self.n_negative, self.n_positive), strict=True
        )
        return round(max(w / group.size - 1 / count for w, group, count in groups), 12)

    @property
    def details(self) -> dict[str, Any]:
        negative, positive = self.units
        rows = {"omitted for a weight of zero": self.n_weightless} if self.n_weightless else {}
        rows |= {"strata": len(np.unique(self.study.covariates["strata"]))}
        return rows | {"effective n negative": negative, "effective n positive": positive}
