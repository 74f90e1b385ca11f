"""From the named columns to a score's curve, by the call that suits the study's design."""

import re
from typing import Any

import numpy as np
import pandas as pd

import rocbook as rb

from ..data.study import Study
from ..numerics.arrays import both
from .settings import Score, Settings

_OPTIONS = {"y_true": "label", "y_score": "scores", "pos_label": "pos_label"}


def _further(columns: dict[str, pd.Series], score: Score, settings: Settings) -> dict[str, Any]:
    """The columns beside the outcome and the score, under the library's names for them."""
    named = ("cluster", "fold", "sampling_weight", "strata")
    found = {key: columns[name] for key in named if (name := getattr(settings, key)) is not None}
    if settings.weight is not None:
        found["sample_weight"] = counts = columns[settings.weight]
        if (counts.dropna() % 1 != 0).any() or (counts < 0).any():
            raise ValueError(
                "`weight` counts subjects, so it must hold whole numbers from 0 up. A survey's "
                "weights belong in `sampling_weight`."
            )
    if score.event is not None:
        seen = columns[score.event]
        if not seen.dropna().isin([0, 1]).all():
            raise ValueError(f"The `event` column {score.event!r} must hold only 1 and 0.")
        found[f"{settings.censoring}_censored"] = (seen.dropna() == 0).reindex(seen.index)
    return found


def curve_of(columns: dict[str, pd.Series], score: Score, settings: Settings) -> Any:
    how = _further(columns, score, settings) | {"direction": score.direction}
    how |= {"pos_label": settings.pos_label, "nan_policy": settings.nan_policy}
    outcome, values = columns[settings.label], columns[score.column]
    try:
        if settings.time is not None:
            time = columns[settings.time]
            return rb.survival_roc(time, values, event=outcome, horizon=settings.horizon, **how)
        if settings.covariates:
            table = {name: columns[name] for name in settings.covariates}
            return rb.adjusted_roc(outcome, values, covariates=table, **how)
        return rb.roc(outcome, values, **how)
    except ValueError as error:
        reason = re.sub(", or pass (y_true|event).*", ".", str(error))  # not for a report's users
        reason = re.sub("|".join(_OPTIONS), lambda name: f"`{_OPTIONS[name[0]]}`", reason)
        raise ValueError(f"Columns {settings.label!r} and {score.column!r}: {reason}") from error


def counts_of(curve: Any) -> dict[str, Any]:
    """Who was analysed, and who was left out."""
    facts = curve.summary()["value"]
    return facts.filter(regex="^(n |omitted|clusters|strata)|censored|at risk").to_dict()


def groups_of(curve: Any) -> Any:
    """A plain curve with the same two groups of scores, for a figure of them."""
    if not curve.is_derived:
        return curve
    used = (group.rows(np.flatnonzero(group.counts)) for group in curve.groups)
    return rb.EmpiricalCurve(Study.of_groups(*both(used)), curve.direction)
