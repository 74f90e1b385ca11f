"""The curve of a score against an outcome that takes time to happen (chapter 30)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..data import options
from ..data.follow_up import FollowUp, followed, span_in_words
from ..data.study import Study
from ..errors import NoAnswerError
from ..inference.covariance import Influence
from ..numerics import blocks
from ..numerics.arrays import Array, Direction, Shape, Value, as_value, kept, quiet
from ..results import show
from .derived import WeightedCurve
from .sampled import SampledCurve


@dataclass(frozen=True, eq=False, repr=False)
class SurvivalCurve(WeightedCurve):
    """The cumulative/dynamic curve at each `horizon`, made by `survival_roc`.

    The positives had the event by then, and the negatives were followed beyond it.
    """

    horizon: Value
    source = "with censoring weights, Blanche, Dartigues and Jacqmin-Gadda (2013)"

    @property
    def name(self) -> str:
        return f"curve at the horizon {show(self.horizon)}"

    @property
    def shape(self) -> Shape:
        return np.shape(self.horizon) + self.study.shape

    def members(self, index: Any) -> Self:
        return replace(self, horizon=as_value(np.ravel(self.horizon)[index]))

    def __iter__(self) -> Iterator[Self]:
        return self.each()

    def on(self, study: Study) -> Self:
        curve = replace(self, study=study)
        if not study.shape:
            curve.require_follow_up()
        return curve

    @kept
    def _follow_up(self) -> FollowUp:
        return FollowUp(self.study)

    @kept
    def _classes(self) -> tuple[Array, Array]:
        """The negatives and the positives. Those who were censored by the horizon are neither."""
        is_beyond = self.study.covariates["time"] > np.asarray(self.horizon)[..., None]
        return is_beyond, ~is_beyond & self.study.is_positive

    @kept
    @quiet
    def weights(self) -> tuple[Array, Array]:
        """Each subject stands for those like it who were lost before their class was known."""
        beyond = self._follow_up.in_view_beyond(self.horizon)[..., None]
        until = self._follow_up.in_view_until_own_time
        negative, positive = self._classes
        return (
            np.where(negative & (beyond > 0), 1 / beyond, 0),
            np.where(positive & (until > 0), 1 / until, 0),
        )

    @property
    def influence(self) -> Influence:
        # Estimating G matters only for the positives: the negatives' common weight cancels.
        negative, positive = super().influence
        return negative, positive + self._follow_up.influence_through_weights(positive)

    def stand_in(self, *, keep_scale: bool) -> SampledCurve:
        """The censoring weights are treated as known, which makes intervals a little wider."""
        design = {
            "sampling_weight": np.add(*self.weights),
            "strata": self.study.covariates["strata"],
        }
        study = replace(
            self.study, is_positive=self._classes[1], covariates=design, is_sorted=False
        )
        return SampledCurve(study, self.direction)

    @property
    def details(self) -> dict[str, Any]:
        return {"censored before the horizon": self.n_weightless}

    def summary(self) -> Any:
        """A table of the data, the area and Youden's cut-off, with a column for each horizon."""
        import pandas as pd

        if not self.shape:
            return super().summary()
        tables = {curve.horizon: curve.summary()["value"].drop("curve") for curve in self.each()}
        return pd.concat(tables, axis=1).rename_axis(columns="horizon")

    def require_follow_up(self) -> None:
        at_risk, events = np.ravel(self.n_negative), np.ravel(self.n_positive)
        for place in np.flatnonzero(np.minimum(at_risk, events) == 0):
            raise NoAnswerError(
                f"The follow-up cannot support the horizon {np.ravel(self.horizon)[place]:g}: of "
                f"{self.study.scores.size:g} subjects, {events[place]:g} had the event by then and "
                f"{at_risk[place]:g} are still at risk, and a curve needs both. "
                f"{span_in_words(self.study)} Is the horizon in that unit?"
            )


def survival_roc(
    time: Any,
    score: Any,
    *,
    event: Any,
    horizon: Any,
    pos_label: Any = None,
    direction: Direction = "higher",
    sample_weight: Any = None,
    cluster: Any = None,
    nan_policy: str = "raise",
) -> SurvivalCurve:
    """The curve that tells who will have had an event by a horizon, when follow-up is censored.

    This is the cumulative/dynamic curve, with the censoring weights of Uno and others (2007):
    see chapter 30. Censoring must be unrelated to the score and to the time of the event. An
    event at the horizon counts as having happened.

    Parameters
    ----------
    time : column
        How long each subject was followed.
    score : column
        Measured at the start.
    event : column
        True or 1 where the follow-up ended with the event, and False or 0 where it was censored.
    horizon : number or array
        In the unit of `time`. Several give a batch, which unpacks, as in `rb.plot.roc(*curves)`.
    pos_label : optional
        The entry of `event` that stands for the event, if it is not True or 1.
    direction : {"higher", "lower"}
        Which scores point to an early event.
    sample_weight, cluster, nan_policy
        As in `roc`.

    Examples
    --------
    >>> mayo = rb.datasets.load("mayo")
    >>> curves = rb.survival_roc(
    ...     mayo["days"], mayo["score5"], event=mayo["death"], horizon=[1826, 3652]
    ... )
    >>> curves.auc.round(3), curves.standard_error.round(3)
    (array([0.915, 0.858]), array([0.021, 0.033]))
    """
    given = {"event": event, "score": score, "sample_weight": sample_weight, "cluster": cluster}
    study = followed(time, given, pos_label, options.omits(nan_policy))
    horizons = options.numbers("horizon", horizon).astype(float)
    if not horizons.size:
        raise ValueError("horizon must hold at least one time.")
    blocks.require_batch_room(horizons.shape, 8 * study.scores.length)
    curve = SurvivalCurve(study, options.direction(direction), as_value(horizons))
    curve.require_follow_up()
    return curve
