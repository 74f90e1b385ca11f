"""The two public calls, and their choice of method."""

from typing import Any

import numpy as np

from ...curves.model import ModelCurve
from ...data import options
from ...numerics.arrays import Seed
from . import binormal, exact, simulated, textbook
from .aim import Aim, refuse, truth, with_goal
from .plans import Power, SampleSize
from .search import Search, whole

_REFERENCES = {
    "binormal": binormal.REFERENCE,
    "simulation": simulated.REFERENCE,
    "exact": exact.REFERENCE,
    "obuchowski": textbook.OBUCHOWSKI,
    "buderer": textbook.BUDERER,
}
_LEAST_SIMULATED_EFFECT = 1e-3


def _method(aim: Aim, name: str | None, mean_width: bool = False) -> str:
    """The method that was named, or else the first that can answer."""
    is_area = aim.quantity == "auc"
    has_formula = is_area and not aim.models and (aim.width is None or mean_width)
    applies = {
        "binormal": has_formula,
        "simulation": is_area,
        "exact": not is_area,
        "obuchowski": has_formula and not (aim.is_paired or mean_width) and aim.spread == 1,
        "buderer": not is_area and mean_width,
    }
    able = [method for method in applies if applies[method]]
    if name is not None and options.choice("method", name, applies) not in able:
        raise ValueError(
            f"method={name!r} does not cover this plan. Leave method out, or use "
            f"{' or '.join(map(repr, able))}."
        )
    return name or able[0]


def _in_words(aim: Aim, method: str, how_often: str) -> str:
    words = f"Assumes {aim.truth_in_words()}. {how_often} {aim.success_in_words()}."
    if method in ("obuchowski", "buderer"):
        words += " That is for a plain normal approximation; the default interval may need more."
    return words


def _size(name: str, value: Any) -> int:
    if value is None:
        raise TypeError(f"Give {name}, the size of that group.")
    return options.count(name, value, 2)


def power(
    auc: float | ModelCurve | None = None,
    *,
    n_negative: int | None = None,
    n_positive: int | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    null: float | None = None,
    width: float | None = None,
    versus: float | ModelCurve | None = None,
    correlation: float | None = None,
    margin: float | None = None,
    spread: float | None = None,
    alpha: float = 0.05,
    alternative: str = "two-sided",
    method: str | None = None,
    replications: int = 2000,
    rng: Seed = None,
) -> Power:
    """The chance that a study's default interval excludes a null, or is no wider than `width`.

    Chapter 25 derives the formulas, from the variance of Hanley and McNeil (1982) for areas and
    the interval of Clopper and Pearson (1934) for rates.

    Parameters
    ----------
    auc : float or ModelCurve
        The true area. A number stands for binormal scores; a model is simulated.
    n_negative, n_positive : int
        A sensitivity needs only the positives, and a specificity only the negatives.
    sensitivity, specificity : float
        In place of `auc`: the true rate at a cut-off that is fixed beforehand.
    null : float
        The value to be excluded. For one area it is 0.5 unless given.
    width : float
        In place of `null`: the distance from the lower limit to the upper.
    versus : float or ModelCurve
        A second marker on the same subjects, of the same kind as `auc`. The interval is then that
        of `compare`, and the null is no difference.
    correlation : float
        Between the two markers' normal scores within each group, both turned to point towards
        the positive group. Needed with `versus`.
    margin : float
        For non-inferiority: the interval for the difference is to lie above minus this. The
        default `alpha` and `alternative` make that a one-sided test at 0.025.
    spread : float
        The positives' standard deviation over the negatives', on the scale where both are
        normal; 1 unless given. Power is low if the smaller group is the more spread out.
    alpha : float
    alternative : {"two-sided", "greater"}
    method : str, optional
        For areas the default is the formula, "binormal". It gives way to "simulation" for a
        model, for the chance of a width, and where the smaller group's size times 1 - area is
        under five. Rates are "exact". "obuchowski" is pROC's formula, for one area with equal
        spreads (Obuchowski, Lieber and Wians 2004).
    replications, rng
        For the simulation. `rng=None` is a fixed seed.

    Examples
    --------
    >>> rb.power(0.85, null=0.75, n_negative=200, n_positive=50, spread=2)
    Power(power=0.5903, standard_error=0, method='binormal')
    Assumes an area of 0.85, and binormal scores with a spread ratio of 2. Power is
    the chance that the 95% interval excludes 0.75.
    """
    assumed = truth(auc, sensitivity, specificity, versus, correlation, spread)
    aim = with_goal(assumed, null, width, margin, alpha, alternative)
    name, error = _method(aim, method), 0.0
    replications = options.count("replications", replications)
    if aim.quantity == "sensitivity":
        chance = exact.power(aim, _size("n_positive", n_positive))
    elif aim.quantity == "specificity":
        chance = exact.power(aim, _size("n_negative", n_negative))
    else:
        sizes = _size("n_negative", n_negative), _size("n_positive", n_positive)
        if name == "obuchowski":
            chance = textbook.obuchowski_power(aim, sizes)
        elif name == "binormal" and (method or binormal.is_reliable(aim, sizes)):
            chance = binormal.power(aim, sizes)
        else:
            name, chance = "simulation", simulated.power(aim, sizes, replications, rng)
            error = np.sqrt(chance * (1 - chance) / replications)
    words = _in_words(aim, name, "Power is the chance that")
    return Power(chance, error, name, assumptions=words, reference=_REFERENCES[name])


def _target(aim: Aim, power: Any, alpha: float) -> float | None:
    """The power to be reached, or None for a width on average."""
    if aim.width is None:
        least = _LEAST_SIMULATED_EFFECT if aim.models else 1e-12
        if (abs(aim.effect) if aim.either_side else aim.effect) < least:
            raise ValueError(
                f"With {aim.truth_in_words()}, there is no effect large enough to make it likely "
                f"that {aim.success_in_words()}. Change the aim, or give a width."
            )
        power = 0.8 if power is None else power
    return None if power is None else options.between("power", power, alpha, 1)


def _ratio(ratio: Any, prevalence: Any) -> float | None:
    if prevalence is None:
        return None if ratio is None else options.between("ratio", ratio, 0, np.inf)
    refuse("and prevalence say the same thing. Give one of them", ratio=ratio)
    return 1 / options.between("prevalence", prevalence) - 1


def _groups(aim: Aim, size: float, ratio: float | None) -> tuple[int, int]:
    """Both groups' sizes, from that of the group in which the rate is measured."""
    if aim.quantity == "sensitivity":
        return whole(size * ratio) if ratio else 0, whole(size)
    return whole(size), whole(size / ratio) if ratio else 0


def sample_size(
    auc: float | ModelCurve | None = None,
    *,
    sensitivity: float | None = None,
    specificity: float | None = None,
    null: float | None = None,
    width: float | None = None,
    versus: float | ModelCurve | None = None,
    correlation: float | None = None,
    margin: float | None = None,
    spread: float | None = None,
    power: float | None = None,
    ratio: float | None = None,
    prevalence: float | None = None,
    alpha: float = 0.05,
    alternative: str = "two-sided",
    method: str | None = None,
    replications: int = 2000,
    rng: Seed = None,
) -> SampleSize:
    """The smallest study that has the given `power`, or whose interval has the given `width`.

    Chapter 25 derives the formulas, after Obuchowski and McClish (1997) for areas and Buderer
    (1996) for rates. The arguments that are not listed here are those of `power`.

    Parameters
    ----------
    power : float
        0.8 unless given. A `width` is met on average, so by about half of all studies, unless a
        power is given for it. A rate's power rises in a sawtooth, and the size is past its dips.
    ratio : float
        Negatives per positive. For areas it is 1 unless given; for a rate, the other group is
        then left empty.
    prevalence : float
        In place of `ratio`: the share of positives among those who will be recruited.
    method : str, optional
        As in `power`. "buderer" is the usual formula for a rate's width, which takes the Wald
        interval and so asks for too few. A simulated size has a Monte Carlo error of about 3%.

    Examples
    --------
    >>> rb.sample_size(0.85, null=0.75)
    SampleSize(n_negative=77, n_positive=77, n_subjects=154, method='binormal')
    Assumes an area of 0.85, and binormal scores with a spread ratio of 1. In 80% of
    studies, the 95% interval excludes 0.75.
    >>> rb.sample_size(0.85, width=0.1).n_positive
    112
    >>> rb.sample_size(0.85, versus=0.8, correlation=0.5).n_positive
    291
    >>> rb.sample_size(sensitivity=0.9, width=0.1, prevalence=0.2).n_subjects
    775
    """
    assumed = truth(auc, sensitivity, specificity, versus, correlation, spread)
    aim = with_goal(assumed, null, width, margin, alpha, alternative)
    target, ratio = _target(aim, power, alpha), _ratio(ratio, prevalence)
    seed = int(options.repeatable_rng(rng).integers(2**63))
    search = Search(aim, target, ratio or 1.0, options.count("replications", replications), seed)

    name = _method(aim, method, mean_width=target is None)
    size = search.size(name)
    if name == "binormal" and not (method or binormal.is_reliable(aim, search.groups(size))):
        name, size = "simulation", search.size("simulation")
    sizes = search.groups(size) if aim.quantity == "auc" else _groups(aim, size, ratio)

    how_often = "On average," if target is None else f"In {100 * target:.6g}% of studies,"
    words = _in_words(aim, name, how_often)
    if prevalence is not None:
        words += f" The prevalence is {prevalence:g}."
    return SampleSize(
        *sizes, sum(sizes), float(size), name, assumptions=words, reference=_REFERENCES[name]
    )
