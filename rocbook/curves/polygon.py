"""The geometry of an empirical curve: a polygon with a corner at each score (chapter 3)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data import counting
from ..data.group import Group, Groups
from ..numerics.arrays import Array, Direction, Value, both, gather, kept, nobody, quiet, spread
from ..numerics.ranks import search
from .geometry import FPR, SLACK, TPR, Point, first_to_meet, or_nobody
from .precision import precision


def _positive_rate(group: Group, thresholds: Array, direction: Direction) -> Array:
    """The share of a sorted group that is called positive at each of the sorted thresholds."""
    rows_below = search(group.values, thresholds, "left" if direction == "higher" else "right")
    size = np.asarray(group.size if group.weights is None else group.running_weight[..., -1:])
    weight = rows_below if group.weights is None else gather(group.running_weight, rows_below)
    return (size - weight if direction == "higher" else weight) / size


def _interpolate(x: Array, y: Array, at: Array, slack: float) -> Array:
    """Read a rising polygon: at the top of a vertical step if the slack is positive."""
    order = at.argsort()
    after = np.empty(x.shape[:-1] + at.shape, np.intp)
    after[..., order] = search(x, at[order] + slack, "left")
    before, after = np.maximum(after - 1, 0), np.minimum(after, x.shape[-1] - 1)
    start, run = gather(x, before), gather(x, after) - gather(x, before)
    along = np.clip((at - start) / np.where(run > 0, run, 1), 0, 1)
    return gather(y, before) + along * (gather(y, after) - gather(y, before))


def _trapezoids(x: Array, y: Array, low: float, high: float) -> Value:
    """The area under a rising polygon between two abscissae."""
    cut, run = np.clip(x, low, high), np.diff(x)
    middle = ((cut[..., 1:] + cut[..., :-1]) / 2 - x[..., :-1]) / np.where(run > 0, run, 1)
    return (np.diff(cut) * (y[..., :-1] + middle * np.diff(y))).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class Polygon:
    groups: Groups
    direction: Direction

    @kept
    def area(self) -> Value:
        return counting.area(self.groups, self.direction)

    @property
    def area_bounds(self) -> tuple[Value, Value]:
        return self.area, self.area

    @property
    def hidden_boxes(self) -> list[tuple[tuple[int, int], Array]]:
        return []

    @property
    def by_threshold(self) -> "Polygon":
        """The polygon whose corners are the rates of thresholds."""
        return self

    def regrouped(self, change: Callable[[Groups], list[Groups]]) -> list["Polygon"]:
        changed = change(both(group.sorted for group in self.groups))
        return [Polygon(groups, self.direction) for groups in changed]

    @kept
    def _increasing_scores(self) -> Array:
        tallies = [group.tally for group in self.groups]
        batch = np.broadcast_shapes(*(tally.values.shape[:-1] for tally in tallies))
        pooled = np.concatenate([spread(tally.values, batch) for tally in tallies], axis=-1)
        scores = np.sort(pooled, kind=None if batch else "stable")
        return scores if batch else scores[np.append(True, scores[1:] != scores[:-1])]

    def _strict_first(self, values: Array) -> Array:
        return values[..., ::-1] if self.direction == "higher" else values

    @property
    def thresholds(self) -> Array:
        """One for each corner after (0, 0)."""
        return self._strict_first(self._increasing_scores)

    @kept
    def corners(self) -> tuple[Array, Array]:
        """The false and the true positive rates, from (0, 0) to (1, 1)."""
        scores = self._increasing_scores
        rates = (_positive_rate(group.tally, scores, self.direction) for group in self.groups)
        return both(np.insert(self._strict_first(rate), 0, 0, axis=-1) for rate in rates)

    @property
    def points(self) -> Point:
        fpr, tpr = self.corners
        start = np.full((*fpr.shape[:-1], 1), nobody(self.direction))
        return np.concatenate([start, spread(self.thresholds, fpr.shape[:-1])], -1), fpr, tpr

    def tpr(self, fpr: Array) -> Array:
        return _interpolate(self.corners[FPR], self.corners[TPR], fpr, SLACK)

    def fpr(self, tpr: Array) -> Array:
        return _interpolate(self.corners[TPR], self.corners[FPR], tpr, -SLACK)

    @quiet
    def rates(self, thresholds: Array) -> tuple[Array, Array]:
        dtype = self.groups[0].values.dtype
        unsigned = dtype.kind == "u" and thresholds.dtype.kind == "i" and (thresholds >= 0).all()
        if dtype.kind == "f" or unsigned:  # as in NumPy, 0.7 means the float32 that prints so
            thresholds = thresholds.astype(dtype)
        order = thresholds.argsort()
        rates = (_positive_rate(g.tally, thresholds[order], self.direction) for g in self.groups)
        return both(rate[..., order.argsort()] for rate in rates)

    def meeting(self, targets: Array, axis: int) -> Point:
        return first_to_meet(self.points, targets, axis)

    def best(self, slope: float, *, may_call_none: bool) -> Point:
        fpr, tpr = (rates[..., 1:] for rates in self.corners)
        # A score that a resample left out makes no corner of its own.
        is_corner = np.diff(fpr + tpr, prepend=0) > 0
        gains = np.where(is_corner, (tpr - slope * fpr) / (1 + slope), -np.inf)
        most, rounding = gains.max(axis=-1, keepdims=True), 1e-14
        from_the_end = (gains >= most - rounding)[..., ::-1].argmax(axis=-1, keepdims=True)
        last = gains.shape[-1] - 1 - from_the_end
        threshold, fpr, tpr = (gather(x, last)[..., 0] for x in (self.thresholds, fpr, tpr))
        if may_call_none and (none := most[..., 0] < -rounding).any():
            return or_nobody(none, (threshold, fpr, tpr), self.direction)
        return threshold, fpr, tpr

    def partial_area(self, low: float, high: float, axis: int) -> Value:
        fpr, tpr = self.corners
        if axis == FPR:
            return _trapezoids(fpr, tpr, low, high)
        return high - low - _trapezoids(tpr, fpr, low, high)

    def average_precision(self, prevalence: Value) -> Value:
        """The mean, over the positives, of the precision when its score is the threshold."""
        negative, positive = counting.tallies(self.groups)

        def total(piece: Group) -> Value:
            rates = (_positive_rate(g, piece.values, self.direction) for g in (negative, positive))
            return piece.total(precision(*both(rates), prevalence))

        return counting.sum_over_pieces(total, positive) / positive.size


def from_steps(steps: tuple[Array, Array], sized_as: Groups) -> Polygon:
    """The polygon with these runs and rises, held as weights on the dummy scores 0, 1, 2, ..."""
    scores = np.arange(float(steps[0].shape[-1]))
    pairs = zip(steps, sized_as, strict=True)
    weights = (step * np.asarray(group.size)[..., None] for step, group in pairs)
    return Polygon(both(Group(scores, own, is_sorted=True) for own in weights), "lower")
