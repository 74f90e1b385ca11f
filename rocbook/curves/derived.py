"""Empirical curves whose two groups are derived from the rows: weighted, adjusted or averaged."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data import counting
from ..data.categories import Levels
from ..data.group import Group, Groups
from ..inference.covariance import Influence
from ..numerics.arrays import Array, Direction, Shape, Value, both, kept
from ..results import OperatingPoint, show
from . import summary
from .base import Curve
from .nonparametric import NonparametricCurve
from .polygon import Polygon


class DerivedCurve(NonparametricCurve):
    """A curve from `adjusted_roc` or `survival_roc`, or from `roc` with folds or sampling weights.

    Its standard error comes from influence values, and each resample derives the groups anew.
    """

    is_derived = True

    @property
    @abstractmethod
    def geometry(self) -> Polygon: ...

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def details(self) -> dict[str, Any]:
        """What a summary says of this kind of curve."""
        return {}

    def regrouped(self, change: Callable[[Groups], list[Groups]]) -> list[Curve]:
        return [_Outline(self, polygon) for polygon in self.geometry.regrouped(change)]

    @property
    def auc_bounds(self) -> tuple[Value, Value]:
        return self.auc, self.auc

    def __repr__(self) -> str:
        return (
            f"{self.name[0].upper()}{self.name[1:]}, of {show(self.n_negative)} negative and "
            f"{show(self.n_positive)} positive scores, {self.direction} is positive: "
            f"AUC {show(self.auc)}"
        )

    def summary(self) -> Any:
        """A table of the data, the area with its interval, and Youden's cut-off."""
        return summary.of_data(self, {"curve": self.name} | self.details)


@dataclass(frozen=True, eq=False)
class _Outline(Curve):
    """A derived curve's polygon with unseen subjects added. It has no study of its own."""

    origin: DerivedCurve
    polygon: Polygon

    @property
    def direction(self) -> Direction:  # type: ignore[override]
        return self.origin.direction

    @property
    def shape(self) -> Shape:
        return self.origin.shape

    @property
    def levels(self) -> Levels:
        return self.origin.levels

    @property
    def geometry(self) -> Polygon:
        return self.polygon

    @property
    def groups(self) -> Groups:
        return self.polygon.groups

    def point(self, threshold: Array, fpr: Array, tpr: Array) -> OperatingPoint:
        return self.origin.point(threshold, fpr, tpr)


class WeightedCurve(DerivedCurve):
    """The scores stay as they are, and each subject has a weight in each group, which may be 0."""

    @property
    @abstractmethod
    def weights(self) -> tuple[Array, Array]: ...

    @kept
    def groups(self) -> Groups:
        scores = self.study.scores
        return both(Group(scores.values, scores.counts * weights) for weights in self.weights)

    @kept
    def geometry(self) -> Polygon:
        return Polygon(self.groups, self.direction)

    def _count(self, chosen: Array) -> Value:
        return counting.as_count(chosen @ self.study.scores.counts)

    @property
    def n_negative(self) -> Value:
        return self._count(self.weights[0] > 0)

    @property
    def n_positive(self) -> Value:
        return self._count(self.weights[1] > 0)

    @property
    def n_weightless(self) -> Value:
        """The subjects who are in neither group, though they are part of the design."""
        return self._count(np.add(*self.weights) == 0)

    @property
    def influence(self) -> Influence:
        groups, area = self.groups, np.asarray(self.auc)[..., None]
        parts = zip(self.weights, counting.placements(groups, self.direction), groups, strict=True)
        return both(w * (placed - area) / np.asarray(g.size)[..., None] for w, placed, g in parts)

    @property
    def unit_weights(self) -> tuple[Value, Value]:
        return both(map(self.study.sampled_units.typical_weight, self.weights))

    @kept
    def units(self) -> tuple[Value, Value]:
        """Kish's effective sizes, rounded so that equal weights give whole numbers."""
        pairs = zip(self.groups, self.unit_weights, strict=True)
        return both(np.round(group.size / weight, 9) for group, weight in pairs)

    @property
    def effective_units(self) -> tuple[Value, Value]:
        return self.units
