"""The mean of the curves of a cross-validation's folds (chapter 26)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..data import counting
from ..data.group import Group, Groups
from ..data.study import Study
from ..errors import NoAnswerError
from ..inference.covariance import Influence
from ..inference.pooling import BINS
from ..numerics.arrays import Array, Direction, Value, as_value, both, kept, quiet, running_total
from .derived import DerivedCurve
from .geometry import Point
from .polygon import Polygon, from_steps


@dataclass(frozen=True, eq=False)
class MeanPolygon(Polygon):
    """Heights and areas come from vertical averaging, and cut-offs from threshold averaging."""

    at_one_cutoff: Polygon

    @property
    def by_threshold(self) -> Polygon:
        return self.at_one_cutoff

    @property
    def points(self) -> Point:
        fpr, tpr = self.corners
        return np.full(fpr.shape, np.nan), fpr, tpr

    def rates(self, thresholds: Array) -> tuple[Array, Array]:
        return self.at_one_cutoff.rates(thresholds)

    def meeting(self, targets: Array, axis: int) -> Point:
        return self.at_one_cutoff.meeting(targets, axis)

    def best(self, slope: float, *, may_call_none: bool) -> Point:
        return self.at_one_cutoff.best(slope, may_call_none=may_call_none)

    def regrouped(self, change: Callable[[Groups], list[Groups]]) -> list[Polygon]:
        pairs = zip(super().regrouped(change), self.at_one_cutoff.regrouped(change), strict=True)
        return [MeanPolygon(own.groups, own.direction, other) for own, other in pairs]


@quiet
def _mean_steps(polygons: list[Polygon]) -> tuple[Array, Array]:
    """The runs and rises of the vertical average, found in one sweep from left to right.

    A vertical side of any polygon adds a jump. Any other adds its slope, from its start to its end.
    """
    fpr, tpr = zip(*(polygon.corners for polygon in polygons), strict=True)
    starts = np.concatenate([x[..., :-1] for x in fpr], axis=-1)
    ends = np.concatenate([x[..., 1:] for x in fpr], axis=-1)
    rises = np.concatenate([np.diff(y) for y in tpr], axis=-1) / len(polygons)
    is_upright = ends - starts < 1e-9
    slopes, jumps = np.where(is_upright, 0, rises / (ends - starts)), rises * is_upright

    events = np.concatenate([[starts, slopes, jumps], [ends, -slopes, 0 * jumps]], axis=-1)
    order = events[:1].argsort(axis=-1, kind="stable")
    places, slope_changes, jumps = np.take_along_axis(events, order, axis=-1)
    runs = np.diff(places, prepend=0)
    climbs = runs * np.maximum(running_total(slope_changes)[..., :-1].round(12), 0)
    in_turn = (runs, 0 * runs), (climbs, jumps)
    return both(np.stack(pair, axis=-1).reshape(*runs.shape[:-1], -1) for pair in in_turn)


class FoldedCurve(DerivedCurve):
    """No score is compared with one of another fold, which came from another model.

    Every fold counts the same, whatever its size.
    """

    source = "averaged over folds, after LeDell, Petersen and van der Laan (2015)"

    @classmethod
    def of(cls, study: Study, direction: Direction) -> Self:
        curve = cls(study, direction)
        if lacking := sum(not all(group.size for group in fold.groups) for fold in curve._folds):
            raise NoAnswerError(
                f"{lacking} of the {len(curve._folds)} folds lack one of the classes, and so have "
                "no curve. Use fewer folds, and deal each class out among them (stratified folds)."
            )
        return curve

    def on(self, study: Study) -> Self:
        return super().on(study) if study.shape else self.of(study, self.direction)

    @property
    def name(self) -> str:
        return f"mean curve of {len(self._rows)} folds"

    @kept
    def _rows(self) -> list[tuple[Array, Array]]:
        """For each fold, the places of its rows within each group."""
        folds, is_positive = self.study.covariates["fold"], self.study.is_positive
        own = folds[~is_positive], folds[is_positive]
        return [both(np.flatnonzero(each == fold) for each in own) for fold in np.unique(folds)]

    @kept
    def _folds(self) -> list[Polygon]:
        groups = (both(map(Group.rows, self.study.groups, rows)) for rows in self._rows)
        return [Polygon(pair, self.direction) for pair in groups]

    @property
    def fold_aucs(self) -> Array:
        """Each fold's own area, in the order of the folds' names."""
        return as_value(np.stack([fold.area for fold in self._folds], axis=-1))

    def _for_each_row(self, which: int, of_folds: list[Array]) -> Array:
        values = np.empty((*self.shape, self.study.groups[which].length))
        for rows, own in zip(self._rows, of_folds, strict=True):
            values[..., rows[which]] = own
        return values

    @quiet
    def _weights(self, which: int) -> Array:
        """What a subject counts for, when each fold has the same share of its group."""
        share = self.study.groups[which].size / len(self._folds)
        # A resample may miss all of a fold's class, whose weight then does not matter.
        sizes = (fold.groups[which].size for fold in self._folds)
        weights = [(share / np.where(size > 0, size, 1))[..., None] for size in sizes]
        return self._for_each_row(which, weights)

    @kept
    @quiet
    def geometry(self) -> MeanPolygon:
        groups = self.study.groups
        weighted = both(Group(g.values, g.counts * self._weights(k)) for k, g in enumerate(groups))
        mean = from_steps(_mean_steps(self._folds), groups)
        return MeanPolygon(mean.groups, mean.direction, Polygon(weighted, self.direction))

    @property
    def auc(self) -> Value:
        return as_value(np.mean(self.fold_aucs, axis=-1))

    @property
    def influence(self) -> Influence:
        """Deviations from the mean area, since a small fold's own would hide their spread."""
        placed = [counting.placements(fold.groups, self.direction) for fold in self._folds]
        rows = (self._for_each_row(g, [own[g] for own in placed]) for g in (0, 1))
        return both(self._weights(g) * (values - self.auc) for g, values in enumerate(rows))

    @property
    def dependence(self) -> float:
        """Folds train each other's models, so each two of K are given the correlation 1 / K."""
        return 2 - 1 / len(self._rows)

    def stand_in(self, *, keep_scale: bool) -> Self:
        """Ranks within each fold keep the curve, and let folds on different scales share bins."""
        if keep_scale:
            return self
        scores, folds = self.study.scores, self.study.covariates["fold"]
        ranks = np.empty(scores.length)
        for rows in (np.flatnonzero(folds == fold) for fold in np.unique(folds)):
            tally = scores.rows(rows).tally
            ranks[rows] = tally.running_weight[tally.values.searchsorted(scores.values[rows])]
            ranks[rows] /= tally.size
        return self.on(replace(self.study, scores=replace(scores, values=ranks), levels=None))

    @property
    def bins(self) -> int:
        """Fewer bins for more folds, since a resample holds a row for each bin in each fold."""
        return int(np.clip(2 * BINS // len(self._rows), BINS // 4, BINS))

    @property
    def details(self) -> dict[str, Any]:
        return {"lowest fold": self.fold_aucs.min(), "highest fold": self.fold_aucs.max()}
