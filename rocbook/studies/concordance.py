"""The chance that, of two subjects, the one with the worse score has the earlier event."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..data import counting, options
from ..data.follow_up import FollowUp, followed, span_in_words
from ..data.study import Study
from ..errors import NoAnswerError
from ..inference.logit import Area
from ..numerics.arrays import Array, Direction, Value, running_total, sum_by
from ..numerics.inversions import inversions
from ..results import Interval, Result

_SOURCES = {"uno": "Uno and others (2011)", "harrell": "Harrell and others (1982)"}
_INTERVAL = (
    "The infinitesimal jackknife, with the variance of one unseen event added (chapter 30), on the "
    "logit scale (Pepe 2003) with Student's quantile; near 0 or 1, the limits of Wilson (1927)"
)


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(Result):
    """An `estimate` with its `standard_error`, and the `reference` to cite for its `method`.

    `n_events` counts the events up to the `horizon`, and `omitted` the incomplete subjects.
    """

    estimate: float
    standard_error: float
    method: str
    horizon: float | None
    n_subjects: Value
    n_events: Value
    omitted: Value
    reference: str = field(repr=False)
    _effective_size: float = field(repr=False)

    def confidence_interval(self, level: float = 0.95) -> Interval:
        """Limits on the logit scale, as for an empirical area (chapter 14).

        A small study may hold none of the rare events that the score gets wholly wrong. So the
        variance gains the most that one more event could add: see chapter 30.

        >>> mayo = rb.datasets.load("mayo")
        >>> index = rb.concordance(mayo["days"], mayo["score5"], event=mayo["death"], horizon=3650)
        >>> [round(limit, 2) for limit in index.confidence_interval()]
        [0.76, 0.85]
        """
        level, size = options.between("level", level), self._effective_size
        unseen = self.estimate * (1 - self.estimate) / size**2
        variance, freedom = np.square(self.standard_error) + unseen, np.maximum(size - 1, 1)
        area = Area(np.asarray(self.estimate), variance, freedom, size)
        low, high = area.limits((1 - level) / 2)
        return Interval(low, high, level, "logit", reference=_INTERVAL)


def _pair_weights(study: Study, method: str, horizon: float | None) -> Array:
    """What a pair weighs if this subject has its earlier time. Zero unless that is an event."""
    counted = study.is_positive & (study.scores.counts > 0)
    if horizon is not None:
        counted &= study.covariates["time"] <= horizon
    weights = 1.0 * counted
    if method == "uno":  # 1 / G^2, as both subjects had to stay uncensored until then
        weights[counted] = FollowUp(study).in_view_until_own_time[counted] ** -2
    return weights


def _stages(study: Study) -> Array:
    """The order of the times. An event precedes a censoring at its own time, but no other event."""
    return 2 * np.unique(study.covariates["time"], return_inverse=True)[1] + ~study.is_positive


def _comparable(stages: Array, kinds: Value, weights: Array, counts: Array) -> tuple[Array, Array]:
    """The weight of each subject's comparable pairs: as the earlier, and as the later.

    Only subjects with equal `kinds` are paired: 0 gives all pairs, and the ranks give the ties.
    """
    span = stages.max() + 1
    cells, own = np.unique(kinds * span + stages, return_inverse=True)
    start, end = (cells.searchsorted((cells // span + k) * span)[own] for k in (0, 1))
    subjects, events = (running_total(sum_by(own, x)) for x in (counts, counts * weights))
    return weights * (subjects[end] - subjects[own + 1]), events[own] - events[start]


def _concordant(stages: Array, ranks: Array, weights: Array, counts: Array) -> Array:
    """The weight of each subject's pairs in which the earlier has the strictly higher rank."""
    # Within a stage the ranks rise, so that no pair of tied times is out of order.
    order = np.argsort(stages * (ranks.max() + 1) + ranks)
    below, above = inversions(ranks[order], (counts * weights)[order], counts[order])
    totals = np.empty(len(order))
    totals[order] = weights[order] * below + above
    return totals


def _require_follow_up(study: Study, horizon: float) -> None:
    """Past a last time that is censored, pairs remain whose order nothing can tell."""
    times, is_present = study.covariates["time"], study.scores.counts > 0
    last = times[is_present].max()
    if horizon > last and np.any(is_present & (times == last) & ~study.is_positive):
        raise NoAnswerError(
            f"The follow-up cannot support the horizon {horizon:g}: it ends at {last:g}, so 0 of "
            f"{study.scores.size:g} subjects are still at risk. Is the horizon in that unit?"
        )


def concordance(
    time: Any,
    score: Any,
    *,
    event: Any,
    method: str = "uno",
    horizon: float | None = None,
    pos_label: Any = None,
    direction: Direction = "higher",
    sample_weight: Any = None,
    cluster: Any = None,
    nan_policy: str = "raise",
) -> Concordance:
    """The C-index: the share of pairs whose scores are in the order of their events.

    See chapter 30, Harrell and others (1982), and Uno and others (2011). A pair is comparable if
    its earlier time is an event. Tied scores count one half, two events at one time are not
    comparable, and an event precedes a censoring at the same time. The standard error is the
    infinitesimal jackknife with the weights held fixed. All this is as in R's survival package.

    Parameters
    ----------
    time, score, event : column
        As in `survival_roc`.
    method : {"uno", "harrell"}
        Harrell's counts every comparable pair once, and so depends on the censoring. Uno's
        weights remove that dependence, if censoring is unrelated to the score and the time.
    horizon : float, optional
        Only pairs whose earlier event comes by then are counted. Without one, all are: Uno's
        index then runs to the end of the follow-up, where a few events can weigh very much.
    pos_label, direction, sample_weight, cluster, nan_policy
        As in `survival_roc`.

    Examples
    --------
    >>> mayo = rb.datasets.load("mayo")
    >>> index = rb.concordance(mayo["days"], mayo["score5"], event=mayo["death"], method="harrell")
    >>> round(index.estimate, 3), round(index.standard_error, 3)
    (0.843, 0.02)
    """
    method = options.choice("method", method, _SOURCES)
    direction = options.direction(direction)
    given = {"event": event, "score": score, "sample_weight": sample_weight, "cluster": cluster}
    study = followed(time, given, pos_label, options.omits(nan_policy))
    study.require_whole_weights("A concordance")
    if horizon is not None:
        horizon = options.between("horizon", horizon, 0, np.inf)
        _require_follow_up(study, horizon)

    counts, weights = 1.0 * study.scores.counts, _pair_weights(study, method, horizon)
    stages, ranks = _stages(study), np.unique(study.scores.values, return_inverse=True)[1]
    roles = _comparable(stages, 0, weights, counts)
    if not (total := counts @ roles[0]) > 0:
        by_then = "" if horizon is None else f" by the horizon {horizon:g}"
        raise NoAnswerError(
            f"No pair can be put in order: nobody outlasts an event{by_then}. "
            f"{span_in_words(study)}"
        )
    ranks = ranks if direction == "higher" else ranks.max() - ranks
    pairs, tied = np.add(*roles), np.add(*_comparable(stages, ranks, weights, counts))
    wins = _concordant(stages, ranks, weights, counts) + tied / 2
    estimate = np.clip(counts @ wins / (2 * total), 0, 1)  # each pair was seen from both ends

    units, influence = study.sampled_units, (wins - estimate * pairs) / total
    (cohort,) = units.strata
    variance = cohort.total(units.totals(influence)[cohort.values] ** 2)
    # Kish's effective numbers of earlier and of later subjects, and the number of disjoint pairs.
    sizes = [total / units.typical_weight(role) for role in roles] + [cohort.size / 2]
    return Concordance(
        float(estimate),
        np.sqrt(variance),
        method,
        horizon,
        counting.as_count(study.scores.size),
        counting.as_count(counts @ (weights > 0)),
        sum(study.omitted.values()),
        _SOURCES[method],
        round(float(min(sizes)), 9),
    )
