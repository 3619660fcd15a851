"""mochila as a solver for PuLP 3 and 4: `problem.solve(mochila.pulp.Mochila())`."""

import math
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pulp

from ._errors import InputError, Interrupted
from ._matrix import Matrix, Rows, as_values
from ._milp import first_continuous, limits
from ._options import Options
from ._result import Result
from ._running import warn
from ._solving import Solve

__all__ = ["Mochila"]

# The names of PuLP 4 for why a run has ended with no proof.
STOPS = {
    "time": "TimeLimit",
    "iterations": "IterationLimit",
    "gap": "GapLimit",
    "target": "GapLimit",
    "memory": "MemoryLimit",
    "signal": "Interrupted",
    "gpu": "Interrupted",
}


def constraints_of(problem: Any) -> list[Any]:
    listed = problem.constraints
    return list(listed() if callable(listed) else listed.values())


def sides(given: Sequence[Any], absent: float, what: str) -> Any:
    numbers = [absent if number is None else number for number in given]
    return limits(numbers, len(numbers), what, "of them")


def as_matrix(problem: Any, variables: list[Any], constraints: list[Any]) -> Matrix:
    if problem.has_sos() if hasattr(problem, "has_sos") else problem.sos1 or problem.sos2:
        raise InputError("mochila has no special ordered sets")
    places = {variable.name: place for place, variable in enumerate(variables)}
    if len(places) < len(variables):
        raise InputError("two variables have the same name")
    values = [0] * len(variables)
    for variable, value in problem.objective.items():
        values[places[variable.name]] = value
    sums = [list(constraint.items()) for constraint in constraints]
    rows = Rows(
        len(sums),
        as_values([number for terms in sums for _, number in terms], "the constraints"),
        np.cumsum([0, *map(len, sums)], dtype=np.int64),
        np.array([places[variable.name] for terms in sums for variable, _ in terms], np.int64),
    )
    matrix = Matrix(
        as_values(values, "the objective"),
        rows,
        problem.sense == pulp.LpMinimize,
        low=sides([each.getLb() for each in constraints], -math.inf, "the constraints' limits"),
        high=sides([each.getUb() for each in constraints], math.inf, "the constraints' limits"),
        lower=sides([each.lowBound for each in variables], -math.inf, "lowBound"),
        upper=sides([each.upBound for each in variables], math.inf, "upBound"),
        constant=as_values([problem.objective.constant], "the objective's constant"),
        item_names=list(places),
        rule_names=[constraint.name or "" for constraint in constraints],
    )
    is_whole = np.array([variable.cat != pulp.LpContinuous for variable in variables], bool)
    if (place := first_continuous(is_whole, matrix)) is not None:
        raise InputError(
            f"{variables[place].name} is continuous, and mochila has only whole variables; "
            'give it cat="Integer" if it is whole'
        )
    return matrix


def keeps_rules(variables: list[Any], constraints: list[Any]) -> bool:
    return all(each.varValue is not None and each.valid(0) for each in variables) and all(
        constraint.valid(0) for constraint in constraints
    )


class Mochila(pulp.LpSolver):  # type: ignore[misc]
    """As PuLP's other solvers do, it runs until it has a proof, unless it is given a limit. Other
    keywords are those of `mochila.solve`. After a solve, `result` is mochila's own."""

    name = "MOCHILA"

    def __init__(
        self,
        mip: bool = True,
        msg: bool = True,
        timeLimit: float | None = None,
        gapRel: float | None = None,
        warmStart: bool = False,
        **options: Unpack[Options],
    ) -> None:
        if not mip:
            raise InputError("mochila solves no relaxations, so mip must be True")
        super().__init__(mip, msg, timeLimit=timeLimit, gapRel=gapRel, warmStart=warmStart)
        if ignored := options.keys() - Options.__annotations__.keys():
            warn(f"these options have no effect: {', '.join(sorted(ignored))}")
        self.own_options: dict[str, Any] = {
            name: value for name, value in options.items() if name not in ignored
        }
        self.result: Result | None = None

    def available(self) -> bool:
        return True

    def copy(self) -> "Mochila":
        twin = Mochila(self.mip, self.msg, self.timeLimit, **self.own_options)
        twin.optionsDict = dict(self.optionsDict)
        return twin

    def actualSolve(self, lp: Any, **_: Any) -> Any:
        clocks = pulp.apis.core.clocks() if hasattr(self, "buildStats") else None
        variables, constraints = lp.variables(), constraints_of(lp)
        unlimited = None if "iterations" in self.own_options else math.inf
        call = Solve(
            {
                "time_limit": self.timeLimit or unlimited,
                "gap": self.optionsDict.get("gapRel"),
                "progress": bool(self.msg),
                **self.own_options,
            }
        )
        if self.optionsDict.get("warmStart") and keeps_rules(variables, constraints):
            call.start = [variable.varValue for variable in variables]
        elif self.optionsDict.get("warmStart"):
            warn("warmStart: the variables' values are no solution, and are not used")
        try:
            result = call.solve(lambda: call.read_matrix(as_matrix(lp, variables, constraints)))
        except Interrupted as interruption:
            self.assign(lp, interruption.result, clocks)
            raise
        return self.assign(lp, result, clocks)

    def assign(self, problem: Any, result: Result, clocks: object) -> Any:
        """Only a proof makes the status Optimal. The variables get any solution that was found."""
        self.result, found = result, result.value is not None
        if found:
            names = (variable.name for variable in problem.variables())
            problem.assignVarsVals(dict(zip(names, map(float, result.counts), strict=True)))
            for constraint in constraints_of(problem):
                constraint.slack = -constraint.value()
        proved = {"optimal": "Optimal", "infeasible": "Infeasible"}.get(result.status)
        if clocks:
            status = pulp.LpSolveStatus[proved or STOPS[result.stop]]
            bound = None if result.bound is None else float(result.bound)
            return self.buildStats(problem, status, found, start=clocks, best_bound=bound)
        status = getattr(pulp, f"LpStatus{proved or 'NotSolved'}")
        problem.assignStatus(
            status, pulp.LpSolutionIntegerFeasible if found and not proved else None
        )
        return status
