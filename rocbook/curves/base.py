"""What every ROC curve can do."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ..data import options
from ..data.categories import Levels, from_codes, to_codes
from ..numerics import blocks
from ..numerics.arrays import Array, Direction, Shape, Value, as_value
from ..results import OperatingPoint
from . import precision
from .geometry import FPR, TPR, Geometry


class Curve(ABC):
    """A ROC curve, or a batch of them. A batch's results have the shape batch + argument.

    Attributes
    ----------
    direction : {"higher", "lower"}
        A score is called positive at or above the threshold, or at or below it.
    shape : tuple
        The batch's shape; `()` for one curve.
    """

    direction: Direction

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def geometry(self) -> Geometry: ...

    @property
    def levels(self) -> Levels:
        return None

    def point(self, threshold: Array, fpr: Array, tpr: Array) -> OperatingPoint:
        return OperatingPoint(from_codes(self.levels, threshold), tpr, fpr)

    def _flat_argument(self, values: Array) -> Array:
        blocks.require_batch_room(self.shape, values.size)
        return values.ravel()

    @property
    def auc(self) -> Value:
        """The area under the curve, which is the chance that a positive outranks a negative.

        A model's is a closed form where one applies, or else quadrature to 1e-9.
        See chapters 2 and 3, and Bamber (1975).

        >>> rb.roc(negative=[1, 2, 3, 6], positive=[4, 5, 7, 8]).auc
        0.875
        >>> rb.model_roc(negative=stats.expon(scale=1), positive=stats.expon(scale=3)).auc
        0.75
        """
        return as_value(self.geometry.area)

    @property
    def points(self) -> OperatingPoint:
        """Points that trace the curve from (0, 0) to (1, 1), along the last axis.

        They are an empirical curve's corners, and include a model's kinks.
        """
        return self.point(*self.geometry.points)

    def tpr(self, fpr: Any) -> Value:
        """The true positive rate (sensitivity) at a false positive rate.

        An empirical curve is interpolated linearly, and read at the top of a vertical step.
        See chapter 2, and Pepe (2003).

        >>> rb.roc(negative=[1, 2, 3, 6], positive=[4, 5, 7, 8]).tpr(fpr=0.1)
        0.5
        """
        rates = options.rates("fpr", fpr)
        heights = self.geometry.tpr(self._flat_argument(rates))
        return as_value(heights.reshape(self.shape + rates.shape))

    def fpr(self, tpr: Any) -> Value:
        """The smallest false positive rate that reaches a true positive rate.

        See chapter 2, and Pepe (2003).

        >>> rb.roc(negative=[1, 2, 3, 6], positive=[4, 5, 7, 8]).fpr(tpr=0.9)
        0.25
        """
        rates = options.rates("tpr", tpr)
        widths = self.geometry.fpr(self._flat_argument(rates))
        return as_value(widths.reshape(self.shape + rates.shape))

    def at(self, threshold: Any = None, *, fpr: Any = None, tpr: Any = None) -> OperatingPoint:
        """The rates at a threshold on the scores' own scale. A score equal to it is positive.

        With `fpr`, the most lenient cut-off that keeps within that rate; with `tpr`, the
        strictest that reaches it. Nothing is interpolated. See chapters 1 and 24, and Pepe (2003).

        >>> curve = rb.roc(negative=[1, 2, 3, 6], positive=[4, 5, 7, 8])
        >>> curve.at(5)
        OperatingPoint(threshold=5, tpr=0.75, fpr=0.25)
        >>> curve.at(tpr=0.9)
        OperatingPoint(threshold=4, tpr=1, fpr=0.25)
        """
        if sum(given is not None for given in (threshold, fpr, tpr)) != 1:
            raise TypeError("Give one of a threshold, fpr= and tpr=.")
        if threshold is not None:
            asked = options.numbers("threshold", to_codes(self.levels, threshold))
            flat = self._flat_argument(asked)
            found = np.broadcast_arrays(flat.copy(), *self.geometry.rates(flat))
        else:
            asked = options.rates("fpr", fpr) if tpr is None else options.rates("tpr", tpr)
            found = self.geometry.meeting(self._flat_argument(asked), FPR if tpr is None else TPR)
        return self.point(*(column.reshape(self.shape + asked.shape) for column in found))

    def youden(self) -> OperatingPoint:
        """The point where `tpr - fpr` is largest. Of tied cut-offs it is the most sensitive.

        See chapter 15, and Youden (1950).

        >>> best = rb.roc(negative=[1, 3], positive=[2, 4]).youden()
        >>> best.threshold, best.index
        (2, 0.5)
        """
        return self.point(*self.geometry.best(1.0, may_call_none=False))

    def best_cutoff(self, *, prevalence: float, cost_ratio: float = 1.0) -> OperatingPoint:
        """The point of least expected cost, when a miss costs `cost_ratio` false alarms.

        The threshold is infinite where it is cheapest to call nobody positive.
        See chapter 15, and Green and Swets (1966).

        >>> model = rb.model_roc(negative=stats.norm(0, 1), positive=stats.norm(2, 1))
        >>> model.best_cutoff(prevalence=0.1, cost_ratio=5)
        OperatingPoint(threshold=1.294, tpr=0.7599, fpr=0.09785)
        """
        slope = options.cost_slope(prevalence, cost_ratio)
        return self.point(*self.geometry.best(slope, may_call_none=True))

    def partial_auc(self, *, fpr: Any = None, tpr: Any = None, standardize: bool = False) -> Value:
        """The area under the curve over a range of `fpr`, or to its right over a range of `tpr`.

        With `standardize`, the rescaling of McClish (1989): 0.5 for the diagonal, and 1 for a
        perfect curve. See chapter 15.

        >>> curve = rb.roc(negative=[1, 2, 3, 6, 9], positive=[4, 5, 7, 8, 10])
        >>> round(curve.partial_auc(fpr=(0, 0.4)), 6)
        0.16
        """
        if (fpr is None) == (tpr is None):
            raise TypeError("Give one range: fpr=(low, high) or tpr=(low, high).")
        name, given = ("fpr", fpr) if tpr is None else ("tpr", tpr)
        limits = options.rates(name, given)
        if limits.shape != (2,) or limits[0] >= limits[1]:
            raise ValueError(f"{name} must be a range (low, high) with low < high; got {given!r}.")
        area = self.geometry.partial_area(limits[0], limits[1], FPR if name == "fpr" else TPR)
        if options.flag("standardize", standardize):
            chance = limits.mean() if name == "fpr" else 1 - limits.mean()
            area = (1 + (area / (limits[1] - limits[0]) - chance) / (1 - chance)) / 2
        return as_value(area)

    def average_precision(self, prevalence: float | None = None) -> Value:
        """The area under precision against recall, at the sample's or a stated prevalence.

        For scores it is scikit-learn's step sum, and for a model an integral. Its interval is
        `confidence_interval(statistic=lambda c: c.average_precision())`.
        See chapter 26, and Davis and Goadrich (2006).

        >>> curve = rb.roc(negative=[1, 2, 3, 6], positive=[4, 5, 7, 8])
        >>> round(curve.average_precision(), 4), round(curve.average_precision(0.1), 4)
        (0.8875, 0.6394)
        """
        share, geometry = precision.prevalence_of(self, prevalence), self.geometry
        if hasattr(geometry, "average_precision"):
            return as_value(geometry.average_precision(share))
        return as_value(precision.integrated_precision(geometry, share))
