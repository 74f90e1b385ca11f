"""Checks on the options of public calls."""

from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..numerics.arrays import Array, Seed, Shape

_FIXED_SEED = 0


def choice(name: str, value: Any, allowed: Collection[str]) -> Any:
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}.")
    return value


def direction(value: Any) -> Any:
    return choice("direction", value, ("higher", "lower"))


def omits(nan_policy: Any) -> bool:
    return choice("nan_policy", nan_policy, ("raise", "omit")) == "omit"


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False; got {value!r}.")
    return bool(value)


def count(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a whole number; got {value!r}.")
    if not (isinstance(value, Integral) or float(value).is_integer()) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")
    return int(value)  # type: ignore[call-overload]


def between(name: str, value: Any, low: float = 0, high: float = 1) -> float:
    """One number strictly between two limits."""
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, Real):
        raise TypeError(f"{name} must be one number; got {value!r}.")
    if not low < float(value) < high:
        hint = " Write a percentage as a fraction." if high == 1 < float(value) else ""
        raise ValueError(f"{name} must lie strictly between {low} and {high}; got {value}.{hint}")
    return float(value)


def cost_slope(prevalence: float, cost_ratio: float = 1.0) -> float:
    """How much true positive rate one unit of false positive rate must buy."""
    prevalence = between("prevalence", prevalence)
    return (1 - prevalence) / (prevalence * between("cost_ratio", cost_ratio, 0, np.inf))


def numbers(name: str, value: Any) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a number or an array of numbers; got {value!r}.")
    if np.isnan(array).any():
        raise ValueError(f"{name} must not be NaN.")
    return array


def rates(name: str, value: Any) -> Array:
    array = numbers(name, value).astype(float)
    outside = array[(array < 0) | (array > 1)]
    if outside.size:
        raise ValueError(
            f"{name} must lie between 0 and 1; got {outside[0]:g}. "
            "Write a percentage as a fraction."
        )
    return array


def common_shape(arrays: Mapping[str, Array]) -> Shape:
    """The shape to which several arguments broadcast."""
    try:
        return np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        sizes = ", ".join(f"{name} has {array.size}" for name, array in arrays.items())
        raise ValueError(f"Give each one value, or as many as the rest: {sizes}.") from None


def repeatable_rng(rng: Seed) -> np.random.Generator:
    """The generator of an interval or a test, for which `None` is a fixed seed."""
    return np.random.default_rng(_FIXED_SEED if rng is None else rng)


def batch_result(name: str, result: Any, batch: Shape) -> Array:
    """Hold a user's function to one number per curve of the batch."""
    array = np.asarray(result)
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must return numbers, but returned {type(result).__name__}. Pick a number "
            "from it, as in `lambda c: c.youden().index`."
        )
    if array.shape != batch:
        raise ValueError(
            f"{name} was given a batch of curves of shape {batch} and must return one number "
            f"for each, but returned shape {array.shape}. Do not reduce over the batch."
        )
    return array.astype(float, copy=False)
