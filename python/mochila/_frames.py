"""Frames of pandas and Polars, and dicts of columns. Neither library is imported to read one."""

import os
import re
from collections.abc import Mapping, Sequence
from datetime import datetime, time
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._numbers import as_numbers, could_pass_for_noise, flat, number_text
from ._options import is_several


def is_pandas(frame: object) -> bool:
    return hasattr(frame, "iloc") and hasattr(frame, "columns")


def is_frame(frame: object) -> bool:
    return is_pandas(frame) or hasattr(frame, "get_columns") or isinstance(frame, Mapping)


def cell_text(cell: Any) -> str | None:
    """A list in a cell, such as the items that one requires, is written as in a file."""
    if is_several(cell):
        return "; ".join(filter(None, map(cell_text, cell)))
    if isinstance(cell, str):
        return str(cell)
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        cell = int(cell)
    text = number_text(cell)
    if text == "NaN":
        return None
    return str(cell.date()) if isinstance(cell, datetime) and cell.time() == time() else text


def as_column(cells: Any, is_group: bool) -> "_native.Array":
    """Truth values are 1 and 0, so that a rule can total them, unless they are groups."""
    array = np.asarray(cells, dtype=object if isinstance(cells, list | tuple) else None)
    if array.ndim == 1 and array.dtype.kind in "iuf" + ("" if is_group else "b"):
        return flat(as_numbers(array, "a column"))
    return [
        cell
        if type(cell) is str
        else str(cell)
        if is_group and isinstance(cell, bool | np.bool_)
        else cell_text(cell)
        for cell in (cells if isinstance(cells, list | tuple) else array)
    ]


def cells_of(series: Any) -> Any:
    """Only plain numbers go through NumPy, which would make floats of integers with a gap."""
    kind = str(series.dtype).lower()
    has_gaps = series.hasnans if hasattr(series, "hasnans") else series.null_count() > 0
    is_whole = re.fullmatch(r"u?int(8|16|32|64)|bool(ean)?", kind) and not has_gaps
    return series.to_numpy() if is_whole or kind.startswith("float") else series.to_list()


def columns_of(frame: Any) -> list[tuple[str, Any]]:
    if is_pandas(frame):
        columns = [(str(title), cells_of(column)) for title, column in frame.items()]
        titles = {title.lower() for title, _ in columns}
        for level in range(frame.index.nlevels):
            labels = frame.index.get_level_values(level)
            title = str(labels.name or "name")
            # Last, so that the frame's columns keep their numbers. Plain row numbers say nothing.
            if title.lower() not in titles and (labels.name or labels.dtype.kind == "O"):
                columns.append((title, cells_of(labels)))
                titles.add(title.lower())
        return columns
    if isinstance(frame, Mapping):
        for title, column in frame.items():
            if not is_several(column) or isinstance(column, Mapping):
                raise InputError(f"a table's column {title!r} must be a list or an array of cells")
        return [(str(title), column) for title, column in frame.items()]
    if not is_frame(frame):
        kind = type(frame).__name__
        raise InputError(
            f"a table is a frame of pandas or Polars, or a dict of columns, not {kind}"
        )
    return [(column.name, cells_of(column)) for column in frame.get_columns()]


def makes_groups(title: str, rules: str) -> bool:
    return bool(re.search(rf'\[\s*"?{re.escape(title)}"?\s*[]=]', rules, re.IGNORECASE))


class Table:
    """A frame as the library takes it, and the way back to its rows."""

    def __init__(self, frame: Any, name: str, rules: Sequence[str] = ()) -> None:
        self.frame, self.name = frame, name
        columns = columns_of(frame)
        words = " ".join(rule for rule in rules if "[" in rule)
        self.titles = [title for title, _ in columns]
        self.columns = [as_column(cells, makes_groups(title, words)) for title, cells in columns]
        lengths = {len(column) for column in self.columns if column is not None}
        if len(lengths) > 1:
            raise InputError(f"the columns of {name} differ in length: {sorted(lengths)}")
        self.size = sum(lengths) * len(columns)
        decimals = [
            column
            for column, (_, cells) in zip(self.columns, columns, strict=True)
            if isinstance(column, list) and {Decimal, Fraction} & set(map(type, cells))
        ]
        self.has_decimals = bool(decimals)
        self.has_long_decimals = any(map(could_pass_for_noise, decimals))

    @property
    def native(self) -> "_native.Table":
        return self.name, self.titles, self.columns

    def drop_noise(self) -> None:
        """For when the library is to read every digit."""
        self.columns = [
            list(map(cell_text, column)) if isinstance(column, np.ndarray) else column
            for column in self.columns
        ]

    def place_labels(self, options: dict[str, Any]) -> None:
        """The library takes a number for a column's place, and in Python it is a label."""

        def place(label: Any) -> Any:
            if isinstance(label, bool) or not str(label).isdecimal():
                return label
            if str(label) not in self.titles:
                raise InputError(f"{self.name} has no column {label!r}")
            return self.titles.index(str(label)) + 1

        for name, given in options.items():
            if name == "capacity" and hasattr(given, "keys"):
                options[name] = {place(label): limit for label, limit in given.items()}
            elif name.endswith("_column") or name in ("maximize", "minimize"):
                options[name] = list(map(place, given)) if is_several(given) else place(given)

    def reword(self, message: str) -> str:
        """The library names a line of a sheet, and a user knows the row by its label."""

        def place(match: re.Match[str]) -> str:
            row = int(match[1]) - 2
            if row < 0:
                return f"{self.name}:"
            has_label = is_pandas(self.frame) and row < len(self.frame)
            return f"{self.name}, row {self.frame.index[row] if has_label else row}:"

        return re.sub(rf"^{self.name}:(\d+):", place, message)


def take_frame(options: dict[str, Any], name: str) -> Any:
    """Takes a frame out of the options, or gives None. A path stays there."""
    return None if isinstance(options.get(name), str | os.PathLike) else options.pop(name, None)


def rows_of(frame: Any, rows: NDArray[np.int64]) -> Any:
    if is_pandas(frame):
        return frame.iloc[rows].copy()
    if isinstance(frame, Mapping):
        return {title: np.asarray(column, object)[rows].tolist() for title, column in frame.items()}
    return frame[rows]


def new_frame(columns: Mapping[str, Any]) -> Any:
    import pandas  # which only this needs

    return pandas.DataFrame(columns)


def with_columns(frame: Any, columns: Mapping[str, Any]) -> Any:
    """A new frame of the same kind. A title that it has already gets an underscore."""
    frame = new_frame(frame) if isinstance(frame, Mapping) else frame
    for title, column in columns.items():
        while title in frame.columns:
            title += "_"
        if is_pandas(frame):
            frame = frame.assign(**{title: column})
        else:
            frame = frame.hstack(type(frame)({title: column}))
    return frame
