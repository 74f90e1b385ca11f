"""Choosing among families."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..curves.empirical import EmpiricalCurve
from ..curves.fitted import FittedCurve
from ..data.group import for_fitting
from ..errors import NoAnswerError
from ..families import BY_NAME, look_up
from ..inference.draws import checked_resamples
from ..inference.rounding import rounded_log_likelihood
from ..numerics.arrays import Seed
from .fitting import fit, require_empirical


def _aic(fitted: FittedCurve) -> float:
    """Akaike's criterion, without the two ways in which it flatters a family with an edge.

    An edge that sits on the smallest score gains one unit of log-likelihood over the truth on
    average, twice what a regular parameter gains, so it counts as two (chapter 13). And scores
    that were rounded to an edge would all get its peak density, so they count as intervals.
    """
    aic = fitted.aic + 2 * len(fitted.specification.edges)
    groups = for_fitting(fitted.study.groups)
    rounded = rounded_log_likelihood(fitted.specification, fitted.working, groups)
    return aic if rounded is None else aic + 2 * (fitted.log_likelihood - rounded)


def _row(curve: EmpiricalCurve, family: Any, n_resamples: int, rng: Seed) -> dict[str, Any]:
    row: dict[str, Any] = {}
    try:
        fitted = fit(curve, family)
        remarks = fitted.remarks
        notes = set(remarks.values())
        if len(notes) > 1 or len(remarks) == 1:
            notes = {f"{group}: {text}" for group, text in remarks.items()}
        row |= {"aic": _aic(fitted), "note": "; ".join(sorted(notes)), "auc": fitted.auc}
        test = fitted.goodness_of_fit(n_resamples=n_resamples, rng=rng)
        row |= {"p_negative": test.negative.pvalue, "p_positive": test.positive.pvalue}
    except NoAnswerError as refusal:
        row["note"] = str(refusal)
    return row


def compare_families(
    curve: EmpiricalCurve,
    families: Sequence[Any] | None = None,
    *,
    n_resamples: int = 199,
    rng: Seed = None,
) -> Any:
    """Fit several families and rank them by AIC, in a table indexed by family.

    Beside each stand the goodness-of-fit p-values of the two groups, its area and the empirical
    area (or, under censoring, its bounds). `note` gives the reason where a family cannot be
    fitted. The default is every family but those for ratings, which have no density.

    The AIC is that of Akaike (1974), and differs from a fit's own in two ways that chapter 13
    explains: an edge counts as two parameters, and a rounded score as an interval.

    Examples
    --------
    >>> asah = rb.datasets.load("asah")
    >>> curve = rb.roc(asah["poor_outcome"], asah["s100b"])
    >>> rb.compare_families(curve, ["normal", "lognormal"])[["delta_aic", "auc"]].round(2)
               delta_aic   auc
    family
    lognormal       0.00  0.74
    normal         91.28  0.73
    """
    import pandas as pd

    require_empirical(curve, "compare_families")
    if curve.shape:
        raise ValueError("compare_families takes one curve. For a batch, compare fit(...).aic.")
    if isinstance(families, str):
        raise TypeError(f"families must be a list, such as [{families!r}].")
    checked_resamples(n_resamples, 0.9)
    candidates = [name for name in BY_NAME if name != "ratings"] if families is None else families
    candidates = list(candidates)
    names = [look_up(family).name for family in candidates]
    if {"ratings", "proper_ratings"} & set(names):
        raise ValueError(
            "ratings gives probabilities, not densities, so AICs do not compare. Fit it alone."
        )
    rows = [_row(curve, family, n_resamples, rng) for family in candidates]
    columns = ["aic", "p_negative", "p_positive", "auc", "note"]
    table = pd.DataFrame(rows, pd.Index(names, name="family"), columns)
    table.insert(1, "delta_aic", table["aic"] - table["aic"].min())
    try:
        low, high = curve.auc_bounds
    except NoAnswerError:  # censored at varying limits on both sides
        low = high = np.nan
    bounds = {"empirical_low": low, "empirical_high": high}
    empirical = bounds if low < high else {"empirical_auc": low}
    for name, value in empirical.items():
        table.insert(table.shape[1] - 1, name, value)
    return table.sort_values("aic", kind="stable")
