"""A model as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._numbers import (
    as_numbers,
    as_texts,
    checked_numbers,
    could_pass_for_noise,
    first_unusable,
    flat,
)


@dataclass(slots=True)
class Rows:
    """Coefficients, rule after rule. They are dense, or else compressed as SciPy's CSR is."""

    count: int
    coefficients: NDArray[Any]
    starts: NDArray[np.int64] | None = None
    items: NDArray[np.int64] | None = None

    def compressed(self) -> "Rows":
        if self.starts is not None:
            return self
        is_entry = self.coefficients != ("0" if self.coefficients.dtype.kind == "O" else 0)
        starts = np.concatenate(([0], is_entry.sum(axis=1).cumsum()))
        return Rows(self.count, self.coefficients[is_entry], starts, is_entry.nonzero()[1].copy())


def check_width(shape: tuple[int, ...], items: int, what: str) -> None:
    if len(shape) != 2 or shape[1] != items:
        hint = "; transpose it" if len(shape) == 2 and shape[0] == items else ""
        raise InputError(
            f"{what} needs a row for each rule and a column for each of the {items} items, "
            f"but its shape is {shape}{hint}"
        )


def sparse_rows(matrix: Any, items: int, what: str) -> Rows:
    matrix = (matrix.reshape(1, -1) if matrix.ndim == 1 else matrix).tocsr()
    check_width(matrix.shape, items, what)
    starts = matrix.indptr.astype(np.int64)
    columns = matrix.indices[: starts[-1]].astype(np.int64)
    coefficients = as_numbers(matrix.data[: starts[-1]], what)
    if found := first_unusable(coefficients, may_be_infinite=False):
        row = np.searchsorted(starts, found[0], side="right") - 1
        raise InputError(f"{what} has {found[1]} at row {row}, column {columns[found[0]]}")
    return Rows(matrix.shape[0], coefficients, starts, columns)


def as_rows(matrix: Any, items: int, what: str) -> Rows:
    """From one row, several, or a sparse matrix of SciPy's."""
    if hasattr(matrix, "tocsr"):
        return sparse_rows(matrix, items, what)
    dense = checked_numbers(matrix, what)
    if dense.ndim == 1 and dense.size != items:
        raise InputError(f"{what} has {dense.size} numbers, but there are {items} items")
    dense = dense[np.newaxis] if dense.ndim == 1 else dense
    check_width(dense.shape, items, what)
    return Rows(len(dense), dense)


def joined(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """One after another. NumPy alone would change numbers to give them one type."""
    is_safe = len({array.dtype for array in arrays}) == 1 or all(
        array.dtype == np.float64 or (array.dtype == np.int64 and abs(array).max(initial=0) < 2**53)
        for array in arrays
    )
    if is_safe:
        return np.concatenate(arrays)
    return np.concatenate([as_texts(array) for array in arrays])


def stacked(blocks: Sequence[Rows]) -> Rows:
    if len(blocks) == 1:
        return blocks[0]
    blocks = [block.compressed() for block in blocks]
    sizes = [np.diff(block.starts) for block in blocks if block.starts is not None]
    return Rows(
        sum(block.count for block in blocks),
        joined([block.coefficients for block in blocks]),
        np.concatenate([[0], *sizes]).cumsum(),
        np.concatenate([block.items for block in blocks if block.items is not None]),
    )


def as_values(values: Any, what: str) -> NDArray[Any]:
    array = checked_numbers(values, what)
    if array.ndim != 1:
        raise InputError(f"{what} needs one number for each item, but its shape is {array.shape}")
    return array


@dataclass(slots=True)
class Matrix:
    """A mochila_matrix."""

    values: NDArray[Any]
    rows: Rows
    minimize: bool = False
    low: NDArray[Any] | None = None
    high: NDArray[Any] | None = None
    lower: NDArray[Any] | None = None
    upper: NDArray[Any] | None = None
    constant: NDArray[Any] | None = None
    pair_values: NDArray[Any] | None = None
    pair_items: NDArray[np.int64] | None = None
    item_names: list[str] | None = None
    rule_names: list[str] | None = None
    has_decimals: bool = False  # among the values, so that a result has them too

    @property
    def size(self) -> int:
        pairs = 0 if self.pair_values is None else self.pair_values.size
        return self.values.size + self.rows.coefficients.size + pairs

    def native_parts(self) -> "tuple[tuple[_native.Array, ...], bool]":
        """And whether they must be read exactly, lest a Decimal lose its last digits as noise. Any
        floats have then lost theirs."""
        numbers = [self.values, self.constant, self.lower, self.upper, self.low, self.high]
        numbers += [self.rows.coefficients, self.pair_values]
        texts = (each for each in numbers if each is not None and each.dtype.kind == "O")
        if is_exact := any(could_pass_for_noise(each.flat) for each in texts):
            numbers = [
                as_texts(each) if each is not None and each.dtype.kind == "f" else each
                for each in numbers
            ]
        places = (self.rows.starts, self.rows.items, self.pair_items)
        return (*map(flat, (*numbers, *places)), self.item_names, self.rule_names), is_exact
