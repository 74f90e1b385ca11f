"""The three Lindley distributions, as scipy distributions."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import special

from ..data import options
from ..numerics.arrays import Array, Seed, Shape, Value, quiet
from .laws import LawDistribution
from .lindley_law import LindleyLaw


class LindleyDistribution(LawDistribution):
    """What the three share; each says how its shapes give theta, beta and alpha."""

    def _shape_info(self) -> list[Any]:
        """The range of each shape, which `stats.fit` and `stats.make_distribution` ask for."""
        return [
            SimpleNamespace(
                name=name,
                integrality=False,
                endpoints=(0, np.inf),
                inclusive=(name == "beta", False),
                domain=[0 if name == "beta" else np.nextafter(0, 1), np.inf],
            )
            for name in self.shapes.split(", ")
        ]

    def _paper_parameters(self, *shapes: Value, **named: Value) -> tuple[Value, Value, Value]:
        """scipy passes the shapes by position, and `make_distribution` by name."""
        given = zip(self.shapes.split(", "), shapes, strict=False)
        named = {"beta": 1.0, "alpha": 1.0} | dict(given) | named
        return named["theta"], named["beta"], named["alpha"]

    @quiet
    def law(self, *shapes: Value, **named: Value) -> LindleyLaw:
        return LindleyLaw.from_paper(*self._paper_parameters(*shapes, **named))

    def _argcheck(self, *shapes: Value) -> Value:
        theta, beta, alpha = map(np.asarray, self._paper_parameters(*shapes))
        return (theta > 0) & (beta >= 0) & (alpha > 0) & np.isfinite(theta + alpha)

    def freeze(self, *args: Any, **kwds: Any) -> Any:
        frozen = super().freeze(*args, **kwds)
        if np.isnan(frozen.support()[0]).all():
            raise ValueError(
                f"{self.name}({self.shapes}) needs positive, finite parameters (beta may also be "
                f"0 or infinite); got {', '.join(map(str, (*args, *kwds.values())))}."
            )
        return frozen

    def _rvs(self, *shapes: Value, size: Shape, random_state: Any, **named: Value) -> Array:
        return self.law(*shapes, **named).draw(size, random_state)

    def _munp(self, order: Value, *shapes: Value, **named: Value) -> Value:
        law = self.law(*shapes, **named)
        power = order / law.alpha
        of_weibull = np.exp(order * law.log_scale + special.gammaln(1 + power))
        return of_weibull * (1 + law.weights[1] * power)

    def sample(
        self, *shapes: Value, size: int | Shape, method: str = "mixture", rng: Seed = None
    ) -> Array:
        """Draw from the mixture, as `rvs` does, or through the quantile function."""
        frozen, generator = self(*shapes), np.random.default_rng(rng)
        if options.choice("method", method, ("mixture", "quantile")) == "mixture":
            return frozen.rvs(size, random_state=generator)
        return frozen.ppf(generator.random(size))


def _distribution(name: str, shapes: str, doc: str) -> LindleyDistribution:
    distribution = LindleyDistribution(a=0.0, name=name, shapes=shapes)
    distribution.__doc__ = doc
    return distribution


lindley = _distribution(
    "lindley",
    "theta",
    """The Lindley distribution, with survival function (1 + θx / (θ + 1)) exp(-θx).

    See chapter 7, and Ghitany, Atieh and Nadarajah (2008).

    Like its two relatives it is a full scipy distribution, and also has
    `sample(*shapes, size, method="mixture", rng=None)`, where `method` may be `"quantile"`.

    >>> print(rb.lindley(1.0).mean())
    1.5
    >>> rb.lindley.sample(1.0, size=3, method="quantile", rng=1).round(2)
    array([1.18, 4.13, 0.29])
    """,
)
power_lindley = _distribution(
    "power_lindley",
    "theta, alpha",
    """The distribution of X when X^α is Lindley with parameter θ.

    See chapter 8, and Ghitany and others (2013).

    >>> print(rb.power_lindley(1.0, 2.0).median().round(3))
    1.071
    """,
)
extended_power_lindley = _distribution(
    "extended_power_lindley",
    "theta, beta, alpha",
    """The distribution with survival function (1 + θβx^α / (θ + β)) exp(-θx^α).

    It is Weibull at β = 0, power Lindley at β = 1 and generalised gamma at β = ∞.
    See chapter 9, and Alkarni (2015).

    >>> print(rb.extended_power_lindley(1.8, 4.0, 2.0).sf(1.0).round(4))
    0.3705
    """,
)
