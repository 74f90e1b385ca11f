"""A log-likelihood, its maximum and its curvature, for one group or for both."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.group import LEFT, RIGHT, Group
from ..numerics.arrays import Array, Value
from ..numerics.newton import Peak, maximize
from .laws import Law

STEP = 0.01  # of a standard error, for a derivative along the error basis
NO_MAXIMUM = "its likelihood has no maximum at finite parameters"


def log_likelihood_terms(law: Law, group: Group) -> Array:
    """Each row's term, for a law whose parameters end in an axis of length one."""
    terms = law.logpdf(group.values)
    for side, log_tail in ((LEFT, law.logcdf), (RIGHT, law.logsf)):
        if group.is_censored(side):
            censored = np.asarray(group.censoring) == side
            rows = censored.reshape(-1, group.length).any(axis=0)  # a tail is dear to compute
            tails = log_tail(group.values[..., rows])
            terms[..., rows] = np.where(censored[..., rows], tails, terms[..., rows])
    return terms


@dataclass(frozen=True, eq=False)
class Likelihood:
    """`terms(working)` gives a function from a group's number and some of its rows to their terms.

    Parameters are on the working scale, which has no bounds, and lie along the first axis.
    """

    terms: Callable[[Array], Callable[[int, Group], Array]]
    groups: tuple[Group, ...]

    @property
    def size(self) -> Value:
        return sum(group.size for group in self.groups)

    @property
    def cost(self) -> int:
        """How many terms are held at once: a long group is summed in pieces."""
        return sum(group.pieces()[0].length for group in self.groups)

    def total(self, working: Array) -> Value:
        terms_of, total = self.terms(working[..., None]), 0.0
        for which, group in enumerate(self.groups):
            for piece in group.pieces():
                terms = terms_of(which, piece)
                # A row that a resample left out may have an infinite term.
                total = total + piece.total(
                    terms if piece.counts.all() else piece.present(terms, 0)
                )
        return total

    def members(self, index: Array) -> "Likelihood":
        """Part of a flat batch. The index wraps around, as a member may have several starts."""
        count = int(np.prod(self.groups[0].shape))
        return Likelihood(self.terms, tuple(group.members(index % count) for group in self.groups))

    def climb(self, start: Array, fixed: Array | bool = False, **options: Value) -> Peak:
        """Maximise the mean log-likelihood from each column of `start`."""

        def mean(working: Array, index: Array) -> Array:
            part = self.members(index)
            return part.total(working) / part.size

        return maximize(mean, start, cost=self.cost, fixed=fixed, **options)

    def error_basis(self, working: Array, fixed: Array | bool = False) -> Array:
        """A square root of the inverse observed information, for a flat batch."""
        peak = self.climb(working, fixed)
        return np.where(peak.converged, peak.basis, np.nan) / np.sqrt(self.size)
