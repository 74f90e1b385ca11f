"""The Kolmogorov-Smirnov test of a fitted model, by a parametric bootstrap (chapter 13).

Replicates are drawn from the fit, rounded and censored as the data were, and fitted in the same
way. The p-value is the share of them that lie as far from their own fits as the data do.
"""

from typing import Any

import numpy as np

from ..data import options
from ..data.censoring import censor_like, recorded_law
from ..data.group import Group, for_fitting
from ..data.product_limit import distribution_function
from ..data.resampling import draw_tables
from ..errors import NoAnswerError, or_refuse
from ..families.condensed import LONG_GROUP, condensed
from ..families.populations import Populations
from ..numerics import blocks
from ..numerics.arrays import Array, Seed, both, quiet
from ..results import FitTest, GoodnessOfFit, resampled_pvalue
from .draws import checked_resamples
from .rounding import Cells, cells_around, find_rounding

REFERENCE = "Lilliefors (1967), by the parametric bootstrap of Stute and others (1993)"
# The law of sqrt(n) D is close to its limit by the first size for any fit, and by the second
# for explicit estimates from uncensored scores. A larger group is simulated at that size.
LARGEST_REPLICATE = 2000
LARGEST_EXPLICIT = 50


def _distance(populations: Populations, which: int, group: Group, cells: Cells | None) -> Array:
    """The largest gap between a sorted group's distribution function and the model's.

    A rounded score stands for its cell, so its step is held against the cell's two edges.
    """
    steps = distribution_function(group)

    def cdf(scores: Array) -> Array:
        columns = scores.T if scores.ndim > 1 else scores[:, None]  # a law's batch comes last
        return populations.cdf(which, columns).T

    if cells is None:
        lower = upper = cdf(group.values)
    else:
        lower, upper = map(cdf, cells.edges(group.values))
    return np.maximum((steps[..., 1:] - upper).max(axis=-1), (lower - steps[..., :-1]).max(axis=-1))


def _at_size(size: int, distance: float, own_size: float) -> float:
    """The distance that is as rare at another size: sqrt(n) (D + 1 / 6n) hardly depends on n."""
    return np.sqrt(own_size / size) * (distance + 1 / (6 * own_size)) - 1 / (6 * size)


class _Imitation:
    """Draws replicates of one group from a fitted model, recorded as the data were."""

    def __init__(
        self, source: Populations, which: int, data: Group, cells: Cells | None, largest: int
    ) -> None:
        self.source, self.which, self.data, self.cells = source, which, data, cells
        self.size = int(data.size if cells else min(data.size, largest))
        # Where cells hold every score, a replicate is a table of counts, whatever its size.
        self.table = None
        if cells and cells.is_complete:
            self.table = recorded_law(source.table(which, cells.centres, cells.upper), data)
        self.rows = self.table.length if self.table else self.size

    def draw(self, count: int, rng: np.random.Generator) -> Group:
        if self.table:
            return draw_tables(self.table, self.size, count, rng)
        scores = self.source.draw(self.which, (count, self.size), rng)
        return censor_like(
            self.cells.round(scores) if self.cells else scores, self.data, rng
        ).sorted


def _shortened(replicates: Group) -> Group:
    """The rows on which to search for estimates. A table of counts is short already."""
    is_long = replicates.weights is None and replicates.length >= LONG_GROUP
    return condensed(replicates) if is_long else replicates


def _test(fitted: Any, rounded: bool, count: int, rng: np.random.Generator) -> list[float]:
    """The two distances, how many replicates lie as far, and how many had no fit."""
    if fitted.failures:
        return [np.nan] * 4 + [count]
    specification, groups = fitted.specification, for_fitting(fitted.study.groups)
    working = fitted.working[:, None]
    own = specification.populations(working)
    cells = [cells_around(own.categories, complete=True)] * 2
    if rounded and own.categories is None:
        complete = [group.size > LARGEST_REPLICATE for group in groups]
        cells, working = find_rounding(specification, working, groups, complete)
    observed = [_distance(own, g, groups[g], cells[g])[0] for g in (0, 1)]

    is_explicit = specification.is_explicit(groups)
    is_simple = is_explicit and all(group.censoring is None for group in groups)
    largest = LARGEST_EXPLICIT if is_simple else LARGEST_REPLICATE
    source = specification.populations(working[:, 0])
    imitations = [_Imitation(source, g, groups[g], cells[g], largest) for g in (0, 1)]
    # Rounded scores often give the very same distance, which must count whatever its last bit.
    targets = [_at_size(imitations[g].size, observed[g], groups[g].size) - 1e-9 for g in (0, 1)]
    as_far, failures = [0, 0], 0
    for size in blocks.block_sizes(count, imitations[0].rows + imitations[1].rows):
        replicates = imitations[0].draw(size, rng), imitations[1].draw(size, rng)
        rows = replicates if is_explicit else both(map(_shortened, replicates))
        estimates = specification.estimate(rows, size)[0]
        refitted = specification.populations(estimates)
        for g in (0, 1):
            as_far[g] += int(np.sum(_distance(refitted, g, replicates[g], cells[g]) >= targets[g]))
        failures += int(np.isnan(estimates[0]).sum())
    return [*observed, *as_far, failures]


@quiet
def goodness_of_fit(fitted: Any, rounded: bool, n_resamples: int, rng: Seed) -> GoodnessOfFit:
    if fitted.study.has_repeated_measures:
        raise NoAnswerError(
            "The test needs independent scores within each group, but a cluster holds several. "
            "Test one score per cluster, or read rb.plot.qq."
        )
    count, rounded = checked_resamples(n_resamples, 0.9), options.flag("rounded", rounded)
    found = [_test(one, rounded, count, options.repeatable_rng(rng)) for one in fitted.each()]
    columns = np.transpose(found).reshape(5, *fitted.shape)
    failures, tests = columns[4].astype(int), []
    reason = "Most samples of the fitted model cannot be fitted, so the test has no p-value."
    for distance, as_far in zip(columns[:2], columns[2:4], strict=True):
        pvalue = resampled_pvalue(as_far, count - failures)
        tests.append(
            FitTest(distance, or_refuse(pvalue, failures > count / 2, reason, fitted.shape))
        )
    return GoodnessOfFit(tests[0], tests[1], failures, REFERENCE)
