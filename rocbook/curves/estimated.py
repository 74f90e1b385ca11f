"""What a curve can do because it was estimated from a study. The work is in `inference`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np

from ..data import counting, options
from ..data.group import Groups
from ..data.study import Study
from ..inference import accuracy, intervals
from ..inference.question import Statistic
from ..numerics.arrays import Array, Seed, Shape, Value, both
from ..numerics.progress import progress
from ..results import Band, Interval


class EstimatedCurve(ABC):
    """What empirical and fitted curves share: they come from data, and so have sampling error."""

    study: Study
    is_fitted: ClassVar[bool]
    is_derived: ClassVar[bool] = False

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    # The same estimator, run on another study.
    @abstractmethod
    def on(self, study: Study) -> Self: ...

    # Part of the flattened batch.
    @abstractmethod
    def members(self, index: Any) -> Self: ...

    @property
    def groups(self) -> Groups:
        """The scores of the curve's negatives and of its positives, with all their weights."""
        return self.study.groups

    @property
    def n_negative(self) -> Value:
        """The number of negative subjects, which is the sum of their `sample_weight`."""
        return counting.as_count(self.study.groups[0].size)

    @property
    def n_positive(self) -> Value:
        """The number of positive subjects."""
        return counting.as_count(self.study.groups[1].size)

    @property
    def units(self) -> tuple[Value, Value]:
        """How many independent subjects, or clusters, each group has."""
        return self.study.units

    @property
    def effective_units(self) -> tuple[Value, Value]:
        """How many equal ones those are worth."""
        pairs = zip(self.study.groups, self.units, strict=True)
        return both(np.minimum(group.effective_units, units) for group, units in pairs)

    def each(self) -> Iterator[Self]:
        count = int(np.prod(self.shape))
        return map(self.members, progress(range(count), count)) if self.shape else iter([self])

    def default_band_rates(self) -> Array:
        return np.arange(1, 100) / 100

    def confidence_interval(
        self,
        level: float = 0.95,
        *,
        method: str | None = None,
        statistic: Statistic | None = None,
        n_resamples: int = 2000,
        rng: Seed = None,
    ) -> Interval:
        """An interval for the area, or for any `statistic` of the curve.

        Chapter 14 builds the methods. The result's `reference` says what to cite.

        Parameters
        ----------
        level : float
        method : str, optional
            Empirical curves have "logit", "binary", "score" and "delong" for the area, and
            "dirichlet".
            Fitted curves have "profile" and "delta" for the area, and "pivot", "asymptotic",
            "parametric_bootstrap" and "sandwich". Both have "bootstrap" and "bc_bootstrap".
        statistic : callable, optional
            Takes a batch of curves, and returns one number for each.
        n_resamples : int
        rng : seed or Generator, optional
            `None` is a fixed seed, so a rerun gives the same interval.

        Examples
        --------
        >>> asah = rb.datasets.load("asah")
        >>> curve = rb.roc(asah["poor_outcome"], asah["s100b"])
        >>> curve.confidence_interval()
        Interval(low=0.6168, high=0.8216, level=0.95, method='logit')
        >>> low, high = curve.confidence_interval(statistic=lambda c: c.tpr(fpr=0.1))
        >>> round(low, 1), round(high, 1)
        (0.2, 0.6)
        """
        return intervals.interval(self, level, method, statistic, n_resamples, rng)

    def confidence_band(
        self,
        level: float = 0.95,
        *,
        simultaneous: bool = False,
        fpr: Any = None,
        method: str | None = None,
        n_resamples: int = 2000,
        rng: Seed = None,
    ) -> Band:
        """Limits for the true positive rate at each `fpr`, by default 0.01, 0.02, ..., 0.99.

        A pointwise band holds at each rate by itself, and a `simultaneous` one at all at once:
        see chapter 14, and Davison and Hinkley (1997). The other options, and the result's
        `reference`, are as for `confidence_interval`.

        >>> asah = rb.datasets.load("asah")
        >>> band = rb.roc(asah["poor_outcome"], asah["s100b"]).confidence_band(fpr=[0.1, 0.2])
        >>> band.low.round(1), band.high.round(1)
        (array([0.2, 0.3]), array([0.6, 0.8]))
        """
        grid = self.default_band_rates() if fpr is None else options.rates("fpr", fpr).ravel()
        return intervals.band(self, level, simultaneous, grid, method, n_resamples, rng)

    def accuracy(
        self,
        threshold: Any,
        *,
        prevalence: float | str | None = None,
        method: str | None = None,
        level: float = 0.95,
    ) -> Any:
        """The table of the test at a fixed threshold: counts, rates and likelihood ratios.

        Rates have the limits of Clopper and Pearson (1934), and ratios those of Koopman (1984);
        see chapter 24. A fit, censoring or clusters take the methods of `confidence_interval`.
        `table.attrs["reference"]` says what to cite for each method in the table.

        Parameters
        ----------
        threshold
            It must have been fixed beforehand. For one chosen on these data, see `optimism`.
        prevalence : float or "sample", optional
            Adds the predictive values, with Mercaldo's limits, or Koopman's if a count is zero.
            "sample" is right only if the study is a cohort.
        method : {"exact", "wilson"}, optional
            For the proportions.
        level : float

        Examples
        --------
        >>> asah = rb.datasets.load("asah")
        >>> table = rb.roc(asah["poor_outcome"], asah["s100b"]).accuracy(0.22)
        >>> table.loc["sensitivity":].round(2)
                                   estimate   low  high   method
        sensitivity                    0.63  0.47  0.78    exact
        specificity                    0.81  0.70  0.89    exact
        positive likelihood ratio      3.26  1.96  5.54  koopman
        negative likelihood ratio      0.45  0.29  0.66  koopman
        """
        return accuracy.accuracy(self, threshold, prevalence, method, level)
