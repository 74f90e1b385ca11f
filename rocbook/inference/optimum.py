"""What draws of an empirical curve need when the statistic is an optimum (chapter 15).

The peak of a jagged curve moves like the cube root of 1 / n, not the square root, and resampling
does not imitate that: as it stands, the bootstrap is inconsistent for a cut-off.
"""

from typing import Any

import numpy as np

from ..data import options
from ..data.group import Group
from ..numerics.arrays import Array, gather
from ..results import OperatingPoint
from .draws import Draws

# In the limit, the share of draws that lie below the true cut-off has a law that depends on
# nothing else (Chakraborty and Ghosal 2021). This factor turns the 95% points into the
# 93.2% points that cover 95%, and is a little cautious at lower levels.
CUBE_ROOT_CALIBRATION = 0.93


class Leaning:
    """A batch of curves whose optimum moves as far as one unseen subject could pull it.

    An unseen positive at a lenient threshold adds its weight to the gain there, and an unseen
    negative takes its weight from the gain of every threshold that calls it.
    """

    def __init__(self, curve: Any, share: Array, lenient: bool) -> None:
        self._curve, self._share, self._lenient = curve, share, lenient

    def __getattr__(self, name: str) -> Any:
        return getattr(self._curve, name)

    def youden(self) -> OperatingPoint:
        return self.best_cutoff(prevalence=0.5)

    def best_cutoff(self, **costs: float) -> OperatingPoint:
        slope, points = options.cost_slope(**costs), self._curve.geometry.by_threshold.points
        gains = points[2] - slope * points[1]
        slack = self._share * (1 if self._lenient else slope)
        within = gains >= gains.max(axis=-1, keepdims=True) - slack
        first, last = within.argmax(axis=-1), gains.shape[-1] - 1 - within[:, ::-1].argmax(axis=-1)
        chosen = (last if self._lenient else first)[:, None]
        return self._curve.point(*(gather(column, chosen)[:, 0] for column in points))


def has_cube_root_law(curve: Any) -> bool:
    """That law is for a continuous score. Ratings have only a few cut-offs to choose from."""
    distinct = max(group.tally.length for group in curve.study.groups)
    return bool(np.all(distinct**2 > curve.study.scores.size))


def calibrated(draws: Draws) -> Draws:
    """Draws of a cut-off whose percentiles cover as often as they promise, in the limit."""
    return draws.recalibrated(lambda z: CUBE_ROOT_CALIBRATION * z)


def without_bias(draws: Draws, plain: Array, estimate: Array) -> Draws:
    """A maximum of noisy values is too high, and its draws are too high once more.

    The `plain` draws show the second bias, which estimates the first. Both are taken off.
    """
    return draws.shifted(-2 * np.nan_to_num(np.nanmean(plain) - estimate))


def across_the_gap(draws: Draws, curve: Any) -> Draws:
    """Any threshold down to the next score makes the same calls, so the lenient limit moves there.

    Tied scores stay, since they show that nothing lies between.
    """
    tally = Group(curve.study.scores.values, curve.study.scores.weights).tally
    step, lenient = (-1, draws.low) if curve.direction == "higher" else (1, draws.high)
    row = np.minimum(tally.values.searchsorted(lenient), tally.length - 1)
    untied = (tally.values[row] == lenient) & (tally.counts[row] == 1)
    moved = np.where(untied, tally.values[np.clip(row + step, 0, tally.length - 1)], lenient)
    return Draws(moved, draws.high) if step < 0 else Draws(draws.low, moved)
