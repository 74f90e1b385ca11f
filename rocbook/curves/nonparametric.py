"""What empirical and derived curves share: they come from a study's rows, with no fitted family."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..data import options
from ..data.categories import Levels
from ..data.group import Groups
from ..data.study import Study
from ..inference import delong, optimism, pooling
from ..inference.covariance import Influence
from ..numerics.arrays import Direction, Seed, Shape, Value, as_value, both
from ..results import Optimism
from .base import Curve
from .estimated import EstimatedCurve


@dataclass(frozen=True, eq=False, repr=False)
class NonparametricCurve(Curve, EstimatedCurve):
    """An empirical or a derived curve."""

    study: Study
    direction: Direction

    is_fitted = False

    @property
    def shape(self) -> Shape:
        return self.study.shape

    @property
    def levels(self) -> Levels:
        return self.study.levels

    def on(self, study: Study) -> Self:
        return replace(self, study=study)

    def members(self, index: Any) -> Self:
        return self.on(self.study.members(index))

    # What the area's variance needs.

    @property
    @abstractmethod
    def influence(self) -> Influence:
        """The influence values of the area, as `covariance.area_covariance` takes them."""

    @property
    def unit_weights(self) -> tuple[Value, Value]:
        """The weight of one more independent subject, or cluster, in each group."""
        return both(g.size / n for g, n in zip(self.groups, self.units, strict=True))

    @property
    def dependence(self) -> float:
        """The variance inflation for dependence that the rows cannot show, as between folds."""
        return 1

    @property
    def unseen(self) -> float:
        """How much more of its group an unseen subject could weigh than an average one does."""
        return 0

    # What the draws of any other statistic need.

    @abstractmethod
    def regrouped(self, change: Callable[[Groups], list[Groups]]) -> Sequence[Curve]:
        """The curve of each pair of groups that `change` makes of this one's."""

    @property
    def bins(self) -> int:
        """Into how many bins each group's scores may be pooled."""
        return pooling.BINS

    def stand_in(self, *, keep_scale: bool) -> "NonparametricCurve":
        """For a long study, a curve of the same rows whose scores can be pooled.

        With `keep_scale`, a threshold must mean what it does for this curve.
        """
        return self

    def held_fixed(self) -> list[tuple[Curve, Curve]]:
        """The curves one standard error up and down, for each estimate that a stand-in holds fixed.

        The stand-in's study has a `weighting.PULL` column for each, with the rows' influence on it.
        """
        return []

    @property
    def standard_error(self) -> Value:
        """The standard error of the area, by DeLong and others (1988); see chapter 14.

        With clusters it is that of Obuchowski (1997). A derived curve's allows for how the curve
        was derived.

        >>> ct = rb.datasets.load("hanley_ct")
        >>> round(rb.roc(ct["abnormal"], ct["rating"]).standard_error, 4)
        0.0307
        """
        self.study.require_whole_weights("A standard error")
        return as_value(np.sqrt(delong.variance(self)))

    def optimism(
        self,
        *,
        prevalence: float = 0.5,
        cost_ratio: float = 1.0,
        n_resamples: int = 2000,
        rng: Seed = None,
    ) -> Optimism:
        """Correct the rates of the best cut-off for having been chosen on the same data.

        Each resample chooses its own cut-off, which is then judged on the original scores; the
        mean loss is taken off the apparent rates. The defaults choose Youden's cut-off.
        See chapter 15, and Efron and Tibshirani (1993).

        >>> asah = rb.datasets.load("asah")
        >>> result = rb.roc(asah["poor_outcome"], asah["s100b"]).optimism()
        >>> round(result.apparent.index, 2), round(result.corrected.index, 2)
        (0.44, 0.41)
        """
        return optimism.optimism(self, options.cost_slope(prevalence, cost_ratio), n_resamples, rng)
