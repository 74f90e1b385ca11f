"""The curve of the likelihood ratio, which no other use of the score can beat (chapter 28)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data import options
from ..errors import NoAnswerError
from ..families.populations import Populations
from ..numerics.arrays import Direction, Shape, Value, as_value, kept, quiet
from ..results import show
from .base import Curve
from .geometry import FPR, TPR
from .ratio import Ratio, level_of


@dataclass(frozen=True, eq=False, repr=False)
class ProperCurve(Curve):
    """The curve of a model's likelihood ratio, made by `ModelCurve.proper`.

    Its thresholds are likelihood ratios, and `called_positive` turns one into scores. Where the
    ratio is constant the curve is straight, and only tossing a coin reaches the points between.
    """

    populations: Populations
    direction: Direction = "higher"
    family = "proper"  # its name in a legend

    @property
    def shape(self) -> Shape:
        return ()

    @kept
    def geometry(self) -> Ratio:
        return Ratio(self.populations.laws, self.populations.may_have_many_modes)

    def __repr__(self) -> str:
        return f"Proper curve, a higher likelihood ratio is positive: AUC {show(self.auc)}"

    def _require_scores(self) -> None:
        if self.populations.categories is not None:
            raise NoAnswerError(
                "This is the curve of a latent score, which the ratings do not reveal. "
                "For a proper curve that the ratings can reach, fit 'proper_ratings'."
            )

    @quiet
    def likelihood_ratio(self, score: Any) -> Value:
        """The positives' density over the negatives'. NaN where neither group can score.

        >>> model = rb.model_roc(negative=stats.norm(0, 1), positive=stats.norm(0, 2))
        >>> model.proper().likelihood_ratio([-2, 0, 2]).round(2)
        array([2.24, 0.5 , 2.24])
        """
        self._require_scores()
        latent = self.populations.to_latent(options.numbers("score", score), "higher")
        return as_value(np.exp(self.geometry.log_ratio(latent)))

    @quiet
    def called_positive(
        self, threshold: Any = None, *, fpr: Any = None, tpr: Any = None
    ) -> list[tuple[float, float]]:
        """The intervals of scores whose likelihood ratio reaches a threshold, lowest first.

        `fpr` or `tpr` chooses the threshold, as in `at`. An interval that lies wholly in the
        last 1e-13 of both groups' tails is not found. See chapter 28.

        >>> model = rb.model_roc(negative=stats.norm(0, 1), positive=stats.norm(0, 2))
        >>> np.round(model.proper().called_positive(fpr=0.05), 2).tolist()
        [[-inf, -1.96], [1.96, inf]]
        """
        self._require_scores()
        if np.ndim(self.at(threshold, fpr=fpr, tpr=tpr).fpr):
            raise ValueError("called_positive takes one threshold or rate at a time.")
        if threshold is not None:
            level = level_of(options.numbers("threshold", threshold).ravel())
        else:
            axis, target = (FPR, fpr) if tpr is None else (TPR, tpr)
            level = self.geometry.level_meeting(np.array([target], float), axis)
        ends = (self.populations.to_score(end).tolist() for end in self.geometry.called(level)[1:])
        return [(low, high) for low, high in zip(*ends, strict=True) if low < high]
