"""Precision and recall, which follow from the ROC curve and a prevalence (chapter 26)."""

from typing import Any

import numpy as np
from scipy import integrate

from ..data import options
from ..numerics.arrays import Array, Value, quiet


@quiet
def precision(fpr: Array, tpr: Array, prevalence: Value) -> Array:
    """The share of positive calls that are right; 0 where no call is made."""
    odds_against = np.asarray((1 - prevalence) / prevalence)[..., None]
    return tpr / np.maximum(tpr + odds_against * fpr, 1e-300)


def prevalence_of(curve: Any, stated: float | None) -> Value:
    if stated is not None:
        return options.between("prevalence", stated)
    if not hasattr(curve, "groups"):
        raise TypeError("Precision depends on the prevalence, and a model has none. State one.")
    negatives, positives = (group.size for group in curve.groups)
    return positives / (negatives + positives)


def integrated_precision(geometry: Any, prevalence: Value) -> Value:
    """The area under a smooth curve of precision against recall."""

    def heights(recall: Array) -> Array:
        values = precision(geometry.fpr(recall[:, 0]), recall[:, 0], prevalence)
        return np.moveaxis(np.nan_to_num(values), -1, 0)

    area = integrate.cubature(heights, [0], [1], atol=1e-9, rtol=0).estimate
    return np.where(np.isnan(geometry.fpr(np.array([0.5]))[..., 0]), np.nan, area)
