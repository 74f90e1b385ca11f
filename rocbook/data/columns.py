"""Reading one column of user input, whatever holds it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from numbers import Integral, Real
from typing import Any
from unicodedata import normalize

import numpy as np

from ..errors import NoAnswerError
from ..numerics.arrays import Array

_MISSING_TEXT = {"", "na", "n/a", "#n/a", "nan", "<na>", "null"}
_INTEGER = re.compile(r"[+-]?\d+")
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)")
_TEXT_FAULTS = {
    r"[<≤].*": "values below a limit. Give the limit as the score and mark those rows True in "
    "left_censored",
    r"[>≥].*|[\d.]+\+": "values above a limit. Give the limit as the score and mark those rows "
    "True in right_censored",
    r"[+-]?[\d.]*,[\d,.]+(e[+-]?\d+)?": "commas, which may be decimal commas or separate "
    "thousands. Check which: read the file with decimal=',' if 1,069 is a little over 1, and with "
    "thousands=',' if it is over a thousand",
    r"(?s).*": "values that are not numbers. Correct them or leave them empty; for ratings in "
    "words, use an ordered categorical",
}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array
    missing: Array | None = None
    levels: tuple[Any, ...] | None = None  # ordered categories, lowest first

    def __len__(self) -> int:
        return len(self.values)

    def present(self, chosen: Array, values: Array) -> Array:
        """The chosen values, but for those of missing entries."""
        return values[chosen if self.missing is None else chosen & ~self.missing]


def examples(values: Iterable[Any], most: int = 3) -> str:
    """The first offending values, for an error message."""
    first = [v.item() if isinstance(v, np.generic) else v for v in islice(values, most + 1)]
    return ", ".join(map(repr, first[:most])) + (" and more" if len(first) > most else "")


def meaning(item: Any) -> Any:
    """What an entry says: a number, folded text, or None where it is missing."""
    if isinstance(item, bytes):
        item = item.decode(errors="backslashreplace")
    if isinstance(item, str):
        text = normalize("NFC", item).strip().casefold().replace("\N{MINUS SIGN}", "-")
        if text in _MISSING_TEXT:
            return None
        if text in ("true", "false"):
            return int(text == "true")
        if _NUMBER.fullmatch(text):
            return int(text) if _INTEGER.fullmatch(text) else float(text)
        return text
    if isinstance(item, Integral | np.bool_):
        return int(item)
    if isinstance(item, Real | Decimal):
        return None if item != item else float(item)
    return None if item is None or type(item).__name__ in ("NAType", "NaTType") else item


def looks_numeric(text: str) -> bool:
    """Whether text that is no number may be meant as one, as "1,5" and "<0.5" are."""
    return re.fullmatch(r"[<>≤≥=\s]*[+-]?[\d.,]+", text) is not None


def _may_have_coerced(values: Array) -> bool:
    """NumPy turns a list's NaN into text, and its flags or huge integers into floats."""
    kind = values.dtype.kind
    return kind in "US" or (kind == "f" and not np.all(np.abs(values) < 2**53))


def _has_gaps(data: Any) -> bool:
    """Whether a pandas or polars column says that it has missing entries."""
    if hasattr(data, "has_nulls"):
        return data.has_nulls()
    return getattr(data, "nlevels", 1) == 1 and getattr(data, "hasnans", False)


def declared_categories(data: Any) -> list[Any] | None:
    """A pandas or polars column's categories: [] if it gives no order, None if it has none."""
    dtype: Any = getattr(data, "dtype", None)
    if type(dtype).__name__ in ("CategoricalDtype", "Enum"):
        return list(dtype.categories)
    return [] if type(dtype).__name__ == "Categorical" else None


def read(name: str, data: Any) -> Column:
    """Turn any container into a one-dimensional array, without interpreting its entries."""
    if type(data) is np.ndarray and data.ndim == 1:
        return Column(name, data)
    if isinstance(data, str | bytes | Mapping | Set | Iterator) or not hasattr(data, "__len__"):
        raise TypeError(
            f"{name} must be a column of values (a list, an array or a Series), "
            f"not {type(data).__name__}. Pass the column itself, as in df['score']."
        )
    if hasattr(data, "columns") and len(data.columns) == 1:
        data = data[data.columns[0]]
    dtype = getattr(data, "dtype", None)
    ordered = getattr(dtype, "ordered", False) or type(dtype).__name__ == "Enum"
    levels = tuple(dtype.categories) if dtype is not None and ordered else None
    # Nullable integers would pass through floats, and lose digits, on the way to an array.
    if _has_gaps(data) and "float" not in str(dtype).lower():
        values = np.array(data.tolist() if hasattr(data, "tolist") else data.to_list(), object)
    else:
        try:
            values = np.asarray(data)
        except ValueError as error:
            raise ValueError(f"{name} must hold one value per row, not nested lists.") from error
    if isinstance(data, list | tuple) and _may_have_coerced(values):
        values = np.array(data, object)
    mask = np.ma.getmaskarray(data).ravel() if np.ma.isMaskedArray(data) else None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        hint = "Pass one column."
        if values.ndim == 2 and values.shape[1] == 2:
            hint = "If it comes from predict_proba, pass the positive class's column: [:, 1]."
        raise ValueError(f"{name} must be one column, but has shape {values.shape}. {hint}")
    return Column(name, values, mask, levels)


def distinct(column: Column) -> tuple[list[Any], Array]:
    """The entries that occur, and each row's place among them. Masked rows hold None."""
    if column.values.dtype.kind in "biuf" and column.missing is None:
        entries, codes = np.unique(column.values, return_inverse=True)
        return entries.tolist(), codes
    values, mask = column.values, column.missing
    items = (values if mask is None else np.ma.array(values, mask=mask)).tolist()
    try:
        places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    except TypeError as error:
        raise TypeError(f"{column.name} must hold one number or text per row.") from error
    return list(places), np.fromiter(map(places.__getitem__, items), np.intp, len(items))


def as_numbers(column: Column) -> Column:
    """Interpret entries as numbers. Integers stay integers, so that none loses digits."""
    values, missing, kind = column.values, column.missing, column.values.dtype.kind
    if column.levels is not None and not _are_increasing_numbers(column.levels):
        entries, codes = distinct(column)
        rank = {level: place for place, level in enumerate(column.levels, start=1)}
        values = np.array([rank.get(entry, 0) for entry in entries])[codes]
        return Column(column.name, values, _or_none(values == 0), column.levels)
    if kind in "OUST":
        values, missing = _parse(column)
    elif kind not in "biuf":
        raise TypeError(
            f"{column.name} holds {values.dtype} values, not real numbers. Convert them first; "
            "for durations, divide by a unit such as np.timedelta64(1, 'D')."
        )
    elif kind == "f":
        missing = np.isnan(values) if missing is None else missing | np.isnan(values)
    if values.dtype.kind in "biu" and values.itemsize < 4:
        values = values.astype(np.int32)  # NumPy sorts this width fastest
    return Column(column.name, values, _or_none(missing))


def _or_none(missing: Array | None) -> Array | None:
    return missing if missing is not None and missing.any() else None


def _are_increasing_numbers(levels: tuple[Any, ...]) -> bool:
    numbers = [meaning(level) for level in levels]
    return all(isinstance(number, Real) for number in numbers) and numbers == sorted(numbers)


def _parse(column: Column) -> tuple[Array, Array]:
    entries, codes = distinct(column)
    numbers = [meaning(entry) for entry in entries]
    pairs = zip(entries, numbers, strict=True)
    unread = [entry for entry, number in pairs if not isinstance(number, int | float | None)]
    for pattern, fault in _TEXT_FAULTS.items():
        if found := [entry for entry in unread if re.fullmatch(pattern, str(entry).strip(), re.I)]:
            raise ValueError(f"{column.name} holds {examples(found)}: {fault}.")
    filled = [0 if number is None else number for number in numbers]
    values = np.array(filled)
    if values.dtype.kind in "Of":
        require_distinct_floats(column.name, np.array(filled, object))
        values = values.astype(float)
    return values[codes], np.array([number is None for number in numbers], bool)[codes]


def require_distinct_floats(name: str, *arrays: Array) -> None:
    """Refuse numbers that a conversion to floats would tie."""
    large = {n for array in arrays for n in array[np.abs(array) >= np.float64(2**53)].tolist()}
    if len(set(map(float, large))) < len(large):
        raise NoAnswerError(
            f"{name} must pass through floats, which cannot tell such large integers apart. "
            "Subtract a common offset from all scores."
        )
