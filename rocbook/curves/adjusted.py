"""The covariate-adjusted curve: each positive is compared with negatives like it (chapter 29)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from ..data import counting, options
from ..data.covariates import Design, study_with
from ..data.group import Group, Groups
from ..data.study import Study
from ..data.weighting import PULL
from ..errors import NoAnswerError
from ..inference.covariance import Influence
from ..inference.pooling import BINS
from ..numerics.arrays import (
    Array,
    Direction,
    Value,
    as_value,
    both,
    kept,
    quiet,
    spread,
    to_orthonormal,
)
from ..results import OperatingPoint
from .base import Curve
from .derived import DerivedCurve
from .empirical import EmpiricalCurve
from .geometry import FPR
from .nonparametric import NonparametricCurve
from .polygon import Polygon, from_steps


@dataclass(frozen=True, eq=False, repr=False)
class AdjustedCurve(DerivedCurve):
    """The curve of the residuals from a regression in the negatives, made by `adjusted_roc`."""

    design: Design
    errors: str
    source = "adjusted for covariates as by Janes and Pepe (2009)"

    @property
    def name(self) -> str:
        return f"curve adjusted for {self._covariates}"

    @property
    def details(self) -> dict[str, Any]:
        return {"errors": self.errors}

    @property
    def _covariates(self) -> str:
        return ", ".join(self.design.categories) or "nothing"

    @property
    def _sign(self) -> int:
        return 1 if self.direction == "higher" else -1

    @kept
    def _columns(self) -> tuple[Array, Array, Array]:
        """Each group's rows of the matrix, in a basis that is orthonormal among the negatives."""
        matrix, is_positive = self.design.matrix(self.study), self.study.is_positive
        basis = to_orthonormal(matrix[~is_positive])
        negative, positive = (
            np.einsum("ij,jk->ik", matrix[rows], basis) for rows in (~is_positive, is_positive)
        )
        return negative, positive, basis

    @kept
    @quiet
    def _regression(self) -> tuple[Array, Array, Array]:
        """Least squares in the negatives: coefficients, spread, and the inverse of X'X."""
        x, negatives = self._columns[0], self.study.groups[0]
        weighted = x.T * negatives.counts[..., None, :]
        inverse = np.linalg.pinv(weighted @ x, hermitian=True)
        coefficients = np.einsum("...jk,...k->...j", inverse, weighted @ negatives.values)
        squares = negatives.total((negatives.values - coefficients @ x.T) ** 2)
        return coefficients, np.sqrt(squares / (negatives.size - x.shape[1]))[..., None], inverse

    def _residuals(self, coefficients: Array, sigma: Array) -> Groups:
        """Standardised, higher for positive, and rounded so that no last bit breaks a tie."""

        def of(group: Group, x: Array) -> Group:
            residuals = group.values - np.einsum("...j,ij->...i", coefficients, x)
            return Group((self._sign * residuals / sigma).round(11), group.weights)

        return both(map(of, self.study.groups, self._columns))

    @kept
    @quiet
    def _standardised(self) -> Groups:
        return self._residuals(*self._regression[:2])

    def _area(self, groups: Groups) -> Value:
        if self.errors == "normal":
            return groups[1].mean(special.ndtr(groups[1].values))
        return counting.area(groups, "higher")

    @property
    def auc(self) -> Value:
        return as_value(self._area(self._standardised))

    @kept
    def geometry(self) -> Polygon:
        if self.errors == "empirical":
            runs, rises = map(np.diff, Polygon(self._standardised, "higher").corners)
            return from_steps((runs, rises), self.study.groups)
        positives = self._standardised[1].tally
        # The curve jumps where the false positive rate reaches a positive's normal tail area.
        runs = np.diff(special.ndtr(-positives.values[..., ::-1]), prepend=0, append=1)
        jumps = spread(positives.counts[..., ::-1], self.shape)
        steps = np.zeros((2, *self.shape, 2 * positives.length + 1))
        steps[0, ..., ::2], steps[1, ..., 1::2] = runs, jumps / jumps.sum(axis=-1, keepdims=True)
        return from_steps(both(steps), self.study.groups)

    @kept
    def _sampling_error(self) -> tuple[Array, Array, Array]:
        """Uncorrelated shifts of the coefficients by one standard error, the intercept's first.

        With them come the negatives' studentised residuals, and their influence along each shift.
        """
        (_, sigma, inverse), x = self._regression, self._columns[0]
        root = np.linalg.inv(np.linalg.cholesky(np.linalg.inv(inverse)))  # orthonormalises x
        orthonormal = root @ x.T
        # A residual is smaller than its error, by a factor that depends on its leverage.
        leverage = np.minimum(np.sum(orthonormal**2, axis=0), 0.99)
        errors = self._standardised[0].values / np.sqrt(1 - leverage)
        return sigma * root, errors, self._sign * errors * orthonormal

    def _either_way(self, shift: Value, stretch: float = 1) -> Iterator[Groups]:
        coefficients, sigma, _ = self._regression
        return (self._residuals(coefficients + k * shift, sigma * stretch**k) for k in (1, -1))

    @property
    def influence(self) -> Influence:
        """A negative acts on the area through its own rank, and through the regression."""
        (steps, errors, pulls), groups = self._sampling_error, self._standardised

        def slope(shift: Value, stretch: float = 1) -> Value:
            """A central difference. It is a standard error wide, as the area is a step function."""
            return np.subtract(*map(self._area, self._either_way(shift, stretch))) / 2

        through_fit = groups[0].size * np.array([slope(step) for step in steps]) @ pulls
        if self.errors == "empirical":
            negative, positive = counting.placements(groups, "higher")
            return negative + through_fit, positive
        step = (2 * groups[0].size) ** -0.5  # the standard error of log sigma
        through_spread = slope(0, np.exp(step)) / step * errors**2 / 2
        return through_fit + through_spread, special.ndtr(groups[1].values)

    def _without_covariates(self, residuals: Groups) -> NonparametricCurve:
        """The curve that takes these residuals for its scores."""
        is_positive, scores = self.study.is_positive, np.empty(self.study.scores.length)
        scores[~is_positive], scores[is_positive] = (group.values for group in residuals)
        study = Study(replace(self.study.scores, values=scores), is_positive)
        if self.errors == "empirical":
            return EmpiricalCurve(study, "higher")
        return AdjustedCurve(study, "higher", Design({}), self.errors)

    def stand_in(self, *, keep_scale: bool) -> NonparametricCurve:
        """The curve of the residuals, so that no resample has to fit the slopes again."""
        curve, pulls = self._without_covariates(self._standardised), self._sampling_error[2][1:]
        by_row = np.zeros((len(pulls), self.study.scores.length))
        by_row[:, ~self.study.is_positive] = pulls.round(11)  # no last bit may tell like rows apart
        columns = {f"{PULL} {number}": column for number, column in enumerate(by_row)}
        return curve.on(replace(curve.study, covariates=columns))

    def held_fixed(self) -> list[tuple[Curve, Curve]]:
        steps = self._sampling_error[0][1:]
        return [both(map(self._without_covariates, self._either_way(step))) for step in steps]

    @property
    def bins(self) -> int:
        """Enough that each bin's jump, under normal errors, is at most half a standard error."""
        return max(BINS, int(2 * np.pi * np.sqrt(self.n_positive)))

    def point(self, threshold: Array, fpr: Array, tpr: Array) -> OperatingPoint:
        words = np.full(np.shape(fpr), f"depends on {self._covariates}", object)
        return OperatingPoint(words, tpr, fpr)

    def at(self, threshold: Any = None, *, fpr: Any = None, tpr: Any = None) -> OperatingPoint:
        if threshold is not None:
            raise NoAnswerError(
                f"An adjusted curve has no one threshold: it depends on {self._covariates}. "
                "Use at(fpr=...) for a point, and threshold(fpr=...) for the scores that give it."
            )
        return super().at(fpr=fpr, tpr=tpr)

    def threshold(self, fpr: Any, **covariates: Any) -> Value:
        """The score that keeps within a false positive rate among subjects with these covariates.

        The rate and the covariates are broadcast together.

        >>> psa = rb.datasets.load("psa").query("last_before == 1")
        >>> curve = rb.adjusted_roc(
        ...     psa["cancer"], np.log(psa["total_psa"]), covariates=psa[["age"]], errors="normal"
        ... )
        >>> np.exp(curve.threshold(fpr=0.1, age=[55, 75])).round(1)
        array([2.6, 4.4])
        """
        rates, (coefficients, sigma, _) = options.rates("fpr", fpr), self._regression
        if self.errors == "normal":
            residuals = -special.ndtri(rates)
        else:
            residuals = Polygon(self._standardised, "higher").meeting(rates.ravel(), FPR)[0]
        means = self.design.at(**covariates) @ self._columns[2] @ coefficients
        options.common_shape({"fpr": rates, "a covariate": means})
        return as_value(means + self._sign * sigma[0] * residuals.reshape(rates.shape))

    def require_spread(self) -> None:
        if not self._regression[1] > 1e-13 * np.abs(self.study.groups[0].values).max():
            raise NoAnswerError(
                "The negatives' scores are constant, or follow exactly from the covariates, so "
                "no residuals are left. Is the score itself among the covariates?"
            )

    def require_fine_scores(self) -> None:
        """Residuals order tied scores by their covariates, however slight their effect.

        That evens out if the effect is as large as the gaps between scores. Otherwise it biases
        the area, and we refuse once the bias reaches half the standard error of a useless marker.
        """
        groups, (coefficients, sigma, _) = self.study.groups, self._regression
        tied = counting.share_of_tied_pairs(groups)
        means = both(
            Group((x @ coefficients / sigma).round(9), group.weights)
            for group, x in zip(groups, self._columns, strict=False)
        )
        if means[0].moments(means[0].values)[1] >= 2 * tied:  # a gap is about 3.5 * tied * sigma
            return
        bias = tied * abs(counting.area(means, "higher") - 0.5)
        if bias > np.sqrt(sum(1 / group.size for group in groups) / 12) / 2:
            raise NoAnswerError(
                f"The score is tied in {tied:.0%} of pairs, and a regression would order those by "
                f"{self._covariates} alone, which biases the area by about {bias:.2g}. For "
                "ratings or a detection limit, use roc within narrow bands of the covariates."
            )


def adjusted_roc(
    y_true: Any,
    y_score: Any,
    *,
    covariates: Any,
    errors: str = "empirical",
    pos_label: Any = None,
    direction: Direction = "higher",
    sample_weight: Any = None,
    cluster: Any = None,
    nan_policy: str = "raise",
) -> AdjustedCurve:
    """The curve when each subject's threshold gives one false positive rate among its like.

    See chapter 29, and Janes and Pepe (2009). The negatives' mean score must be linear in the
    covariates, and their spread constant: take the logarithm of a skewed marker first. Nothing is
    assumed of the positives. Thresholds depend on the covariates; `threshold` gives them. Coarse
    scores, such as ratings, are refused where their ties would bias the area.

    Parameters
    ----------
    y_true, y_score : column
    covariates : table, dict of columns, or one column
        Words, and columns of a categorical type, are categories. All else must be numbers.
    errors : {"empirical", "normal"}
        The distribution of the negatives' residuals.
    pos_label, direction, sample_weight, cluster, nan_policy
        As in `roc`. Repeated measures need `cluster`.

    Examples
    --------
    >>> psa = rb.datasets.load("psa")
    >>> curve = rb.adjusted_roc(
    ...     psa["cancer"], np.log(psa["total_psa"]), covariates=psa[["age"]], cluster=psa["id"]
    ... )
    >>> round(curve.auc, 3), round(curve.standard_error, 3)
    (0.84, 0.034)
    """
    errors = options.choice("errors", errors, ("empirical", "normal"))
    given = {"y_true": y_true, "y_score": y_score}
    given |= {"sample_weight": sample_weight, "cluster": cluster}
    study, design = study_with(given, covariates, pos_label, options.omits(nan_policy))
    design.require_estimable(study, 0)
    curve = AdjustedCurve(study, options.direction(direction), design, errors)
    curve.require_spread()
    curve.require_fine_scores()
    return curve
