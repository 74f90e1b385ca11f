"""Pooling neighbouring scores into bins, so that a long study is quick to resample."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..data.group import Group
from ..data.study import Study
from ..numerics.arrays import Array, Direction
from .question import Kind, Question

BINS = 512  # for each group, unless a curve asks for another number
LONG_STUDY = 4 * BINS  # subjects
_AROUND = np.linspace(-8, 8, 65)  # standard errors


def is_long(curve: Any) -> bool:
    return curve.study.scores.size > LONG_STUDY


def _edges(tally: Group, bins: int, thresholds: Any) -> Array:
    """Scores at equal steps of arcsin(sqrt(rate)), whose standard error is 1 / (2 sqrt(n)).

    Bins are narrowest in the tails, where single subjects count. A threshold can only move from
    edge to edge, so around each of the `thresholds` the steps are a quarter of a standard error.
    """
    shares = tally.running_weight[tally.values.searchsorted(thresholds)] / tally.size
    around = np.add.outer(np.arcsin(np.sqrt(shares)), _AROUND / (2 * np.sqrt(tally.size)))
    angles = np.append(np.linspace(0, np.pi / 2, bins + 1), around)
    rows = tally.running_weight[1:].searchsorted(np.sin(angles) ** 2 * tally.size)
    return tally.values[np.minimum(rows, tally.length - 1)]


def _onto(study: Study, edges: Array, direction: Direction) -> Study:
    """Move each score to the strictest edge that still calls it positive."""
    scores = study.scores.values
    if direction == "higher":
        bins = edges.searchsorted(scores, "right") - 1
    else:
        bins = edges.searchsorted(scores, "left")
    moved = edges.take(bins, mode="clip")  # a row with no weight may lie beyond all edges
    is_sorted = study.is_sorted and not study.is_censored
    return replace(study, scores=replace(study.scores, values=moved), is_sorted=is_sorted)


def binned(curve: Any, thresholds: Any = ()) -> Study:
    """A curve's study, with its scores put into bins if it has many distinct ones."""
    tallies = [group.tally for group in curve.study.groups]
    if not is_long(curve) or sum(tally.length for tally in tallies) <= 4 * curve.bins:
        return curve.study
    edges = np.union1d(*(_edges(tally, curve.bins, thresholds) for tally in tallies))
    return _onto(curve.study, edges, curve.direction)


def pooled(question: Question) -> Study:
    """The study with neighbouring scores merged, where the statistic can hardly tell them apart."""
    curve, study, scores = question.curve, question.curve.study, question.curve.study.scores.values
    fits_in_floats = scores.dtype.kind == "f" or np.abs(scores).max() < 2**53
    if question.kind is Kind.RATES and fits_in_floats and not study.is_censored:
        edges = np.union1d(question.thresholds(curve), [scores.min(), scores.max()])
        # As in NumPy, a threshold of 0.7 means the single-precision score that prints so.
        edges = edges.astype(scores.dtype if scores.dtype.kind == "f" else float)
        return _onto(study, edges, curve.direction)
    return binned(curve, question.thresholds(curve) if question.kind is Kind.SHAPE else ())
