"""The geometry of a model's curve, R(p) = S1(S0^-1(p)) (chapter 2)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..errors import or_refuse
from ..families.populations import Populations
from ..numerics import blocks, cutoffs, quadrature
from ..numerics.arrays import Array, Direction, Shape, Value, kept, leading, quiet
from .geometry import FPR, Point, first_to_meet, or_nobody

_INEXACT = (
    "The area cannot be computed to within 1e-9: a distribution is too rough, or packs its mass "
    "more tightly than floats resolve. Put both on another scale, such as the logarithm."
)


def _last(values: Array) -> Array:
    """A law wants the batch's axes last, and a caller wants them first."""
    return np.moveaxis(values, 0, -1)


@dataclass(frozen=True, eq=False)
class Smooth:
    populations: Populations
    direction: Direction
    part: Callable[[slice], Populations] | None = None  # of the flattened batch, if it can be cut

    @property
    def shape(self) -> Shape:
        return self.populations.shape

    @property
    def tails(self) -> tuple[quadrature.Tail, quadrature.Tail]:
        negative, positive = self.populations.laws
        return negative.tail(self.direction), positive.tail(self.direction)

    @kept
    @quiet
    def area(self) -> Value:
        lower, higher = self.populations.laws[:: 1 if self.direction == "higher" else -1]
        exact = lower.chance_below(higher)
        return self.partial_area(0, 1, FPR) if exact is None else np.clip(exact, 0, 1)

    @quiet
    def partial_area(self, low: float, high: float, axis: int) -> Value:
        parts = blocks.block_slices(int(np.prod(self.shape)), quadrature.NODES)
        if self.part and len(parts) > 1:
            pieces = (Smooth(self.part(part), self.direction) for part in parts)
            areas = [piece.partial_area(low, high, axis) for piece in pieces]
            return np.concatenate(areas).reshape(self.shape)
        blocks.require_batch_room(self.shape, quadrature.NODES)
        across, up = self.tails[:: 1 if axis == FPR else -1]
        area = quadrature.area(across, up, low, high, self.shape)
        area = area if axis == FPR else high - low - area
        return or_refuse(area, np.isnan(area), _INEXACT, self.shape)

    @quiet
    def tpr(self, fpr: Array) -> Array:
        negative, positive = self.tails
        rates = leading(fpr, self.shape)
        heights = positive.rate(negative.threshold(rates))
        # The curve ends at the top even if some positives lie beyond all negatives. NaN stays.
        return _last(np.where(rates < 1, heights, 1 + 0 * heights))

    @quiet
    def fpr(self, tpr: Array) -> Array:
        negative, positive = self.tails
        rates = leading(tpr, self.shape)
        return _last(np.where(rates > 0, negative.rate(positive.threshold(rates)), 0.0))

    def _latent_rates(self, latent: Array) -> tuple[Array, Array]:
        fpr, tpr = np.broadcast_arrays(*(tail.rate(latent) for tail in self.tails))
        return fpr, tpr

    @quiet
    def rates(self, thresholds: Array) -> tuple[Array, Array]:
        latent = self.populations.to_latent(leading(thresholds, self.shape), self.direction)
        fpr, tpr = self._latent_rates(latent)
        return _last(fpr), _last(tpr)

    def _grid(self, quantiles: int) -> Array:
        blocks.require_batch_room(self.shape, 2 * quantiles)
        return cutoffs.threshold_grid(self.tails, self.shape, quantiles)

    @property
    @quiet
    def points(self) -> Point:
        grid = self._grid(200)[:: -1 if self.direction == "higher" else 1]
        between_ratings = self.populations.categories is not None  # no score gives those points
        thresholds = grid * np.nan if between_ratings else self.populations.to_score(grid)
        fpr, tpr = self._latent_rates(grid)
        return _last(thresholds), _last(fpr), _last(tpr)

    def _rating_points(self) -> Point:
        """The points that a threshold can reach, from calling nobody to calling everybody."""
        ratings = np.asarray(self.populations.categories)
        rising = np.append(-np.inf, ratings)
        thresholds = np.append(np.inf, ratings[::-1]) if self.direction == "higher" else rising
        return thresholds, *self.rates(thresholds)

    @quiet
    def meeting(self, targets: Array, axis: int) -> Point:
        if self.populations.categories is not None:
            return first_to_meet(self._rating_points(), targets, axis)
        latent = self.tails[axis].threshold(leading(targets, self.shape))
        latent, fpr, tpr = np.broadcast_arrays(latent, *self._latent_rates(latent))
        return _last(self.populations.to_score(latent)), _last(fpr), _last(tpr)

    def _best_score(self, slope: float) -> Array:
        if self.populations.categories is not None:
            thresholds, fpr, tpr = (column[..., :0:-1] for column in self._rating_points())
            return thresholds[(tpr - slope * fpr).round(12).argmax(axis=-1)]  # the most lenient
        negative, positive = self.populations.laws
        sign = -1 if self.direction == "higher" else 1

        def gain(latent: Array) -> Array:
            fpr, tpr = self._latent_rates(latent)
            return tpr - slope * fpr

        def rises(latent: Array) -> Array:
            return sign * (positive.logpdf(latent) - negative.logpdf(latent) - np.log(slope)) > 0

        grid = self._grid(2048 if self.populations.may_have_many_modes and not self.shape else 32)
        return self.populations.to_score(cutoffs.best_threshold(gain, rises, grid))

    @quiet
    def best(self, slope: float, *, may_call_none: bool) -> Point:
        threshold = np.asarray(self._best_score(slope))
        fpr, tpr = self._latent_rates(self.populations.to_latent(threshold, self.direction))
        point = np.where(np.isnan(tpr), np.nan, threshold), fpr, tpr
        return or_nobody(tpr - slope * fpr <= 0, point, self.direction) if may_call_none else point
