"""Counting pairs: the Mann-Whitney area, and the placement values whose mean it is."""

from collections.abc import Callable

import numpy as np

from ..numerics.arrays import Array, Direction, Value, as_value, gather, spread, sum_by
from ..numerics.blocks import map_long
from ..numerics.ranks import count_below
from .group import Group, Groups


def as_count(size: Value) -> Value:
    """A number of subjects, as an integer if it is whole."""
    size = np.asarray(size)
    return as_value(size.astype(int) if np.all(size % 1 == 0) else size)


def _weight_below(group: Group, below: Array, not_above: Array) -> Array:
    """The weight of a sorted group below each of some places in it, ties counting one half."""
    if group.weights is None:
        return below if not_above is below else (below + not_above) / 2
    totals = group.running_weight
    weight = gather(totals, below)
    return weight if not_above is below else (weight + gather(totals, not_above)) / 2


def tallies(groups: Groups) -> list[Group]:
    length = 0 if groups[0].shape else groups[0].length + groups[1].length
    return map_long(lambda group: group.tally, groups, length)


def sum_over_pieces(total: Callable[[Group], Value], group: Group) -> Value:
    """A sum over a group's rows, in runs that stay in the processor's cache."""
    pieces = [group] if group.shape else group.pieces(2**16)
    return sum(map_long(total, pieces, len(pieces) * pieces[0].length))


def area(groups: Groups, direction: Direction) -> Value:
    """The share of pairs in the right order."""
    negative, positive = tallies(groups)

    def pairs_won(piece: Group) -> Value:
        return piece.total(_weight_below(negative, *count_below(negative.values, piece.values)))

    beaten = sum_over_pieces(pairs_won, positive) / positive.size
    share = (beaten if direction == "higher" else negative.size - beaten) / negative.size
    return np.minimum(np.maximum(share, 0.0), 1.0)


def share_of_tied_pairs(groups: Groups) -> Value:
    negative, positive = tallies(groups)
    below, not_above = count_below(negative.values, positive.values)
    weights = negative.running_weight
    return positive.mean(weights[not_above] - weights[below]) / negative.size


def _in_own_order(group: Group, of_sorted: Array) -> Array:
    if group.is_sorted:
        return of_sorted
    unsorted = np.empty_like(of_sorted)
    np.put_along_axis(unsorted, spread(group.order, of_sorted.shape[:-1]), of_sorted, axis=-1)
    return unsorted


def placements(groups: Groups, direction: Direction) -> tuple[Array, Array]:
    """Each subject's share of correctly ordered pairs. Either group's mean is the area."""
    negative, positive = (group.sorted for group in groups)
    below, not_above = count_below(negative.values, positive.values)
    of_positives = _weight_below(negative, below, not_above) / np.asarray(negative.size)[..., None]
    # No second search is needed: negative k, counting from 0, lies above the positives that have
    # at most k negatives below them.
    passed = sum_by(below, positive.counts, negative.length + 1)
    if not_above is not below:
        passed = (passed + sum_by(not_above, positive.counts, negative.length + 1)) / 2
    of_negatives = passed[..., :-1].cumsum(axis=-1) / np.asarray(positive.size)[..., None]
    first, second = map(_in_own_order, groups, (of_negatives, of_positives))
    return (1 - first, second) if direction == "higher" else (first, 1 - second)
