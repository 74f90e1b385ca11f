"""A study: a table with one row for each subject, or for each count of like subjects."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..errors import NoAnswerError
from ..numerics.arrays import GROUPS, Array, Shape, Value, both, kept
from ..numerics.blocks import map_long
from .columns import examples
from .group import Group, Groups
from .units import Units


@dataclass(frozen=True, eq=False)
class Study:
    """Everything that is known of each row. Every estimator is a function of a study.

    A batch of studies shares its classes, and differs in its scores or in its weights.
    """

    scores: Group  # of both classes, with their weights, censoring and clusters
    is_positive: Array
    covariates: Mapping[str, Array] = field(default_factory=dict)  # and time, fold, strata, ...
    levels: tuple[Any, ...] | None = None  # the ordered categories for which the scores stand
    is_sorted: bool = False  # by class, and within each class by score

    # Who the rows are: their positions in the input (None while nothing has moved), and the
    # input's pandas index, or one for each class if the classes came apart.
    positions: Array | None = None
    indexes: tuple[Any, ...] = ()
    rows_dropped: int = 0
    omitted: Mapping[str, float] = field(default_factory=dict)  # subjects with a missing entry

    @classmethod
    def of_groups(
        cls, negative: Group, positive: Group, levels: tuple[Any, ...] | None = None
    ) -> "Study":
        is_positive = np.repeat([False, True], [negative.length, positive.length])
        is_sorted = negative.is_sorted and positive.is_sorted
        return cls(Group.joined(negative, positive), is_positive, {}, levels, is_sorted)

    @property
    def shape(self) -> Shape:
        return self.scores.shape

    @property
    def is_censored(self) -> bool:
        return any(group.censoring is not None for group in self.groups)

    @property
    def is_clustered(self) -> bool:
        return self.scores.clusters is not None

    @property
    def has_strata(self) -> bool:
        """Whether the rows were sampled within strata, perhaps one, and not class by class."""
        return "strata" in self.covariates

    @kept
    def sampled_units(self) -> Units:
        """What was drawn within those strata."""
        return Units(self.scores, self.covariates["strata"])

    @property
    def has_repeated_measures(self) -> bool:
        """Whether some cluster has two subjects in one class; matched pairs have not."""
        return self.is_clustered and any(group.units < group.size for group in self.groups)

    @kept
    def groups(self) -> Groups:
        """The rows of each class. A group keeps its sorted order and its tally once asked."""
        negatives = len(self.is_positive) - np.count_nonzero(self.is_positive)
        if self.is_positive[negatives:].all():
            parts = slice(negatives), slice(negatives, None)
            groups = [self.scores.rows(part, is_sorted=self.is_sorted) for part in parts]
        else:
            masks = ~self.is_positive, self.is_positive
            groups = map_long(lambda m: self.scores.rows(m.nonzero()[0]), masks, len(masks[0]))
        return both(
            g if g.censoring is None or g.censoring.any() else replace(g, censoring=None)
            for g in groups
        )

    @property
    def units(self) -> tuple[Value, Value]:
        """The number of independent units in each class: clusters, or else subjects."""
        for name, group in zip(GROUPS, self.groups, strict=True):
            if self.is_clustered and group.units < 2:
                raise NoAnswerError(
                    f"All {name} subjects are in one cluster, which shows nothing of the "
                    "variation between clusters. Each group needs at least two."
                )
        return self.groups[0].units, self.groups[1].units

    @property
    def input_positions(self) -> Array:
        return np.arange(len(self.is_positive)) if self.positions is None else self.positions

    def rows(self, chosen: Array) -> "Study":
        return replace(
            self,
            scores=self.scores.rows(chosen),
            is_positive=self.is_positive[chosen],
            covariates={name: column[chosen] for name, column in self.covariates.items()},
            is_sorted=False,
            positions=self.input_positions[chosen],
            rows_dropped=self.rows_dropped + len(self.is_positive) - len(chosen),
        )

    def keeping(self, complete: Array | None, unlabelled: Array | None = None) -> "Study":
        """The complete rows, with a count of the others."""
        if complete is None:
            return self
        labelled = np.True_ if unlabelled is None else ~unlabelled
        lost = {
            "negative": ~complete & labelled & ~self.is_positive,
            "positive": ~complete & self.is_positive,
        }
        if unlabelled is not None:
            lost["unlabelled"] = unlabelled
        counts = {name: float(self.scores.counts[rows].sum()) for name, rows in lost.items()}
        omitted = {name: int(n) if n.is_integer() else n for name, n in counts.items()}
        return replace(self.rows(np.flatnonzero(complete)), omitted=omitted)

    @property
    def omitted_in_all(self) -> dict[str, float]:
        """`omitted`, where `is_positive` is not the classes that a reader will have in mind."""
        return {"subjects": sum(self.omitted.values())} if self.omitted else {}

    def reweighted(self, weights: Array) -> "Study":
        """A batch of resamples: each row of `weights` says how often each subject was drawn."""
        return replace(self, scores=replace(self.scores, weights=weights, clusters=None))

    def members(self, index: Any) -> "Study":
        """Part of the flattened batch."""
        return replace(self, scores=self.scores.members(index))

    def require_whole_weights(self, purpose: str) -> None:
        weights = self.scores.weights
        if weights is not None and weights.dtype.kind == "f":
            fractional = weights[weights != np.rint(weights)]
            if fractional.size:
                raise NoAnswerError(
                    f"{purpose} needs whole numbers in sample_weight, because a weight counts "
                    f"subjects; got {examples(fractional)}. Do not round them: if they are "
                    "inverse chances of selection, as in a survey, pass them as sampling_weight."
                )
