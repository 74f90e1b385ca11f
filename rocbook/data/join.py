"""Pairing is a join: two studies of the same subjects, matched row by row."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import NoAnswerError
from ..numerics.arrays import Array
from .study import Study

_REMEDY = "Build both from the same rows (nan_policy='omit' keeps them), or pass paired=False."


def _input_length(study: Study) -> int:
    return len(study.is_positive) + study.rows_dropped


def _index(study: Study) -> Any:
    """The input's pandas index. If the two classes repeat row names, the class is added to it."""
    import pandas as pd

    parts = [pd.Index(part) if isinstance(part, range) else part for part in study.indexes]
    index = parts[0].append(parts[1:])
    if len(parts) == 1 or index.is_unique:
        return index
    classes = np.repeat([0, 1], [len(part) for part in parts])
    return pd.MultiIndex.from_arrays([classes, index.to_flat_index()])


def _numbered_as(first: Study, second: Study) -> Study:
    """The second study, with the positions that its rows have in the first one's input."""
    if not (first.indexes and second.indexes):
        return second
    own, other = _index(first), _index(second)
    if own.equals(other):
        return second
    matchable = own.is_unique and other.is_unique and own.nlevels == other.nlevels
    if not matchable or (places := own.get_indexer(other)).min() < 0:
        raise ValueError(
            "The two curves have different pandas indexes, so it is unclear which rows belong "
            f"together. {_REMEDY}"
        )
    return replace(second, positions=places[second.input_positions], indexes=first.indexes)


def _same(first: Array | None, second: Array | None) -> bool:
    return first is second if first is None or second is None else np.array_equal(first, second)


def join(first: Study, second: Study) -> tuple[Study, Study]:
    """Both studies, cut to the subjects that have both scores, in one order.

    Rows are matched by their pandas index where both have one, and otherwise by position.
    """
    if _input_length(first) != _input_length(second):
        raise ValueError(f"The two curves differ in size, so they are not paired. {_REMEDY}")
    second = _numbered_as(first, second)
    if not _same(first.positions, second.positions):
        places = first.input_positions, second.input_positions
        _, own, other = np.intersect1d(*places, assume_unique=True, return_indices=True)
        first, second = first.rows(own), second.rows(other)
    if not np.array_equal(first.is_positive, second.is_positive):
        raise ValueError(f"The two curves have different labels, so they are not paired. {_REMEDY}")
    a, b = first.scores, second.scores
    if not _same(a.weights, b.weights) or not _same(a.clusters, b.clusters):
        raise ValueError("Paired curves must be given the same sample_weight and cluster.")
    for name in ("time", "sampling_weight", "strata"):
        if not _same(first.covariates.get(name), second.covariates.get(name)):
            raise ValueError(f"Paired curves must be given the same {name}.")
    # A cohort in which every event was seen has no negative rows.
    groups = first.groups[1:] if "time" in first.covariates else first.groups
    if not all(np.all(group.size > 0) for group in groups):
        raise NoAnswerError("In one group no subject has both scores, so nothing can be compared.")
    return first, second
