"""One family for each group, with no parameter in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data.group import LEFT, Group, Groups
from ..errors import NoAnswerError
from ..numerics.arrays import GROUPS, Array, Shape, Value
from .family import Family, PivotalFamily
from .likelihood import NO_MAXIMUM
from .obstacles import Failures, screen
from .parameters import Parameters
from .populations import Populations
from .specification import Specification


class Separate(Specification):
    """The groups' parameters follow one another. A curve has two groups, and a surface three."""

    def __init__(self, *families: Family) -> None:
        self.families = families
        self.name = " / ".join(dict.fromkeys(family.name for family in families))
        self._first_rows = np.cumsum([0, *(len(family.parameters) for family in families)]).tolist()
        self.edges = {g: self._first_rows[g] for g, own in enumerate(families) if own.has_edge}

    def _rows(self, group: int) -> slice:
        return slice(*self._first_rows[group : group + 2])

    def natural(self, working: Array, group: int) -> Parameters:
        return self.families[group].from_working(working[self._rows(group)])

    def estimate(self, groups: Groups, members: int) -> tuple[Array, Failures]:
        estimates: list[Array] = []
        failures: Failures = {}
        for name, family, group in zip(GROUPS, self.families, groups, strict=True):
            label = f"The {family.name} family cannot be fitted to the {name} group"
            if family.has_edge and group.is_censored(LEFT):
                raise NoAnswerError(
                    f"{label}: left censoring hides the smallest score, which estimates its "
                    "edge. Choose a family without one, such as lognormal."
                )
            usable, stopped = screen(family.obstacles(group), members, label)
            estimates.append(family.estimate(group, usable))
            if (lost := usable & np.isnan(estimates[-1]).any(axis=0)).any():
                stopped[f"{label}: {NO_MAXIMUM}"] = lost
            failures |= stopped
        working = np.concatenate(estimates)
        return np.where(np.isnan(working).any(axis=0), np.nan, working), failures

    def populations(self, working: Array) -> Populations:
        laws: Any = (own.law(*self.natural(working, g)) for g, own in enumerate(self.families))
        return Populations(tuple(laws), working.shape[1:])

    def distribution(self, working: Array, group: int) -> Any:
        return self.families[group].distribution(*self.natural(working, group))

    def report(self, working: Array) -> dict[tuple[str, str], Value]:
        return {
            (GROUPS[group], name): value
            for group, family in enumerate(self.families)
            for name, value in family.report(*self.natural(working, group)).items()
        }

    def remarks(self, working: Array) -> dict[str, str]:
        return {
            GROUPS[group]: remark
            for group, family in enumerate(self.families)
            if (remark := family.remark(*self.natural(working, group)))
        }

    def is_explicit(self, groups: Groups) -> bool:
        pairs = zip(self.families, groups, strict=True)
        return all(family.solve(group) is not None for family, group in pairs)

    def error_basis(self, working: Array, groups: Sequence[Group]) -> Array:
        """An edge counts as fixed: the likelihood has a cliff there, not a curvature."""
        basis = np.zeros((len(working), *working.shape))
        for which, (family, group) in enumerate(zip(self.families, groups, strict=True)):
            rows = self._rows(which)
            is_edge = np.zeros(working[rows].shape, bool)
            is_edge[0] = family.has_edge
            block = family.likelihood(group).error_basis(working[rows], is_edge)
            basis[rows, rows.start : rows.start + block.shape[1]] = block
        return basis

    def has_pivots(self, groups: Sequence[Group]) -> bool:
        pairs = zip(self.families, groups, strict=True)
        return all(
            isinstance(family, PivotalFamily) and family.has_pivots(g) for family, g in pairs
        )

    def pivots(
        self, working: Array, groups: Sequence[Group], shape: Shape, rng: np.random.Generator
    ) -> Array:
        """Parameters that could have given these estimates, one set for each drawn pivot."""
        drawn = []
        for which, family in enumerate(self.families):
            assert isinstance(family, PivotalFamily)
            estimates = self.natural(working, which)
            drawn.append(family.to_working(family.pivots(groups[which], estimates, shape, rng)))
        return np.concatenate(drawn)
