"""scipy.optimize.milp, for models whose variables are all whole."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError, Interrupted
from ._matrix import Matrix, Rows, as_rows, as_values, joined, stacked
from ._numbers import for_each
from ._progress import Progress
from ._result import Result
from ._running import keep_interrupted, warn
from ._solving import Solve

# SciPy has no time limit, and stops within this gap. A proof gets some seconds before that applies.
USUAL_GAP, PROOF_SECONDS = 1e-4, 10

AS_GOOD_AS_INFINITE = 1e20  # as in HiGHS

NAMES = {"time_limit": "time_limit", "mip_rel_gap": "gap", "disp": "progress"}
OWN_OPTIONS = {"seed", "threads", "backend", "memory_limit", "decimals", "comm"}


class MilpResult(dict[str, Any]):
    """As SciPy's OptimizeResult, a dict whose keys are attributes too."""

    x: NDArray[np.float64] | None
    fun: float | None
    status: int  #: 0 if it is optimal or within the gap, 1 at a limit, and 2 if it is infeasible
    success: bool
    message: str
    mip_node_count: int
    mip_dual_bound: float | None
    mip_gap: float | None
    result: Result  #: mochila's own

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __repr__(self) -> str:
        return "\n".join(f"{key:>15}: {self[key]}" for key in self if key != "result")


def is_one_constraint(constraints: Any) -> bool:
    """A LinearConstraint or (A, lb, ub), and not a list of those."""
    if hasattr(constraints, "A") or len(constraints) != 3:
        return hasattr(constraints, "A")
    try:
        return np.asarray(constraints[1], float).ndim <= 1  # which no constraint is
    except (TypeError, ValueError):
        return False


def limits(given: Any, size: int, what: str, whose: str) -> NDArray[Any]:
    numbers = for_each(given, size, what, whose)
    if numbers.dtype.kind != "f":
        return numbers
    return np.where(np.abs(numbers) < AS_GOOD_AS_INFINITE, numbers, np.copysign(math.inf, numbers))


def take_constraints(constraints: Any, items: int) -> tuple[Rows, NDArray[Any], NDArray[Any]]:
    blocks, lows, highs = [], [], []
    listed = [constraints] if constraints and is_one_constraint(constraints) else constraints
    for each in listed or [(np.empty((0, items)), 0, 0)]:
        parts = (each.A, each.lb, each.ub) if hasattr(each, "lb") else tuple(each)
        matrix, low, high = parts + (-math.inf, math.inf)[len(parts) - 1 :]
        blocks.append(as_rows(matrix, items, "A"))
        lows.append(limits(low, blocks[-1].count, "a constraint's lb", "rows of A"))
        highs.append(limits(high, blocks[-1].count, "a constraint's ub", "rows of A"))
    return stacked(blocks), joined(lows), joined(highs)


def first_continuous(is_whole: NDArray[np.bool_], matrix: Matrix) -> int | None:
    """A variable that is fixed at a whole number needs no saying so."""
    lower, upper = np.asarray(matrix.lower, float), np.asarray(matrix.upper, float)
    is_continuous = ~is_whole & ((lower != upper) | (lower != lower.round()))
    return int(is_continuous.argmax()) if is_continuous.any() else None


def as_matrix(c: Any, integrality: Any, bounds: Any, constraints: Any) -> Matrix:
    values = as_values(np.atleast_1d(c) if np.isscalar(c) else c, "c")
    rows, low, high = take_constraints(constraints, len(values))
    bounds = (0, math.inf) if bounds is None else bounds
    lower, upper = (bounds.lb, bounds.ub) if hasattr(bounds, "lb") else bounds
    matrix = Matrix(values, rows, True, low, high)
    matrix.lower = limits(lower, len(values), "the bounds' lb", "variables")
    matrix.upper = limits(upper, len(values), "the bounds' ub", "variables")
    kinds = for_each(
        0 if integrality is None else integrality, len(values), "integrality", "variables"
    )
    if not np.isin(kinds, (0, 1)).all():
        raise InputError("integrality must be 1: mochila has no semi-continuous variables")
    if (index := first_continuous(kinds == 1, matrix)) is not None:
        raise InputError(
            f"the variable at index {index} is continuous, and mochila has only whole ones; "
            "give integrality=1 if all are whole"
        )
    return matrix


def is_close_enough(progress: Progress) -> bool:
    return progress.seconds >= PROOF_SECONDS and progress.gap <= USUAL_GAP


def describe(result: Result, gap: float) -> MilpResult:
    if result.status == "optimal":
        status, message = 0, "The solution is optimal."
    elif result.status == "infeasible":
        status, message = 2, f"The problem is infeasible: {', '.join(result.conflict[:10])}."
    elif result.gap <= gap or result.stop == "gap":
        status, message = 0, f"The solution is within a relative gap of {result.gap:.3g}."
    else:
        status, message = 1, f"The run was stopped early ({result.stop})."
    found = result.value is not None
    return MilpResult(
        message=message,
        success=status == 0,
        status=status,
        fun=None if result.value is None else float(result.value),
        x=result.counts.astype(np.float64) if found else None,
        mip_node_count=result.nodes,
        mip_dual_bound=None if result.bound is None else float(result.bound),
        mip_gap=result.gap if found else None,
        result=result,
    )


def milp(
    c: Any,
    *,
    integrality: Any = None,
    bounds: Any = None,
    constraints: Any = None,
    options: Mapping[str, Any] | None = None,
) -> MilpResult:
    """Minimises `c @ x`, with the arguments and the result of `scipy.optimize.milp`.

    Every variable must be whole, and bounded by its bounds or by the constraints. The options are
    SciPy's time_limit, mip_rel_gap and disp, and mochila's seed, threads, backend, memory_limit,
    decimals and comm.
    """
    given = {name: value for name, value in (options or {}).items() if value is not None}
    if ignored := given.keys() - NAMES.keys() - OWN_OPTIONS - {"presolve"}:
        warn(f"these options have no effect: {', '.join(sorted(ignored))}")
    settings = {
        NAMES.get(name, name): given[name] for name in given.keys() & {*NAMES, *OWN_OPTIONS}
    }
    call = Solve({"time_limit": math.inf, **settings, "progress": bool(given.get("disp"))})
    call.stops = None if "gap" in settings else is_close_enough
    gap = settings.get("gap", USUAL_GAP)

    def make() -> "_native.Instance":
        return call.read_matrix(as_matrix(c, integrality, bounds, constraints))

    try:
        return describe(call.solve(make), gap)
    except Interrupted as interruption:
        raise keep_interrupted(describe(interruption.result, gap)) from None
