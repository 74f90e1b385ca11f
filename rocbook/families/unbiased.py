"""The minimum-variance unbiased area of the exponential families."""

import numpy as np

from ..data.group import Groups
from ..numerics import quadrature
from ..numerics.arrays import Array, Direction, Value, quiet
from .exponential import Exponential, ShiftedExponential
from .lomax import LomaxLaw
from .separate import Separate
from .specification import Specification


def _share_of(total: Value, parts: Value) -> LomaxLaw:
    """The law of one of `parts` exponential scores, given their total."""
    return LomaxLaw(total / (parts - 1), -1 / (parts - 1))


def _chance_below(first: LomaxLaw, second: LomaxLaw) -> Array:
    batch = np.shape(first.scale * second.scale)
    return quadrature.area(first.tail("higher"), second.tail("higher"), 0, 1, batch)


@quiet
def unbiased_auc(
    specification: Specification, working: Array, groups: Groups, direction: Direction
) -> Value:
    """Rao-Blackwell: the chance that one pair is in order, given the sufficient statistics."""
    family = specification.families[0] if isinstance(specification, Separate) else None
    suitable = isinstance(family, Exponential | ShiftedExponential)
    if family is None or not suitable or specification.name != family.name:
        raise ValueError(
            "unbiased_auc exists when both groups are exponential, shifted_exponential or pareto, "
            f"not for {specification.name}. The empirical curve's auc is unbiased for any family."
        )
    if any(group.censoring is not None or group.clusters is not None for group in groups):
        raise ValueError("unbiased_auc needs independent scores: no censoring and no clusters.")
    if min(np.min(group.size) for group in groups) < 3:
        raise ValueError("unbiased_auc needs at least three scores in each group.")
    estimates = [family.from_working(part) for part in np.split(working, 2)]
    sizes = [group.size for group in groups]
    if isinstance(family, ShiftedExponential):
        totals = [sizes[g] * family.mean_excess(estimates[g][1]) for g in (0, 1)]
        higher = _with_edges(family.excess(estimates[1][0], estimates[0][0]), totals, sizes)
    else:
        higher = _chance_below(*(_share_of(sizes[g] * estimates[g][0], sizes[g]) for g in (0, 1)))
    return higher if direction == "higher" else 1 - higher


def _with_edges(lead: Value, totals: list[Value], sizes: list[Value]) -> Value:
    """A score is its group's minimum with chance 1/n, or else that plus a share of the total."""
    # The early group has the lower minimum. An upset is a pair in which its score is the higher.
    early_total, late_total = (np.where(lead >= 0, totals[g], totals[1 - g]) for g in (0, 1))
    early: Value = np.where(lead >= 0, sizes[0], sizes[1])
    late = sizes[0] + sizes[1] - early
    catches_up = (1 - 1 / early) * _share_of(early_total, early - 1).sf(np.abs(lead))
    remainder = np.where(catches_up > 0, early_total - np.abs(lead), late_total)
    overtakes = _chance_below(_share_of(late_total, late - 1), _share_of(remainder, early - 1))
    upset = catches_up * (1 / late + (1 - 1 / late) * overtakes) + (lead == 0) / (2 * early * late)
    return np.where(lead >= 0, 1 - upset, upset)
