"""Censoring simulated scores, at given limits or in the way that the data were censored."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..numerics.arrays import Array, Side, Value
from .group import LEFT, OBSERVED, RIGHT, Group
from .product_limit import redistribute, redistribute_downwards


def censor(values: Array, below: Value, above: Value) -> Group:
    """Record scores outside the limits as censored at them."""
    censoring = np.where(values < below, LEFT, np.where(values > above, RIGHT, OBSERVED))
    if not censoring.any():
        return Group(values)
    recorded = np.where(censoring == LEFT, below, np.minimum(values, above))
    return Group(recorded, censoring=censoring.astype(np.int8))


def _limits(tally: Group) -> Iterator[Group]:
    """The product-limit estimates of the laws of a group's lower and upper limits."""
    for side, estimate in ((LEFT, redistribute_downwards), (RIGHT, redistribute)):
        mass, never = estimate(tally.counts, np.asarray(tally.censoring) == side)
        choices, chances = np.append(tally.values, side * np.inf), np.append(mass, never)
        yield Group(choices[chances > 0], chances[chances > 0])


def censor_like(values: Array, tally: Group, rng: np.random.Generator) -> Group:
    """Censor new scores at limits drawn from the law of the data's limits."""
    if tally.censoring is None:
        return Group(values)
    below, above = (
        law.values if law.length == 1 else rng.choice(law.values, values.shape, p=law.counts)
        for law in _limits(tally)
    )
    return censor(values, below, above)


def recorded_law(scores: Group, tally: Group) -> Group:
    """The law of what is recorded when `censor_like` censors scores from this discrete law."""
    if tally.censoring is None:
        return scores
    lower, upper = (law.sorted for law in _limits(tally))

    def below(law: Group, values: Array, side: Side) -> Array:
        return law.running_weight[law.values.searchsorted(values, side)]

    detected = replace(scores, weights=scores.counts * below(lower, scores.values, "right"))
    chances = (
        lower.counts * below(scores, lower.values, "left"),
        detected.counts * (1 - below(upper, scores.values, "left")),
        upper.counts * (detected.size - below(detected, upper.values, "right")),
    )
    rows = Group(
        np.concatenate([lower.values, scores.values, upper.values]),
        np.concatenate(chances),
        np.repeat([LEFT, OBSERVED, RIGHT], list(map(len, chances))),
    )
    return rows.rows(np.flatnonzero(rows.counts > 1e-12)).sorted
