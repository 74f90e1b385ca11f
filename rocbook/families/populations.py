"""A model: the two populations whose curve is wanted."""

from dataclasses import dataclass

import numpy as np

from ..data.group import Group
from ..numerics.arrays import Array, Direction, Shape, Value
from .laws import Law, ScipyLaw
from .likelihood import log_likelihood_terms

MOST_UNREACHABLE = 0.01


@dataclass(frozen=True, eq=False)
class Populations:
    """Two laws on the latent scale, where the curve is computed, and the way to and from scores.

    Here the two scales are the same; for Box-Cox and for ratings they are not.
    """

    laws: tuple[Law, Law]
    shape: Shape

    def to_latent(self, threshold: Array, direction: Direction) -> Array:
        return threshold

    def to_score(self, latent: Array) -> Array:
        return latent

    def cdf(self, group: int, scores: Array) -> Array:
        return self.laws[group].cdf(self.to_latent(scores, "lower"))

    def ppf(self, group: int, shares: Array) -> Array:
        return self.to_score(self.laws[group].ppf(shares))

    def chance_between(self, group: int, lower: Array, upper: Array) -> Array:
        return self.laws[group].chance_between(
            *(self.to_latent(x, "lower") for x in (lower, upper))
        )

    def table(self, group: int, values: Array, upper_ends: Array) -> Group:
        """The chance of each value, which stands for all scores from the end before to its own."""
        chances = np.diff(self.cdf(group, upper_ends[:-1]), prepend=0, append=1)
        # Rounded, as NumPy's draws change with the last bit of a chance near 0 or 1/2.
        return Group(values, np.maximum(chances.round(12), 0), is_sorted=True)

    def log_likelihood_terms(self, which: int, group: Group) -> Array:
        return log_likelihood_terms(self.laws[which], group)

    def draw(self, group: int, size: Shape, rng: np.random.Generator) -> Array:
        return self.to_score(self.laws[group].draw(size, rng))

    def unreachable(self, group: int) -> Value:
        """The share of a law that matches no score, and that `draw` therefore leaves out."""
        return 0.0

    @property
    def may_have_many_modes(self) -> bool:
        """The library's own laws have one. For any other, a search needs a finer grid."""
        return any(isinstance(law, ScipyLaw) for law in self.laws)

    @property
    def categories(self) -> Array | None:
        """The only scores that occur, if they are few."""
        return None
