"""The latent binormal model for ordered categories."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import stats

from ..data.group import Group, Groups
from ..errors import NoAnswerError
from ..numerics.arrays import Array, Direction, Value, both, leading, quiet
from .normal import NormalLaw
from .obstacles import Failures
from .populations import Populations
from .specification import Specification

_MOST_CATEGORIES = 30


@quiet
def cut_points(log_shares: Array) -> Array:
    """Cut points from -inf to inf: the logits of the cumulative shares, so always in order."""
    shares = np.exp(log_shares)
    nothing = np.zeros_like(shares[:1])
    below = np.concatenate([nothing, np.cumsum(shares, axis=0)])
    above = np.concatenate([np.cumsum(shares[::-1], axis=0)[::-1], nothing])
    return np.log(below) - np.log(above)


def _lies_within(counts: Array, others: Array) -> Array:
    """Whether a group uses some category with subjects of the other group on both sides of it."""
    up_to = np.cumsum(others, axis=0)
    return ((counts > 0) & (up_to > others) & (up_to < up_to[-1])).any(axis=0)


@dataclass(frozen=True, eq=False)
class RatingPopulations(Populations):
    laws: tuple[Any, Any]  # normal, or folded normal
    ratings: Array
    cuts: Array

    @property
    def categories(self) -> Array:
        return self.ratings

    def to_latent(self, threshold: Array, direction: Direction) -> Array:
        place = self.ratings.searchsorted(threshold, "left" if direction == "higher" else "right")
        return self._pick(self.cuts, place)

    def _pick(self, rows: Array, place: Array) -> Array:
        shape = np.broadcast_shapes(place.shape, self.shape)
        rows = np.expand_dims(rows, tuple(range(1, 1 + len(shape) - len(self.shape))))
        return np.take_along_axis(rows, np.broadcast_to(place, shape)[None], axis=0)[0]

    def to_score(self, latent: Array) -> Array:
        return self.ratings[sum(latent >= cut for cut in self.cuts[1:-1])]

    def log_likelihood_terms(self, which: int, group: Group) -> Array:
        """A rating has the chance that the latent score falls between its two cuts."""
        chances = self.laws[which].chances(self.cuts)
        return self._pick(np.log(chances), self.ratings.searchsorted(group.values))


@dataclass(frozen=True, eq=False)
class Ratings(Specification):
    """Parameters: the positives' latent mean and log spread, then a log share per category."""

    ratings: Array = field(default_factory=lambda: np.empty(0))
    name = "ratings"

    @property
    def refusal(self) -> str:
        return f"The {self.name} family cannot be fitted"

    def for_data(self, groups: Groups) -> "Ratings":
        if any(group.censoring is not None for group in groups):
            raise NoAnswerError(
                f"{self.refusal} to censored scores. Make them a category of their own."
            )
        ratings = np.union1d(*(group.values for group in groups))
        if len(ratings) > _MOST_CATEGORIES:
            raise NoAnswerError(
                f"{self.refusal} to {len(ratings)} different scores; the limit is "
                f"{_MOST_CATEGORIES}. Bin them, or choose a continuous family."
            )
        return replace(self, ratings=ratings)

    def _table(self, group: Group) -> Group:
        """The count of each rating, for each member of a flat batch."""
        counts = [group.total(1.0 * (group.values == rating)) for rating in self.ratings]
        return Group(self.ratings, np.atleast_2d(np.transpose(counts)), is_sorted=True)

    def tables(self, groups: Groups) -> Groups:
        return both(map(self._table, groups))

    def fixed(self, working: Array) -> Array:
        """Only the ratios of the shares matter, so the largest stays put."""
        largest = 2 + working[2:].round(6).argmax(axis=0)  # no last bit may break a tie
        return leading(np.arange(len(working)), working.shape[1:]) == largest

    def estimate(self, groups: Groups, members: int) -> tuple[Array, Failures]:
        counted = self.tables(groups)
        tables = [table.counts.T for table in counted]
        pooled = tables[0] + tables[1]
        too_few = np.count_nonzero(pooled, axis=0) < 3
        start = np.concatenate([np.zeros((2, members)), np.log(pooled / pooled.sum(axis=0))])
        # Without overlap a step-shaped curve fits every point, and b runs off to 0 or infinity.
        overlap = _lies_within(*tables) & _lies_within(*tables[::-1])
        start[:, ~overlap] = np.nan
        peak = self.likelihood(counted).climb(start, self.fixed(start))
        failures = {
            f"{self.refusal}: the two groups use fewer than three categories": too_few,
            f"{self.refusal}: the groups overlap in too few categories to fix both a and b. "
            "Fit 'proper_ratings', or use the empirical curve": ~peak.converged & ~too_few,
        }
        working = np.where(peak.converged, peak.point, np.nan)
        return working, {reason: failed for reason, failed in failures.items() if failed.any()}

    def populations(self, working: Array) -> RatingPopulations:
        laws = NormalLaw(0 * working[0], 1.0), NormalLaw(working[0], np.exp(working[1]))
        return RatingPopulations(laws, working.shape[1:], self.ratings, cut_points(working[2:]))

    def distribution(self, working: Array, group: int) -> Any:
        return stats.norm(group * working[0], np.exp(group * working[1]))

    def report(self, working: Array) -> dict[tuple[str, str], Value]:
        slope = np.exp(-working[1])
        cuts = enumerate(cut_points(working[2:])[1:-1], start=1)
        table = {("both", "a"): working[0] * slope, ("both", "b"): slope}
        return table | {("both", f"cut {number}"): cut for number, cut in cuts}
