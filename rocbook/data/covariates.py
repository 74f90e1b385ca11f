"""From a table of covariates to the matrix of a regression (chapter 29)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import NoAnswerError
from ..numerics.arrays import Array
from . import columns, gate, options
from .columns import Column, distinct, examples, meaning
from .study import Study


def _key(name: str) -> str:
    """A covariate's name in a study and in messages."""
    return f"covariate {name!r}"


def _named_columns(table: Any) -> dict[str, Any]:
    if isinstance(table, Mapping) or hasattr(table, "columns"):
        names = list(getattr(table, "columns", table))
        if len(set(map(str, names))) < len(names):
            raise ValueError("covariates has two columns of one name. Drop or rename one.")
        return {str(name): table[name] for name in names}
    if isinstance(table, np.ndarray) and table.ndim == 2:
        return {f"x{place}": column for place, column in enumerate(table.T)}
    if table is None or isinstance(table, str | list | tuple):
        raise TypeError(
            "covariates must be a table or a dict of columns, as in df[['age', 'sex']] or "
            "{'age': ages}, and not their names or a list of rows."
        )
    return {str(getattr(table, "name", None) or "x0"): table}


def _read(column: Column, declared: list[Any] | None) -> Column:
    """Numbers, or else categories, in their `declared` order or in that of their names."""
    if column.values.dtype.kind in "OUST" or declared is not None:
        entries, codes = distinct(column)
        meanings = [meaning(entry) for entry in entries]
        spellings = {m: e for m, e in zip(meanings, entries, strict=True) if m is not None}
        words = [m for m in spellings if isinstance(m, str)]
        # Numbers among words, or a "1,5", may as well be faults in a column of numbers.
        is_unclear = len(words) < len(spellings) or any(map(columns.looks_numeric, words))
        if words and is_unclear and declared is None:
            raise ValueError(
                f"{column.name} holds {examples(spellings[m] for m in words)}, which may be "
                "categories or faulty numbers, such as decimal commas. Correct them, or give the "
                "column a categorical type, as with .astype('category')."
            )
        if words or declared is not None:
            rank = {meaning(level): number for number, level in enumerate(declared or [])}
            order = sorted(spellings, key=lambda m: (rank.get(m, 0), isinstance(m, str), m))
            place = {m: number for number, m in enumerate(order)} | {None: -1}
            values = np.array([place[m] for m in meanings])[codes]
            levels = tuple(e.strip() if isinstance(e := spellings[m], str) else e for m in order)
            return Column(column.name, values, values < 0 if None in meanings else None, levels)
    column = columns.as_numbers(column)
    if column.present(np.isinf(column.values), column.values).size:
        raise ValueError(f"{column.name} holds an infinite value. Correct it, or leave it empty.")
    return replace(column, values=column.values.astype(float))


@dataclass(frozen=True, eq=False)
class Design:
    """An intercept, a column for each number, and one for each category but the first."""

    categories: Mapping[str, Mapping[int, Any] | None]  # by code; None for a numeric covariate

    def _column_names(self, name: str) -> list[str]:
        levels = self.categories[name]
        return [name] if levels is None else [f"{name}: {x}" for x in list(levels.values())[1:]]

    @property
    def names(self) -> list[str]:
        return ["intercept", *(c for name in self.categories for c in self._column_names(name))]

    @property
    def terms(self) -> dict[str, list[int]]:
        """Which columns of the matrix belong to each covariate."""
        places = iter(range(1, len(self.names)))
        return {name: [next(places) for _ in self._column_names(name)] for name in self.categories}

    def _matrix(self, values: Mapping[str, Array], shape: tuple[int, ...]) -> Array:
        parts = [np.ones(shape)]
        for name, levels in self.categories.items():
            column = np.broadcast_to(values[name], shape)
            parts += [column] if levels is None else [column == code for code in list(levels)[1:]]
        return np.stack(parts, axis=-1)

    def matrix(self, study: Study) -> Array:
        values = {name: study.covariates[_key(name)] for name in self.categories}
        return self._matrix(values, study.is_positive.shape)

    def _codes(self, name: str, value: Any) -> Array:
        if (levels := self.categories[name]) is None:
            return options.numbers(name, value)
        codes = {meaning(level): code for code, level in levels.items()}
        asked = np.asarray(value, object)
        if unknown := [x for x in asked.flat if meaning(x) not in codes]:
            raise ValueError(
                f"{name} must be one of {examples(levels.values(), 12)}; got {examples(unknown)}."
            )
        return np.reshape([codes[meaning(x)] for x in asked.flat], asked.shape)

    def at(self, /, **values: Any) -> Array:
        """Rows of the matrix for new subjects, whose values are broadcast together."""
        if set(values) != set(self.categories):
            raise TypeError(
                f"Give a value for each covariate, {list(self.categories)}; got {list(values)}."
            )
        codes = {name: self._codes(name, value) for name, value in values.items()}
        return self._matrix(codes, options.common_shape(codes))

    def require_estimable(self, study: Study, which: int) -> None:
        """Refuse a regression that the subjects of one group cannot determine."""
        group, size = ("negative", "positive")[which], study.groups[which].size
        if size <= len(self.names):
            raise NoAnswerError(
                f"The regression has {len(self.names)} coefficients, and the {group} group only "
                f"{size:g} subjects. Use fewer covariates, or merge rare categories."
            )
        rows = self.matrix(study)[(study.is_positive == which) & (study.scores.counts > 0)]
        # What is left of each column, once the earlier ones are allowed for.
        left = np.zeros(len(self.names))
        left[: len(rows)] = np.abs(np.diag(np.linalg.qr(rows)[1]))
        if (is_redundant := left <= 1e-10 * np.linalg.norm(rows, axis=0)).any():
            raise NoAnswerError(
                f"In the {group} group, {self.names[is_redundant.argmax()]!r} is constant or "
                "follows from the other covariates, so its effect cannot be estimated. Leave it "
                "out, or merge rare categories."
            )


def study_with(
    given: dict[str, Any], table: Any, pos_label: Any, omit: bool
) -> tuple[Study, Design]:
    """The study of the columns in `given`, as for `gate.from_labels`, with its covariates."""
    named, levels = _named_columns(table), {}

    def reader(name: str) -> gate.Reader:
        def read(column: Column) -> Column:
            column = _read(column, columns.declared_categories(named[name]))
            levels[name] = column.levels
            return column

        return read

    extra = {_key(name): (data, reader(name)) for name, data in named.items()}
    study = gate.from_labels(given, pos_label, omit, extra)
    if study.levels is not None or np.isinf(study.scores.values).any():
        raise ValueError("A regression needs finite numbers as scores, not categories or infinity.")

    def categories(name: str) -> dict[int, Any] | None:
        if (names := levels[name]) is None:
            return None
        return {code: names[code] for code in np.unique(study.covariates[_key(name)]).tolist()}

    return study, Design({name: categories(name) for name in named})
