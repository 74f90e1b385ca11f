"""What an interval is wanted for. The best method depends on what the statistic reads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, TypeAlias

import numpy as np

from ..data import categories, options
from ..numerics.arrays import Array, Value
from ..results import OperatingPoint

Statistic: TypeAlias = Callable[[Any], Any]

_OPTIMA = {"youden", "best_cutoff"}
_OF_THE_CURVE = {"auc", "auc_bounds", "partial_auc", "tpr", "fpr", "at", "points"}
_OF_THE_CURVE |= {"average_precision"} | _OPTIMA
_TAKES_BATCHES = (
    "statistic is also given whole batches of resampled curves, whose results are arrays. Use "
    "NumPy's functions in it, such as np.maximum, and not float, round, max or if."
)


class Kind(Enum):
    AREA = auto()
    RATES = auto()  # reads only the rates at fixed thresholds
    SHAPE = auto()  # reads heights or areas of the curve
    CUTOFF = auto()  # says where an optimum lies
    MAXIMUM = auto()  # says how good an optimum is, as Youden's index does
    OTHER = auto()  # reads more than the curve, such as the scores


@dataclass(frozen=True, eq=False)
class Question:
    """One number of a curve, or of each curve of a batch; for a band, several."""

    curve: Any
    measure: Callable[[Any], Array]
    estimate: Array
    kind: Kind
    thresholds: Callable[[Any], Array] = lambda curve: np.empty(0)  # the cut-offs that it reads
    is_threshold: bool = False  # whether the number is itself one

    @property
    def reads_thresholds(self) -> bool:
        """Whether the scores' own scale matters, and not only the course of the curve."""
        return self.kind not in (Kind.AREA, Kind.SHAPE) or self.thresholds(self.curve).size > 0

    def part(self, index: Any) -> "Question":
        """The same question, of part of the flattened batch."""
        if not self.curve.shape:
            return self
        flat = self.estimate.reshape(-1, *self.estimate.shape[len(self.curve.shape) :])
        return replace(self, curve=self.curve.members(index), estimate=flat[index])


class _Witness:
    """Stands in for a curve, and notes what a statistic asks of it.

    Its numbers are arrays even for one curve, so that dividing by a rate of zero gives infinity.
    `nudge` moves each optimal point: along the curve's tangent, and then straight up.
    """

    def __init__(self, curve: Any, nudge: tuple[float, float] = (0, 0)) -> None:
        self._curve, self._nudge = curve, nudge
        self.asked: set[str] = set()
        self.fixed_thresholds: list[Any] = []
        self.found_thresholds: list[Any] = []

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._curve)  # so that `fit` accepts it

    def __getattr__(self, name: str) -> Any:
        if name not in ("shape", "direction"):
            self.asked.add(name)
        member = getattr(self._curve, name)
        if name not in _OF_THE_CURVE:
            return member
        if not callable(member):
            return np.float64(member) if isinstance(member, float) else member
        return lambda *args, **named: self._noted(name, named, member(*args, **named))

    def _noted(self, name: str, named: dict[str, Any], answer: Any) -> Any:
        if not isinstance(answer, OperatingPoint):
            return np.asarray(answer)[()]
        along, up = self._nudge if name in _OPTIMA else (0, 0)
        slope = options.cost_slope(**named) if name == "best_cutoff" else 1
        rates = np.atleast_1d(answer.tpr + slope * along + up, answer.fpr + along)
        point = OperatingPoint(answer.threshold, *rates)
        is_fixed = name == "at" and not {"fpr", "tpr"} & set(named)
        (self.fixed_thresholds if is_fixed else self.found_thresholds).append(point.threshold)
        return point


def _is_category(result: Any, curve: Any) -> bool:
    return curve.levels is not None and np.asarray(result).dtype.kind in "OU"


def _numbers(result: Any, curve: Any) -> Array:
    if _is_category(result, curve):
        result = categories.to_codes(curve.levels, result, strict=False)
    if not curve.shape and np.size(result) == 1 and isinstance(result, np.ndarray):
        result = result.reshape(())
    return options.batch_result("statistic", result, curve.shape)


def _kind(witness: _Witness, nudged: Callable[[float, float], Value]) -> Kind:
    if not witness.asked <= _OF_THE_CURVE:
        return Kind.OTHER
    if "points" in witness.asked:
        return Kind.MAXIMUM
    if witness.asked & _OPTIMA:
        # The maximised value, such as Youden's index, stays the same when the optimal point slides
        # along its tangent, and changes when it moves up. Anything else depends on where it lies.
        level, along, above = nudged(0, 0), nudged(1e-3, 0), nudged(0, 1e-3)
        is_level = np.allclose(along, level, equal_nan=True)
        rises = not np.allclose(above, level, equal_nan=True)
        return Kind.MAXIMUM if is_level and rises else Kind.CUTOFF
    return Kind.RATES if witness.asked == {"at"} and not witness.found_thresholds else Kind.SHAPE


def area(curve: Any) -> Value:
    return curve.auc


def ask(curve: Any, statistic: Statistic | None = None) -> Question:
    """Run a user's statistic once, to learn its value and its kind. None stands for the area."""
    if statistic is None:
        return Question(curve, area, np.asarray(curve.auc), Kind.AREA)
    if not callable(statistic):
        raise TypeError("statistic must be a function of a curve, such as `lambda c: c.tpr(0.1)`.")

    def nudged(along: float, up: float) -> Array:
        return _numbers(statistic(_Witness(curve, (along, up))), curve)

    def thresholds(other: Any) -> Array:
        statistic(seen := _Witness(other))
        read = seen.fixed_thresholds + seen.found_thresholds
        codes = [np.ravel(categories.to_codes(curve.levels, some, strict=False)) for some in read]
        numeric = (some for some in codes if some.dtype.kind in "biuf")  # not an adjusted curve's
        return np.concatenate([[], *numeric])

    def measure(other: Any) -> Array:
        try:
            return _numbers(statistic(other if other.shape else _Witness(other)), other)
        except (TypeError, ValueError) as error:
            if other.shape:
                error.add_note(_TAKES_BATCHES)
            raise

    witness = _Witness(curve)
    result = statistic(witness)
    return Question(
        curve,
        measure,
        _numbers(result, curve),
        _kind(witness, nudged),
        thresholds,
        _is_category(result, curve) or any(result is t for t in witness.found_thresholds),
    )
