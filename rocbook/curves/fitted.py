"""The maximum-likelihood curve of a family."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..data.categories import Levels
from ..data.group import Groups, for_fitting, members_of
from ..data.study import Study
from ..errors import NoAnswerError
from ..families.likelihood import STEP
from ..families.obstacles import Failures
from ..families.separate import Separate
from ..families.specification import Specification
from ..families.unbiased import unbiased_auc
from ..inference import delta, goodness
from ..inference.method import unless_fitted_area
from ..inference.question import ask
from ..numerics.arrays import Array, Direction, Seed, Value, as_value, kept, quiet
from ..results import GoodnessOfFit
from . import summary
from .empirical import EmpiricalCurve
from .estimated import EstimatedCurve
from .model import ParametricCurve


@dataclass(frozen=True, eq=False, repr=False)
class FittedCurve(ParametricCurve, EstimatedCurve):
    """A model curve whose parameters were estimated, made by `fit`.

    Attributes
    ----------
    family : str
    empirical : EmpiricalCurve
        The curve of the scores that were fitted.
    """

    specification: Specification
    working: Array
    study: Study
    direction: Direction
    stopped: Failures = field(default_factory=dict)
    is_fitted = True

    @classmethod
    def estimate(cls, specification: Specification, study: Study, direction: Direction) -> Self:
        specification = specification.facing(direction)
        working, stopped = specification.fit(for_fitting(study.groups))
        if stopped and not study.shape:
            raise NoAnswerError(f"{next(iter(stopped))}.")
        return cls(specification, working, study, direction, stopped)

    def on(self, study: Study) -> Self:
        return self.estimate(self.specification, study, self.direction)

    def with_parameters(self, working: Array) -> Self:
        return type(self)(self.specification, working, self.study, self.direction)

    def members(self, index: Any) -> Self:
        study = self.study.members(index)
        return type(self)(self.specification, self.flat[:, index], study, self.direction)

    @property
    def flat_groups(self) -> Groups:
        """The scores that go with `flat`."""
        return members_of(for_fitting(self.study.groups), slice(None))

    @property
    def levels(self) -> Levels:
        return self.study.levels

    @property
    def empirical(self) -> EmpiricalCurve:
        return EmpiricalCurve(self.study, self.direction)

    def __repr__(self) -> str:
        name = f"{self.family} curve"
        if not self.shape:
            remark = f"\nNote: {self.remarks['both']}" if "both" in self.remarks else ""
            return f"Fitted {name}, {self.direction} is positive: {self._area_in_words()}{remark}"
        reasons = "".join(f"\n  {n} x {reason}" for reason, n in self.failure_reasons.items())
        return f"A batch of fitted {name}s of shape {self.shape}; {self.failures} failed{reasons}"

    @property
    def failures(self) -> int:
        """How many fits of a batch failed. Their results are NaN."""
        return int(np.isnan(self.working).any(axis=0).sum())

    @property
    def failure_reasons(self) -> dict[str, int]:
        """How often each reason stopped a fit of the batch."""
        return {reason: int(members.sum()) for reason, members in self.stopped.items()}

    @property
    @quiet
    def remarks(self) -> dict[str, str]:
        return self.specification.remarks(self.working)

    @kept
    @quiet
    def log_likelihood(self) -> Value:
        """The maximised log-likelihood of both groups together."""
        likelihood = self.specification.likelihood(for_fitting(self.study.groups))
        return as_value(likelihood.total(self.working))

    @property
    def aic(self) -> Value:
        """The criterion of Akaike (1974); see chapter 13.

        A fit at a limit still pays for all its family's parameters. The criterion flatters a
        family with an edge, which `compare_families` allows for.
        """
        free = len(self.working) - self.specification.fixed(self.working).sum(axis=0)
        return as_value(2 * free - 2 * self.log_likelihood)

    @kept
    def unbiased_auc(self) -> Value:
        """The minimum-variance unbiased area, for the exponential, its shifted form and Pareto.

        Chapter 11 derives it, by the theorem of Lehmann and Scheffé (1950).

        >>> curve = rb.roc(negative=[1.1, 1.3, 1.4, 2.5], positive=[1.2, 2.0, 3.1, 6.0])
        >>> fitted = rb.fit(curve, "pareto")
        >>> round(fitted.auc, 3), round(fitted.unbiased_auc, 3)
        (0.785, 0.729)
        """
        groups = self.study.groups
        return as_value(unbiased_auc(self.specification, self.working, groups, self.direction))

    # Shifts of the parameters by one standard error, in independent directions along axis 1.
    @kept
    @quiet
    def error_basis(self) -> Array:
        basis = self.specification.error_basis(self.flat, self.flat_groups)
        return basis.reshape(basis.shape[:2] + self.shape)

    @property
    @quiet
    def standard_error(self) -> Value:
        """The standard error of the area, by the delta method; see chapter 11, and Pepe (2003).

        >>> curve = rb.roc(negative=[1, 2, 6], positive=[4, 8, 12])
        >>> round(rb.fit(curve, "exponential").standard_error, 3)
        0.162
        """
        if obstacle := unless_fitted_area([ask(self)]):
            raise NoAnswerError(f"The delta method {obstacle}. Use confidence_interval.")
        return as_value(delta.standard_error(self))

    @property
    @quiet
    def parameters(self) -> Any:
        """A table of the estimates in the book's notation, with standard errors.

        They come from the observed information: see chapter 11, and Klein and Moeschberger
        (2003). There is none for an edge, for a parameter at a limit, or where clusters make the
        fitted scores dependent. For a batch, the table has one row of estimates per study.

        >>> curve = rb.roc(negative=[1, 2, 6], positive=[4, 8, 12])
        >>> rb.fit(curve, "exponential").parameters.round(2)
                            estimate  standard_error
        group    parameter
        negative theta           3.0            1.73
        positive theta           8.0            4.62
        """
        import pandas as pd

        def reported(working: Array) -> Array:
            return np.array(list(self.specification.report(working).values()))

        labels = self.specification.report(self.working)
        names = pd.MultiIndex.from_tuples(labels, names=["group", "parameter"])
        if self.shape:
            return pd.DataFrame(reported(self.flat).T, columns=names)
        centre, step = self.working[:, None], STEP * self.error_basis
        slopes = (reported(centre + step) - reported(centre - step)) / (2 * STEP)
        errors = np.hypot.reduce(slopes, axis=1)
        shares_pairs = self.study.is_clustered and not isinstance(self.specification, Separate)
        errors[(errors == 0) | self.study.has_repeated_measures | shares_pairs] = np.nan
        return pd.DataFrame({"estimate": reported(self.working), "standard_error": errors}, names)

    def goodness_of_fit(
        self, *, rounded: bool = True, n_resamples: int = 999, rng: Seed = None
    ) -> GoodnessOfFit:
        """Test each group against its fitted distribution; see chapter 13, and Lilliefors (1967).

        The statistic is Kolmogorov and Smirnov's, and its p-value comes from refitting samples
        of the fitted model. They are censored as the data were, and rounded (to the nearest,
        up or down, as the data suggest) wherever the data have ties, unless `rounded` is False.
        Where both apply, it is the rounded score that is taken to have passed its limit.
        A large group is simulated at a smaller size, and its distance scaled to match. From 500
        subjects, a search for a sample's estimates merges neighbouring scores.

        >>> table3 = rb.datasets.load("kaushal_table3")
        >>> curve = rb.roc(table3["transplant"], table3["time"], pos_label="auto")
        >>> rb.fit(curve, "pareto").goodness_of_fit().positive
        FitTest(statistic=0.3502, pvalue<=0.001)
        """
        return goodness.goodness_of_fit(self, rounded, n_resamples, rng)

    def summary(self) -> Any:
        """A table of the fit, always beside its goodness of fit and the empirical area.

        >>> asah = rb.datasets.load("asah")
        >>> table = rb.fit(rb.roc(asah["poor_outcome"], asah["s100b"]), "normal").summary()
        >>> table.loc["fit", "value"]
        'rejected at 5% in both groups'
        """
        return summary.of_fit(self)
