"""The exact curve of two distributions."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data import options
from ..data.censoring import censor
from ..data.group import Group
from ..data.study import Study
from ..errors import NoAnswerError
from ..families.laws import ScipyLaw
from ..families.populations import MOST_UNREACHABLE, Populations
from ..families.recognition import from_distributions
from ..families.specification import Specification
from ..numerics import blocks
from ..numerics.arrays import GROUPS, Array, Direction, Seed, Shape, Value, kept, quiet
from ..results import show
from .base import Curve
from .empirical import EmpiricalCurve
from .proper import ProperCurve
from .smooth import Smooth


class ModelCurve(Curve):
    """The exact curve of two distributions, made by `model_roc` or by `fit`."""

    @property
    @abstractmethod
    def populations(self) -> Populations: ...

    @abstractmethod
    def distribution(self, group: int) -> Any: ...

    @property
    def shape(self) -> Shape:
        return self.populations.shape

    @kept
    def geometry(self) -> Smooth:
        return Smooth(self.populations, self.direction)

    def _area_in_words(self) -> str:
        try:
            return f"AUC {show(self.auc)}"
        except ValueError:
            return "no AUC; ask for .auc to see why"

    def __repr__(self) -> str:
        kind = f"A batch of model curves of shape {self.shape}" if self.shape else "Model curve"
        return f"{kind}, {self.direction} is positive: {self._area_in_words()}"

    @kept
    def negative(self) -> Any:
        """The scipy distribution of negative scores."""
        return self.distribution(0)

    @kept
    def positive(self) -> Any:
        """The scipy distribution of positive scores."""
        return self.distribution(1)

    def proper(self) -> ProperCurve:
        """The curve of the likelihood ratio: the highest that any use of the score can reach.

        It is the same for either direction, and `called_positive` says which scores it calls
        positive. For a fit it takes the fitted densities for true, also where there were no
        data. See chapter 28, and Neyman and Pearson (1933).

        >>> model = rb.model_roc(negative=stats.norm(0, 1), positive=stats.norm(0, 3))
        >>> model.auc, round(model.proper().auc, 4)
        (0.5, 0.7952)
        """
        if self.shape:
            raise ValueError(
                "proper takes one curve, not a batch. Make each model, or fit each study, alone."
            )
        return ProperCurve(self.populations)

    @quiet
    def sample(
        self,
        n_negative: int,
        n_positive: int,
        replications: int | None = None,
        *,
        censor_below: Any = None,
        censor_above: Any = None,
        rng: Seed = None,
    ) -> EmpiricalCurve:
        """Draw one study, or a batch of `replications` studies, as an empirical curve.

        `censor_below` and `censor_above` censor the scores at a number, or at limits drawn
        from a scipy distribution. Replications add a last axis to a batch of models.
        See chapter 12.

        >>> model = rb.model_roc(negative=stats.norm(0, 1), positive=stats.norm(1, 1))
        >>> model.sample(25, 25, replications=1000, rng=1).auc.shape
        (1000,)
        """
        sizes = options.count("n_negative", n_negative), options.count("n_positive", n_positive)
        studies = () if replications is None else (options.count("replications", replications),)
        needed = sum(sizes) * int(np.prod(studies + self.shape, dtype=object))
        blocks.require_room(needed, blocks.MOST_SCORES, "scores", "simulate works in blocks.")
        generator = np.random.default_rng(rng)
        groups = []
        for group, size in enumerate(sizes):
            if (lost := np.max(self.populations.unreachable(group))) > MOST_UNREACHABLE:
                raise NoAnswerError(
                    f"{lost:.0%} of the {GROUPS[group]} group's normal curve matches no score, so "
                    "samples would not have this model's area. Sample from another family's fit."
                )
            own = len(studies) + 1
            drawn = self.populations.draw(group, (*studies, size, *self.shape), generator)
            scores = np.moveaxis(drawn, range(own), range(-own, 0))  # the batch of models first
            if np.isnan(scores.min()):
                raise ValueError(
                    f"The {GROUPS[group]} distribution gave NaN. Did a fit in the batch fail?"
                )
            if censor_below is None and censor_above is None:
                groups.append(Group(scores))
                continue
            below = _limits("censor_below", censor_below, -np.inf, scores.shape, generator)
            above = _limits("censor_above", censor_above, np.inf, scores.shape, generator)
            if np.ndim(below) == np.ndim(above) == 0 and below >= above:
                raise ValueError(
                    f"censor_below must be less than censor_above; got {below} and {above}."
                )
            groups.append(censor(scores, below, above))
        return EmpiricalCurve(Study.of_groups(groups[0], groups[1], self.levels), self.direction)


class ParametricCurve(ModelCurve):
    """A model curve that a specification makes of its parameters."""

    specification: Specification
    working: Array  # the parameters, on the scale on which they are fitted

    @property
    def flat(self) -> Array:
        """The parameters of the flattened batch."""
        return self.working.reshape(len(self.working), -1)

    @kept
    @quiet
    def populations(self) -> Populations:
        return self.specification.populations(self.working)

    @kept
    def geometry(self) -> Smooth:
        return Smooth(self.populations, self.direction, self._populations_of)

    def _populations_of(self, part: slice) -> Populations:
        return self.specification.populations(self.flat[:, part])

    @quiet
    def distribution(self, group: int) -> Any:
        return self.specification.distribution(self.working, group)

    @property
    def family(self) -> str:
        return self.specification.name


@dataclass(frozen=True, eq=False, repr=False)
class GivenCurve(ModelCurve):
    """A model curve whose distributions were given, not estimated."""

    given: Populations
    distributions: tuple[Any, Any]
    direction: Direction

    @property
    def populations(self) -> Populations:
        return self.given

    def distribution(self, group: int) -> Any:
        return self.distributions[group]


def _limits(name: str, limit: Any, default: float, size: Shape, rng: np.random.Generator) -> Value:
    if limit is None:
        return default
    if hasattr(limit, "cdf"):
        return ScipyLaw(limit).draw(size, rng)
    return options.between(name, limit, -np.inf, np.inf)


def model_roc(*, negative: Any, positive: Any, direction: Direction = "higher") -> ModelCurve:
    """The exact ROC curve of two continuous scipy distributions, frozen or new-style.

    Parameters that are arrays give a batch of curves. See chapter 2, and Green and Swets (1966).

    Examples
    --------
    >>> rb.model_roc(negative=rb.lindley(1.8), positive=rb.lindley(0.6))
    Model curve, higher is positive: AUC 0.8211
    """
    return GivenCurve(*from_distributions(negative, positive), options.direction(direction))
