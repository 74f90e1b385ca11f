"""The bootstrap's resamples: a study's own rows, each with the number of times it was drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..numerics import blocks
from ..numerics.arrays import Array
from ..numerics.ranks import distinct_rows
from .group import Group
from .study import Study
from .units import Units


def tallied(studies: Sequence[Study]) -> list[Study]:
    """Paired studies, or one, with like rows merged and sorted.

    What is then drawn from them depends on no order or grouping of the user's rows.
    """
    first = studies[0]
    if len(studies) == 1 and not first.is_clustered and not first.covariates:
        return [Study.of_groups(first.groups[0].tally, first.groups[1].tally, first.levels)]
    columns = []
    for study in studies:
        own = study.is_positive, study.scores.values, study.scores.censoring, study.scores.clusters
        columns += [column for column in own if column is not None]
        columns += study.covariates.values()
    examples, kinds = distinct_rows(columns)
    counts = np.bincount(kinds, first.scores.counts)
    merged = [study.rows(examples[counts > 0]) for study in studies]
    return [replace(s, scores=replace(s.scores, weights=counts[counts > 0])) for s in merged]


def draw_tables(law: Group, size: int, count: int, rng: np.random.Generator) -> Group:
    """A batch of `count` samples of a discrete law, each as the counts of its values."""
    return replace(law, weights=rng.multinomial(size, law.counts / law.size, count).astype(float))


def _times_drawn(group: Group, count: int, rng: np.random.Generator, fewer: int = 0) -> Array:
    """Multinomial counts for `count` resamples of the group's size, or of so many `fewer`."""
    size, rows = int(group.size), group.length
    if size > 8 * rows:
        return draw_tables(group, size - fewer, count, rng).counts
    # With few subjects to a row, it is quicker to draw the subjects and count them.
    drawn = rng.integers(size, size=(count, size - fewer))
    if size > rows:
        drawn = np.repeat(np.arange(rows), group.counts.astype(int))[drawn]
    drawn += np.arange(0, count * rows, rows)[:, None]
    return np.bincount(drawn.ravel(), minlength=count * rows).reshape(count, rows)


def _draw_clusters(study: Study, count: int, rng: np.random.Generator) -> Array:
    """Draw whole clusters within three strata: all negative, all positive, and mixed."""
    clusters = np.asarray(study.scores.clusters)
    has_negatives = np.bincount(clusters, ~study.is_positive) > 0
    has_positives = np.bincount(clusters, study.is_positive) > 0
    strata = has_negatives + 2 * has_positives
    drawn = np.zeros((count, len(strata)))
    for stratum in np.unique(strata[strata > 0]):
        members = np.flatnonzero(strata == stratum)
        drawn[:, members] = _times_drawn(Group(members), count, rng)
    return drawn[:, clusters] * study.scores.counts


def draw_in_strata(units: Units, count: int, rng: np.random.Generator) -> Array:
    """Rao and Wu's bootstrap: of a stratum's m units draw m - 1, and scale them up to m."""
    drawn = np.zeros((count, units.count))
    for stratum in units.strata:
        scale = stratum.size / (stratum.size - 1)
        drawn[:, stratum.values] = scale * _times_drawn(stratum, count, rng, fewer=1)
    return units.to_subjects(drawn)


def resamples(
    studies: Sequence[Study], count: int, rng: np.random.Generator
) -> Iterator[list[Study]]:
    """Blocks of resamples, in which paired studies have the same subjects."""
    studies = tallied(studies)
    first = studies[0]
    for size in blocks.block_sizes(count, max(32, len(first.is_positive))):
        if first.has_strata:
            weights = draw_in_strata(first.sampled_units, size, rng)
        elif first.is_clustered:
            weights = _draw_clusters(first, size, rng)
        else:
            weights = np.hstack([_times_drawn(group, size, rng) for group in first.groups])
        yield [study.reweighted(weights) for study in studies]
