"""Studies that were sampled within strata, and not class by class (chapter 27).

What was drawn is a *unit*: a cluster of one stratum, or else a subject.
"""

from dataclasses import dataclass

import numpy as np

from ..errors import NoAnswerError
from ..numerics.arrays import Array, Value, kept, sum_by
from ..numerics.ranks import distinct_rows
from .group import Group


@dataclass(frozen=True, eq=False)
class Units:
    rows: Group
    strata_of_rows: Array

    @kept
    def _layout(self) -> tuple[Array, Array, Array]:
        """Each row's unit, and each unit's stratum and number of copies."""
        scores, strata = self.rows, self.strata_of_rows
        if scores.clusters is None:
            return np.arange(scores.length), strata, scores.counts
        examples, units = distinct_rows([strata, scores.clusters])
        return units, strata[examples], 1.0 * (sum_by(units, scores.counts) > 0)

    def totals(self, values: Array) -> Array:
        """From a value for each subject to one for each unit."""
        if self.rows.clusters is None:
            return values
        return sum_by(self._layout[0], values * self.rows.counts)

    def to_subjects(self, times_drawn: Array) -> Array:
        """From how often each unit was drawn, to how often each row's subjects were."""
        if self.rows.clusters is None:
            return times_drawn
        return times_drawn[..., self._layout[0]] * self.rows.counts

    @kept
    def strata(self) -> list[Group]:
        """For each stratum, a group whose values are the positions of its units."""
        _, strata, copies = self._layout
        order = np.argsort(strata, kind="stable")
        order = order[copies[order] > 0]
        parts = np.split(order, np.flatnonzero(np.diff(strata[order])) + 1)
        groups = [Group(part, copies[part]) for part in parts]
        if lonely := sum(group.size < 2 for group in groups):
            where = f"{lonely} of the {len(groups)} strata" if len(groups) > 1 else "The study"
            raise NoAnswerError(
                f"{where} had only one subject or cluster drawn, which shows nothing of the "
                "variation between them. Merge any such stratum with a similar one."
            )
        return groups

    @property
    def count(self) -> int:
        return len(self._layout[2])

    @property
    def degrees_of_freedom(self) -> float:
        return sum(stratum.size - 1 for stratum in self.strata)

    def typical_weight(self, weights: Array) -> Value:
        """The units' mean weight, when each counts by its weight: sum(w^2) / sum(w).

        The total weight over this is Kish's effective size.
        """
        totals, copies = self.totals(weights), self._layout[2]
        return (copies * totals**2).sum(axis=-1) / (copies * totals).sum(axis=-1)
