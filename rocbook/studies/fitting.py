"""From an empirical curve or surface to a fitted one."""

from typing import Any, overload

from ..curves.empirical import EmpiricalCurve
from ..curves.fitted import FittedCurve
from ..data.group import for_fitting
from ..errors import NoAnswerError
from ..families import Family, look_up, specify
from ..families.ratings import Ratings
from ..surfaces import EmpiricalSurface, FittedSurface


def require_empirical(curve: Any, caller: str) -> None:
    if not isinstance(curve, EmpiricalCurve):
        raise TypeError(
            f"{caller} takes an empirical curve, from roc or sample; got {type(curve).__name__}."
        )
    curve.study.require_whole_weights("A fit")


def _fit_surface(surface: EmpiricalSurface, family: Any) -> FittedSurface:
    surface.stages.study.require_whole_weights("A fit")
    found = look_up(family)
    if not isinstance(found, Family):
        raise ValueError(
            f"{found.name} is a model of exactly two groups. Fit a surface with a family of "
            "single distributions, such as 'normal' or 'lognormal'."
        )
    if surface.stages.study.levels is not None:
        raise NoAnswerError(
            f"The {found.name} family cannot be fitted to ordered categories, which have no "
            "distances between them. Use the empirical surface."
        )
    return FittedSurface.estimate(found, surface)


@overload
def fit(
    curve: EmpiricalCurve, family: Any = None, *, negative: Any = None, positive: Any = None
) -> FittedCurve: ...


@overload
def fit(curve: EmpiricalSurface, family: Any) -> FittedSurface: ...


def fit(
    curve: Any, family: Any = None, *, negative: Any = None, positive: Any = None
) -> FittedCurve | FittedSurface:
    """Fit a family to each group by maximum likelihood, and return the curve of the fit.

    See chapters 4 and 11, and Krzanowski and Hand (2009). Scores are taken as exact. Rounding to
    half a standard deviation or more adds visibly to the fitted spreads; for the area that lies
    behind such scores, fit "ratings".

    Parameters
    ----------
    curve : EmpiricalCurve or EmpiricalSurface
        Its weights and censoring are honoured. In a batch, a fit that fails gives NaN.
        A surface (chapter 31) gives a fitted surface, and takes any family that fits each class
        apart: all but "box_cox", those for ratings, and a `JointFamily`.
    family : str, Family or JointFamily
        One of "normal", "lognormal", "exponential", "shifted_exponential", "pareto", "lindley",
        "power_lindley", "extended_power_lindley", "gamma", "weibull", "lomax", "box_cox",
        "ratings" and "proper_ratings", or a family of your own.
    negative, positive : str or Family
        In place of `family`, one for each group.

    Examples
    --------
    >>> asah = rb.datasets.load("asah")
    >>> rb.fit(rb.roc(asah["poor_outcome"], asah["s100b"]), "lognormal")
    Fitted lognormal curve, higher is positive: AUC 0.7434
    """
    if isinstance(curve, EmpiricalSurface):
        if negative is not None or positive is not None:
            raise TypeError("A surface takes one family for all three classes: fit(surface, name).")
        return _fit_surface(curve, family)
    require_empirical(curve, "fit")
    specification = specify(family, negative, positive).for_data(for_fitting(curve.study.groups))
    if curve.levels is not None and not isinstance(specification, Ratings):
        raise NoAnswerError(
            f"The {specification.name} family cannot be fitted to ordered categories, which have "
            "no distances between them. Fit 'ratings'."
        )
    return FittedCurve.estimate(specification, curve.study, curve.direction)
