"""Type names and small helpers for arrays."""

from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any, Literal, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Value: TypeAlias = Any  # a number for one curve, an array for a batch
Shape: TypeAlias = tuple[int, ...]
Direction: TypeAlias = Literal["higher", "lower"]
Side: TypeAlias = Literal["left", "right"]
Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None

GROUPS = ("negative", "positive")

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class kept(cached_property[_Result]):
    """A cached property without Python 3.11's lock, which all instances and threads would share."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        return vars(instance).setdefault(self.attrname, self.func(instance))


def quiet(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Silence NumPy's warnings where infinities are limits and NaN marks a failed member."""

    @wraps(function)
    def silenced(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return silenced


def both(items: Iterable[_Result]) -> tuple[_Result, _Result]:
    """One item for each group, as a pair."""
    negative, positive = items
    return negative, positive


def as_value(array: Any) -> Value:
    """Give a Python number for one value, and a read-only array for several."""
    array = np.asarray(array)
    if array.ndim == 0:
        return array.item()
    view = array.view()
    view.flags.writeable = False
    return view


def leading(values: Array, batch: Shape) -> Array:
    """Append axes of length one, so that the axes of `values` stand before the batch's."""
    return values.reshape(values.shape + (1,) * len(batch))


def gather(table: Array, positions: Array) -> Array:
    """Index the last axis; either argument may carry batch axes."""
    if positions.ndim == 1 or table.ndim == 1:
        return table.take(positions, axis=-1)
    batch = np.broadcast_shapes(table.shape[:-1], positions.shape[:-1])
    return np.take_along_axis(spread(table, batch), spread(positions, batch), axis=-1)


def spread(rows: Array, batch: Shape) -> Array:
    """Broadcast all axes but the last to the batch's shape."""
    return np.broadcast_to(rows, batch + rows.shape[-1:])


def running_total(weights: Array) -> Array:
    """Cumulative sums along the last axis, starting with zero."""
    totals = np.zeros(weights.shape[:-1] + (weights.shape[-1] + 1,), weights.dtype)
    np.cumsum(weights, axis=-1, out=totals[..., 1:])
    return totals


def total_after(weights: Array) -> Array:
    """For each place along the last axis, the sum over all later ones."""
    return running_total(weights[..., :0:-1])[..., ::-1]


def sum_by(codes: Array, values: Array, count: int = 0) -> Array:
    """`np.bincount` along the last axis, where either argument may be a batch."""
    if codes.ndim == values.ndim == 1:
        return np.bincount(codes, values, count)
    count, (codes, values) = max(count, codes.max() + 1), np.broadcast_arrays(codes, values)
    starts = count * np.arange(codes.size // codes.shape[-1])
    places = codes + starts.reshape(*codes.shape[:-1], 1)
    totals = np.bincount(places.ravel(), values.ravel(), count * len(starts))
    return totals.reshape(*codes.shape[:-1], count)


def to_orthonormal(matrix: Array) -> Array:
    """What makes a matrix's columns orthonormal, with signs that no order of its rows changes."""
    triangle = np.linalg.qr(matrix, mode="r")
    return np.linalg.inv(triangle * np.sign(np.diag(triangle))[:, None])


def nobody(direction: Direction) -> float:
    """The threshold that calls nobody positive."""
    return np.inf if direction == "higher" else -np.inf


def bisect(
    is_inside: Callable[[Array], Array], inside: Value, outside: Value, steps: int = 45
) -> Array:
    """Where a condition stops holding, between points at which it holds and at which it fails."""
    for _ in range(steps):
        middle = (inside + outside) / 2
        holds = is_inside(middle)
        inside, outside = np.where(holds, middle, inside), np.where(holds, outside, middle)
    return inside
