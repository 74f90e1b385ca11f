"""What censored scores say about their distribution, with no model."""

from dataclasses import dataclass

import numpy as np

from ..errors import NoAnswerError
from ..numerics.arrays import Array, Value, both, running_total, spread
from .group import LEFT, RIGHT, Group, Groups


def redistribute(weights: Array, is_event: Array) -> tuple[Array, Array]:
    """Kaplan and Meier's mass on each sorted row, and the mass left beyond the last."""
    at_risk = np.cumsum(weights[..., ::-1], axis=-1)[..., ::-1]
    hazard = weights * is_event / np.maximum(at_risk, 1e-300)
    survival = np.cumprod(1 - hazard, axis=-1)
    before = np.insert(survival[..., :-1], 0, 1, axis=-1)
    return before * hazard, survival[..., -1]


def redistribute_downwards(weights: Array, is_event: Array) -> tuple[Array, Array]:
    mass, rest = redistribute(weights[..., ::-1], is_event[..., ::-1])
    return mass[..., ::-1], rest


def masses(group: Group) -> tuple[Value, Array, Value]:
    """A sorted group's mass below its first row, on each row, and above its last."""
    if group.censoring is None:
        nothing, shares = np.zeros(group.shape), group.counts / np.asarray(group.size)[..., None]
        return nothing, spread(shares, group.shape), nothing
    left, right = group.censoring == LEFT, group.censoring == RIGHT
    # Scores under one common limit can stand in as events at that limit; likewise above one.
    left_come_first = not (left[..., 1:] & ~left[..., :-1]).any()
    right_come_last = not (right[..., :-1] & ~right[..., 1:]).any()
    if left_come_first and _one_value(group, left):
        mass, above = redistribute(group.counts, ~right)
        return (mass * left).sum(axis=-1), mass * ~left, above
    if right_come_last and _one_value(group, right):
        mass, below = redistribute_downwards(group.counts, ~left)
        return below, mass * ~right, (mass * right).sum(axis=-1)
    raise NoAnswerError(
        "A group is censored at varying limits on both sides, so it has no product-limit "
        "estimate. Use fit, which handles such data."
    )


def distribution_function(group: Group) -> Array:
    """The mass before each row of a sorted group, and after the last."""
    if group.censoring is None:
        return group.running_weight / np.asarray(group.size)[..., None]
    below, mass, _ = masses(group)
    return below[..., None] + running_total(mass)


def steps(group: Group) -> tuple[Array, Array, Array]:
    """A group's distinct scores, and its distribution function just before and after each."""
    tally = group.tally.as_floats()
    heights = distribution_function(tally)
    return tally.values, heights[:-1], heights[1:]


def _one_value(group: Group, chosen: Array) -> bool:
    """Whether the chosen rows, which are neighbours, all have the same score."""
    differs = group.values[..., 1:] != group.values[..., :-1]
    return not (differs & chosen[..., 1:] & chosen[..., :-1]).any()


@dataclass(frozen=True, eq=False)
class Identified:
    """Two weighted groups in which all mass outside [lowest, highest] is tied at infinity.

    The true curve crosses each such tie somewhere inside a box, whose sides are the two
    groups' masses there.
    """

    groups: Groups
    lowest: Value
    highest: Value
    below: tuple[Value, Value]
    above: tuple[Value, Value]


def identify(groups: Groups) -> Identified:
    tallies = [group.tally.as_floats() for group in groups]
    estimates = [masses(tally) for tally in tallies]
    pairs = list(zip(tallies, estimates, strict=True))
    lowest, highest = np.full(groups[0].shape, -np.inf), np.full(groups[0].shape, np.inf)
    for tally, (below, _, above) in pairs:
        if below.any():
            lowest = np.where(below > 0, np.maximum(lowest, tally.lowest), lowest)
        if above.any():
            highest = np.where(above > 0, np.minimum(highest, tally.highest), highest)
    if np.any(lowest > highest):
        raise NoAnswerError(
            "One group is known only above a score and the other only below it, so no part of "
            "the curve is identified. Use fit."
        )
    weighted, bottoms, tops = [], [], []
    for tally, (below, mass, above) in pairs:
        under, over = tally.values < lowest[..., None], tally.values > highest[..., None]
        bottoms.append(below + mass.sum(axis=-1, where=under))
        tops.append(above + mass.sum(axis=-1, where=over))
        # The mass moves, not the scores, so that resamples still share one row of them.
        inside = np.where(under | over, 0, mass)
        weights = np.concatenate([bottoms[-1][..., None], inside, tops[-1][..., None]], axis=-1)
        ends = [(0, 0)] * (tally.values.ndim - 1) + [(1, 1)]
        values = np.pad(tally.values, ends, constant_values=(-np.inf, np.inf))
        weighted.append(Group(values, weights, is_sorted=True))
    return Identified(both(weighted), lowest, highest, both(bottoms), both(tops))
