"""The bootstrap's correction for a cut-off that was chosen on the same data (chapter 15)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..data import options
from ..data.resampling import resamples
from ..data.study import Study
from ..data.weighting import weighted_resamples
from ..numerics.arrays import Array, Seed
from ..results import Optimism
from .draws import checked_resamples, require_few_failures
from .pooling import binned, is_long

REFERENCE = "Efron and Tibshirani (1993), chapter 17"


def _resamples(curve: Any, count: int, rng: np.random.Generator) -> Iterator[Study]:
    """With strata both give Rao and Wu's bootstrap, but the first merges rows and is quicker."""
    if curve.study.has_strata:
        return (block.study for (block,) in weighted_resamples([curve.study], count, rng))
    return (study for (study,) in resamples([curve.study], count, rng))


def _mean_loss(curve: Any, slope: float, count: int, rng: Seed) -> list[Array]:
    """How far the two rates fall from a resample to the data, and how many resamples failed."""
    curve = curve.stand_in(keep_scale=True) if is_long(curve) else curve
    curve = curve.on(binned(curve))
    own = curve.geometry.best(slope, may_call_none=True)[0]
    losses = []
    for study in _resamples(curve, count, options.repeatable_rng(rng)):
        chosen, *apparent = curve.on(study).geometry.best(slope, may_call_none=True)
        on_the_data = curve.geometry.rates(np.where(np.isnan(chosen), own, chosen))
        losses.append(np.subtract(apparent, on_the_data))
    loss = np.hstack(losses)
    failures = np.isnan(loss[0]).sum()
    require_few_failures(failures, count)
    return [*np.nanmean(loss, axis=1), failures]


def optimism(curve: Any, slope: float, n_resamples: int, rng: Seed) -> Optimism:
    curve.study.require_whole_weights("The bootstrap")
    count = checked_resamples(n_resamples, 0.5)
    curve.at(np.inf)  # raises if the curve has no thresholds on the scores' scale
    threshold, fpr, tpr = curve.geometry.best(slope, may_call_none=True)
    losses = [_mean_loss(member, slope, count, rng) for member in curve.each()]
    fpr_loss, tpr_loss, failures = np.transpose(losses).reshape(3, *curve.shape)
    corrected = np.clip(fpr - fpr_loss, 0, 1), np.clip(tpr - tpr_loss, 0, 1)
    points = curve.point(threshold, fpr, tpr), curve.point(threshold, *corrected)
    return Optimism(*points, failures.astype(int), REFERENCE)
