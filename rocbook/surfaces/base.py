"""What every surface can do. Its whole shape follows from the curves of neighbouring classes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..curves.base import Curve
from ..data import options
from ..data.categories import from_codes, to_codes
from ..numerics.arrays import Direction, Value, as_value
from ..results import Result


@dataclass(frozen=True, eq=False, repr=False)
class CutoffPair(Result):
    """Two `thresholds`, and the true class `rates`: the share of each class called right."""

    thresholds: Value
    rates: Value

    @property
    def index(self) -> float:
        """The sum of the rates, less one: 0 for a useless rule, and 2 for a perfect one."""
        return float(np.sum(self.rates) - 1)


class Surface(ABC):
    """The ROC surface of three ordered classes; see chapter 31.

    Attributes
    ----------
    order : tuple
        The labels of the first, the middle and the last class.
    direction : {"higher", "lower"}
        Which scores point to the later classes.
    """

    order: tuple[Any, ...]
    direction: Direction

    @property
    @abstractmethod
    def volume(self) -> float:
        """The chance that one subject from each class is ranked in the right order.

        A useless marker has 1/6. See chapter 31, and Nakas and Yiannoutsos (2004).
        """

    @property
    @abstractmethod
    def curves(self) -> tuple[Curve, ...]:
        """The ROC curves of first and middle, of middle and last, and of first and last."""

    def height(self, first: Any, last: Any) -> Value:
        """The middle class's true rate, when the other two classes have these true rates.

        Ties are broken at random. See chapter 31, and Nakas and Yiannoutsos (2004).

        >>> rb.model_surface(*[stats.uniform()] * 3).height(0.25, [0.25, 0.9])
        array([0.5, 0. ])
        """
        rates = {"first": options.rates("first", first), "last": options.rates("last", last)}
        options.common_shape(rates)
        past_first = self.curves[0].tpr(1 - rates["first"])
        past_second = self.curves[1].fpr(rates["last"])
        return as_value(np.maximum(past_first - past_second, 0))

    def at(self, first: Any, second: Any) -> CutoffPair:
        """The true class rates at two thresholds. A score equal to one goes to the later class.

        See chapter 31, and Nakas and Yiannoutsos (2004).

        >>> rb.surface([0, 0, 1, 1, 2, 2], [1, 3, 2, 5, 4, 6], order=[0, 1, 2]).at(2, 4)
        CutoffPair(thresholds=[2, 4], rates=[0.5, 0.5, 1. ])
        """
        if np.ndim(first) or np.ndim(second):
            raise TypeError("at takes two single thresholds. For a grid of rates, use height.")
        lower, upper = self.curves[0].at(first), self.curves[1].at(second)
        start, end = to_codes(self.curves[0].levels, [first, second])
        if start > end if self.direction == "higher" else start < end:
            raise ValueError(
                f"With direction={self.direction!r}, the second threshold cannot be "
                f"{'below' if start > end else 'above'} the first; got {first} and {second}."
            )
        rates = np.array([1 - lower.fpr, lower.tpr - upper.fpr, upper.tpr])
        return CutoffPair(np.array([lower.threshold, upper.threshold]), rates)

    def youden(self) -> CutoffPair:
        """The two thresholds, in order, at which the true class rates have the largest sum.

        They are equal if it is best never to call the middle class. Of tied pairs it is the one
        that calls most subjects into later classes. See chapter 31, and Nakas and others (2010).

        >>> rb.model_surface(stats.norm(0), stats.norm(2), stats.norm(3)).youden()
        CutoffPair(thresholds=[1. , 2.5], rates=[0.8413, 0.5328, 0.6915])
        """
        shapes = [curve.geometry for curve in self.curves]
        # A model's points are only a grid, so each curve's exact optimum joins them.
        best = [shape.best(1.0, may_call_none=False)[0] for shape in shapes]
        cuts = np.unique(np.concatenate([best, *(shape.points[0] for shape in shapes)]))
        cuts = cuts if self.direction == "higher" else cuts[::-1]
        # The index is one curve's tpr - fpr at the first cut, plus the next curve's at the second.
        lower, upper = (tpr - fpr for fpr, tpr in (shape.rates(cuts) for shape in shapes[:2]))
        second = _first_peak(np.maximum.accumulate(lower) + upper)
        first = _first_peak(lower[: second + 1])
        return self.at(*from_codes(self.curves[0].levels, cuts[[first, second]]))


def _first_peak(values: Value) -> int:
    """Rounding must not choose between equal gains."""
    return int(np.argmax(values >= values.max() - 1e-14))
