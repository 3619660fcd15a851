"""The three ways to state a problem: arrays, a frame and a file."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Unpack

import numpy as np

from . import _native
from ._errors import InputError
from ._frames import Table, take_frame
from ._matrix import Matrix, as_rows, as_values
from ._numbers import checked_numbers, for_each, holds_decimals
from ._options import Options, Path, ReadingOptions, set_options
from ._result import Result, number_from, result_from
from ._running import Call


class Solve(Call):
    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(dict(options))
        self.start = self.options.pop("start", None)
        self.keeps_decimals = False
        self.frame: Any = None
        self.run = _native.open_solve(self.messages)  # from when the time limit counts

    def read_matrix(self, matrix: Matrix) -> "_native.Instance":
        self.keeps_decimals = matrix.has_decimals
        parts, is_exact = matrix.native_parts()
        if is_exact and self.options.get("decimals") is None:
            _native.set_option(self.run, "decimals", b"exact")
        shape = matrix.minimize, matrix.rows.count
        return self.read(lambda: _native.create_matrix(self.run, *shape, parts), matrix.size)

    def set_start(self, instance: "_native.Instance") -> None:
        start = self.start
        if isinstance(start, Result):
            if start.value is None:
                raise InputError("start: that result holds no solution")
            start = start.counts if start.knapsacks is None else start.knapsacks
        if isinstance(start, str | os.PathLike):
            _native.set_start(self.run, instance, os.fsencode(start))
            return
        counts = checked_numbers(start, "start").ravel()
        if counts.dtype.kind == "O" or (counts != counts.round()).any():
            raise InputError("start needs a whole count for each item")
        _native.set_start(self.run, instance, counts.astype(np.int64))

    def solve(
        self, make: "Callable[[], _native.Instance]", look: Callable[[], None] | None = None
    ) -> Result:
        """Only the master makes the instance, and may `look` at its data to adjust the options."""

        def prepare() -> "_native.Instance | None":
            if look and self.is_master:
                look()
            set_options(self.run, self.options)
            instance = make() if self.is_master else None
            if instance is not None and self.start is not None:
                self.set_start(instance)
            return instance

        instance: Any = self.together(prepare)
        decimals = _native.instance_decimals(instance)
        return self.search(
            lambda ranks, observe: _native.solve(self.run, instance, ranks, observe),
            lambda scaled: number_from(scaled, decimals, self.keeps_decimals),
            lambda answer: result_from(answer, instance, self.keeps_decimals, self.frame),
        )


def add_pairs(matrix: Matrix, pairs: Mapping[tuple[int, int], Any]) -> None:
    items = np.array(list(pairs))
    if (
        not isinstance(pairs, Mapping)
        or items.dtype.kind not in "iu"
        or items.shape != (len(pairs), 2)
    ):
        raise InputError("pairs is a dict from two items' indices to a value, as {(0, 3): 50}")
    matrix.pair_items = items.astype(np.int64)
    matrix.pair_values = as_values(list(pairs.values()), "pairs")


def solve(
    values: Any,
    weights: Any,
    capacities: Any = None,
    quantities: Any = None,
    *,
    demands: Any = None,
    minimize: bool = False,
    pairs: Mapping[tuple[int, int], Any] | None = None,
    names: Iterable[object] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Finds the counts with the greatest `values @ counts` for which
    `demands <= weights @ counts <= capacities`.

    `weights` is one row, or a dense or sparse matrix with a row for each rule. An item is taken at
    most once, or as often as `quantities` allows. Those and the limits may be one number for all,
    and infinite. `pairs` has what two items add to the value together.
    """
    call = Solve(options)

    def make() -> "_native.Instance":
        numbers = as_values(values, "values")
        matrix = Matrix(numbers, as_rows(weights, len(numbers), "weights"), minimize)
        matrix.has_decimals = holds_decimals(values, numbers)
        if capacities is None and demands is None:
            raise InputError("the weights need capacities or demands")
        if capacities is not None:
            matrix.high = for_each(capacities, matrix.rows.count, "capacities", "rows of weights")
        if demands is not None:
            matrix.low = for_each(demands, matrix.rows.count, "demands", "rows of weights")
        if quantities is not None:
            matrix.upper = for_each(quantities, len(numbers), "quantities", "items")
        if pairs is not None and len(pairs):
            add_pairs(matrix, pairs)
        if names is not None:
            matrix.item_names = [str(name) for name in names]
            if len(matrix.item_names) != len(numbers):
                raise InputError(
                    f"there are {len(matrix.item_names)} names for {len(numbers)} items"
                )
        return call.read_matrix(matrix)

    return call.solve(make)


def as_rules(rules: str | Iterable[str] | None) -> list[str]:
    return [rules] if isinstance(rules, str) else [] if rules is None else list(rules)


def solve_table(
    frame: Any,
    value: str | int | None = None,
    rules: str | Iterable[str] = (),
    **options: Unpack[ReadingOptions],
) -> Result:
    """Chooses the rows with the greatest total of the column `value`, under rules such as
    "cost <= 2e5" and "count[group] <= 1".

    `frame` is of pandas or Polars, or a dict of columns, and is read as its file would be.
    `knapsacks` and `pairs` may be frames too. Item i is the row at position i.
    """
    rules = as_rules(rules)
    call = Solve({"value_column": value, "rule": rules, "decimal_mark": "point", **options})
    others = {name: take_frame(call.options, name) for name in ("knapsacks", "pairs")}

    def look() -> None:
        items = Table(frame, "frame", [*rules, str(options.get("sweep"))])
        call.frame, call.keeps_decimals = frame, items.has_decimals
        call.take_tables(
            items, *(None if each is None else Table(each, name) for name, each in others.items())
        )

    def make() -> "_native.Instance":
        tables: list[Any] = [table and table.native for table in call.tables]
        size = sum(table.size for table in call.tables if table)
        return call.read(lambda: _native.create_table(call.run, *tables), size)

    return call.solve(make, look)


def solve_file(
    path: Path, rules: str | Iterable[str] = (), **options: Unpack[ReadingOptions]
) -> Result:
    """Solves any file that `mochila solve` reads, such as CSV, a workbook, LP or MPS."""
    call = Solve({"rule": as_rules(rules), **options})
    frames = [take_frame(call.options, name) for name in ("knapsacks", "pairs")]

    def make() -> "_native.Instance":
        if any(frame is not None for frame in frames):
            raise InputError("beside a file, knapsacks and pairs are files too")
        return call.read(lambda: _native.read_file(call.run, os.fsencode(path)), math.inf)

    return call.solve(make)
