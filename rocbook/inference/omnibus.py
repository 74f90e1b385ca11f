"""One test of whether several areas are all equal, and Holm's correction (chapter 16)."""

from typing import Any

import numpy as np
from scipy import stats

from ..numerics.arrays import Array
from . import logit

REFERENCES = {
    "delong": "DeLong, DeLong and Clarke-Pearson (1988)",
    "hotelling": "DeLong, DeLong and Clarke-Pearson (1988), referred to Hotelling's distribution",
    "holm": "The smallest adjusted p-value of Holm (1979)",
}


def holm(pvalues: Array) -> Array:
    """The smallest of m p-values is multiplied by m, the next by m - 1, and none may overtake."""
    order = np.argsort(pvalues, kind="stable")
    adjusted = np.maximum.accumulate(pvalues[order] * np.arange(len(pvalues), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]


def wald(curves: list[Any], paired: bool) -> tuple[float, int, list[logit.Area]]:
    """DeLong's statistic for the differences from the first area, and its degrees of freedom."""
    if paired:
        areas, matrix = logit.areas(*curves)
    else:
        areas = [logit.areas(curve)[0][0] for curve in curves]
        matrix = np.diag([area.variance for area in areas])
    contrasts = np.eye(len(curves))[1:] - np.eye(len(curves))[0]
    gaps, spread = contrasts @ [area.auc for area in areas], contrasts @ matrix @ contrasts.T
    # Markers that rank the subjects alike add no degree of freedom.
    variances, axes = np.linalg.eigh(np.nan_to_num(spread))
    kept = variances > 1e-10 * np.nanmax(matrix, initial=0)
    return float(np.sum((gaps @ axes)[kept] ** 2 / variances[kept])), int(kept.sum()), areas


def is_reliable(areas: list[logit.Area], rank: int) -> bool:
    """Whether every area has enough misplaced subjects for a normal error and a variance."""
    enough = (a.misplaced >= logit.ENOUGH_MISPLACED and a.variance > 0 for a in areas)
    return all(enough) and 0 < rank < min(float(area.freedom) for area in areas)


def hotelling_pvalue(statistic: float, rank: int, areas: list[logit.Area]) -> float:
    """The chi-squared test, with allowance for a covariance that was itself estimated."""
    freedom = min(area.freedom for area in areas)
    spare = freedom - rank + 1
    return stats.f.sf(statistic * spare / (freedom * rank), rank, spare)
