"""How scores were rounded, as far as their ties show it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..data.group import LEFT, OBSERVED, RIGHT, Group, Groups
from ..families.likelihood import Likelihood
from ..families.specification import Specification
from ..numerics.arrays import Array, both, quiet
from ..numerics.newton import Peak

_NEIGHBOURS = 8  # gaps on each side that show the local step of rounding
_MOST_PIECES = 16


@dataclass(frozen=True, eq=False)
class Cells:
    """The intervals of true scores that a group records as one value.

    They divide the gaps between the values, those that happened not to occur included. That
    finds decimal places, significant digits and transformed roundings alike, whatever the unit.
    """

    centres: Array
    lower: Array
    upper: Array

    @property
    def is_complete(self) -> bool:
        return bool(self.lower[0] == -np.inf)

    def locate(self, scores: Array) -> tuple[Array, Array]:
        cell = np.minimum(self.upper.searchsorted(scores), len(self.upper) - 1)
        return cell, (scores > self.lower[cell]) & (scores <= self.upper[cell])

    def round(self, scores: Array) -> Array:
        cell, inside = self.locate(scores)
        return np.where(inside, self.centres[cell], scores)

    def edges(self, scores: Array) -> tuple[Array, Array]:
        cell, inside = self.locate(scores)
        return both(np.where(inside, edge[cell], scores) for edge in (self.lower, self.upper))

    def true_limits(self, group: Group) -> Group:
        """Move each limit to the edge of a cell, since it is the rounded score that passes it."""
        if group.censoring is None:
            return group
        centres = self.round(group.values)
        passed = np.where(group.censoring == LEFT, centres < group.values, centres <= group.values)
        limits = np.where(passed, *self.edges(group.values)[::-1])
        return replace(group, values=np.where(group.censoring == OBSERVED, group.values, limits))


def cells_around(centres: Array | None, complete: bool, reach_up: float = 0.5) -> Cells | None:
    """`reach_up` is the share of the gap above a value that is recorded as that value."""
    if centres is None:
        return None
    gaps = np.diff(centres)
    inner = centres[:-1] + gaps * reach_up
    ends = (-np.inf, np.inf) if complete else (inner[0] - gaps[0], inner[-1] + gaps[-1])
    return Cells(centres, np.append(ends[0], inner), np.append(inner, ends[1]))


def _possible_values(tally: Group, complete: bool) -> Array | None:
    """The values that a group could have recorded, if its ties are large enough to matter."""
    observed = tally.observed.tally
    if observed.length < 2 or observed.counts.max() < max(2, 0.03 * np.sqrt(tally.size)):
        return None
    # A gap of several rounding steps hides values that happened not to occur. Put them in.
    gaps = np.diff(observed.values)
    padded = np.pad(gaps, _NEIGHBOURS, constant_values=gaps.min())
    nearby = sliding_window_view(padded, _NEIGHBOURS + 1).min(axis=1)
    step = np.maximum(nearby[: len(gaps)], nearby[_NEIGHBOURS:])
    pieces = np.minimum(np.rint(gaps / step), _MOST_PIECES).astype(int)
    places = np.append(0, np.cumsum(pieces))
    values = np.interp(np.arange(places[-1] + 1), places, observed.values)
    if complete and tally.censoring is not None:
        if tally.censoring[0] == LEFT:
            values = -_extended(-values[::-1], -tally.lowest)[::-1]
        if tally.censoring[-1] == RIGHT:
            values = _extended(values, tally.highest)
    return values


def _extended(values: Array, limit: float) -> Array:
    """Continue a grid until it is past a limit, so that its open end holds only censored scores."""
    step = max(values[-1] - values[-2], (limit - values[-1]) / 1000)
    return np.append(values, values[-1] + step * np.arange(1, (limit - values[-1]) / step + 1.5))


def _interval_likelihood(
    specification: Specification, groups: Groups, cells: list[Cells | None]
) -> Likelihood:
    """Each rounded score has the chance of its cell, and any other its density."""

    def terms(trial: Array) -> Callable[[int, Group], Array]:
        populations = specification.populations(trial)

        def of_rows(which: int, rows: Group) -> Array:
            exact = populations.log_likelihood_terms(which, rows)
            if (rounding := cells[which]) is None:
                return exact
            lower, upper = rounding.edges(rows.values)
            chance = populations.chance_between(which, lower, upper)
            in_a_cell = (lower < upper) & (rows.observed.counts > 0)
            return np.where(in_a_cell, np.log(np.maximum(chance, 1e-300)), exact)

        return of_rows

    unrounded = (g if c is None else c.true_limits(g) for g, c in zip(groups, cells, strict=True))
    return Likelihood(terms, tuple(unrounded))


def _before_rounding(
    specification: Specification, working: Array, groups: Groups, cells: list[Cells | None]
) -> Peak:
    """Refit with each rounded score as an interval.

    The likelihood has a kink where an edge leaves the first cell, and a search that ran into it
    would stop wherever rounding errors led. So that cell is opened downwards, which is smooth,
    and an edge that then falls below it is put back on its boundary and held there.
    """
    start, fixed, cells = working.copy(), specification.fixed(working), list(cells)
    floor = np.full(working.shape, -np.inf)
    for which, row in specification.edges.items():
        if (own := cells[which]) is None:
            fixed[row] = True  # it stays on the smallest score
            continue
        floor[row], step = own.lower[0], own.centres[1] - own.centres[0]
        # Start inside the cell. A Pareto edge must also stay positive.
        start[row] -= min(step, own.centres[0] if own.centres[0] > 0 else step) / 4
        cells[which] = replace(own, lower=np.append(-np.inf, own.lower[1:]))
    likelihood = _interval_likelihood(specification, groups, cells)
    peak = likelihood.climb(start, fixed, iterations=40)
    if (too_low := peak.point < floor).any():
        peak = likelihood.climb(np.maximum(peak.point, floor), fixed | too_low)
    return peak


def find_rounding(
    specification: Specification, working: Array, groups: Groups, complete: list[bool]
) -> tuple[list[Cells | None], Array]:
    """The cells and the refit: for rounding to the nearest, unless up or down is far likelier.

    A group's cells are `complete` if they are to cover every score that the model can give.
    """
    possible = list(map(_possible_values, groups, complete))
    chosen: tuple[list[Cells | None], Array] = [None, None], working
    if all(centres is None for centres in possible):
        return chosen
    best = -np.inf
    # To the nearest, up, and down. The last two must gain 2 in log-likelihood to be chosen.
    for reach_up, handicap in ((0.5, 0), (1e-6, 2), (1 - 1e-6, 2)):
        cells = [cells_around(*pair, reach_up) for pair in zip(possible, complete, strict=True)]
        peak = _before_rounding(specification, working, groups, cells)
        merit = peak.value[0] * (groups[0].size + groups[1].size) - handicap
        if merit > best:
            best, chosen = merit, (cells, peak.point)
    return chosen


@quiet
def rounded_log_likelihood(
    specification: Specification, working: Array, groups: Groups
) -> float | None:
    """The maximum when each tied score has the mean density of its cell; None without ties."""
    cells = [cells_around(_possible_values(group, False), complete=False) for group in groups]
    if not any(cells):
        return None
    peak = _before_rounding(specification, working[:, None], groups, cells)
    total = peak.value[0] * (groups[0].size + groups[1].size)
    for group, rounding in zip(groups, cells, strict=True):
        if rounding is not None:
            lower, upper = rounding.edges(group.observed.tally.values)
            total -= group.observed.tally.total(np.log(upper - lower))
    return total
