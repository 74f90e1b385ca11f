"""The area under a curve that is known through two distributions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import legendre
from scipy.special import expit, logit

from .arrays import Array, Shape, leading, quiet

TOLERANCE = 1e-9
NODES = 512  # about how many points are held for each area, which sets the size of blocks
_REACH = 30.0  # on the logit scale: what lies beyond is under 1e-13
_LANDMARKS = np.concatenate([[0], expit([-18.0, -9, -4, -1.5, 0, 1.5, 4, 9, 18]), [1]])
_MOST_PANELS = 20_000


@dataclass(frozen=True)
class Tail:
    """One group's rate of positive calls at a threshold, and the inverse function."""

    rate: Callable[[Array], Array]
    threshold: Callable[[Array], Array]


@cache
def _rule(order: int = 12) -> tuple[Array, Array, Array]:
    """Lobatto's nodes and weights on [0, 1], and the weights of the last Legendre coefficients.

    The nodes include both ends, so a rising curve cannot hide a step between panels.
    """
    inner = legendre.Legendre.basis(order).deriv().roots().real  # NumPy 2.6 returns them as complex
    nodes = np.concatenate([[-1], inner, [1]])
    coefficients = np.linalg.inv(legendre.legvander(nodes, order))
    return (nodes + 1) / 2, coefficients[0], coefficients[-2:]


@quiet
def area(across: Tail, up: Tail, low: float, high: float, batch: Shape) -> Array:
    """Integrate `up`'s rate over `across`'s rate; NaN where the tolerance is out of reach.

    The variable is the logit of the rate, which smooths both ends. The first panels end at
    quantiles of both groups, the edges of their supports included.
    """
    landmarks = leading(_LANDMARKS, batch)
    crossed = across.rate(up.threshold(landmarks))
    own = np.broadcast_to(landmarks, crossed.shape)
    limits = np.clip(logit([low, high]), -_REACH, _REACH)
    breaks = np.sort(np.clip(logit(np.concatenate([own, crossed])), *limits), axis=0)

    # Turn rates into thresholds and back. If they change, floats are too coarse for the tolerance.
    thresholds = across.threshold(expit(breaks))
    slip = np.abs(across.rate(thresholds) - expit(breaks))
    rise = np.abs(np.diff(up.rate(thresholds), axis=0))
    usable = (np.maximum(slip[1:], slip[:-1]) * rise).sum(axis=0) < TOLERANCE / 2

    def integrate(starts: Array, widths: Array) -> Array:
        nodes, weights, last_terms = _rule()
        rates = expit(starts + widths * leading(nodes, starts.shape))
        heights = up.rate(across.threshold(rates)) * rates * (1 - rates) * widths
        error = np.abs(np.tensordot(last_terms, heights, 1)).sum(axis=0)
        return np.stack([starts, widths, np.tensordot(weights, heights, 1), error])

    # The rows are start, width, area and error. Halve the worst panels until the errors are small.
    panels = integrate(breaks[:-1], np.diff(breaks, axis=0))
    for _ in range(60):
        unfinished = usable & (panels[3].sum(axis=0) > TOLERANCE)
        if not unfinished.any() or panels.shape[1] > _MOST_PANELS:
            break
        coarse = (panels[3] > TOLERANCE / panels.shape[1]) & unfinished
        count = coarse.sum(axis=0).max()
        panels = np.take_along_axis(panels, np.argsort(-panels[3], axis=0)[None], axis=1)
        starts, halves = panels[0, :count], panels[1, :count] / 2
        split = integrate(np.concatenate([starts, starts + halves]), np.concatenate([halves] * 2))
        panels = np.concatenate([panels[:, count:], split], axis=1)
    reached = usable & (panels[3].sum(axis=0) <= TOLERANCE)
    return np.where(reached, np.clip(panels[2].sum(axis=0), 0, high - low), np.nan)
