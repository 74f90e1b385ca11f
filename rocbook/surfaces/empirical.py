"""The surface of the observed scores of three classes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import special

from ..curves.empirical import EmpiricalCurve
from ..data import options
from ..data.columns import require_distinct_floats
from ..inference import delong, logit
from ..inference.covariance import covariance, welch
from ..numerics.arrays import Array, Direction, kept, quiet
from ..results import Interval, show
from . import triples
from .base import CutoffPair, Surface
from .estimated import EstimatedSurface
from .stages import PAIRS, Stages

_VOLUME = "The volume of Nakas and Yiannoutsos (2004), with the variance of "


@dataclass(frozen=True, eq=False, repr=False)
class EmpiricalSurface(Surface, EstimatedSurface):
    """The surface of observed scores, made by `surface`."""

    stages: Stages
    direction: Direction

    def on(self, stages: Stages) -> Self:
        return replace(self, stages=stages)

    @property
    def order(self) -> tuple[Any, ...]:  # type: ignore[override]
        return self.stages.order

    @kept
    def curves(self) -> tuple[EmpiricalCurve, ...]:
        return tuple(EmpiricalCurve(self.stages.pair(*pair), self.direction) for pair in PAIRS)

    @kept
    def influence(self) -> list[Array]:
        return triples.placements(self.stages, self.direction)

    @kept
    def volume(self) -> float:
        return float(np.clip(self.groups[1].mean(self.influence[1]), 0, 1))

    def youden(self) -> CutoffPair:
        require_distinct_floats("For two cut-offs, the scores", self.stages.study.scores.values)
        return super().youden()

    def __repr__(self) -> str:
        sizes = "{:.10g}, {:.10g} and {:.10g}".format(*(g.size for g in self.groups))
        kind = f"Empirical surface of {sizes} scores"
        return f"{kind}, {self.direction} is later: volume {show(self.volume)}"

    @kept
    @quiet
    def uncertainty(self) -> tuple[logit.Area, str]:
        total, parts = self.covariance()
        units, study = [group.units for group in self.groups], self.stages.study
        own, effective = [part[0, 0] for part in parts], [g.effective_units for g in self.groups]
        freedom = min(welch(own, effective), study.scores.units - 1)
        reference = self._cite(logit.METHOD.reference)
        if not study.is_clustered:
            freedom = np.fmin(freedom, 2 * total[0, 0] ** 2 / self._variance_of_variance())
            reference += "; the degrees of freedom are at most those of Pan and Wall (2002)"
        if effective != units:
            reference += f"; {logit.FOR_UNEQUAL}"
        if unseen := logit.unseen_among_ties(self.groups, units):
            reference += f"; {logit.FOR_TIES}"
        variance = total[0, 0] * logit.for_unequal_clusters(own, units, effective)
        return logit.Area(np.asarray(self.volume), variance, freedom, min(units), unseen), reference

    @property
    def variance(self) -> float:
        return self.covariance()[0][0, 0]

    def _variance_of_variance(self) -> Array:
        """Estimated from the data: Welch's formula assumes normality, and outliers defeat it."""
        pairs = zip(self.influence, self.groups, strict=True)
        squares = [(own - self.volume) ** 2 / (group.size - 1) for own, group in pairs]
        return covariance(self.groups, [squares])[0][0, 0]

    def _cite(self, variance: str) -> str:
        clusters = "; with clusters, Obuchowski (1997)" if self.stages.study.is_clustered else ""
        return _VOLUME + variance + clusters

    def confidence_interval(self, level: float = 0.95, *, method: str | None = None) -> Interval:
        """An interval for the volume; see chapter 31, and Nakas and Yiannoutsos (2004).

        The default, "logit", is built as for an area, but is wider if the variance rests on a few
        subjects (Pan and Wall 2002). "delong" is the volume plus and minus z standard errors,
        which is too narrow in a small study.

        >>> data = rb.datasets.load("ovarian")
        >>> rb.surface(data["stage"], data["ca125"], order=[0, 1, 2]).confidence_interval()
        Interval(low=0.4909, high=0.6386, level=0.95, method='logit')
        """
        tail = (1 - options.between("level", level)) / 2
        method = options.choice(
            "method", "logit" if method is None else method, ("logit", "delong")
        )
        found, reference = self.uncertainty
        low, high = found.limits(tail)
        if method == "delong":
            reach = special.ndtri([tail, 1 - tail]) * self.standard_error
            low, high = np.clip(self.volume + reach, 0, 1)
            reference = self._cite(delong.INTERVAL.reference)
        return Interval(low, high, level, method, reference=reference)


def surface(
    y_true: Any,
    y_score: Any,
    *,
    order: Any,
    direction: Direction = "higher",
    sample_weight: Any = None,
    cluster: Any = None,
    nan_policy: str = "raise",
) -> EmpiricalSurface:
    """The empirical ROC surface of a score, for three ordered classes.

    In its volume, a triple with one tie and otherwise in order counts 1/2, and three equal scores
    count 1/6. See chapter 31, and Nakas and Yiannoutsos (2004).

    Parameters
    ----------
    y_true : column
        Three labels. Text matches whatever its case and surrounding spaces.
    y_score : column
        Numbers, numbers held as text, or ordered categories. None may be censored.
    order : list
        The three labels, from the first class (such as healthy) to the last. It is never guessed.
    direction : {"higher", "lower"}
        Which scores point to the later classes.
    sample_weight, cluster, nan_policy
        As in `roc`.

    Examples
    --------
    >>> data = rb.datasets.load("ovarian")
    >>> rb.surface(data["stage"], data["ca125"], order=[0, 1, 2])
    Empirical surface of 134, 67 and 77 scores, higher is later: volume 0.5663
    """
    direction = options.direction(direction)
    omit = options.omits(nan_policy)
    given = {
        "y_true": y_true,
        "y_score": y_score,
        "sample_weight": sample_weight,
        "cluster": cluster,
    }
    return EmpiricalSurface(Stages.read(given, order, omit), direction)
