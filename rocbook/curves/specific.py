"""The covariate-specific curve: that of the subjects who share given values of the covariates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..data.study import Study
from ..families.separate import Separate
from ..numerics.arrays import Array, Direction, Shape, Value, as_value, kept
from ..results import show
from . import summary
from .estimated import EstimatedCurve
from .model import ParametricCurve

_STEP = 1e-3  # of a standard error


@dataclass(frozen=True, eq=False, repr=False)
class SpecificCurve(ParametricCurve, EstimatedCurve):
    """The fitted curve at given values of the covariates, made by `Regression.given`.

    Its thresholds are on the score's own scale, and hold at those values only. A batch can be
    unpacked, as in `young, old = regression.given(age=[55, 75])`. Intervals have the methods
    "pivot" and, with clusters or for a doubtful family, "sandwich". See chapter 29.

    Attributes
    ----------
    regression : Regression
    covariates : dict
        The value of each covariate, for each curve of the batch.
    """

    regression: Any
    covariates: Mapping[str, Array]
    rows: Array  # of the design matrix, with the batch's axes first
    errors: Array  # added to the estimates, along the last axis; other axes hold the draws
    is_fitted = True

    @property
    def study(self) -> Study:  # type: ignore[override]
        return self.regression.study

    @property
    def direction(self) -> Direction:  # type: ignore[override]
        return self.regression.direction

    @property
    def specification(self) -> Separate:  # type: ignore[override]
        return Separate(*(fit.form.family for fit in self.regression.fits))

    @property
    def shape(self) -> Shape:
        return self.errors.shape[:-1] + self.rows.shape[:-1]

    def on(self, study: Study) -> Self:
        return replace(self, regression=self.regression.on(study))

    def moved(self, errors: Array) -> Self:
        return replace(self, errors=errors)

    def members(self, index: Any) -> Self:
        covariates = {name: values.ravel()[index] for name, values in self.covariates.items()}
        rows = self.rows.reshape(-1, self.rows.shape[-1])[index]
        return replace(self, covariates=covariates, rows=rows)

    def __iter__(self) -> Iterator[Self]:
        return self.each()

    @kept
    def working(self) -> Array:
        """The parameters of both groups, as the plain family has them."""
        fits, found = self.regression.fits, []
        for fit, errors in zip(fits, np.split(self.errors, 2, axis=-1), strict=True):
            location, log_sigma = fit.at(self.rows, errors)
            # The Weibull shape is 1 / sigma.
            second = [log_sigma if fit.form.is_normal else -log_sigma]
            found += [location, *second * fit.form.has_scale]
        return np.stack(found)

    @property
    def label(self) -> str:
        """The covariates' values, in words."""
        values = ((name, as_value(value)) for name, value in self.covariates.items())
        return ", ".join(f"{name}={show(value)}" for name, value in values) or self.family

    def __repr__(self) -> str:
        kind = f"A batch of {self.family} curves" if self.shape else f"Fitted {self.family} curve"
        where = f" at {self.label}" if self.covariates else ""
        return f"{kind}{where}, {self.direction} is positive: {self._area_in_words()}"

    @kept
    def standard_error(self) -> Value:
        """The standard error of the area, by the delta method (Pepe 2003); see chapter 29.

        >>> asah = rb.datasets.load("asah")
        >>> model = rb.regress(asah["poor_outcome"], asah["s100b"], covariates=asah[["age"]],
        ...                    family="lognormal")
        >>> model.given(age=[40, 60]).standard_error.round(2)
        array([0.08, 0.05])
        """
        variances, axes = np.linalg.eigh(self.regression.covariance)
        steps = _STEP * (axes * np.sqrt(np.maximum(variances, 0))).T
        slopes = (self.moved(steps).auc - self.moved(-steps).auc) / (2 * _STEP)
        return as_value(np.linalg.norm(slopes, axis=0))

    def summary(self) -> Any:
        """A table of the area and the best cut-off, with a column for each curve of a batch.

        "extrapolated" says whether some covariate lies outside the range of either group.

        >>> asah = rb.datasets.load("asah")
        >>> model = rb.regress(asah["poor_outcome"], asah["s100b"], covariates=asah[["age"]],
        ...                    family="lognormal")
        >>> model.given(age=[50, 95]).summary().loc["extrapolated"].tolist()
        [False, True]
        """
        import pandas as pd

        columns = [pd.Series(rows, dtype=object) for rows in map(_summary_rows, self)]
        return pd.concat(columns, axis=1, keys=None if self.shape else ["value"])


def _summary_rows(curve: SpecificCurve) -> summary.Rows:
    rows: summary.Rows = {"family": curve.family}
    rows |= {f"at {name}": as_value(value) for name, value in curve.covariates.items()}
    rows |= summary.data_rows(curve) | {"AUC": curve.auc}
    rows |= summary.interval_rows(curve) | summary.cutoff_rows(curve)
    return rows | {"extrapolated": curve.regression.is_outside(curve.rows)}
