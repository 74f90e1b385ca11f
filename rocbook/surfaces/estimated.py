"""What empirical and fitted surfaces share: they come from data, and so have sampling error."""

from abc import ABC, abstractmethod
from typing import Any, Self

from ..curves import summary
from ..data.columns import examples
from ..data.counting import as_count
from ..data.group import Group
from ..errors import NoAnswerError
from ..inference.covariance import covariance
from ..numerics.arrays import Array
from ..results import Interval
from .stages import PAIRS, Stages


class EstimatedSurface(ABC):
    """An empirical or a fitted surface, which `compare` takes."""

    stages: Stages

    # The same estimator, run on another study.
    @abstractmethod
    def on(self, stages: Stages) -> Self: ...

    # For each class, each row's influence on the volume.
    @property
    @abstractmethod
    def influence(self) -> list[Array]: ...

    # The volume's `variance` and its `limits(tail)`, and what to cite for them.
    @property
    @abstractmethod
    def uncertainty(self) -> tuple[Any, str]: ...

    @abstractmethod
    def confidence_interval(
        self, level: float = 0.95, *, method: str | None = None
    ) -> Interval: ...

    @property
    def groups(self) -> list[Group]:
        return self.stages.groups

    @property
    def standard_error(self) -> float:
        """The standard error of the volume; see chapter 31.

        It comes from the placement values, as DeLong and others (1988) find an area's, or for a
        fit from the delta method (Xiong and others 2006).

        >>> data = rb.datasets.load("ovarian")
        >>> round(rb.surface(data["stage"], data["ca125"], order=[0, 1, 2]).standard_error, 4)
        0.0377
        """
        return float(self.variance**0.5)

    @property
    def variance(self) -> float:
        return self.uncertainty[0].variance

    def covariance(self, *others: Self) -> tuple[Array, list[Array]]:
        """Of this volume and those of paired surfaces, with each class's own part of it."""
        self.stages.study.require_whole_weights("A standard error or an interval")
        for label, group in zip(self.stages.order, self.groups, strict=True):
            if group.units < 2:
                raise NoAnswerError(
                    f"Class {examples([label])} has one subject or one cluster, which shows "
                    "nothing of its spread. Each class needs at least two."
                )
        return covariance(self.groups, [s.influence for s in (self, *others)])

    def further_rows(self) -> dict[str, Any]:
        return {}

    def summary(self) -> Any:
        """A table of the volume, its interval, the pairwise areas and Youden's two cut-offs.

        A fit's table also has the empirical volume, and each class's goodness of fit.

        >>> data = rb.datasets.load("ovarian")
        >>> table = rb.surface(data["stage"], data["ca125"], order=[0, 1, 2]).summary()
        >>> round(table.loc["volume", "value"], 3)
        0.566
        """
        return summary.table(_summary_rows(self) | self.further_rows())


def _summary_rows(surface: Any) -> summary.Rows:
    order, best = surface.order, surface.youden()
    rows: summary.Rows = {"direction": surface.direction}
    rows |= {f"n, class {k}": as_count(g.size) for k, g in zip(order, surface.groups, strict=True)}
    rows |= summary.study_rows(surface.stages.study) | {"volume": surface.volume}
    rows |= summary.interval_rows(surface)
    for (a, b), curve in zip(PAIRS, surface.curves, strict=True):
        rows[f"AUC, {order[b]} against {order[a]}"] = curve.auc
    rows["Youden's index"] = best.index
    rows |= dict(zip(("first threshold", "second threshold"), best.thresholds, strict=True))
    return rows | {f"true rate, class {k}": rate for k, rate in zip(order, best.rates, strict=True)}
