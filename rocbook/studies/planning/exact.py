"""The default for a sensitivity or specificity: a sum over all counts of right calls."""

from math import ceil

import numpy as np
from scipy import stats

from ...inference.proportions import clopper_pearson
from ...numerics.arrays import Array
from .aim import Aim

REFERENCE = (
    "The binomial distribution of the interval of Clopper and Pearson (1934); with a prevalence, "
    "Buderer (1996)"
)
_NEGLIGIBLE = 1e-12
_TEETH = 5


def _studies(aim: Aim, size: int) -> tuple[Array, Array, Array]:
    """The chance of each count, and the limits that it would give."""
    rate = aim.values[0]
    fewest, most = stats.binom.ppf([_NEGLIGIBLE, 1 - _NEGLIGIBLE], size, rate)
    hits = np.arange(fewest, most + 1)
    low, high = np.array(clopper_pearson(hits, size, aim.level))
    return stats.binom.pmf(hits, size, rate), low, high


def power(aim: Aim, size: int) -> float:
    chances, low, high = _studies(aim, size)
    return min(float(chances @ aim.is_met(low, high)), 1.0)


def width(aim: Aim, size: int) -> float:
    chances, low, high = _studies(aim, size)
    return float(chances @ (high - low))


def past_the_dips(aim: Aim, size: int, target: float) -> int:
    """Power rises in a sawtooth. Find the size from which it stays on target for several teeth."""
    rate = aim.values[0]
    run, trial = ceil(_TEETH / min(rate, 1 - rate)), size
    while trial < size + min(run, size):
        trial += 1
        if power(aim, trial) < target:
            size = trial + 1
    return size
