"""What the two source papers print: their tables, and their formulas with the faults left in.

Nothing else in `rocbook` uses these. Columns follow the book's notation: 0 is the negative
group and 1 the positive, where Kaushal, Jain and Sharma write 1 and 2.
"""

from importlib.resources import files
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
from scipy import integrate, stats

from .. import datasets
from ..curves.model import ModelCurve, model_roc
from ..families.distributions import extended_power_lindley
from ..families.exponential import ExponentialLaw
from ..families.laws import OnLogScale
from ..families.lindley_law import LindleyLaw
from ..numerics.arrays import Direction, Value, as_value, quiet

#: The numbers in the running text of Kaushal, Jain and Sharma, by section.
#:
#: :meta hide-value:
KAUSHAL_TEXT = MappingProxyType(
    {
        "2.1": {"auc": 0.921433},
        "2.2": {"auc": 0.815805},
        "4.1": {
            "auc": 0.711,
            "ml": 0.8164450,
            "mw": 0.8049404,
            "ml_rmse": 0.2107548,
            "mw_rmse": 0.2511394,
        },
        "4.2": {
            "auc": 0.759,
            "ml": 0.78713997,
            "mw": 0.45884774,
            "ml_rmse": 0.02813997,
            "mw_rmse": 0.30015226,
        },
    }
)


def _table(paper: str, number: int, last: int) -> pd.DataFrame:
    if number not in range(1, last + 1):
        raise ValueError(f"The paper has tables 1 to {last}; got {number!r}.")
    with (files(__name__) / f"{paper}_{number}.csv").open() as table:
        return pd.read_csv(table)


def kaushal_table(number: int) -> pd.DataFrame:
    """Table 1 to 6 of Kaushal, Jain and Sharma (2014).

    In Tables 1 and 2, `auc` is the printed true area; `ml` marks the parametric estimator and
    `mw` the Mann-Whitney one.

    >>> rb.papers.kaushal_table(2).loc[0, ["n", "auc"]].tolist()
    [25.0, 0.815805]
    """
    if number == 3:
        return datasets.load("kaushal_table3")
    if number == 5:
        return datasets.load("drug6mp").drop(columns="event")
    return _table("kaushal", number, 6)


def balaswamy_table(number: int) -> pd.DataFrame:
    """Table 1 or 2 of Balaswamy and Vishnu Vardhan. A parameter that a family lacks is 1.

    >>> rb.papers.balaswamy_table(1).loc[0, ["family", "auc"]].tolist()[0]
    'lindley'
    """
    return _table("balaswamy", number, 2)


def model(row: Any) -> ModelCurve:
    """The exact curve of a row (or a dict) of either paper's Table 1 or 2, in its direction.

    >>> rb.papers.model(rb.papers.kaushal_table(2).iloc[0])
    Model curve, lower is positive: AUC 0.8168
    """
    if "lambda0" in row:
        pair = [stats.pareto(row[f"alpha{g}"], scale=row[f"lambda{g}"]) for g in "01"]
    elif "mu0" in row:
        pair = [stats.expon(row[f"mu{g}"], row[f"theta{g}"]) for g in "01"]
    else:
        pair = [
            extended_power_lindley(row["theta" + g], row["beta" + g], row["alpha" + g])
            for g in "01"
        ]
    direction: Direction = "higher" if "beta0" in row else "lower"
    return model_roc(negative=pair[0], positive=pair[1], direction=direction)


@quiet
def kaushal_auc(curve: ModelCurve) -> Value:
    """Their equations 4 and 7, for a Pareto or a two-parameter exponential curve or batch.

    The formula is right only when the group with the lower scores also has the lower threshold.
    Equation 7 is taken with the sign that their example and Table 2 use. They call low scores
    positive; for `direction="higher"` the groups change places.

    >>> round(rb.papers.kaushal_auc(rb.papers.model(rb.papers.kaushal_table(2).iloc[0])), 6)
    0.815805
    """
    high, low = curve.populations.laws[:: 1 if curve.direction == "lower" else -1]
    if isinstance(high, OnLogScale) and isinstance(low, OnLogScale):
        high, low = high.base.shifted(np.log(high.unit)), low.base.shifted(np.log(low.unit))
    if not (isinstance(high, ExponentialLaw) and isinstance(low, ExponentialLaw)):
        raise ValueError("kaushal_auc needs two Pareto or two exponential distributions.")
    race = low.theta / (high.theta + low.theta)
    return as_value(1 - np.exp((low.mu - high.mu) / low.theta) * race)


@quiet
def balaswamy_threshold(curve: ModelCurve, fpr: Any) -> Value:
    """Their equations 8, 14 and 19: the threshold at `fpr`, when log(1 + x) is taken for x.

    >>> model = rb.model_roc(negative=rb.lindley(1.0), positive=rb.lindley(0.5))
    >>> round(rb.papers.balaswamy_threshold(model, 0.1), 3)
    4.605
    """
    law = curve.populations.laws[0]
    if not isinstance(law, LindleyLaw) or curve.shape or curve.direction != "higher":
        raise ValueError(
            "The formula needs one curve of a Lindley family, with direction='higher'."
        )
    standard = np.abs(np.log(fpr)) / law.weights[0]
    return as_value(np.exp(law.log_scale) * standard ** (1 / law.alpha))


def balaswamy_tpr(curve: ModelCurve, fpr: Any) -> Value:
    """Their equations 10, 16 and 21 (read as their tables require): the approximate curve.

    >>> model = rb.model_roc(negative=rb.lindley(1.0), positive=rb.lindley(0.5))
    >>> round(rb.papers.balaswamy_tpr(model, 0.1), 3), round(model.tpr(0.1), 3)
    (0.254, 0.407)
    """
    return curve.at(balaswamy_threshold(curve, fpr)).tpr


def balaswamy_auc(curve: ModelCurve) -> float:
    """Their equations 11, 17 and 22: the area under the approximate curve.

    >>> twins = rb.model_roc(negative=rb.lindley(1.8), positive=rb.lindley(1.8))
    >>> round(rb.papers.balaswamy_auc(twins), 3)
    0.476
    """

    def integrand(log_fpr: float) -> float:  # on this scale the curve's steep start is smooth
        return balaswamy_tpr(curve, np.exp(log_fpr)) * np.exp(log_fpr)

    return integrate.quad(integrand, -40, 0, epsabs=1e-12, epsrel=1e-12, limit=200)[0]
