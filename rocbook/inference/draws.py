"""Draws of a statistic whose percentiles are its confidence limits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from ..data import options
from ..errors import NoAnswerError
from ..numerics import blocks
from ..numerics.arrays import Array, Value
from ..results import resampled_pvalue

MOST_FAILURES = 0.1  # beyond this share, the draws that remain say too little


def checked_resamples(n_resamples: int, level: float, values_each: int = 1) -> int:
    count = options.count("n_resamples", n_resamples)
    if (count + 1) * (1 - level) / 2 < 1 - 1e-9:
        needed = int(np.ceil(2 / (1 - level)))
        raise ValueError(f"A level of {level} needs n_resamples of at least {needed}; got {count}.")
    needed = count * values_each
    blocks.require_room(needed, blocks.MOST_REPLICATES, "replicates", "Lower n_resamples.")
    return count


def require_few_failures(failures: int, count: int) -> None:
    if failures > MOST_FAILURES * count:
        raise NoAnswerError(
            f"{failures} of {count} resamples failed (a fit had no maximum, or the statistic had "
            f"no value), and more than {MOST_FAILURES:.0%} cannot be left out safely. "
            "Use a simpler family or statistic, or more data."
        )


def _order_statistic(values: Array, share: float, rounding: np.ufunc) -> Array:
    """A quantile that is one of the draws, so that infinite values need no arithmetic."""
    count = np.count_nonzero(~np.isnan(values), axis=0)
    place = np.clip(rounding(np.round((count + 1) * share, 9)), 1, count).astype(int) - 1
    ordered = np.sort(np.moveaxis(values, 0, -1))  # failures sort last
    return np.take_along_axis(ordered, place[..., None], -1)[..., 0]


@dataclass(frozen=True, eq=False)
class Draws:
    """Draws lie along the first axis, with NaN where one failed.

    Most methods draw one value at a time, and `low` is `high`. One that allows for what the data
    cannot show draws the least and the greatest value that the statistic could then have.
    """

    low: Array
    high: Array

    @classmethod
    def of(cls, blocks: Iterable[Array]) -> "Draws":
        values = np.concatenate(list(blocks))
        return cls(values, values)

    def __sub__(self, other: "Draws") -> "Draws":
        return Draws(self.low - other.high, self.high - other.low)

    def shifted(self, shift: Value) -> "Draws":
        return Draws(self.low + shift, self.high + shift)

    @property
    def failures(self) -> Value:
        return (np.isnan(self.low) | np.isnan(self.high)).sum(axis=0)

    def limits(self, level: float) -> tuple[Array, Array]:
        tail = (1 - level) / 2
        low = _order_statistic(self.low, tail, np.floor)
        return low, _order_statistic(self.high, 1 - tail, np.ceil)

    def pvalue(self) -> Value:
        """The two-sided p-value for zero: one minus the level at which the limits reach it."""
        across = np.minimum((self.low <= 1e-14).sum(axis=0), (self.high >= -1e-14).sum(axis=0))
        return resampled_pvalue(across, len(self.low) - self.failures, sides=2)

    def pointwise_level(self, level: float) -> float:
        """The level that each point of a band needs, for a share `level` of curves to fit."""
        whole = ~np.isnan(self.low + self.high).any(axis=1)
        if not (count := whole.sum()):
            return level
        # A curve's depth is its most extreme rank, from either end, at any point of the band.
        from_below = stats.rankdata(self.low[whole], "max", axis=0)
        from_above = count + 1 - stats.rankdata(self.high[whole], "min", axis=0)
        depths = np.minimum(from_below, from_above).min(axis=1)
        # A new curve would rank one place further out than a curve that helped to make the band.
        depth = max(1, int(np.quantile(depths, 1 - level, method="lower")) - 1)
        return max(level, 1 - 2 * depth / (count + 1))

    def recalibrated(self, move: Callable[[Array], Array]) -> "Draws":
        """Give the draw at each normal score z the value of the draw at `move(z)`."""

        def moved(values: Array) -> Array:
            order = np.argsort(values, axis=0, kind="stable")
            count = np.count_nonzero(~np.isnan(values), axis=0)
            shares = (np.argsort(order, axis=0) + 1) / (count + 1)
            places = np.rint((count + 1) * special.ndtr(move(special.ndtri(shares))))
            places = np.clip(np.nan_to_num(places), 1, np.maximum(count, 1)).astype(int) - 1
            found = np.take_along_axis(values, np.take_along_axis(order, places, 0), 0)
            return np.where(np.isnan(values), np.nan, found)

        return Draws(moved(self.low), moved(self.high))


def contrast(values: Sequence[Value]) -> Value:
    """The value of one curve, or the difference between those of two paired curves."""
    return values[0] if len(values) == 1 else values[0] - values[1]
