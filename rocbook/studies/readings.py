"""From a column with one row per reading to the ratings of a fully crossed reader study."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data import columns, gate
from ..data.clusters import read_clusters
from ..data.columns import examples
from ..data.group import Group, Groups
from ..errors import NoAnswerError
from ..numerics.arrays import GROUPS, Array, both


@dataclass(frozen=True, eq=False)
class Readings:
    groups: Groups  # each with the axes reader, modality and case
    readers: list[Any]
    modalities: list[Any]
    cases_omitted: int


def _named(name: str, data: Any, numbers: Array) -> tuple[list[Any], Array]:
    """A column's distinct ids, those of omitted rows too, and each kept row's place among them."""
    column = columns.read(name, data)
    numbered = read_clusters(column)
    rows = slice(None) if numbered.missing is None else ~numbered.missing
    known, first = np.unique(numbered.values[rows], return_index=True)
    ids = column.values[rows][first].tolist()
    declared = {name: place for place, name in enumerate(columns.declared_categories(data) or [])}
    order = np.argsort([declared.get(name, 0) for name in ids], kind="stable")
    names = [ids[k].strip() if isinstance(ids[k], str) else ids[k] for k in order]
    return names, order.argsort()[np.searchsorted(known, numbers)]


def _listed(names: list[list[Any]], found: Array) -> str:
    places = np.argwhere(found)[:4]
    named = (tuple(ids[k] for ids, k in zip(names, place, strict=True)) for place in places)
    return f"as (reader, modality, case): {examples(named)}"


def _complete_cases(names: list[list[Any]], counts: Array, omit: bool) -> Array:
    if (counts > 1).any():
        raise ValueError(
            f"Some readings occur more than once, {_listed(names, counts > 1)}. Keep one rating "
            "for each, give every case its own id, and name the modalities with modality."
        )
    complete = counts.min(axis=(0, 1)) > 0
    gaps = (
        f"{np.count_nonzero(counts == 0)} reading(s) are missing, {_listed(names, counts == 0)}. "
        "The design must be fully crossed: every reader rates every case in every modality."
    )
    if not complete.any():
        raise NoAnswerError(
            f"{gaps} No case is complete, as in a split-plot or nested design. Analyse a block of "
            "readers who share their cases, or use R's MRMCaov."
        )
    if not complete.all() and not omit:
        raise ValueError(f"{gaps} Supply them, or leave those cases out with nan_policy='omit'.")
    return complete


def read(truth: Any, rating: Any, ids: dict[str, Any], pos_label: Any, omit: bool) -> Readings:
    """`ids` has the columns reader, modality and case, in that order."""
    extra = {name: (data, read_clusters) for name, data in ids.items()}
    study = gate.from_labels({"truth": truth, "rating": rating}, pos_label, omit, extra=extra)
    found = [_named(name, data, study.covariates[name]) for name, data in ids.items()]
    names, places = [each[0] for each in found], tuple(each[1] for each in found)
    shape = tuple(map(len, names))
    if np.prod(shape, dtype=float) > max(10**7, 100 * len(places[0])):
        raise NoAnswerError(
            f"{shape[0]} readers, {shape[1]} modalities and {shape[2]} cases need far more rows "
            f"than {len(places[0])} to be fully crossed. Check which column is which."
        )

    is_positive = np.isin(np.arange(shape[2]), places[2][study.is_positive])
    if (mixed := np.unique(places[2][is_positive[places[2]] != study.is_positive])).size:
        raise ValueError(
            f"truth differs between the readings of case {examples(names[2][k] for k in mixed)}. "
            "Correct it; if each group numbers its cases from 1, give every case its own id."
        )

    counts, ratings = np.zeros(shape, int), np.zeros(shape, study.scores.values.dtype)
    np.add.at(counts, places, 1)
    ratings[places] = study.scores.values
    complete = _complete_cases(names, counts, omit)
    groups = both(Group(ratings[..., complete & (is_positive == side)]) for side in (False, True))
    for name, group in zip(GROUPS, groups, strict=True):
        if group.length < 2:
            raise NoAnswerError(
                f"The {name} group has {group.length} complete case(s), which shows nothing of "
                "the variation between cases. Each group needs at least two."
            )
    return Readings(groups, names[0], names[1], int(np.count_nonzero(~complete)))
