"""Resamples in which each subject, or cluster, gets a random weight.

It is exponential, as in Rubin's Bayesian bootstrap. That would understate a small stratum's
variance, so a study with strata takes the weights of Rao and Wu's bootstrap.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..numerics import blocks
from ..numerics.arrays import Array
from ..numerics.ranks import distinct_rows
from .group import Group
from .resampling import draw_in_strata, tallied
from .study import Study
from .units import Units

# A column whose name begins so holds each row's influence on an estimate, such as a regression
# slope. Its weighted total is how far a resample would move that estimate, in standard errors.
PULL = "pull"
_MOST_UNITS = 4096
_LOTS = 1024
_FEWEST_LOTS = 32  # in a stratum


def _dealt(strata: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Deal each stratum's units at random into lots: each unit's lot, and each lot's stratum."""
    lots = max(_FEWEST_LOTS, _LOTS // len(np.unique(strata)))
    turns = np.empty(len(strata), np.intp)
    turns[np.lexsort((rng.permutation(len(strata)), strata))] = np.arange(len(strata))
    examples, lot = distinct_rows([strata, turns % lots])
    return lot, strata[examples]


def _units(study: Study, rng: np.random.Generator) -> tuple[Units, Any]:
    """What gets one weight, and a table of how much of that weight goes to each row.

    Identical subjects need only their total weight, as a sum of exponentials is one gamma draw.
    Very many units are dealt at random into lots that share a weight (the method of random
    groups), which on average leaves the variance of a statistic as it is.
    """
    scores, rows = study.scores, np.arange(study.scores.length)
    strata = study.covariates.get("strata", 0 * rows)
    if scores.clusters is not None:
        examples, unit = distinct_rows([strata, scores.clusters])
        strata, amounts = strata[examples], scores.counts
    elif scores.length > _MOST_UNITS:
        blocks.require_room(int(scores.size), blocks.MOST_SCORES, "subjects", "Round the scores.")
        rows = np.repeat(rows, scores.counts.astype(int))
        strata, unit, amounts = strata[rows], np.arange(len(rows)), np.ones(len(rows))
    else:
        return Units(scores, strata), sparse.eye_array(scores.length, format="csr")
    if len(strata) > _MOST_UNITS:
        lot, strata = _dealt(strata, rng)
        unit = lot[unit]
    shares = sparse.csr_array((amounts, (unit, rows)), (len(strata), scores.length))
    return Units(Group(strata), strata), shares


@dataclass(frozen=True, eq=False)
class Resamples:
    study: Study  # a batch
    pulls: Array  # each resample's weighted total of each PULL column


@dataclass(frozen=True, eq=False)
class _Cells:
    """A study in which the rows that no estimator can tell apart are merged."""

    study: Study
    shares: Any  # how much of each unit's weight goes to each cell
    pulls: Array  # each unit's total of each PULL column

    @classmethod
    def of(cls, study: Study, shares: Any) -> Self:
        kept, rows = dict(study.covariates), np.arange(study.scores.length)
        pulls = [kept.pop(name) for name in study.covariates if name.startswith(PULL)]
        # Sampling weights move into the table, so that rows which differ only in them can merge.
        worth, _ = kept.pop("sampling_weight", np.ones(len(rows))), kept.pop("strata", None)
        columns = study.is_positive, study.scores.values, study.scores.censoring, *kept.values()
        examples, cell = distinct_rows([column for column in columns if column is not None])
        cells = replace(study, covariates=kept | {"sampling_weight": np.ones(len(rows))})
        table = shares @ sparse.csr_array((worth, (rows, cell)))
        return cls(
            replace(cells.rows(examples), is_sorted=True),
            table.toarray() if table.nnz > np.prod(table.shape) / 100 else table,
            shares @ np.reshape(pulls, (-1, len(rows))).T,
        )

    def weighted(self, weights: Array) -> Resamples:
        return Resamples(self.study.reweighted(weights @ self.shares), weights @ self.pulls)


def weighted_resamples(
    studies: list[Study], count: int, rng: np.random.Generator
) -> Iterator[list[Resamples]]:
    """Blocks of resamples. A subject has one weight in all paired studies."""
    studies = tallied(studies)
    units, shares = _units(studies[0], rng)
    cells = [_Cells.of(study, shares) for study in studies]
    for size in blocks.block_sizes(count, max(32, *(own.study.scores.length for own in cells))):
        if studies[0].has_strata:
            weights = draw_in_strata(units, size, rng)
        else:
            weights = rng.standard_gamma(units.rows.counts, (size, units.count))
        yield [own.weighted(weights) for own in cells]
