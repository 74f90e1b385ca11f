"""One group's regression: its scores, or their logarithms, are x'beta + sigma * error.

The error is standard normal, or else the logarithm of a standard exponential score, which gives
the exponential and Weibull families (chapter 29). A fit's *error* is measured without units, as
the change of the coefficients over sigma, followed by the change of log sigma.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..errors import NoAnswerError
from ..numerics import blocks
from ..numerics.arrays import Array, kept, quiet, to_orthonormal
from .exponential import Exponential
from .family import Family
from .normal import Lognormal, Normal
from .weibull import Weibull

MOST_SIMULATED = 500  # from this many scores, the estimates are taken to be normal
_LOG_ZERO = -1000.0  # stands for the logarithm of a score of zero


@dataclass(frozen=True)
class Form:
    """How a family is a regression."""

    family: Family
    takes_logs: bool
    is_normal: bool
    has_scale: bool


FORMS = {
    "normal": Form(Normal(), takes_logs=False, is_normal=True, has_scale=True),
    "lognormal": Form(Lognormal(), takes_logs=True, is_normal=True, has_scale=True),
    "exponential": Form(Exponential(), takes_logs=True, is_normal=False, has_scale=False),
    "weibull": Form(Weibull(), takes_logs=True, is_normal=False, has_scale=True),
}


def _least_squares(basis: Array, y: Array, shares: Array) -> tuple[Array, Array]:
    coefficients = (y * shares) @ basis  # as the basis is orthonormal
    return coefficients, np.sqrt(np.square(y - coefficients @ basis.T) @ shares)


@quiet
def _extreme_value_fits(
    basis: Array, y: Array, shares: Array, has_scale: bool
) -> tuple[Array, Array]:
    """Coefficients and sigma for each row of `y`, by Newton's method; NaN if there is no maximum.

    The log-likelihood is concave in beta / sigma and 1 / sigma, so those are what is moved.
    """
    # A score of zero, which the exponential allows, has no logarithm to start from.
    is_zero = np.isinf(y)
    start, spread = _least_squares(basis, np.where(is_zero, y[~is_zero].min(), y), shares)
    unit = spread * np.sqrt(6) / np.pi if has_scale else np.ones(len(y))
    residuals = np.where(is_zero, _LOG_ZERO, (y - start @ basis.T) / unit[:, None])
    # The standardised error z is `columns` times the point, whose last entry is 1 / sigma.
    columns = np.dstack([np.broadcast_to(-basis, (len(y), *basis.shape)), residuals])
    point = np.zeros((len(y), columns.shape[2]))
    point[:, -1] = 1
    point[:, 0] = special.logsumexp(residuals, axis=1, b=shares)  # the best intercept so far
    free = columns.shape[2] - (not has_scale)

    def climbed_to(trial: Array) -> tuple[Array, Array]:
        z = (columns @ trial[..., None])[..., 0]
        return z, (z - np.exp(z)) @ shares + np.log(trial[:, -1])

    z, height = climbed_to(point)
    step = np.zeros(point.shape)
    for _ in range(100):
        rows = columns.transpose(0, 2, 1)
        slope = rows @ (shares * (1 - np.exp(z)))[..., None]
        bend = rows * (shares * np.exp(z))[:, None] @ columns + 1e-14 * np.eye(point.shape[1])
        slope[:, -1, 0] += 1 / point[:, -1]
        bend[:, -1, -1] += 1 / point[:, -1] ** 2
        step[:, :free] = np.linalg.solve(bend[:, :free, :free], slope[:, :free])[..., 0]
        arrived = np.abs(step).max(axis=1) < 1e-7
        for _ in range(60):
            z, reached = climbed_to(point + step)
            if (rose := reached >= height - 1e-12).all():
                break
            step[~rose] /= 2
        point, height = point + step, reached
        if arrived.all():
            break
    arrived &= ~(is_zero & (z > _LOG_ZERO / 2)).any(axis=1)  # zeros pulled the fit to -inf
    sigma = np.where(arrived, unit / point[:, -1], np.nan)
    return start + point[:, :-1] * sigma[:, None], sigma


@dataclass(frozen=True, eq=False)
class GroupFit:
    """The maximum-likelihood fit of `y`, which is already on the regression's scale."""

    form: Form
    matrix: Array  # a row for each score, with the intercept first
    y: Array
    counts: Array

    @property
    def size(self) -> float:
        return float(self.counts.sum())

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    @property
    def freedom(self) -> float:
        return self.size - self.width

    @kept
    def to_basis(self) -> Array:
        """Makes the columns orthonormal, so that no covariate's unit or origin costs digits."""
        return to_orthonormal(self.matrix * np.sqrt(self.counts / self.size)[:, None])

    @kept
    def basis(self) -> Array:
        return self.matrix @ self.to_basis

    @kept
    def estimates(self) -> tuple[Array, float]:
        """The coefficients of the basis, and sigma."""
        shares = self.counts / self.size
        # Taking out the level first keeps the digits of scores that lie far from zero.
        level = self.y.max() * np.eye(self.width)[0]
        y = self.y[None] - level[0]
        found, sigma = _least_squares(self.basis, y, shares)
        if self.form.has_scale and not sigma[0] > 1e-10 * np.ptp(y):
            return found[0] + level, 0.0
        if not self.form.is_normal:
            found, sigma = _extreme_value_fits(self.basis, y, shares, self.form.has_scale)
        return found[0] + level, float(sigma[0])

    @property
    def residuals(self) -> Array:
        coefficients, sigma = self.estimates
        return (self.y - self.basis @ coefficients) / sigma

    def at(self, rows: Array, errors: Array) -> tuple[Array, Array]:
        """Location and log sigma once `errors`, which lie along the last axis, are added.

        The results have the other axes of `errors`, followed by those of `rows`.
        """
        coefficients, sigma = self.estimates
        moved = coefficients + sigma * errors[..., : self.width]
        location = np.inner(moved, rows @ self.to_basis)
        stretch = errors[..., -1] * self.form.has_scale
        stretch = np.reshape(stretch, np.shape(stretch) + (1,) * (rows.ndim - 1))
        return location, np.broadcast_to(np.log(sigma) + stretch, np.shape(location))

    @property
    def length(self) -> int:
        """The number of parameters."""
        return self.width + self.form.has_scale

    def _information(self, basis: Array) -> Array:
        """Fisher's information in each row's score."""
        shared = 0 if self.form.is_normal else 1 - np.euler_gamma
        of_scale = 2 if self.form.is_normal else np.pi**2 / 6 + shared**2
        found = np.empty((len(basis), self.width + 1, self.width + 1))
        found[:, :-1, :-1] = basis[:, :, None] * basis[:, None, :]
        found[:, :-1, -1] = found[:, -1, :-1] = shared * basis
        found[:, -1, -1] = of_scale
        return found[:, : self.length, : self.length]

    @kept
    def information(self) -> Array:
        """The sum over the rows. The basis is orthonormal, and its first column is constant."""
        total = self._information(np.eye(self.width)[:1])[0]
        total[: self.width, : self.width] = np.eye(self.width)
        return self.size * total

    @property
    def covariance(self) -> Array:
        """Of the errors: the inverse observed information, with the divisor of least squares."""
        observed = self.information
        if not self.form.is_normal:
            z = np.maximum(self.residuals, _LOG_ZERO)
            columns = np.column_stack([self.basis, z])
            observed = columns.T * (self.counts * np.exp(z)) @ columns
            observed[-1, -1] += self.size
        return np.linalg.inv(observed[: self.length, : self.length]) * self.size / self.freedom

    def shortfall(self, variances: Array) -> Array:
        """The downward bias of the estimates, given their variances. Only log sigma has one.

        Fitting the means takes their variance out of sigma squared, and taking the logarithm
        loses a little more. For independent normal scores the pivots have this mean too.
        """
        found = np.zeros(self.length)
        found[-1] = self.form.has_scale * (variances[:-1].sum() / 2 + variances[-1])
        return found

    def influence(self, clusters: Array | None) -> Array:
        """What each row adds to the error, along axis 1, as by Mancl and DeRouen (2001).

        A fit leans towards each cluster, so its residuals look too small. Using the information
        of all the other clusters, in place of the whole, makes up for that.
        """
        z = self.residuals
        pull = z if self.form.is_normal else np.expm1(z)
        slopes = np.column_stack([self.basis * pull[:, None], z * pull - 1])[:, : self.length]
        own = self._information(self.basis)
        if clusters is not None:
            places = np.unique(clusters, return_inverse=True)[1]
            totals = np.zeros((places.max() + 1, *own.shape[1:]))
            np.add.at(totals, places, own * self.counts[:, None, None])
            own = totals[places]
        others = self.information - own
        if np.linalg.eigvalsh(others).min() < 1e-9 * self.size:
            raise NoAnswerError(
                "A coefficient rests on one cluster or subject alone, which shows nothing of the "
                "variation between them. Merge rare categories, or leave the covariate out."
            )
        return np.linalg.solve(others, slopes[..., None])[..., 0].T

    def pivots(self, count: int, rng: np.random.Generator) -> Array:
        """Errors that lead from the estimates to parameters that could have given them.

        Fitting pure noise on the same covariates gives coefficients b and a scale s whose
        law is that of (estimate - beta) / sigma and of estimate / sigma, whatever the truth.
        """
        if self.form.is_normal:
            s = np.sqrt(rng.chisquare(self.freedom, count) / self.size)
            b = rng.standard_normal((count, self.width)) / np.sqrt(self.size)
        elif self.size >= MOST_SIMULATED:
            root = np.linalg.cholesky(self.covariance)
            return rng.standard_normal((count, self.length)) @ root.T
        else:
            order = np.lexsort(self.matrix.T)  # so that no order of the rows changes the draws
            basis = np.repeat(self.basis[order], self.counts[order].astype(int), axis=0)
            y = np.log(rng.standard_exponential((count, len(basis))))
            shares = np.full(len(basis), 1 / len(basis))
            fits = [
                _extreme_value_fits(basis, y[part], shares, self.form.has_scale)
                for part in blocks.block_slices(count, basis.size)
            ]
            b, s = (np.concatenate(parts) for parts in zip(*fits, strict=True))
        return np.column_stack([-b / s[:, None], -np.log(s)])[:, : self.length]
