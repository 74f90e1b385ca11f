"""The surface of one family, fitted to each of three classes by maximum likelihood."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import special

from ..curves.fitted import FittedCurve
from ..data import options
from ..data.columns import examples
from ..errors import NoAnswerError
from ..families.family import Family
from ..families.likelihood import STEP
from ..families.separate import Separate
from ..inference import delta, pivot, sandwich
from ..inference.covariance import welch
from ..inference.draws import Draws, checked_resamples, require_few_failures
from ..numerics import blocks
from ..numerics.arrays import Array, Seed, Value, kept, quiet
from ..numerics.quadrature import NODES, TOLERANCE
from ..results import Interval, show
from .empirical import EmpiricalSurface
from .estimated import EstimatedSurface
from .model import ModelSurface, volume_of
from .stages import PAIRS, Stages

_DELTA = (
    "The delta method (Xiong and others 2006), on the probit scale with Welch's degrees of freedom"
)


@dataclass(frozen=True)
class _OnProbitScale:
    volume: float
    variance: float
    freedom: Value

    def limits(self, tail: Value) -> tuple[Value, Value]:
        centre = special.ndtri(self.volume)
        error = np.sqrt(2 * np.pi * self.variance) * np.exp(centre**2 / 2)
        reach = -special.stdtrit(self.freedom, tail) * error
        return special.ndtr(centre - reach), special.ndtr(centre + reach)


@dataclass(frozen=True, eq=False, repr=False)
class FittedSurface(ModelSurface, EstimatedSurface):
    """A model surface whose parameters were estimated, made by `fit`.

    Its `curves` are fitted curves, which have the `parameters` and `goodness_of_fit`.
    """

    stages: Stages
    fitted_family: Family

    @classmethod
    def estimate(cls, family: Family, empirical: EmpiricalSurface) -> Self:
        order, direction, fits = empirical.order, empirical.direction, []
        for (a, b), curve in zip(PAIRS, empirical.curves, strict=True):
            try:
                fits.append(FittedCurve.estimate(Separate(family, family), curve.study, direction))
            except NoAnswerError as error:
                reason = str(error).replace("the negative group", f"class {examples([order[a]])}")
                reason = reason.replace("the positive group", f"class {examples([order[b]])}")
                raise NoAnswerError(reason) from None
        return cls(tuple(fits), direction, order, empirical.stages, family)

    def on(self, stages: Stages) -> Self:
        return self.estimate(self.fitted_family, EmpiricalSurface(stages, self.direction))

    @property
    def family(self) -> str:
        return self.fitted_family.name

    def __repr__(self) -> str:
        kind = f"Fitted {self.family} surface"
        return f"{kind}, {self.direction} is later: volume {show(self.volume)}"

    @property
    def specification(self) -> Separate:
        return Separate(*[self.fitted_family] * 3)

    @property
    def working(self) -> Array:
        """The three classes' parameters, on the scale on which they are fitted."""
        return np.concatenate([self.models[0].working, np.split(self.models[1].working, 2)[1]])

    def _volumes(self, working: Array) -> Array:
        laws = self.specification.populations(working).laws
        return volume_of(laws, self.direction, working.shape[1:])

    def _require_independence(self) -> None:
        if self.stages.study.is_clustered:
            raise NoAnswerError(
                "A fitted volume's error would ignore the clusters. Use the empirical surface."
            )

    @kept
    @quiet
    def _slopes(self) -> tuple[Array, Array]:
        """The error basis, and how far the volume moves along each of its directions."""
        self._require_independence()
        if self.fitted_family.has_edge or abs(special.ndtri(self.volume)) > delta.SATURATED:
            cause = "cannot cover an edge" if self.fitted_family.has_edge else "fails near 0 and 1"
            raise NoAnswerError(
                f"The delta method, on which a fitted volume's standard error and comparisons "
                f"rest, {cause}. Use the empirical surface, or an interval by pivots."
            )
        centre, tallies = self.working[:, None], [group.tally.as_floats() for group in self.groups]
        basis = self.specification.error_basis(centre, tallies)[..., 0]
        up, down = (self._volumes(centre + sign * STEP * basis) for sign in (1, -1))
        if np.isnan(up - down).any():
            raise NoAnswerError("The likelihood is too flat for limits. Fit a simpler family.")
        return basis, (up - down) / (2 * STEP)

    @kept
    @quiet
    def uncertainty(self) -> tuple[_OnProbitScale, str]:
        parts = [np.sum(own**2) for own in np.split(self._slopes[1], 3)]
        freedom = welch(parts, [group.size for group in self.groups])
        return _OnProbitScale(self.volume, sum(parts), freedom), _DELTA

    @kept
    @quiet
    def influence(self) -> list[Array]:
        """By the chain rule: each row's influence on the parameters, times the volume's slopes."""
        basis, slopes = self._slopes
        return sandwich.influences(self, (basis @ slopes)[None])[0]

    @quiet
    def confidence_interval(
        self,
        level: float = 0.95,
        *,
        method: str | None = None,
        n_resamples: int = 2000,
        rng: Seed = None,
    ) -> Interval:
        """An interval for the fitted volume, which holds only if the family is right.

        The default is "pivot" (Weerahandi 1993) for the normal, lognormal, exponential, shifted
        exponential and Pareto families, and else "delta" (Xiong and others 2006). See chapter 31.
        `n_resamples` and `rng` are as for a curve.

        >>> data = rb.datasets.load("ovarian")
        >>> fitted = rb.fit(rb.surface(data["stage"], data["ca125"], order=[0, 1, 2]), "normal")
        >>> fitted.confidence_interval(method="delta")
        Interval(low=0.4633, high=0.6102, level=0.95, method='delta')
        """
        level, specification = options.between("level", level), self.specification
        methods = ("pivot", "delta") if specification.has_pivots(self.groups) else ("delta",)
        method = options.choice("method", methods[0] if method is None else method, methods)
        if method == "delta":
            found, reference = self.uncertainty
            low, high = found.limits((1 - level) / 2)
            return Interval(low, high, level, method, reference=reference)
        self._require_independence()
        count, generator = checked_resamples(n_resamples, level), options.repeatable_rng(rng)
        sizes = blocks.block_sizes(count, NODES)
        drawn = (specification.pivots(self.working, self.groups, (n,), generator) for n in sizes)
        draws = Draws.of(map(self._volumes, drawn))
        require_few_failures(draws.failures, count)
        low, high = draws.limits(level)
        # A volume is known only to the tolerance, so limits that round to 0 or 1 move off it.
        low = np.min([low, self.volume, 1 - TOLERANCE])
        high = np.max([high, self.volume, TOLERANCE])
        return Interval(low, high, level, method, draws.failures, pivot.METHOD.reference)

    def further_rows(self) -> dict[str, Any]:
        empirical = EmpiricalSurface(self.stages, self.direction)
        rows: dict[str, Any] = {"family": self.family, "empirical volume": empirical.volume}
        try:
            lower, upper = (curve.goodness_of_fit() for curve in self.models[:2])
        except NoAnswerError as reason:
            return rows | {"fit": f"not tested. {reason}"}
        tests = zip(self.order, (lower.negative, lower.positive, upper.positive), strict=True)
        return rows | {f"goodness of fit p, class {label}": test.pvalue for label, test in tests}
