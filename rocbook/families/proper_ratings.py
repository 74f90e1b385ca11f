"""The proper binormal model of Metz and Pan (1999) for ordered categories (chapter 28).

The reader cuts the likelihood ratio of a binormal score, and not the score itself. The usual
parameters make a search hard, because a cut point must stay on one side of a fold that moves
with a and b. So we search over these, all of which are free:

- the root of a *strength*, from 0 for the diagonal to infinity for the perfect curve;
- a *lean*, which is 0 for equal spreads, and infinite, with either sign, for equal means;
- a log share per category, which gives cut points that `_unfold` keeps clear of the fold.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from ..data.group import Groups
from ..numerics.arrays import Array, Direction, Value, bisect, both, running_total
from .folded import FoldedDistribution, FoldedLaw
from .obstacles import Failures
from .ratings import RatingPopulations, Ratings, cut_points

# The likelihood can have a peak on either side of equal spreads, and one at each limit.
LEANS = (-np.inf, -0.7, 0.0, 0.7, np.inf)
_PERFECT = 10.0  # a strength that parts equal spreads by 20 standard deviations
_DIAGONAL = 1e-4  # the probit of an area that is one half, as far as a search can tell


def _lean(working: Array) -> Array:
    """Never quite zero, where the fold lies at infinity."""
    return np.where(working[1] == 0, 1e-100, working[1])


def _unfold(places: Array, lean: Array) -> Array:
    """Map the whole line to the side of the fold that is kept. A far fold changes nothing."""
    bend = np.tanh(lean)
    return np.where(np.isinf(places), places, np.tanh(lean / 2) + np.expm1(bend * places) / bend)


@dataclass(frozen=True, eq=False)
class ProperRatings(Ratings):
    direction: Direction = "higher"
    name = "proper_ratings"
    has_normal_limit = False  # however large the study, its estimates can lie on a boundary

    def facing(self, direction: Direction) -> "ProperRatings":
        return replace(self, direction=direction)

    @property
    def _sign(self) -> int:
        return 1 if self.direction == "higher" else -1

    def _laws(self, working: Array) -> tuple[FoldedLaw, FoldedLaw]:
        """The ratio turns at the fold, as each mean lies from it in proportion to its variance."""
        strength, lean = np.where(np.isinf(working[0]), _PERFECT, working[0] ** 2), _lean(working)
        log_ratio, fold = self._sign * strength * np.tanh(lean), -1 / np.sinh(lean)
        return both(
            FoldedLaw(-fold * np.expm1(log_variance), np.exp(log_variance / 2), fold, np.sign(lean))
            for log_variance in (-log_ratio, log_ratio)
        )

    def populations(self, working: Array) -> RatingPopulations:
        cuts = _unfold(cut_points(working[2:]), _lean(working))
        return RatingPopulations(self._laws(working), working.shape[1:], self.ratings, cuts)

    def distribution(self, working: Array, group: int) -> Any:
        law = self._laws(working)[group]
        family = FoldedDistribution(name="folded_normal", shapes="mu, sigma, fold, side")
        return family(law.mu, law.sigma, law.fold, law.side)

    def is_perfect(self, working: Array) -> Array:
        return np.isinf(working[0])

    def probit(self, working: Array) -> Array:
        """The normal deviate of the area."""
        return -special.ndtri(FoldedLaw.chance_of_misranking(*self._laws(working)))

    def _place(self, curve: Array, tables: Groups, steps: int) -> Array:
        """Add cut points to a curve, at which the sum of the two rates is the observed one."""
        shares = sum(table.counts / table.counts.sum(axis=1, keepdims=True) for table in tables)
        shares = np.tile(np.transpose(shares), curve.shape[1] // len(tables[0].counts))
        observed, laws, lean = running_total(shares.T).T, self._laws(curve), _lean(curve)

        def is_low(places: Array) -> Array:
            cuts = _unfold(places, lean)
            return laws[0].cdf(cuts) + laws[1].cdf(cuts) < observed

        places = bisect(is_low, -30.0, 30.0, steps)
        low = np.where(observed[:-1] == 0, -np.inf, places[:-1])
        high = np.where(observed[1:] == observed[-1], np.inf, places[1:])
        width = np.maximum(high - low, 60 / 2**steps)
        log_shares = special.log_expit(high) + special.log_expit(-low) + np.log(-np.expm1(-width))
        return np.concatenate([curve, np.where(shares > 0, log_shares, -np.inf)])

    def starts(self, tables: Groups, probits: Array, leans: tuple[float, ...]) -> Array:
        """For each lean in turn, a flat batch of models whose areas have about these probits."""
        lean, probits = np.repeat(leans, len(probits)), np.tile(probits, len(leans))

        def is_weaker(root: Array) -> Array:
            return self.probit(np.array([root, lean])) < probits

        root = bisect(is_weaker, np.full(len(lean), 0.05), 4.0, steps=14)
        return self._place(np.array([root, lean]), tables, steps=16)

    def estimate(self, groups: Groups, members: int) -> tuple[Array, Failures]:
        tables = self.tables(groups)
        low, high = (table.counts for table in tables[:: self._sign])
        too_few = np.count_nonzero(low + high, axis=1) < 3
        below = running_total(low)[:, :-1]
        wins, ties = (high * below).sum(axis=1), (high * low).sum(axis=1)
        area = (wins + ties / 2) / (low.sum(axis=1) * high.sum(axis=1))
        # If no pair is ranked wrongly, every point lies on the perfect curve, and no other.
        is_perfect = ~(high * running_total(low[:, ::-1])[:, -2::-1]).any(axis=1)

        start = self.starts(tables, special.ndtri(np.clip(area, 0.55, 0.995)), LEANS)
        start[:, np.tile(too_few | is_perfect, len(LEANS))] = np.nan
        peak = self.likelihood(tables).climb(
            start, self.fixed(start), starts=len(LEANS), iterations=40
        )
        # At the diagonal every lean is as good, and the peak can be too flat to be recognised.
        arrived = peak.converged | (self.probit(peak.point) < _DIAGONAL)
        working = replace(peak, converged=arrived).highest(len(LEANS))
        if is_perfect.any():
            perfect = self._place(np.repeat([[np.inf], [0]], members, axis=1), tables, steps=50)
            working = np.where(is_perfect & ~too_few, perfect, working)
        failures = {
            f"{self.refusal}: the two groups use fewer than three categories": too_few,
            f"{self.refusal}: no maximum of the likelihood was found. Use the empirical curve": (
                np.isnan(working[0]) & ~too_few
            ),
        }
        return working, {reason: failed for reason, failed in failures.items() if failed.any()}

    def report(self, working: Array) -> dict[tuple[str, str], Value]:
        """a and b of the score before it is folded, and cut points on the negatives' scale."""
        negative, positive = self._laws(working)
        cuts = (self.populations(working).cuts[1:-1] - negative.mu) / negative.sigma
        is_diagonal = self.probit(working) < _DIAGONAL
        table = {"a": np.where(is_diagonal, 0, (positive.mu - negative.mu) / positive.sigma + 0.0)}
        table["b"] = np.where(is_diagonal, 1, negative.sigma / positive.sigma)
        table |= {f"cut {number}": cut for number, cut in enumerate(cuts, start=1)}
        # Any way of parting the groups gives the perfect curve, so it has no parameters.
        return {
            ("both", k): np.where(self.is_perfect(working), np.nan, v) for k, v in table.items()
        }

    def remarks(self, working: Array) -> dict[str, str]:
        if self.is_perfect(working):
            remark = "no pair is ranked wrongly, so the fit is the perfect curve: see the interval"
        elif self.probit(working) < _DIAGONAL:
            remark = "the fit is the diagonal, below which no proper curve lies: check direction"
        elif np.isinf(working[1]):
            remark = "the fit is at the limit a = 0, where the groups differ in spread alone"
        else:
            return {}
        return {"both": remark}
