"""The scores of one group, or of a batch of such groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ..numerics.arrays import Array, Shape, Value, both, gather, kept, running_total, spread
from ..numerics.blocks import block_slices
from .columns import require_distinct_floats

LEFT, OBSERVED, RIGHT = -1, 0, 1  # in the order in which equal values sort


@dataclass(frozen=True, eq=False)
class Group:
    """Rows lie along the last axis; any axes before it are the batch's.

    Resamples share one row of values and differ in their weights, so they need no sorting.
    """

    values: Array
    weights: Array | None = None
    censoring: Array | None = None
    clusters: Array | None = None
    is_sorted: bool = False

    @kept
    def shape(self) -> Shape:
        if self.weights is None or self.weights.ndim == 1:
            return self.values.shape[:-1]
        return np.broadcast_shapes(self.values.shape[:-1], self.weights.shape[:-1])

    @property
    def length(self) -> int:
        return self.values.shape[-1]

    @property
    def counts(self) -> Array:
        return np.ones(self.length) if self.weights is None else self.weights

    @kept
    def size(self) -> Value:
        """The number of subjects."""
        return self.length if self.weights is None else self.weights.sum(axis=-1)

    @kept
    def running_weight(self) -> Array:
        """The weight before each row, and after the last."""
        return running_total(self.counts)

    @kept
    def observed(self) -> "Group":
        """The same rows, with no weight on the censored ones."""
        if self.censoring is None:
            return self
        return Group(self.values, self.counts * (self.censoring == OBSERVED))

    @kept
    def units(self) -> Value:
        """The number of independent units: clusters if there are any, and else subjects."""
        if self.clusters is None:
            return self.size
        return np.count_nonzero(np.bincount(self.clusters, self.counts))

    @kept
    def effective_units(self) -> Value:
        """Kish's number of equal clusters that these are worth: sum(n)^2 / sum(n^2)."""
        if self.clusters is None:
            return self.size
        sizes = np.bincount(self.clusters, self.counts)
        return round(sizes.sum() ** 2 / (sizes @ sizes), 9)

    def is_censored(self, side: int) -> bool:
        return self.censoring is not None and bool((self.censoring == side).any())

    def total(self, terms: Array) -> Value:
        if self.weights is None:
            return terms.sum() if terms.ndim == 1 else np.einsum("...i->...", terms, dtype=float)
        return np.einsum("...i,...i->...", terms, self.weights)

    def mean(self, terms: Array) -> Value:
        return self.total(terms) / self.size

    def moments(self, terms: Array) -> tuple[Value, Value]:
        """The mean, and the standard deviation with divisor n."""
        mean = self.mean(terms)
        return mean, np.sqrt(self.mean(np.square(terms - mean[..., None])))

    def present(self, terms: Array, otherwise: float) -> Array:
        """Replace the terms of rows that a resample left out."""
        return terms if self.weights is None else np.where(self.weights > 0, terms, otherwise)

    @kept
    def lowest(self) -> Value:
        return self._extreme(0, np.minimum, np.inf)

    @kept
    def highest(self) -> Value:
        return self._extreme(-1, np.maximum, -np.inf)

    @kept
    def share_at_median(self) -> Value:
        """The share of subjects at the median, which is where any majority of tied scores lies."""
        rows = self.tally
        after = rows.running_weight[..., 1:]
        middle = np.sum(after < after[..., -1:] / 2, axis=-1, keepdims=True)
        return rows.mean(rows.values == gather(rows.values, middle))

    def _extreme(self, end: int, choose: np.ufunc, otherwise: float) -> Value:
        if self.is_sorted and self.weights is None:
            return self.values.take(end, axis=-1)
        return choose.reduce(self.present(self.values, otherwise), axis=-1)

    def _map(self, change: Callable[[Array], Array], *, is_sorted: bool) -> "Group":
        others = self.weights, self.censoring, self.clusters
        weights, censoring, clusters = (None if c is None else change(c) for c in others)
        return Group(change(self.values), weights, censoring, clusters, is_sorted)

    def rows(self, positions: Array | slice, *, is_sorted: bool = False) -> "Group":
        if isinstance(positions, slice):
            return self._map(lambda column: column[..., positions], is_sorted=is_sorted)
        return self._map(lambda column: gather(column, positions), is_sorted=is_sorted)

    @classmethod
    def joined(cls, first: "Group", second: "Group") -> "Group":
        """The rows of one group, followed by those of another."""

        def join(one: Array | None, other: Array | None, default: int) -> Any:
            if one is None and other is None:
                return None
            parts = [
                np.full(group.length, default, np.int8) if column is None else column
                for group, column in ((first, one), (second, other))
            ]
            batch = np.broadcast_shapes(*(part.shape[:-1] for part in parts))
            return np.concatenate([spread(part, batch) for part in parts], axis=-1)

        return cls(
            join(first.values, second.values, 0),
            join(first.weights, second.weights, 1),
            join(first.censoring, second.censoring, OBSERVED),
            join(first.clusters, second.clusters, 0),
        )

    def pieces(self, length: int = 2**14) -> list["Group"]:
        """Runs of rows, so that the terms of a long sum stay in the processor's cache."""
        if self.length <= length:
            return [self]
        parts = block_slices(self.length, 1, length)
        return [self.rows(part, is_sorted=self.is_sorted) for part in parts]

    def members(self, index: Any) -> "Group":
        """Part of the flattened batch. One group stands for every member."""

        def pick(column: Array) -> Array:
            if column.ndim == 1:
                return column
            return spread(column, self.shape).reshape(-1, self.length)[index]

        return self._map(pick, is_sorted=self.is_sorted)

    def as_floats(self) -> "Group":
        if self.values.dtype == np.float64:
            return self
        require_distinct_floats("For a fit or for censoring, the scores", self.values)
        return replace(self, values=self.values.astype(float))

    @property
    def sorted(self) -> "Group":
        return self if self.is_sorted else self._sorted

    @kept
    def order(self) -> Array:
        """The positions of the rows in increasing order."""
        if self.censoring is None:
            return np.argsort(self.values)
        return np.lexsort((self.censoring, self.values))

    @kept
    def _sorted(self) -> "Group":
        if self.weights is None and self.censoring is None and self.clusters is None:
            return Group(np.sort(self.values), is_sorted=True)
        return self.rows(self.order, is_sorted=True)

    @property
    def tally(self) -> "Group":
        """Distinct values with their counts: the same for any order or grouping of the rows."""
        return self.sorted if self.shape else self._tally

    @kept
    def _tally(self) -> "Group":
        rows = self.sorted
        if rows.weights is not None and not rows.weights.all():
            rows = rows.rows(np.flatnonzero(rows.weights), is_sorted=True)
        changes = rows.values[1:] != rows.values[:-1]
        if rows.censoring is not None:
            changes |= rows.censoring[1:] != rows.censoring[:-1]
        if changes.all():
            return Group(rows.values, rows.weights, rows.censoring, is_sorted=True)
        bounds = np.flatnonzero(np.concatenate(([True], changes, [True])))
        starts = bounds[:-1]
        if rows.weights is None:
            counts = (bounds[1:] - starts).astype(float)
        else:
            counts = np.add.reduceat(rows.weights, starts)
        censoring = None if rows.censoring is None else rows.censoring[starts]
        return Group(rows.values[starts], counts, censoring, is_sorted=True)


Groups: TypeAlias = tuple[Group, Group]  # negative, positive


def members_of(groups: Groups, index: Any) -> Groups:
    return groups[0].members(index), groups[1].members(index)


def for_fitting(groups: Groups) -> Groups:
    """One study is tallied, so that its fit depends on no order or grouping of the rows."""
    return both((group if group.shape else group.tally).as_floats() for group in groups)
