"""Many small maximisations at once, by Newton's method with numerical derivatives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from .arrays import Array, quiet
from .blocks import block_slices

# (parameters of shape (k, points, problems), which problems) -> values (points, problems)
Objective: TypeAlias = Callable[[Array, Array], Array]

_STEP = 1e-4
_LONGEST_MOVE = 2.0
_TIE = 1e-9  # objective values this close count as equal
_HEAD_START = 10  # iterations, after which a start is dropped if it is below a converged one


@dataclass(frozen=True, eq=False)
class Peak:
    """Problems lie along the last axis. `basis @ basis.T` inverts the negative Hessian."""

    point: Array
    value: Array
    converged: Array
    basis: Array

    def highest(self, starts: int) -> Array:
        """The best point of each problem that had several starts; NaN if that is no peak."""
        # Near ties go to a start that converged, and then to one with a parameter at infinity: a
        # search that creeps towards such a limiting model must not beat the model itself.
        merit = self.value + _TIE * self.converged * (1 + np.isinf(self.point).sum(axis=0))
        merit = merit.reshape(starts, -1)
        best = merit.argmax(axis=0) * merit.shape[1] + np.arange(merit.shape[1])
        return np.where(self.converged[best], self.point[:, best], np.nan)


@cache
def _stencil(dimension: int) -> tuple[Array, Array, Array]:
    """Offsets for central differences, and the weights that give gradient and -Hessian."""
    unit = np.eye(dimension)
    first, second = np.triu_indices(dimension, 1)
    moves = np.concatenate([unit, unit[first] + unit[second]])
    offsets = np.concatenate([np.zeros((1, dimension)), moves, -moves])
    bends = np.zeros((len(moves), dimension, dimension))
    for axis in range(dimension):
        bends[axis, axis, :] = bends[axis, :, axis] = -0.5
        bends[axis, axis, axis] = 1
    pairs = np.arange(dimension, len(moves))
    bends[pairs, first, second] = bends[pairs, second, first] = 0.5
    slopes = np.concatenate([unit, np.zeros((len(first), dimension))]) / (2 * _STEP)
    return (
        offsets * _STEP,
        np.concatenate([slopes, -slopes]),
        -np.concatenate([bends, bends]).reshape(2 * len(moves), -1) / _STEP**2,
    )


def _in_blocks(objective: Objective, points: Array, problems: Array, cost: int) -> Array:
    heights = np.empty(points.shape[1:])
    for part in block_slices(len(problems), cost * len(heights)):
        for some in block_slices(len(heights), cost):  # all at once, unless one problem is large
            heights[some, part] = objective(points[:, some, part], problems[part])
    return heights


@quiet
def maximize(
    objective: Objective,
    start: Array,
    *,
    cost: int,
    fixed: Array | bool = False,
    starts: int = 1,
    tolerance: float = 1e-11,
    iterations: int = 80,
) -> Peak:
    """Climb from each column of `start`. Infinite and `fixed` coordinates stay as they are.

    Differences are taken in a basis that is rescaled until the curvature is one in every
    direction, so neither the unit of a parameter nor a ridge matters. `cost` is the number of
    terms that one value of the objective holds at once, and sets the size of blocks.

    With several `starts`, the columns are all problems' first starts, then their second, and so
    on. A slow climb that lags behind a finished one is given up.
    """
    free = (np.isfinite(start) & ~np.asarray(fixed)).T
    axes = np.flatnonzero(free.any(axis=0)) if free.any() else np.arange(1)
    offsets, to_gradient, to_curvature = _stencil(len(axes))
    basis = np.eye(free.shape[1])[:, axes] * free[:, :, None]
    held = np.eye(len(axes)) * ~free[:, None, axes]
    point, move = start.T.copy(), np.zeros(free.shape)
    value, converged = np.full(len(free), -np.inf), np.zeros(len(free), bool)
    setbacks, close = np.zeros(len(free), int), np.zeros(len(free), bool)
    active = np.flatnonzero(~np.isnan(start).any(axis=0))
    for iteration in range(iterations):
        if iteration >= _HEAD_START:
            finished = np.where(converged, value, -np.inf).reshape(starts, -1).max(axis=0)
            active = active[value[active] >= finished[active % len(finished)]]
        if not active.size:
            break
        trial = point[active] + move[active]
        points = (trial[:, :, None] + basis[active] @ offsets.T).transpose(1, 2, 0)
        heights = _in_blocks(objective, points, active, cost)
        rose = np.isfinite(heights[0]) & (heights[0] >= value[active] - 1e-12)
        point[active[rose]], value[active[rose]] = trial[rose], heights[0, rose]
        # On a very flat peak the differences are too coarse to find the last step.
        converged[active[~rose & close[active]]] = True
        move[active] *= np.where(rose, 0, 0.25)[:, None]  # a failed step is retried, shorter

        smooth = rose & np.isfinite(heights).all(axis=0)
        basis[active[rose & ~smooth]] /= 100  # a difference left the domain, so take smaller ones
        setbacks[active] = np.where(smooth, 0, setbacks[active] + 1)
        moving, changes = active[smooth], (heights[1:, smooth] - heights[0, smooth]).T
        curvature = (changes @ to_curvature).reshape(-1, len(axes), len(axes)) + held[moving]
        bend, directions = np.linalg.eigh(curvature)
        slope = ((changes @ to_gradient)[:, None, :] @ directions)[:, 0]
        # Newton's step along each eigenvector. The absolute curvature makes it always go uphill.
        stretch = np.clip(np.abs(bend), 1e-2, 1e8) ** -0.5
        reach = _LONGEST_MOVE * stretch * (np.abs(bend).max(axis=1, keepdims=True) < 1e6)
        newton = np.clip(slope / np.maximum(np.abs(bend), 1e-6), -reach, reach)
        turned = basis[moving] @ directions
        move[moving] = (turned @ newton[:, :, None])[:, :, 0]
        basis[moving] = (turned * stretch[:, None, :]) @ directions.transpose(0, 2, 1)

        # Stop once the step promises almost no gain, and the basis makes the curvature near one.
        gain = (slope * newton).sum(axis=1) / 2
        calibrated = ((bend > 0.1) & (bend < 10)).all(axis=1)
        arrived, close[moving] = calibrated & (gain < tolerance), calibrated & (gain < 1e-8)
        done = moving[arrived]
        point[done] += move[done]
        value[done] += gain[arrived]
        converged[done] = True
        active = active[~converged[active] & (setbacks[active] < 12)]
    return Peak(point.T, value, converged, basis.transpose(1, 2, 0))
