"""Subjects who were followed until an event, or until they were lost from view (chapter 30)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..numerics.arrays import Array, kept, running_total, sum_by, total_after
from . import columns, gate
from .columns import Column, examples
from .study import Study


def _times(column: Column) -> Column:
    column = columns.as_numbers(column)
    if column.levels is not None:
        raise TypeError("time must hold numbers, not ordered categories.")
    # A single-precision 1.2 means 1.2, and must not fall just beyond a horizon of 1.2.
    is_narrow = column.values.dtype.kind == "f" and column.values.itemsize < 8
    times = (column.values.astype(str) if is_narrow else column.values).astype(float)
    if (wrong := column.present((times < 0) | np.isinf(times), times)).size:
        raise ValueError(
            f"time holds negative or infinite values: {examples(wrong)}. It is how long each "
            "subject was followed. Are time and score swapped?"
        )
    return Column(column.name, times, column.missing)


def followed(time: Any, given: dict[str, Any], pos_label: Any, omit: bool) -> Study:
    """The study of a cohort, whose positive rows are those in which the event was seen.

    `given` starts with the event and the score.
    """
    study = gate.read_rows(given, pos_label, omit, {"time": (time, _times)}, needs_both=False)
    if not study.groups[1].size:
        raise ValueError("event shows no event. It must be True or 1 where the event was seen.")
    one_cohort = np.zeros(len(study.is_positive), np.intp)
    covariates = {**study.covariates, "strata": one_cohort}
    return replace(study, covariates=covariates, omitted=study.omitted_in_all)


def span_in_words(study: Study) -> str:
    """For the message about a horizon that the follow-up cannot support."""
    times, is_present = study.covariates["time"], study.scores.counts > 0
    first, last = times[is_present & study.is_positive].min(), times[is_present].max()
    return f"The first event is at {first:g}, and the follow-up ends at {last:g}."


@dataclass(frozen=True, eq=False)
class FollowUp:
    """Kaplan and Meier's estimate of G, the chance of not yet being censored ("in view").

    At a tied time, the events happen before the censorings.
    """

    study: Study

    @kept
    def _distinct(self) -> tuple[Array, Array]:
        """The distinct times, and each row's place among them."""
        return np.unique(self.study.covariates["time"], return_inverse=True)

    @kept
    def _losses(self) -> tuple[Array, Array]:
        """At each distinct time, the number that could be censored, and the share that was."""
        places, counts = self._distinct[1], self.study.scores.counts
        lost = sum_by(places, counts * ~self.study.is_positive)
        at_risk = np.maximum(total_after(sum_by(places, counts)) + lost, 1e-300)
        return at_risk, lost / at_risk

    @kept
    def _in_view(self) -> Array:
        """G before each distinct time, and after the last."""
        return np.insert(np.cumprod(1 - self._losses[1], axis=-1), 0, 1, axis=-1)

    @property
    def in_view_until_own_time(self) -> Array:
        """G(T-) for each row."""
        return self._in_view[..., self._distinct[1]]

    def in_view_beyond(self, horizon: Array) -> Array:
        return self._in_view[..., self._distinct[0].searchsorted(horizon, "right")]

    def influence_through_weights(self, terms: Array) -> Array:
        """What each subject adds to a total of terms with weights 1 / G(T-), by changing G.

        This is the integral over its censoring martingale. Being censored lowers G, which raises
        all later terms; and at each time at risk, the expected value of that is taken off.
        """
        places, (at_risk, hazard) = self._distinct[1], self._losses
        handed_on = total_after(sum_by(places, self.study.scores.counts * terms)) / at_risk
        taken_back = running_total(handed_on * hazard)
        is_lost = ~self.study.is_positive
        return is_lost * handed_on[..., places] - taken_back[..., places + is_lost]
