"""Studies in which several readers rate the same cases, in one or more modalities."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from ..data import columns, options
from ..errors import NoAnswerError
from ..inference import omnibus
from ..numerics.arrays import Direction
from ..results import Result
from . import readings
from .planning import Power, SampleSize
from .planning.search import whole
from .reader_panel import Panel, analyse, components
from .reader_planning import Forecast

_MODEL = {
    True: "Obuchowski and Rockette (1995), with the degrees of freedom of Hillis (2007)",
    False: "Obuchowski and Rockette (1995), for fixed readers",
}
_COVARIANCES = {
    "delong": "DeLong, DeLong and Clarke-Pearson (1988)",
    "jackknife": "the jackknife (Efron and Tibshirani 1993)",
}
_LIMITS = (
    "on the logit scale (Pepe 2003) with at least the variance of one misplaced case (chapter 32), "
    "or near 0 or 1 by the bound of Birnbaum and Klose (1957)"
)


@dataclass(frozen=True, eq=False, repr=False)
class ReaderStudy(Result):
    """The test that the modalities' mean areas are equal, and the tables behind it.

    `statistic` is F, with a pair of `degrees_of_freedom`; the second is infinite for fixed
    readers. With one modality there is no test, and they are NaN. `areas` has a row for each
    modality and a column for each reader. `means` has each modality's mean area with its limits.
    `differences` has a row for each two modalities (first minus second), from those two alone,
    with unadjusted limits and `pvalue`, and Holm's adjusted p-value, `holm`. `components` holds
    the estimates of the model's variances and covariances, and `reference` what to cite.
    """

    statistic: float
    degrees_of_freedom: tuple[float, float]
    pvalue: float
    method: str
    n_readers: int
    n_negative: int
    n_positive: int
    cases_omitted: int
    level: float
    reference: str
    areas: Any = field(compare=False)
    means: Any = field(compare=False)
    differences: Any = field(compare=False)
    components: Any = field(compare=False)
    _pilot: Panel | None = field(compare=False)

    def __repr__(self) -> str:
        omitted = f"; {self.cases_omitted} incomplete omitted" if self.cases_omitted else ""
        lines = [
            f"Readers: {self.n_readers}. Cases: {self.n_negative} negative, {self.n_positive} "
            f"positive{omitted}",
            f"Method: {self.method}; {100 * self.level:g}% intervals",
        ]
        limits = "{:.4f} ({:.4f} to {:.4f})".format
        for name, *row in self.means.iloc[:, :3].itertuples():
            lines.append(f"{name}: mean area {limits(*row)}")
        for (first, second), *row in self.differences.iloc[:, :3].itertuples():
            lines.append(f"{first} minus {second}: {limits(*row)}")
        if self._pilot is not None:
            freedom = "{:g}, {:.1f}".format(*self.degrees_of_freedom)
            lines.append(f"F({freedom}) = {self.statistic:.3f}, p = {self.pvalue:.3g}")
        return "\n".join(lines)

    def _forecast(self, difference: float, n_readers: int, alpha: float) -> Forecast:
        if self._pilot is None:
            raise NoAnswerError("A pilot needs two modalities to show how a difference varies.")
        if options.between("difference", difference, -1, 1) == 0:
            raise ValueError("difference must not be zero: give the gap in area worth detecting.")
        n_readers = options.count("n_readers", n_readers, 2 if self._pilot.is_random else 1)
        if self.n_readers == 1 < n_readers:
            raise NoAnswerError(
                "A pilot with one reader does not show how readers' errors covary, so it can plan "
                "only for n_readers=1."
            )
        sizes, alpha = (self.n_negative, self.n_positive), options.between("alpha", alpha)
        return Forecast(self._pilot, sizes, difference, n_readers, alpha)

    def power(
        self,
        difference: float,
        *,
        n_readers: int,
        n_negative: int,
        n_positive: int,
        alpha: float = 0.05,
    ) -> Power:
        """The power of a new study of two modalities, with this one as its pilot.

        See chapter 32, and Hillis, Obuchowski and Berbaum (2011). The new study's readers are
        random or fixed as this one's are. A pilot's pairs of modalities are pooled.

        Parameters
        ----------
        difference : float
            The true difference between the two mean areas.
        n_readers, n_negative, n_positive : int
            The size of the new study.
        alpha : float
            The level of the two-sided test.

        Examples
        --------
        >>> mri = rb.datasets.load("van_dyke")
        >>> pilot = rb.readers(mri["truth"], mri["rating"], **mri[["reader", "modality", "case"]])
        >>> round(pilot.power(0.05, n_readers=8, n_negative=69, n_positive=45).power, 2)
        0.75
        """
        forecast = self._forecast(difference, n_readers, alpha)
        power = forecast.power(
            options.count("n_negative", n_negative, 2), options.count("n_positive", n_positive, 2)
        )
        return Power(power, 0.0, **forecast.notes())

    def sample_size(
        self,
        difference: float,
        *,
        n_readers: int,
        power: float = 0.8,
        ratio: float | None = None,
        alpha: float = 0.05,
    ) -> SampleSize:
        """The cases that `n_readers` readers need for this `power`, with this study as the pilot.

        See chapter 32, and Hillis, Obuchowski and Berbaum (2011). `ratio` is the number of
        negatives per positive, by default the pilot's. The other arguments are those of `power`.

        Examples
        --------
        >>> mri = rb.datasets.load("van_dyke")
        >>> pilot = rb.readers(mri["truth"], mri["rating"], **mri[["reader", "modality", "case"]])
        >>> plan = pilot.sample_size(0.05, n_readers=8)
        >>> plan.n_negative, plan.n_positive
        (81, 53)
        """
        forecast = self._forecast(difference, n_readers, alpha)
        ratio = self.n_negative / self.n_positive if ratio is None else ratio
        ratio = options.between("ratio", ratio, 0, np.inf)
        unrounded = forecast.positives(options.between("power", power, alpha, 1), ratio)
        sizes = max(2, whole(unrounded * ratio)), whole(unrounded)
        return SampleSize(*sizes, sum(sizes), unrounded, **forecast.notes())


def _tables(
    data: readings.Readings, areas: Any, modalities: Panel, differences: Panel, level: float
) -> tuple[Any, Any, Any]:
    import pandas as pd

    names = pd.Index(data.modalities, name="modality", tupleize_cols=False)
    panel = pd.Index(data.readers, name="reader", tupleize_cols=False)
    pairs = pd.MultiIndex.from_tuples(list(combinations(names, 2)), names=["first", "second"])
    mean = modalities.area((data.groups[0].length, data.groups[1].length))
    means = [mean.auc, *mean.limits((1 - level) / 2), np.sqrt(modalities.variance)]
    means += [mean.freedom]
    gaps = [differences.mean, *differences.difference_limits(level), np.sqrt(differences.variance)]
    gaps += [differences.freedom, differences.pvalue, omnibus.holm(differences.pvalue)]
    errors = ["low", "high", "standard_error", "degrees_of_freedom"]
    return (
        pd.DataFrame(areas.T, names, panel),
        pd.DataFrame(np.transpose(means), names, ["estimate", *errors]),
        pd.DataFrame(np.transpose(gaps), pairs, ["difference", *errors, "pvalue", "holm"]),
    )


def readers(
    truth: Any,
    rating: Any,
    *,
    reader: Any,
    case: Any,
    modality: Any = None,
    random_readers: bool = True,
    covariance: str = "delong",
    level: float = 0.95,
    pos_label: Any = None,
    direction: Direction = "higher",
    nan_policy: str = "raise",
) -> ReaderStudy:
    """Compare the readers' mean empirical area between modalities; see chapter 32.

    This is the multi-reader multi-case analysis of Obuchowski and Rockette (1995), with the degrees
    of freedom of Hillis (2007). Every reader must rate every case once in every modality, and cases
    must be independent. With fewer than five random readers, or only a few cases that are ever
    misread, it rejects too often. A mean area's interval is on the logit scale, and allows for one
    case that would fool every reader.

    Parameters
    ----------
    truth, rating : column
        One row per reading, read as `y_true` and `y_score` are in `roc`.
    reader, case : column
        Who made the reading, and of which case.
    modality : column, optional
        How the case was shown. Leave it out for the mean area of a single modality. Modalities
        come in the order of their names, or in that of a categorical column's categories.
    random_readers : bool
        Whether conclusions are to hold for the population of readers, or only for these.
    covariance : {"delong", "jackknife"}
        How the areas' covariances over samples of cases are estimated.
    level : float
        Of the intervals.
    pos_label, direction
        As in `roc`.
    nan_policy : {"raise", "omit"}
        Whether a missing reading is an error, or its case is left out for all, and counted.

    Examples
    --------
    >>> mri = rb.datasets.load("van_dyke")
    >>> rb.readers(
    ...     mri["truth"], mri["rating"],
    ...     reader=mri["reader"], modality=mri["modality"], case=mri["case"],
    ... )
    Readers: 5. Cases: 69 negative, 45 positive
    Method: random readers, delong; 95% intervals
    1: mean area 0.8970 (0.8004 to 0.9498)
    2: mean area 0.9408 (0.8731 to 0.9735)
    1 minus 2: -0.0438 (-0.0879 to 0.0003)
    F(1, 15.1) = 4.485, p = 0.0512
    """
    import pandas as pd

    is_random = options.flag("random_readers", random_readers)
    jackknife = options.choice("covariance", covariance, _COVARIANCES) == "jackknife"
    omit = options.omits(nan_policy)
    level, direction = options.between("level", level), options.direction(direction)
    if modality is None:
        modality = np.full(len(columns.read("truth", truth)), "all")
    ids = {"reader": reader, "modality": modality, "case": case}
    data = readings.read(truth, rating, ids, pos_label, omit)
    if is_random and len(data.readers) < 2:
        raise NoAnswerError(
            "One reader shows nothing of the variation between readers. For conclusions about "
            "this reader alone, pass random_readers=False."
        )

    areas, modalities, differences = analyse(data.groups, direction, is_random, jackknife)
    pairs = combinations(data.modalities, 2)
    for pair, statistic in zip(pairs, differences.statistic, strict=True):
        if np.isnan(statistic):
            raise NoAnswerError(
                f"The difference between the modalities {pair[0]!r} and {pair[1]!r} has a variance "
                "of zero, as when ratings are identical or always perfect, so it has no test. "
                "Pass one modality at a time for its mean area."
            )
    test: tuple[float, tuple[float, float], float] = np.nan, (np.nan, np.nan), np.nan
    pilot, contrasts = None, len(data.modalities) - 1
    if contrasts:
        pilot, pooled = differences.pooled(), differences.pooled(contrasts)
        test = float(pooled.statistic), (contrasts, float(pooled.freedom)), float(pooled.pvalue)
    has_components = contrasts and len(data.readers) > 1
    return ReaderStudy(
        *test,
        f"{'random' if is_random else 'fixed'} readers, {covariance}",
        len(data.readers),
        data.groups[0].length,
        data.groups[1].length,
        data.cases_omitted,
        level,
        f"{_MODEL[is_random]}; covariances by {_COVARIANCES[covariance]}; mean areas {_LIMITS}",
        *_tables(data, areas, modalities, differences, level),
        pd.Series(components(modalities, differences) if has_components else {}, dtype=float),
        pilot,
    )
