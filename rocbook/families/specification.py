"""A specification says which models a fit may choose from, and how it chooses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..data.group import Group, Groups, members_of
from ..numerics import blocks
from ..numerics.arrays import Array, Direction, Value, quiet
from ..numerics.progress import progress
from .likelihood import Likelihood
from .obstacles import Failures
from .populations import Populations


class Specification(ABC):
    """Parameters are one array, `working`, with the batch's axes after the first."""

    name: str
    edges: Mapping[int, int] = {}  # for each group whose support has an edge, that parameter's row
    has_normal_limit = True  # whether the estimates are asymptotically normal

    def for_data(self, groups: Groups) -> "Specification":
        """The specification with whatever it takes from the data before the fit."""
        return self

    def facing(self, direction: Direction) -> "Specification":
        """The specification for this direction. Most hold the curves of both."""
        return self

    @abstractmethod
    def estimate(self, groups: Groups, members: int) -> tuple[Array, Failures]:
        """The fits of a flat batch. A member that fails has NaN for every parameter."""

    @abstractmethod
    def populations(self, working: Array) -> Populations: ...

    @abstractmethod
    def distribution(self, working: Array, group: int) -> Any:
        """One group's scipy distribution."""

    @abstractmethod
    def report(self, working: Array) -> dict[tuple[str, str], Value]:
        """The parameters in the book's notation, by group and name."""

    def fixed(self, working: Array) -> Array:
        """The parameters that are held fixed to identify the model, and are not estimated."""
        return np.zeros(working.shape, bool)

    def remarks(self, working: Array) -> dict[str, str]:
        """What a reader of one fit's summary must know, by group."""
        return {}

    def is_perfect(self, working: Array) -> Value:
        """Whether the fit is the perfect curve, all of whose samples are perfect too."""
        return False

    def is_explicit(self, groups: Groups) -> bool:
        """Whether the estimates need no search."""
        return False

    def likelihood(self, groups: Sequence[Group]) -> Likelihood:
        return Likelihood(
            lambda working: self.populations(working).log_likelihood_terms, tuple(groups)
        )

    def error_basis(self, working: Array, groups: Sequence[Group]) -> Array:
        """A square root B of the estimates' covariance, B B', for each member of a flat batch.

        Each column, along axis 1, moves the parameters by one standard error.
        """
        return self.likelihood(groups).error_basis(working, self.fixed(working))

    @quiet
    def fit(self, groups: Groups) -> tuple[Array, Failures]:
        """`estimate` for a batch of any shape and size."""
        shape, members = groups[0].shape, int(np.prod(groups[0].shape))
        estimates: list[Array] = []
        failures: Failures = {}
        parts = blocks.block_slices(members, groups[0].length + groups[1].length)
        for part in progress(parts, len(parts)):
            working, stopped = self.estimate(members_of(groups, part), part.stop - part.start)
            estimates.append(working)
            for reason, failed in stopped.items():
                failures.setdefault(reason, np.zeros(members, bool))[part] = failed
        return np.hstack(estimates).reshape(-1, *shape), failures
