"""A study of three ordered classes, and the two-class studies within it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..data import columns, gate
from ..data.columns import examples, meaning
from ..data.group import Group
from ..data.join import join
from ..data.study import Study
from ..errors import NoAnswerError
from ..numerics.arrays import Array, kept

PAIRS = (0, 1), (1, 2), (0, 2)


def _places(y_true: Any, order: Any) -> Array:
    """Each row's place in `order`, or -1 where its label is missing."""
    wanted = [meaning(label) for label in columns.read("order", order).values.tolist()]
    if len(wanted) != 3 or len(set(wanted) - {None}) != 3:
        raise ValueError(f"order must list three different labels; got {examples(order, 5)}.")
    entries, codes = columns.distinct(columns.read("y_true", y_true))
    meanings = [meaning(entry) for entry in entries]
    if others := [e for e, m in zip(entries, meanings, strict=True) if m not in (*wanted, None)]:
        raise ValueError(
            f"y_true holds {examples(others)}, which order does not list. Correct, merge or drop "
            "those rows. The call is surface(y_true, y_score, order=[first, middle, last])."
        )
    if absent := [label for label, m in zip(order, wanted, strict=True) if m not in meanings]:
        raise ValueError(f"y_true never holds {examples(absent)}. For two classes, use roc.")
    return np.array([-1 if m is None else wanted.index(m) for m in meanings])[codes]


@dataclass(frozen=True, eq=False)
class Stages:
    """The `study` sets the first class against the rest, and keeps each row's class beside it."""

    study: Study
    order: tuple[Any, ...]

    def __post_init__(self) -> None:
        for label, group in zip(self.order, self.groups, strict=True):
            if not group.size > 0:
                raise NoAnswerError(
                    f"Class {examples([label])} has no score that is present and has a weight "
                    "above zero. A surface needs all three classes."
                )

    @classmethod
    def read(cls, given: dict[str, Any], order: Any, omit: bool) -> Self:
        places, index = _places(given["y_true"], order), gate.common_index(given)
        later = np.ma.array(places > 0, mask=places < 0) if places.min() < 0 else places > 0
        study = gate.read_rows(given | {"y_true": later}, None, omit, {}, needs_both=False)
        stage = {"stage": places[study.input_positions]}
        indexes = () if index is None else (index,)
        study = replace(study, covariates=stage, indexes=indexes, omitted=study.omitted_in_all)
        return cls(study, tuple(order))

    @property
    def stage(self) -> Array:
        return self.study.covariates["stage"]

    @kept
    def rows(self) -> list[Array]:
        return [np.flatnonzero(self.stage == place) for place in range(3)]

    @kept
    def groups(self) -> list[Group]:
        return [self.study.scores.rows(rows) for rows in self.rows]

    def pair(self, earlier: int, later: int) -> Study:
        study = self.study.rows(np.flatnonzero(np.isin(self.stage, (earlier, later))))
        is_later = study.covariates["stage"] == later
        return replace(study, is_positive=is_later, covariates={}, omitted={})

    def joined(self, other: Self) -> tuple[Self, Self]:
        """Both, cut to the subjects that have both scores."""
        own, others = join(self.study, other.study)
        if not np.array_equal(own.covariates["stage"], others.covariates["stage"]):
            raise ValueError(
                "The two surfaces put subjects in different classes, so they are not paired. "
                "Give both the same y_true and order, or pass paired=False."
            )
        return replace(self, study=own), replace(other, study=others)
