"""A regression of each group's scores on covariates, which induces a curve at every value."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg, stats

from ..data import options
from ..data.covariates import Design, study_with
from ..data.study import Study
from ..errors import NoAnswerError
from ..families.location_scale import FORMS, GroupFit
from ..inference import induced
from ..numerics.arrays import GROUPS, Array, Direction, both, kept, quiet
from .specific import SpecificCurve


def _fit_group(family: str, study: Study, design: Design, which: int) -> GroupFit:
    group, form = study.groups[which].as_floats(), FORMS[family]
    label = f"The {family} regression cannot be fitted to the {GROUPS[which]} group"
    for reason, applies in form.family.obstacles(group).items():
        if applies:
            raise NoAnswerError(f"{label}: {reason}.")
    design.require_estimable(study, which)
    matrix = design.matrix(study)[study.is_positive == which]
    y = np.log(group.values) if form.takes_logs else group.values
    fit = GroupFit(form, matrix, y, group.counts)
    if fit.estimates[1] == 0:
        raise NoAnswerError(f"{label}: the covariates give its scores exactly. Is one the score?")
    if np.isnan(fit.estimates[1]):
        raise NoAnswerError(
            f"{label}: its likelihood has no maximum, as when all the scores of a category are "
            "zero. Merge rare categories, or use fewer covariates."
        )
    return fit


@dataclass(frozen=True, eq=False, repr=False)
class Regression:
    """A regression in each group, made by `regress`. `given` gives its curves.

    Attributes
    ----------
    family : str
    direction : {"higher", "lower"}
    """

    family: str
    design: Design
    study: Study
    direction: Direction
    fits: tuple[GroupFit, GroupFit]

    @classmethod
    @quiet
    def estimate(cls, family: str, design: Design, study: Study, direction: Direction) -> Self:
        study.require_whole_weights("A regression")
        if not study.scores.counts.all():
            study = study.rows(np.flatnonzero(study.scores.counts))
        fits = both(_fit_group(family, study, design, which) for which in (0, 1))
        return cls(family, design, study, direction, fits)

    def on(self, study: Study) -> Self:
        return self.estimate(self.family, self.design, study, self.direction)

    @property
    def length(self) -> int:
        return sum(fit.length for fit in self.fits)

    def __repr__(self) -> str:
        names = ", ".join(map(str, self.design.terms)) or "no covariate"
        return (
            f"{self.family.capitalize()} regression of {self.fits[0].size:.0f} negative and "
            f"{self.fits[1].size:.0f} positive scores on {names}, {self.direction} is positive"
        )

    def given(self, /, **values: Any) -> SpecificCurve:
        """The curve at a value of each covariate. Lists give a batch, and broadcast together.

        >>> asah = rb.datasets.load("asah")
        >>> model = rb.regress(asah["poor_outcome"], asah["s100b"], family="lognormal",
        ...                    covariates=asah[["age", "sex"]])
        >>> model.given(age=[40, 60], sex="female").auc.round(2)
        array([0.66, 0.74])
        """
        rows = self.design.at(**values)
        if not rows.size or np.isinf(rows).any():
            raise ValueError(f"given needs one or more finite values of each covariate: {values}.")
        shape = rows.shape[:-1]
        shown = {name: np.broadcast_to(np.array(value), shape) for name, value in values.items()}
        return SpecificCurve(self, shown, rows, np.zeros(self.length))

    def is_outside(self, row: Array) -> bool:
        return any(((row < f.matrix.min(0)) | (row > f.matrix.max(0))).any() for f in self.fits)

    @kept
    def covariance(self) -> Array:
        """Of both groups' estimates, in the unit-free form that `location_scale` describes."""
        if self.study.is_clustered:
            induced.freedoms(self)  # refuses too few clusters
            return induced.sandwich_covariance([self])
        return linalg.block_diag(*(fit.covariance for fit in self.fits))

    @property
    def _contrasts(self) -> dict[str, tuple[Array, Array, float]]:
        """The coefficients of each group and their differences, with covariance and freedom."""
        values, slopes = [], []
        for which, fit in enumerate(self.fits):
            coefficients, sigma = fit.estimates
            values.append(fit.to_basis @ coefficients)
            picked = np.eye(fit.width, self.length, which * fit.length)
            slopes.append(sigma * fit.to_basis @ picked)
        spare = induced.freedoms(self)
        columns = (
            [*values, values[1] - values[0]],
            [own @ self.covariance @ own.T for own in (*slopes, slopes[1] - slopes[0])],
            [*spare, min(spare)],
        )
        return dict(zip([*GROUPS, "difference"], zip(*columns, strict=True), strict=True))

    @property
    def sigma(self) -> tuple[float, float]:
        """The scale of each group's errors, with divisor n. The Weibull shape is its reciprocal."""
        return both(fit.estimates[1] for fit in self.fits)

    @property
    def residuals(self) -> tuple[Array, Array]:
        """Each group's residuals over sigma, in the order of its rows, to check the family by.

        They should look standard normal, or for the exponential and Weibull families like the
        logarithms of standard exponential scores, and show no pattern in any covariate.
        """
        return both(fit.residuals for fit in self.fits)

    @property
    def coefficients(self) -> Any:
        """A table of each group's coefficients, and of the positives' minus the negatives'.

        Except in the normal family they act on the log of the score. Standard errors have the
        divisor of least squares, or allow for clusters as by Mancl and DeRouen (2001).

        >>> asah = rb.datasets.load("asah")
        >>> model = rb.regress(asah["poor_outcome"], asah["s100b"], covariates=asah[["age"]],
        ...                    family="lognormal")
        >>> model.coefficients.loc["negative", "age"].round(3).to_dict()
        {'estimate': 0.008, 'standard_error': 0.006, 'pvalue': 0.2}
        """
        import pandas as pd

        tables = {}
        for name, (estimates, matrix, spare) in self._contrasts.items():
            errors = np.sqrt(np.diag(matrix))
            pvalues = 2 * stats.t.sf(np.abs(estimates / errors), spare)
            columns = {"estimate": estimates, "standard_error": errors, "pvalue": pvalues}
            tables[name] = pd.DataFrame(columns, list(self.design.names))
        return pd.concat(tables, names=["group", "term"])

    @property
    def tests(self) -> Any:
        """A table of Wald's tests of whether each covariate changes the curve.

        It does so only if its coefficients differ between the groups: one that moves both alike
        moves the thresholds alone. The `statistic` is referred to the F distribution, with the
        `residual_freedom` of the smaller group. `attrs["reference"]` says what to cite.

        >>> asah = rb.datasets.load("asah")
        >>> model = rb.regress(asah["poor_outcome"], asah["s100b"], covariates=asah[["age"]],
        ...                    family="lognormal")
        >>> model.tests.round(2)
             statistic  freedom  residual_freedom  pvalue
        age        0.8        1                39    0.38
        """
        import pandas as pd

        estimates, matrix, spare = self._contrasts["difference"]
        rows = []
        for own in self.design.terms.values():
            statistic, pvalue = induced.wald_test(estimates[own], matrix[np.ix_(own, own)], spare)
            rows.append([statistic, len(own), round(spare), pvalue])
        names = ["statistic", "freedom", "residual_freedom", "pvalue"]
        table = pd.DataFrame(rows, list(self.design.terms), names)
        clusters = "; with clusters, Mancl and DeRouen (2001)" * self.study.is_clustered
        table.attrs["reference"] = f"Wald's test in the induced model (Pepe 1998){clusters}"
        return table


def regress(
    y_true: Any,
    y_score: Any,
    *,
    covariates: Any,
    family: str = "normal",
    pos_label: Any = None,
    direction: Direction = "higher",
    sample_weight: Any = None,
    cluster: Any = None,
    nan_policy: str = "raise",
) -> Regression:
    """Fit a linear regression to each group by maximum likelihood, for covariate-specific curves.

    The covariates move the mean of a normal score, and multiply a score of the other families.
    Each group has its own coefficients and its own constant spread, whose divisor is n as in
    `fit`. See chapter 29, Pepe (1998) and Faraggi (2003).

    Parameters
    ----------
    y_true, y_score : column
    covariates : table, or dict of name to column
        Numbers or categories. For a bend or an interaction, add its column.
    family : {"normal", "lognormal", "exponential", "weibull"}
        Check it with the result's `residuals`.
    pos_label, direction, sample_weight, cluster, nan_policy
        As in `roc`.

    Examples
    --------
    >>> psa = rb.datasets.load("psa")
    >>> model = rb.regress(psa["cancer"], psa["total_psa"], covariates=psa[["age"]],
    ...                    family="lognormal", cluster=psa["id"])
    >>> model.given(age=65)
    Fitted lognormal curve at age=65, higher is positive: AUC 0.8292
    >>> model.given(age=[55, 75]).at(fpr=0.1).threshold.round(1)
    array([2.4, 5.6])
    """
    family, direction = options.choice("family", family, FORMS), options.direction(direction)
    given = {"y_true": y_true, "y_score": y_score}
    given |= {"sample_weight": sample_weight, "cluster": cluster}
    study, design = study_with(given, covariates, pos_label, options.omits(nan_policy))
    for name, columns in design.terms.items():
        if not columns:
            raise NoAnswerError(f"The covariate {name!r} has only one category. Leave it out.")
    return Regression.estimate(family, design, study, direction)
