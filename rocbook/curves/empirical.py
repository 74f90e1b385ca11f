"""The curve of observed scores."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ..data import counting
from ..data.group import Groups
from ..data.study import Study
from ..errors import NoAnswerError
from ..inference.covariance import Influence
from ..numerics import blocks
from ..numerics.arrays import Array, Value, as_value, kept, spread
from ..results import show
from . import summary
from .censored import CensoredPolygon
from .geometry import FPR
from .nonparametric import NonparametricCurve
from .polygon import Polygon


class EmpiricalCurve(NonparametricCurve):
    """The curve of observed scores, made by `roc` or by a model's `sample`.

    Its area is the share of pairs in the right order, a tie counting a half. With censored scores
    it is the product-limit curve, which refuses whatever they do not identify.
    """

    @kept
    def geometry(self) -> Polygon | CensoredPolygon:
        if self.study.is_censored:
            return CensoredPolygon(self.study.groups, self.direction, self.shape)
        return Polygon(self.study.groups, self.direction)

    def regrouped(self, change: Callable[[Groups], list[Groups]]) -> list[Self]:
        return [self.on(Study.of_groups(*pair, self.levels)) for pair in change(self.study.groups)]

    @property
    def influence(self) -> Influence:
        return counting.placements(self.study.groups, self.direction)

    def __repr__(self) -> str:
        rule = f"{self.direction} is positive"
        if self.shape:
            return f"A batch of empirical curves of shape {self.shape}, {rule}"
        sizes = f"{self.n_negative} negative and {self.n_positive} positive scores"
        try:
            low, high = self.auc_bounds
            area = (
                f"AUC {show(low)}" if low == high else f"AUC between {show(low)} and {show(high)}"
            )
        except NoAnswerError:
            area = "with no product-limit curve"
        return f"Empirical curve of {sizes}, {rule}: {'censored, ' * self.study.is_censored}{area}"

    def _for_each_subject(self, group: int, column: Array) -> Array:
        rows = self.study.groups[group]
        if rows.weights is None:
            return as_value(column)
        self.study.require_whole_weights("Listing the subjects")
        if np.ptp(rows.size):
            raise ValueError("These resamples differ in size, so their subjects form no array.")
        blocks.require_room(int(np.sum(rows.size)), blocks.MOST_SCORES, "scores", "Use the curve.")
        repeated = np.repeat(spread(column, self.shape), rows.weights.astype(int).ravel())
        return as_value(repeated.reshape(*self.shape, -1))

    @property
    def negative_scores(self) -> Array:
        """The negative scores as recorded, along the last axis, one for each subject."""
        return self._for_each_subject(0, self.study.groups[0].values)

    @property
    def positive_scores(self) -> Array:
        """The positive scores as recorded."""
        return self._for_each_subject(1, self.study.groups[1].values)

    @property
    def placements(self) -> tuple[Array, Array]:
        """The placement values that go with `negative_scores`, and with `positive_scores`.

        Each is the share of the other group against which a subject is ranked correctly.
        See chapter 3, and Pepe (2003).

        >>> rb.roc(negative=[1, 6], positive=[4, 7]).placements
        (array([1. , 0.5]), array([0.5, 1. ]))
        """
        if self.study.is_censored:
            raise NoAnswerError("A censored score has no known rank, and so no placement value.")
        negative, positive = self.influence
        return self._for_each_subject(0, negative), self._for_each_subject(1, positive)

    @property
    def auc_bounds(self) -> tuple[Value, Value]:
        """The least and the greatest area that the data allow. They differ only by censoring.

        Chapter 17 derives them from the estimate of Kaplan and Meier (1958).

        >>> rb.roc([0, 0, 1, 1], [1, 3, 2, 3], right_censored=[False, True, False, True]).auc_bounds
        (0.5, 0.75)
        """
        low, high = self.geometry.area_bounds
        return as_value(low), as_value(high)

    def default_band_rates(self) -> Array:
        grid, geometry = super().default_band_rates(), self.geometry
        if self.shape or not isinstance(geometry, CensoredPolygon):
            return grid
        hidden = geometry.is_hidden(grid, grid, FPR)
        return geometry.or_refuse(grid[~hidden], hidden.all(), "enough of the curve for a band")

    def summary(self) -> Any:
        """A table of the data, the area with its interval, and Youden's cut-off.

        >>> rb.roc(negative=[1, 2, 3, 6], positive=[4, 5, 7, 8]).summary().loc["AUC", "value"]
        0.875
        """
        return summary.of_data(self)
