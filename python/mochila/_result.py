"""What a solve gives."""

import json
import os
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import chain, repeat
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError, RunError
from ._frames import new_frame, rows_of, with_columns
from ._numbers import Number, exact
from ._options import Path
from ._showing import Section, as_html, as_text

Status: TypeAlias = Literal["optimal", "feasible", "infeasible", "unknown"]

STATUSES: tuple[Status, ...] = ("unknown", "feasible", "optimal", "infeasible")
STOPS = ("proof", "iterations", "time", "target", "signal", "memory", "gap", "gpu")
JSON_FORMAT, HTML_FORMAT = 2, 5


@dataclass(frozen=True, slots=True)
class Rule:
    """A rule's total, between its limits. A limit that it lacks is None."""

    name: str
    total: Number | None
    low: Number | None
    high: Number | None


@dataclass(frozen=True, slots=True)
class Alternative:
    """One of the best solutions. `counts` has the count of each item that it takes."""

    value: Number
    items: list[int]
    counts: dict[int, int]


@dataclass(frozen=True, slots=True)
class SweepPoint:
    """The best solution at one limit."""

    limit: Number
    status: Status
    value: Number | None
    bound: Number | None
    items: list[int]
    counts: dict[int, int]


@dataclass(frozen=True, slots=True)
class Explanation:
    """The best solution without an item that is taken, or with one that is not."""

    item: int
    name: str | None
    taken: bool
    status: Status
    value: Number | None
    bound: Number | None
    loss: Number | None  #: beside the result's own value
    changes: dict[int, int]  #: to the counts of items


def counts_in(entry: dict[str, Any]) -> dict[int, int]:
    """Of a solution in the JSON, whose items count from 1 and come once for each knapsack."""
    counts: dict[int, int] = {}
    for place, item in enumerate(entry["items"]):
        count = entry["counts"][place] if "counts" in entry else 1
        counts[item - 1] = counts.get(item - 1, 0) + count
    return {item: count for item, count in counts.items() if count}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Items count from 0. A value is an int if the values are whole, and otherwise a float, or a
    Decimal if they were given so. With no solution it is None, and no item is taken."""

    status: Status
    value: Number | None
    bound: Number | None  #: no solution is better
    gap: float
    exact_value: Decimal | None
    items: NDArray[np.int64]  #: those whose count is not 0
    counts: NDArray[np.int64]  #: one for every item
    stop: str  #: why the run ended
    method: str
    iterations: int  #: of the search
    nodes: int  #: of branch and bound
    seconds: float
    _keeps_decimals: bool = field(default=False, kw_only=True)
    _handles: "tuple[_native.Answer, _native.Instance] | None" = field(default=None, kw_only=True)
    _rows: Any = field(default=None, kw_only=True)

    def to_json(self) -> str:
        """As `mochila solve --json` prints it, so its items count from 1."""
        return self._json

    def to_html(self) -> str:
        """The page that `save` writes to a name that ends in .html."""
        return _native.result_text(*self._need_handles(), HTML_FORMAT)

    def save(self, path: Path) -> None:
        """As --output does: as .csv, as .html, or else as JSON."""
        _native.save_result(*self._need_handles(), os.fsencode(path), False)

    def plot(self, path: Path) -> None:
        """Draws the sweep as SVG, with gnuplot."""
        if not os.fspath(path).lower().endswith(".svg"):
            raise InputError(f"{os.fspath(path)}: plots are SVG, so end the name in .svg")
        _native.save_result(*self._need_handles(), os.fsencode(path), True)

    def to_frame(self) -> Any:
        """The chosen rows of the frame that was solved, with their `count` and any `knapsack`. For
        arrays and files it is a frame of pandas."""
        details = self._details
        items = np.array(details["items"], np.int64) - 1
        columns = {"count": np.array(details.get("counts", [1] * len(items)), np.int64)}
        if "knapsacks" in details:
            names = details["instance"]["knapsack_names"]
            columns["knapsack"] = np.array([names[k - 1] for k in details["knapsacks"]], str)
        if self._rows is not None:
            return with_columns(rows_of(self._rows, np.searchsorted(self.items, items)), columns)
        named = {"name": details["names"]} if "names" in details else {}
        return new_frame({"item": items, **named, **columns})

    @cached_property
    def names(self) -> list[str] | None:
        """Of `items`, if the items have names."""
        details = self._details
        if "names" not in details:
            return None
        return list(dict(zip(details["items"], details["names"], strict=True)).values())

    @cached_property
    def knapsacks(self) -> NDArray[np.int64] | None:
        """With several knapsacks, the count of each item in each: a row for every item."""
        details = self._details
        if "knapsacks" not in details:
            return None
        counts = np.zeros((len(self.counts), len(details["instance"]["knapsack_names"])), np.int64)
        places = np.array([details["items"], details["knapsacks"]], np.int64) - 1
        counts[places[0], places[1]] = details.get("counts", 1)
        return counts

    @cached_property
    def rules(self) -> list[Rule]:
        details = self._details
        count = details["instance"]["constraints"]
        names = details["instance"]["constraint_names"] or [""] * count
        numbers = (details["weight"] or [None] * count, details["lower_limit"], details["capacity"])
        return [
            Rule(name or f"rule {place + 1}", *map(self._number, limits))
            for place, (name, *limits) in enumerate(zip(names, *numbers, strict=True))
        ]

    @property
    def conflict(self) -> list[str]:
        """If it is infeasible, a few rules that cannot hold together."""
        return list(self._details["conflict"]) if self.status == "infeasible" else []

    @property
    def lost_ranks(self) -> list[int]:
        """Those of `comm` that died or fell silent."""
        return list(self._details["lost_ranks"])

    @cached_property
    def best(self) -> list[Alternative]:
        """With `best=K`, the K best distinct solutions."""
        return [
            Alternative(self._number(entry["value"]), list(counts := counts_in(entry)), counts)
            for entry in self._details.get("best", ())
        ]

    @property
    def best_proved(self) -> bool:
        return bool(self._details.get("best_proved"))

    @cached_property
    def sweep(self) -> list[SweepPoint]:
        return [
            SweepPoint(
                self._number(entry["limit"]),
                entry["status"],
                self._number(entry["value"]),
                self._number(entry["bound"]),
                list(counts := counts_in(entry)),
                counts,
            )
            for entry in self._details.get("sweep", ())
        ]

    @cached_property
    def explain(self) -> list[Explanation]:
        """With `explain=True`, one for every item."""
        return [
            Explanation(
                entry["item"] - 1,
                entry.get("name"),
                entry["taken"],
                entry["status"],
                self._number(entry["value"]),
                self._number(entry["bound"]),
                self._number(entry["loss"]),
                counts_in(entry["changes"]),
            )
            for entry in self._details.get("explain", ())
        ]

    @cached_property
    def _json(self) -> str:
        return _native.result_text(*self._need_handles(), JSON_FORMAT)

    @cached_property
    def _details(self) -> Any:
        return json.loads(self._json, parse_float=Decimal)

    def _number(self, number: Any) -> Any:
        return float(number) if isinstance(number, Decimal) and not self._keeps_decimals else number

    def _need_handles(self) -> "tuple[_native.Answer, _native.Instance]":
        if self._handles is None:
            raise RunError("only the process that solved can write this result; use to_json()")
        return self._handles

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_json": self._json, "_handles": None}

    def __deepcopy__(self, memo: object) -> "Result":
        return self

    def __repr__(self) -> str:
        return as_text(self._sections())

    def _repr_html_(self) -> str:
        return as_html(self._sections())

    def _sections(self) -> list[Section]:
        names = chain(self.names or (), repeat(None))
        counts = self.counts[self.items]
        closest = sorted(self.explain, key=lambda each: (each.loss is None, each.loss))
        bound = f", bound {self.bound} (gap {self.gap:.3%})" if self.status == "feasible" else ""
        value = "no solution" if self.value is None else f"value {self.value}{bound}"
        return [
            Section(f"{self.status}: {value}, by {self.method} in {self.seconds:.3g} s"),
            Section(
                f"{len(self.items)} of {len(self.counts)} items",
                ("item", "name", "count"),
                zip(self.items, names, counts, strict=False),
            ),
            Section("conflict", ("rule",), zip(self.conflict)),
            Section.of("rules", self.rules, "name", "total", "low", "high"),
            Section.of("best", self.best, "value", "items"),
            Section.of("sweep", self.sweep, "limit", "status", "value"),
            Section.of("explain", closest, "item", "name", "taken", "status", "value", "loss"),
        ]


def number_from(scaled: int, decimals: int, keeps_decimals: bool) -> Number:
    if decimals == 0:
        return scaled
    return exact(scaled, decimals) if keeps_decimals else scaled / 10**decimals


def result_from(
    answer: "_native.Answer", instance: "_native.Instance", keeps_decimals: bool, frame: Any
) -> Result:
    summary = _native.summarise(answer, instance)
    outcome, stop, value, bound, decimals, gap, items, counts = summary[:8]
    status, chosen = STATUSES[outcome], np.frombuffer(items, np.int64)
    found = status in ("optimal", "feasible")
    return Result(
        status,
        number_from(value, decimals, keeps_decimals) if found else None,
        None if status == "infeasible" else number_from(bound, decimals, keeps_decimals),
        gap,
        exact(value, decimals) if found else None,
        chosen,
        np.frombuffer(counts, np.int64),
        STOPS[stop],
        *summary[8:],
        _keeps_decimals=keeps_decimals,
        _handles=(answer, instance),
        _rows=None if frame is None else rows_of(frame, chosen),
    )
