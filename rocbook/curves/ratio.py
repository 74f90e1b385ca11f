"""The geometry of the rule that calls positive every score whose likelihood ratio is high.

A *level* is the logarithm of a threshold for the ratio. The rates at a level are the chances of
the intervals in which the ratio reaches it. Heights and areas come from the proof of Neyman and
Pearson's lemma: cut the model's curve into short chords, and lay them end to end, steepest first.
"""

from dataclasses import dataclass

import numpy as np

from ..errors import NoAnswerError
from ..families.laws import Law
from ..numerics import blocks, cutoffs
from ..numerics.arrays import Array, Value, bisect, both, kept, quiet, running_total
from .geometry import FPR, SLACK, Point, or_nobody

_DIGITS = 10  # of a level: rounding noise must not break up a stretch of constant ratio
_SLIVER = 1e-14  # a chord is halved until that would add less area than this
_MOST_CHORDS = 2_000_000


@quiet
def level_of(thresholds: Array) -> Array:
    if np.any(thresholds < 0):
        raise ValueError(
            "A proper curve's threshold is a likelihood ratio, which cannot be negative. "
            "For the ratio of a score, use likelihood_ratio(score)."
        )
    return np.log(thresholds).round(_DIGITS)


def _may_bend(first: Array, second: Array) -> Array:
    """Whether joining these two halves into one chord might lose more area than `_SLIVER`."""
    lengths, turn = (np.hypot(*first), np.hypot(*second)), np.arctan2(*first) - np.arctan2(*second)
    own_triangle = lengths[0] * lengths[1] * np.abs(turn) / 2
    wrong_place = np.minimum(*lengths) * turn**2 / 10  # lost by sorting the halves together
    # If one half holds nearly all the mass, the split says nothing of how that half bends.
    unseen = np.abs(lengths[0] - lengths[1]) - 20 * np.minimum(*lengths)
    return np.max([own_triangle, wrong_place, unseen], axis=0) > _SLIVER


@dataclass(frozen=True, eq=False)
class Ratio:
    laws: tuple[Law, Law]
    may_have_many_modes: bool

    def log_ratio(self, scores: Array) -> Array:
        return self.laws[1].logpdf(scores) - self.laws[0].logpdf(scores)

    def _levels(self, scores: Array) -> Array:
        """A score that neither group can have gets the lowest level."""
        return np.fmax(self.log_ratio(scores).round(_DIGITS), -np.inf)

    def _quantiles(self, count: int) -> Array:
        return cutoffs.threshold_grid(both(law.tail("higher") for law in self.laws), (), count)

    @kept
    @quiet
    def _grid(self) -> Array:
        """Scores between which the ratio only rises or only falls. The ends are the supports'."""
        grid = np.unique(self._quantiles(2048 if self.may_have_many_modes else 256))
        steps = np.sign(np.nan_to_num(np.diff(self._levels(grid[1:-1]))))
        turns = np.flatnonzero(steps[:-1] * steps[1:] < 0)
        before, after = grid[turns + 1], grid[turns + 3]
        # Ternary search, which finds the top of a jump as surely as a smooth peak.
        for _ in range(60 if turns.size else 0):
            left, right = before + (after - before) / 3, after - (after - before) / 3
            goes_on = steps[turns] * (self.log_ratio(right) - self.log_ratio(left)) > 0
            before, after = np.where(goes_on, left, before), np.where(goes_on, after, right)
        return np.unique(np.concatenate([grid, before, after]))

    @kept
    @quiet
    def _grid_levels(self) -> Array:
        return self._levels(self._grid[1:-1])

    @quiet
    def called(self, levels: Array) -> tuple[Array, Array, Array]:
        """Each interval that is called positive: the number of its level, and its two ends."""
        is_in = np.pad(self._grid_levels >= levels[:, None], ((0, 0), (1, 1)))
        which, cell = np.nonzero(is_in[:, 1:] != is_in[:, :-1])  # each start, then its end
        starts = is_in[which, cell + 1]
        inside, outside = self._grid[cell + starts], self._grid[cell + ~starts]
        is_outermost = (cell == 0) | (cell == len(self._grid) - 2)
        ends = bisect(lambda x: self._levels(x) >= levels[which], inside, outside, steps=50)
        ends = np.where(is_outermost, outside, ends)
        return which[::2], ends[::2], ends[1::2]

    @quiet
    def _rates_at(self, levels: Array) -> tuple[Array, Array]:
        rates = np.zeros((2, len(levels)))
        for part in blocks.block_slices(len(levels), len(self._grid) // 8):
            which, low, high = self.called(levels[part])
            for own, law in zip(rates, self.laws, strict=True):
                np.add.at(own[part], which, law.chance_between(low, high))
        return both(rates.clip(0, 1))

    def rates(self, thresholds: Array) -> tuple[Array, Array]:
        return self._rates_at(level_of(thresholds))

    @quiet
    def level_meeting(self, targets: Array, axis: int) -> Array:
        """The most lenient level within an fpr, or the strictest to reach a tpr."""

        def meets(place: Array) -> Array:
            rates = self._rates_at(np.sinh(place).round(_DIGITS))[axis]
            return rates <= targets * (1 + SLACK) if axis == FPR else rates >= targets - SLACK

        # Levels can be huge, so we search among their inverse sinh.
        finite = self._grid_levels[np.isfinite(self._grid_levels)]
        reach = np.full(len(targets), np.arcsinh(np.abs(finite).max(initial=0) + 1))
        safe = reach if axis == FPR else -reach
        found = np.sinh(bisect(meets, safe, -safe)).round(_DIGITS)
        found = np.where(meets(-safe * np.inf), -safe * np.inf, found)
        return np.where((targets > 0) & meets(safe), found, np.inf)

    @quiet
    def meeting(self, targets: Array, axis: int) -> Point:
        levels = self.level_meeting(targets, axis)
        return np.exp(levels), *self._rates_at(levels)

    @property
    @quiet
    def points(self) -> Point:
        """Each level is also taken just above itself, to get both ends of a straight stretch."""
        levels = self._levels(self._quantiles(200))
        levels = np.sort(np.concatenate([levels, levels + 10.0**-_DIGITS, [-np.inf]]))[::-1]
        fpr, tpr = self._rates_at(levels)
        return np.append(np.inf, np.exp(levels)), np.append(0, fpr), np.append(0, tpr)

    @quiet
    def best(self, slope: float, *, may_call_none: bool) -> Point:
        """The best threshold for the ratio is the slope itself."""
        fpr, tpr = (rate[0] for rate in self.rates(np.array([slope])))
        point = np.asarray(slope), fpr, tpr
        return or_nobody(tpr == 0, point, "higher") if may_call_none else point

    def _chords(self, low: Array, high: Array) -> Array:
        sides = np.array([law.chance_between(low, high) for law in self.laws])
        return np.where(sides < 1e-200, 0, sides)  # or a chord's slope could overflow

    @kept
    @quiet
    def _corners(self) -> Array:
        """The false and the true positive rates of the chords' ends, once they are sorted."""
        low, high, finished = self._grid[:-1], self._grid[1:], []
        while low.size:
            middle = np.where(np.isfinite(high - low), low + (high - low) / 2, low)
            first, second = self._chords(low, middle), self._chords(middle, high)
            is_bent = _may_bend(first, second) & (low < middle) & (middle < high)
            finished += [first[:, ~is_bent], second[:, ~is_bent]]
            low = np.append(low[is_bent], middle[is_bent])
            high = np.append(middle[is_bent], high[is_bent])
            if low.size > _MOST_CHORDS:
                raise NoAnswerError(
                    "The proper curve cannot be computed: a distribution function is too rough."
                )
        chords = np.hstack(finished)
        return running_total(chords[:, np.argsort(np.arctan2(*chords))]).clip(0, 1)

    def tpr(self, fpr: Array) -> Array:
        return np.interp(fpr, *self._corners)

    def fpr(self, tpr: Array) -> Array:
        # Read from the far end, where the curve may run level, to find the smallest rate.
        widths, heights = self._corners[:, ::-1]
        return np.interp(-np.minimum(tpr, heights[0]), -heights, widths)

    @property
    def area(self) -> Value:
        return self.partial_area(0, 1, FPR)

    def partial_area(self, low: float, high: float, axis: int) -> Value:
        across, up = self._corners[:: 1 if axis == FPR else -1]
        ends = across.clip(low, high)
        middles = np.interp((ends[1:] + ends[:-1]) / 2, across, up)
        area = np.clip(middles @ np.diff(ends), 0, high - low)
        return area if axis == FPR else high - low - area
