"""Obuchowski and Rockette's model of a panel of readers who read the same cases (chapter 32).

Each question is about a mean over the readers: of their areas in one modality, or of their
differences between two. The variance between readers misses the error that they share by reading
the same cases. That part is estimated from the covariance of their placement values.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy import special

from ..data import counting
from ..data.group import Groups
from ..inference import logit
from ..inference.covariance import covariance, welch
from ..numerics.arrays import Array, Direction, Value, quiet

NO_VARIANCE = 1e-24  # anything less is rounding


@dataclass(frozen=True, eq=False)
class Panel:
    """One estimate per reader, for each modality or each pair of them; any batch's axes follow.

    `own` and `shared` have one more axis in front, for the parts due to negatives and positives.
    """

    mean: Array
    scatter: Array  # the sample variance of the readers' estimates
    own: Array  # the mean variance of one reader's estimate, over samples of cases
    shared: Array  # the mean covariance of two readers' estimates
    n_readers: int
    is_random: bool
    contrasts: int = 1  # how many independent ones were pooled

    @property
    def variance(self) -> Array:
        """The variance of `mean`."""
        own, shared = self.own.sum(axis=0), self.shared.sum(axis=0)
        if self.is_random:
            return self.scatter / self.n_readers + np.maximum(shared, 0)
        return np.maximum((own - shared) / self.n_readers + shared, 0)

    @property
    @quiet
    def freedom(self) -> Array:
        """Hillis's degrees of freedom, in which only the readers' scatter counts as uncertain."""
        if not self.is_random:
            return np.full_like(self.mean, np.inf)
        ratio = self.variance / (self.scatter / self.n_readers)
        freedom = self.contrasts * (self.n_readers - 1) * ratio**2
        return np.where(self.scatter > NO_VARIANCE, freedom, np.inf)

    @property
    @quiet
    def statistic(self) -> Array:
        """F, for the hypothesis that the true mean is zero; NaN where nothing varies."""
        return np.where(self.variance > NO_VARIANCE, self.mean**2 / self.variance, np.nan)

    @property
    def pvalue(self) -> Array:
        by_f = special.fdtrc(self.contrasts, self.freedom, self.statistic)
        by_chi_squared = special.chdtrc(self.contrasts, self.contrasts * self.statistic)
        return np.where(self.freedom < 1e9, by_f, by_chi_squared)

    def pooled(self, contrasts: int = 1) -> "Panel":
        """The average row. For the pairs, its statistic is that of the analysis of variance."""
        return replace(
            self,
            mean=np.sqrt(np.mean(self.mean**2, axis=0)),
            scatter=self.scatter.mean(axis=0),
            own=self.own.mean(axis=1),
            shared=self.shared.mean(axis=1),
            contrasts=contrasts,
        )

    def difference_limits(self, level: float) -> tuple[Array, Array]:
        reach = special.stdtrit(self.freedom, (1 + level) / 2) * np.sqrt(self.variance)
        reach = np.where(self.variance > NO_VARIANCE, reach, np.nan)
        return np.maximum(self.mean - reach, -1), np.minimum(self.mean + reach, 1)

    @quiet
    def area(self, sizes: tuple[int, int]) -> logit.Area:
        """A mean area, whose limits are then found as those of any other area.

        Averaging removes the readers' noise, but not the chance that the sample missed a rare kind
        of case that fools them all. So the variance is at least what one such case would give.
        """
        one_case = (np.maximum(self.mean, 1 - self.mean) / min(sizes)) ** 2
        variance = np.maximum(self.variance, one_case)
        freedom: Value = self.freedom
        if not self.is_random:
            freedom = welch(list((self.own - self.shared) / self.n_readers + self.shared), sizes)
        return logit.Area(self.mean, variance, np.asarray(freedom), min(sizes))


def _panel(groups: Groups, placements: list[Array], is_random: bool, jackknife: bool) -> Panel:
    """Placements have the readers on their first axis, and a group's cases on their last."""
    estimates, count = placements[1].mean(axis=-1), len(placements[1])
    _, parts = covariance(groups, list(zip(*placements, strict=True)))
    if jackknife:
        # Leaving a case out moves the area by (area - placement) / (n - 1), so nothing is refitted.
        sizes = [group.length for group in groups]
        parts = [p * (1 - 1 / sum(sizes)) / (1 - 1 / n) for p, n in zip(parts, sizes, strict=True)]
    diagonal, whole = np.trace(parts, axis1=1, axis2=2), np.sum(parts, axis=(1, 2))
    others = max(count - 1, 1)  # a lone reader has no scatter, and shares nothing
    mean = estimates.mean(axis=0)
    scatter = np.sum((estimates - mean) ** 2, axis=0) / others
    shared = (whole - diagonal) / (count * others)
    return Panel(mean, scatter, diagonal / count, shared, count, is_random)


def analyse(
    groups: Groups, direction: Direction = "higher", is_random: bool = True, jackknife: bool = False
) -> tuple[Array, Panel, Panel]:
    """Each reader's areas, the panel of the modalities, and that of their differences.

    A group's ratings have the axes reader, modality, any batch's, and case.
    """
    placements = list(counting.placements(groups, direction))
    pairs = np.array(list(combinations(range(groups[0].shape[1]), 2)), int).reshape(-1, 2)
    differences = [each[:, pairs[:, 0]] - each[:, pairs[:, 1]] for each in placements]
    return (
        placements[1].mean(axis=-1),
        _panel(groups, placements, is_random, jackknife),
        _panel(groups, differences, is_random, jackknife),
    )


def components(modalities: Panel, differences: Panel) -> dict[str, float]:
    """The model's six parameters, by the method of moments. Estimates may be negative."""
    (both, error, cov2), (interaction, apart, shared) = (
        (p.scatter - p.own.sum() + p.shared.sum(), p.own.sum(), p.shared.sum())
        for p in (modalities.pooled(), differences.pooled())
    )
    found = {
        "var_reader": both - interaction / 2,
        "var_interaction": interaction / 2,
        "var_error": error,
        "cov1": error - apart / 2,
        "cov2": cov2,
        "cov3": cov2 - shared / 2,
    }
    return {name: float(value) for name, value in found.items()}
