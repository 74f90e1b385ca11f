"""A family of distributions for one group, and its maximum-likelihood fit."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from ..data.group import Group
from ..numerics.arrays import Array, Shape, Value
from .laws import Law, ScipyLaw
from .likelihood import Likelihood, log_likelihood_terms
from .obstacles import RESOLUTION, obstacles
from .parameters import Parameters, Parametrised


def highest_peaks(candidates: Array, profile: Array, beyond: tuple[Value, Value]) -> Array:
    """The two candidates at the highest local maxima of a profile; NaN where there are fewer.

    `beyond` is the profile's height just outside each end, which decides if that end is a peak.
    """
    before, after = (np.broadcast_to(end, profile[:1].shape) for end in beyond)
    padded = np.concatenate([before, profile, after])
    heights = np.where((profile >= padded[:-2]) & (profile >= padded[2:]), profile, -np.inf)
    best = np.argsort(-heights, axis=0)[:2]
    found = np.isfinite(np.take_along_axis(heights, best, axis=0))
    return np.where(found, np.take_along_axis(candidates, best[None], axis=1), np.nan)


class Family(Parametrised):
    """A family of distributions that `fit` can estimate. Subclass it to add your own.

    Give a `name`, the names of the `parameters`, a `distribution` and a rough `start`.
    Weights, censoring, batches, intervals and goodness of fit then work as for any family.
    Chapter 10 builds one.

    Attributes
    ----------
    name : str
    parameters : tuple of str
        Parameters are positive, unless they are also named in `unbounded`.
    unbounded : tuple of str
    support : {"positive", "non-negative", "real"}
        The scores that the family allows. The support must not depend on the parameters.

    Examples
    --------
    >>> class LogLogistic(rb.Family):
    ...     name = "log_logistic"
    ...     parameters = ("shape", "scale")
    ...
    ...     def distribution(self, shape, scale):
    ...         return stats.fisk(shape, scale=scale)
    ...
    ...     def start(self, scores):
    ...         return 1.8 / np.log(scores).std(axis=-1), np.median(scores, axis=-1)
    >>> asah = rb.datasets.load("asah")
    >>> round(rb.fit(rb.roc(asah["poor_outcome"], asah["s100b"]), LogLogistic()).auc, 3)
    0.763
    """

    has_edge: ClassVar[bool] = False  # the first parameter is the edge of the support
    resolution: ClassVar[float] = RESOLUTION  # the least range of scores, as a share of their size

    def distribution(self, *parameters: Any, **named: Any) -> Any:
        """The scipy distribution with these parameters, which may be arrays."""
        raise TypeError(f"The family {self.name!r} must define distribution(self, ...).")

    def start(self, scores: Array) -> Parameters:
        """Rough parameters for scores that lie along the last axis."""
        raise TypeError(f"The family {self.name!r} must define start(self, scores).")

    def law(self, *parameters: Any, **named: Any) -> Law:
        return ScipyLaw(self.distribution(*parameters))

    def solve(self, group: Group) -> Parameters | None:
        """The estimates, where they need no general search."""
        return None

    def starts(self, group: Group) -> Array:
        """Where to search from, with shape (parameter, start, member), on the working scale."""
        return self.to_working(self.start(np.atleast_2d(group.values)))[:, None]

    def report(self, *parameters: Any, **named: Any) -> dict[str, Value]:
        """The parameters in the book's notation."""
        return dict(zip(self.parameters, parameters, strict=True))

    def remark(self, *parameters: Any, **named: Any) -> str | None:
        """What a reader of one fit's summary must know."""
        return None

    def likelihood(self, group: Group) -> Likelihood:
        def terms(working: Array) -> Callable[[int, Group], Array]:
            law = self.law(*self.from_working(working))
            return lambda _, rows: log_likelihood_terms(law, rows)

        return Likelihood(terms, (group,))

    def obstacles(self, group: Group) -> dict[str, Value]:
        return obstacles(group, self.support, len(self.parameters), self.resolution)

    def estimate(self, group: Group, usable: Array) -> Array:
        """Working parameters for a flat batch; NaN where there is no maximum."""
        solved = self.solve(group)
        working = np.full((len(self.parameters), len(usable)), np.nan)
        if solved is not None:
            working[:] = self.to_working(solved).reshape(len(working), -1)
        working[:, ~usable] = np.nan
        if (open_ := np.flatnonzero(usable & np.isnan(working).any(axis=0))).size:
            working[:, open_] = self._search(group.members(open_), len(open_))
        return working

    def _search(self, group: Group, members: int) -> Array:
        starts = self.starts(group)
        length, count = starts.shape[:2]
        flat = np.broadcast_to(starts, (length, count, members)).reshape(length, -1)
        return self.likelihood(group).climb(flat, starts=count).highest(count)


class PivotalFamily(Family, ABC):
    """A family whose estimates have pivots: errors whose law does not depend on the truth."""

    def has_pivots(self, group: Group) -> bool:
        return group.censoring is None

    @abstractmethod
    def pivots(
        self, group: Group, estimates: Parameters, shape: Shape, rng: np.random.Generator
    ) -> Parameters:
        """Parameters that could have given these estimates, one set for each drawn pivot."""
