"""A curve's summary table. Where the data allow no answer, a row gives the reason."""

from typing import Any

from ..data.categories import from_codes
from ..data.group import LEFT, RIGHT
from ..data.study import Study
from ..errors import NoAnswerError
from ..numerics.arrays import GROUPS, as_value
from ..results import show

Rows = dict[str, Any]


def study_rows(study: Study) -> Rows:
    rows: Rows = {f"omitted {name}": count for name, count in study.omitted.items()}
    return rows | ({"clusters": study.scores.units} if study.is_clustered else {})


def data_rows(curve: Any) -> Rows:
    if curve.shape:
        raise ValueError("A summary describes one curve, not a batch. Use simulate, or .auc.")
    study, groups = curve.study, curve.study.groups
    rows: Rows = {"direction": curve.direction}
    rows |= {"n negative": curve.n_negative, "n positive": curve.n_positive} | study_rows(study)
    for name, group in zip(GROUPS, groups, strict=True):
        for side, label in ((LEFT, "left"), (RIGHT, "right")):
            if study.scores.is_censored(side):
                count = group.total(group.censoring == side) if group.is_censored(side) else 0
                rows[f"{label}-censored {name}"] = round(count)
    if study.scores.is_censored(RIGHT):
        last = max(group.observed.highest for group in groups)
        when = show(as_value(from_codes(study.levels, last)))
        for name, group in zip(GROUPS, groups, strict=True):
            at_risk = group.total(1.0 * (group.values >= last))
            rows[f"{name} at risk at last event ({when})"] = round(at_risk)
    return rows


def _area_rows(curve: Any, name: str) -> Rows:
    try:
        low, high = curve.auc_bounds
    except NoAnswerError as reason:
        return {f"no {name}": str(reason)}
    bounds = {f"{name} at least": low, f"{name} at most": high} if curve.study.is_censored else {}
    return ({name: low} if low == high else {}) | bounds


def interval_rows(curve: Any) -> Rows:
    try:
        interval = curve.confidence_interval()
    except NoAnswerError as reason:
        return {"no interval": str(reason)}
    rows = {"95% low": interval.low, "95% high": interval.high, "interval method": interval.method}
    return rows | ({"failed resamples": interval.failures} if interval.failures else {})


def cutoff_rows(curve: Any) -> Rows:
    try:
        best = curve.youden()
    except NoAnswerError as reason:
        return {"no cut-off": str(reason)}
    rows = {"Youden's index": best.index, "at threshold": best.threshold}
    return rows | {"true positive rate": best.tpr, "false positive rate": best.fpr}


def _test_rows(fitted: Any) -> Rows:
    try:
        test = fitted.goodness_of_fit()
    except NoAnswerError as reason:
        return {"fit": f"not tested. {reason}"}
    pvalues = {name: getattr(test, name).pvalue for name in GROUPS}
    rejected = [name for name in GROUPS if pvalues[name] <= 0.05]
    where = "both groups" if len(rejected) == 2 else f"the {''.join(rejected)} group"
    verdict = f"rejected at 5% in {where}" if rejected else "not rejected at 5%"
    return {f"goodness of fit p, {name}": p for name, p in pvalues.items()} | {"fit": verdict}


def table(rows: Rows) -> Any:
    import pandas as pd

    return pd.Series(rows, dtype=object).to_frame("value")


def of_data(curve: Any, details: Rows | None = None) -> Any:
    rows = data_rows(curve) | (details or {}) | _area_rows(curve, "AUC")
    return table(rows | interval_rows(curve) | cutoff_rows(curve))


def of_fit(fitted: Any) -> Any:
    rows = {"family": fitted.family} | data_rows(fitted.empirical) | {"AUC": fitted.auc}
    rows |= interval_rows(fitted) | cutoff_rows(fitted)
    rows |= _area_rows(fitted.empirical, "empirical AUC") | _test_rows(fitted)
    rows |= {"log-likelihood": fitted.log_likelihood, "AIC": fitted.aic}
    return table(rows | {f"note, {name}": text for name, text in fitted.remarks.items()})
