"""The trade-offs between several objectives."""

import json
import math
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._frames import Table, is_frame, new_frame, take_frame
from ._matrix import as_rows
from ._numbers import checked_numbers, for_each
from ._options import ParetoOptions, set_options, texts_of
from ._result import Status, counts_in
from ._running import Call
from ._showing import Section, as_html, as_text
from ._solving import as_rules

BUILT_IN = r"(?i)(dtlz|lsmop)\d|mo-[a-z0-9]+"


@dataclass(frozen=True, eq=False, repr=False)
class Front:
    """Solutions of which none is as good as another in every objective. "optimal" means that it is
    proved to be the whole front."""

    status: Status
    names: list[str]  #: of the objectives
    objectives: NDArray[Any]  #: a row for each point
    variables: NDArray[np.float32] | None  #: likewise, unless the problem is a choice of items
    items: list[list[int]]  #: of each point, from 0, if it is
    counts: list[dict[int, int]]  #: of those items
    hypervolume: float | None
    expected_utility: float | None  #: of a function or a robot
    scores: NDArray[np.float64] | None  #: with `evaluate`: a row for each solution, in order
    history: list[dict[str, float]]  #: with `history`: the measures of each generation
    generations: int
    stop: str
    seconds: float
    _json: str = field(kw_only=True)

    @property
    def lost_ranks(self) -> list[int]:
        """Those of `comm` that died or fell silent."""
        return list(json.loads(self._json)["lost_ranks"])

    def to_json(self) -> str:
        """As `mochila pareto --json` prints it, so its items count from 1."""
        return self._json

    def to_frame(self) -> Any:
        """A frame of pandas, with a row for each point."""
        columns: dict[str, Any] = dict(zip(self.names, self.objectives.T, strict=True))
        if self.variables is None:
            return new_frame({**columns, "items": self.items})
        return new_frame(columns | {f"x{i}": column for i, column in enumerate(self.variables.T)})

    def __len__(self) -> int:
        return len(self.objectives)

    def __repr__(self) -> str:
        return as_text(self._sections())

    def _repr_html_(self) -> str:
        return as_html(self._sections())

    def _sections(self) -> list[Section]:
        rows = zip(*self.objectives.T, chain(self.items, repeat(None)), strict=False)
        return [
            Section(f"{self.status}: {len(self)} points in {self.seconds:.3g} s"),
            Section("front", [*self.names, "items"], rows),
        ]


def counts_of(details: Any) -> list[dict[int, int]]:
    solutions = details["solutions"]
    return [
        counts_in({"items": items, "counts": counts} if counts else {"items": items})
        for items, counts in zip(
            solutions, details.get("counts", [()] * len(solutions)), strict=True
        )
    ]


def front_from(text: str) -> Front:
    details = json.loads(text)
    problem = details["problem"]
    objectives = np.array(details["front"]).reshape(-1, problem["objectives"])
    variables, counts = None, []
    if "items" in problem:
        counts = counts_of(details)
    else:
        variables = np.array(details["solutions"], np.float32).reshape(-1, problem["variables"])
        objectives = objectives.astype(np.float64)
    unknown = [math.nan] * problem["objectives"]
    scores = [row or unknown for row in details.get("objectives", ())]
    return Front(
        details["status"],
        problem["objective_names"],
        objectives,
        variables,
        [list(each) for each in counts],
        counts,
        details["hypervolume"],
        details["expected_utility"],
        np.array(scores, np.float64) if scores else None,
        details.get("history", []),
        details["generations"],
        details["stop"],
        details["seconds"]["total"],
        _json=text,
    )


def open_function(
    call: Call, function: Callable[[Any], Any], bounds: Any, objectives: int | None
) -> "_native.Run":
    if bounds is None:
        raise InputError("a function needs bounds=(lower, upper), with a number for each variable")
    sides = (bounds.lb, bounds.ub) if hasattr(bounds, "lb") else bounds
    if len(sides) != 2:
        raise InputError("bounds is (lower, upper), with a number for each variable in each")
    variables = call.options.pop("variables", None) or max(np.size(side) for side in sides)
    lower, upper = (for_each(s, variables, "bounds", "variables").astype(np.float32) for s in sides)
    count = objectives or np.shape(function(np.stack([lower, upper])))[-1]

    def evaluate(population: bytearray) -> NDArray[np.float32]:
        members = np.frombuffer(population, np.float32).reshape(-1, variables)
        scores = checked_numbers(function(members), "what the function returned")
        if scores.shape != (len(members), count):
            raise InputError(
                f"the function must return a row of {count} objectives for each of the "
                f"{len(members)} members, but the shape is {scores.shape}"
            )
        return scores.astype(np.float32).ravel()

    return _native.open_pareto(call.messages, evaluate, lower, upper, count)


def score_as_made(result: Any, options: dict[str, Any]) -> None:
    """A robot's front keeps its seed and settings, but for those that the caller gives."""
    if "simulator" in result:
        own = options.get("set")
        made = [f"{name}={result['problem'][name]}" for name in ("inputs", "steps", "noise")]
        options["set"] = made + ([] if own is None else texts_of("set", own))
        if options.get("seed") is None:
            options["seed"] = result["seed"]


def take_vectors(options: dict[str, Any]) -> tuple[str, Any] | None:
    """Removes a `start` or an `evaluate` that is no file."""
    given = [name for name in ("start", "evaluate") if options.get(name) is not None]
    if len(given) > 1:
        raise InputError("evaluate runs no search, so start has no place")
    if not given or isinstance(options[given[0]], str | os.PathLike):
        return None
    if given[0] == "evaluate" and isinstance(front := options["evaluate"], Front):
        score_as_made(json.loads(front.to_json()), options)
    return given[0], options.pop(given[0])


def give_vectors(run: "_native.Run", name: str, vectors: Any) -> None:
    numbers = checked_numbers(vectors.variables if isinstance(vectors, Front) else vectors, name)
    rows = np.atleast_2d(numbers).astype(np.float32)
    _native.give_vectors(run, rows.ravel(), rows.shape[-1], name == "evaluate")


def arrays_as_frame(call: Call, values: Any, weights: Any, capacities: Any, quantities: Any) -> Any:
    """Sets the options that read it."""
    worths = checked_numbers(values, "values")
    if worths.ndim != 2 or weights is None or capacities is None:
        raise InputError("arrays need a row of values for each objective, weights and capacities")
    items = worths.shape[1]
    rows = as_rows(weights.toarray() if hasattr(weights, "tocsr") else weights, items, "weights")
    objectives = {f"value{k}": row for k, row in enumerate(worths)}
    loads = {f"weight{k}": row for k, row in enumerate(rows.coefficients)}
    limits = for_each(capacities, rows.count, "capacities", "rows of weights")
    call.options |= {
        "maximize": list(objectives),
        "capacity": dict(zip(loads, limits, strict=True)),
    }
    if quantities is None:
        return objectives | loads
    return objectives | loads | {"quantity": for_each(quantities, items, "quantities", "items")}


def pareto(
    problem: Any,
    weights: Any = None,
    capacities: Any = None,
    quantities: Any = None,
    *,
    maximize: str | Iterable[str] = (),
    minimize: str | Iterable[str] = (),
    rules: str | Iterable[str] = (),
    bounds: Any = None,
    objectives: int | None = None,
    **options: Unpack[ParetoOptions],
) -> Front:
    """Finds the trade-offs of a problem, which is one of these:

    - A frame or a file, with the columns to `maximize` and to `minimize`, and `rules`.
    - A row of values for each objective, all maximised, with `weights` and `capacities`.
    - A function over a whole population, with `bounds=(lower, upper)`. It gets a row of variables
      for each member, and returns a row of `objectives` for each, which are all minimised.
    - The name of a built-in problem, such as "dtlz2" or "mo-hopper".

    `start` and `evaluate` take a file, a Front, or a row of variables for each solution.
    """
    rules = as_rules(rules)
    call = Call({"maximize": maximize, "minimize": minimize, "rule": rules, **options})

    def load(source: Any, size: float, knapsacks: Table | None = None) -> None:
        call.run = _native.open_pareto(call.messages)
        set_options(call.run, call.options)
        fleet = None if knapsacks is None else knapsacks.native
        if call.is_master:
            call.read(lambda: _native.load_pareto(call.run, source, fleet), size)

    def prepare() -> None:
        knapsacks, vectors = take_frame(call.options, "knapsacks"), take_vectors(call.options)
        if callable(problem):
            call.run = open_function(call, problem, bounds, objectives)
            set_options(call.run, call.options)
        elif isinstance(problem, str) and re.fullmatch(BUILT_IN, problem):
            call.options |= {"problem": problem, "objectives": objectives}
            load(None, 0)
        elif isinstance(problem, str | os.PathLike) or not call.is_master:
            if knapsacks is not None and call.is_master:
                raise InputError("beside a file, knapsacks is a file too")
            load(os.fsencode(problem) if call.is_master else None, math.inf)
        else:
            arrays = (problem, weights, capacities, quantities)
            items = Table(
                problem if is_frame(problem) else arrays_as_frame(call, *arrays), "frame", rules
            )
            fleet = None if knapsacks is None else Table(knapsacks, "knapsacks")
            call.take_tables(items, fleet)
            call.options.setdefault("decimal_mark", "point")
            load(items.native, items.size, fleet)
        if vectors and call.is_master:
            give_vectors(call.run, *vectors)

    call.together(prepare)
    return call.search(
        lambda ranks, observe: _native.solve_pareto(call.run, ranks, observe), int, front_from
    )
