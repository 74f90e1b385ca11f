"""Finding the places of sorted values among other sorted values, along the last axis."""

import numpy as np

from .arrays import Array, Side, gather, spread

_LONG_ROW = 500  # from here, searching each row is quicker than merging all rows at once


def search(reference: Array, queries: Array, side: Side) -> Array:
    """`np.searchsorted` for sorted queries, where either argument may be a batch."""
    if reference.ndim > 1:
        if reference.shape[-1] <= _LONG_ROW or queries.ndim > 1:
            return _places_in_merge(reference, queries, side)
        rows = [search(row, queries, side) for row in reference.reshape(-1, reference.shape[-1])]
        return np.reshape(rows, reference.shape[:-1] + queries.shape)
    return reference.searchsorted(queries, side)


def _places_in_merge(reference: Array, queries: Array, side: Side) -> Array:
    """A query's place in the merged row, less the queries before it, is its place in `reference`.

    NumPy's stable sort merges two sorted runs in one pass, and on a tie keeps the first run first.
    """
    batch = np.broadcast_shapes(reference.shape[:-1], queries.shape[:-1])
    known, asked = reference.shape[-1], queries.shape[-1]
    runs = [spread(queries, batch), spread(reference, batch)]
    merged = np.concatenate(runs if side == "left" else runs[::-1], axis=-1)
    order = merged.argsort(axis=-1, kind="stable")
    is_query = order < asked if side == "left" else order >= known
    places = np.flatnonzero(is_query).reshape(-1, asked)
    places -= np.arange(0, merged.size, known + asked)[:, None]  # where each row starts
    places -= np.arange(asked)
    return places.reshape(*batch, asked)


def count_below(reference: Array, queries: Array) -> tuple[Array, Array]:
    """How many reference values lie below, and at or below, each query.

    Without ties the two answers are one object, which saves callers half their work.
    """
    below = search(reference, queries, "left")
    tied = gather(reference, np.minimum(below, reference.shape[-1] - 1)) == queries
    if not tied.any():
        return below, below
    if tied.ndim == 1:
        not_above = below.copy()
        not_above[tied] = search(reference, queries[tied], "right")
        return below, not_above
    return below, search(reference, queries, "right")


def distinct_rows(columns: list[Array]) -> tuple[Array, Array]:
    """Number a table's distinct rows in sorted order: one row of each, and every row's number."""
    codes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, own = np.unique(column, return_inverse=True)
        if codes.max() >= 2**62 // len(values):  # renumber, before the product overflows
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * len(values) + own
    kinds, codes = np.unique(codes, return_inverse=True)
    examples = np.empty(len(kinds), np.intp)
    examples[codes] = np.arange(len(codes))
    return examples, codes
