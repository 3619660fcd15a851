"""mochila.milp beside SciPy's, and the solver for PuLP."""

import numpy as np
import pulp
import pytest
import scipy.optimize
import scipy.sparse
from scipy.optimize import Bounds, LinearConstraint

import mochila
from mochila.pulp import Mochila


@pytest.mark.parametrize("seed", range(60))
def test_milp_agrees_with_scipy(seed):
    dice = np.random.default_rng(seed)
    c, a, b = dice.integers(-40, 40, 7) / 4, dice.integers(-3, 9, (3, 7)), dice.integers(5, 30, 3)
    constraints = [
        LinearConstraint(a, ub=b),
        (a, b - 12, b + 0.5),
        [
            LinearConstraint(scipy.sparse.csr_array(a[:2] / 2), -1, b[:2]),
            LinearConstraint(a[2], 5, 5),
        ],
        [(a[0], 0, 9), (a[1], -np.inf, 20.5), (a[2], 1)],
        [LinearConstraint(row, 0, 20) for row in a],
        None,
    ][seed % 6]
    bounds = [Bounds(0, 1), (-2, [1, 2, 3.5, 1, 2, 3, 0]), Bounds(-0.5, 4)][seed // 6 % 3]
    model = {"integrality": np.ones(7), "bounds": bounds, "constraints": constraints}
    theirs, ours = scipy.optimize.milp(c, **model), mochila.milp(c, **model)
    assert (ours.status, ours.success) == (theirs.status, theirs.success)
    assert ours.keys() >= theirs.keys()
    if theirs.success:
        assert ours.fun == ours["mip_dual_bound"] == c @ ours.x == pytest.approx(theirs.fun)
    else:
        assert ours.x is None and ours.fun is None


def test_milp_bounds_its_variables_by_the_constraints():
    result = mochila.milp([-3, -2], integrality=1, constraints=([[2, 1], [1, 3]], -np.inf, [9, 12]))
    assert (result.fun, result.x.tolist()) == (-15, [3, 3])


def test_milp_says_that_a_limit_has_stopped_it():
    a = np.random.default_rng(1).integers(1, 1000, (30, 300))
    constraints = LinearConstraint(a, ub=a.sum(axis=1) // 2)
    model = {"integrality": 1, "bounds": (0, 1), "constraints": constraints}
    result = mochila.milp(-a.sum(axis=0) - 500, **model, options={"time_limit": 0.5})
    assert (result.status, result.success) == (1, False) and result.mip_dual_bound < result.fun
    result = mochila.milp(-a.sum(axis=0) - 500, **model, options={"mip_rel_gap": 0.2})
    assert result.success and "optimal" not in result.message


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"integrality": None}, "index 0 is continuous"),
        ({"integrality": [1, 0]}, "index 1 is continuous"),
        ({"integrality": 2}, "semi-continuous"),
        ({"bounds": None}, "no upper bound"),
        ({"constraints": ([[1, np.nan]], 0, 1)}, "A has NaN at row 0, column 1"),
    ],
)
def test_milp_refuses_what_it_cannot_solve(changes, message):
    with pytest.raises(ValueError, match=message):
        mochila.milp([-1, -1], **({"integrality": 1, "bounds": (0, 1)} | changes))


def fleet(kind="Integer"):
    problem = pulp.LpProblem("fleet", pulp.LpMinimize)
    vans, trucks = (
        problem.add_variable("vans", 0, None, kind),
        problem.add_variable("trucks", 0, 3, "Integer"),
    )
    problem += 99.5 * vans + 310 * trucks + 10
    problem += 1.5 * vans + 7.5 * trucks >= 34, "load"
    return problem, vans, trucks


def status_of(outcome):
    """PuLP 3 gives a number, and PuLP 4 the figures of the run."""
    return int(getattr(outcome, "status", outcome))


def test_pulp_gets_its_variables_and_its_status():
    problem, vans, trucks = fleet()
    assert status_of(problem.solve(Mochila(msg=False, timeLimit=60, threads=1))) == 1
    assert (vans.value(), trucks.value(), pulp.value(problem.objective)) == (8, 3, 1736)
    assert problem.get_constraint_by_name("load").slack == -0.5
    assert status_of(problem.solve(Mochila(warmStart=True))) == 1
    problem += vans <= 7, "drivers"
    solver = Mochila()
    assert status_of(problem.solve(solver)) == -1 and solver.result.conflict == ["load", "drivers"]


def test_pulp_may_maximise_or_have_no_objective():
    for objective in (True, False):
        problem = pulp.LpProblem("pick", pulp.LpMaximize)
        a, b = (problem.add_variable(name, cat="Binary") for name in "ab")
        problem += a + 2 * b == 2
        if objective:
            problem += 5 * a + b
        assert status_of(problem.solve(Mochila())) == 1 and (a.value(), b.value()) == (0, 1)


def test_pulp_hears_optimal_only_with_a_proof():
    weights = np.random.default_rng(1).integers(1, 1000, (30, 200)).tolist()
    problem = pulp.LpProblem("hard", pulp.LpMaximize)
    items = [problem.add_variable(f"x{i}", cat="Binary") for i in range(200)]
    problem += pulp.lpDot([sum(column) + 500 for column in zip(*weights, strict=True)], items)
    for row in weights:
        problem += pulp.lpDot(row, items) <= sum(row) // 2
    assert status_of(problem.solve(Mochila(timeLimit=0.5))) != 1
    assert pulp.value(problem.objective) > 0 and problem.valid()


def test_pulp_names_a_continuous_variable():
    with pytest.raises(mochila.InputError, match="vans is continuous"):
        fleet("Continuous")[0].solve(Mochila())


@pytest.mark.parametrize(
    "constraints",
    [
        [[[[1, 2]], 0, 3]] * 3,
        (((1, 1), (1, 2)), (0, 0), (3, 3)),
        LinearConstraint([[1, 2], [1, 1]], -1e30, [3, 1e20]),
    ],
)
def test_milp_takes_scipys_other_forms(constraints):
    given = {"constraints": constraints, "integrality": 1, "bounds": (0, 1e30)}
    answer = mochila.milp([-1, -3], **given, options={"time_limit": 1e10})
    assert answer.fun == scipy.optimize.milp([-1, -3], **given).fun == -4


def test_pulp_passes_over_the_options_of_other_solvers():
    with pytest.warns(mochila.MochilaWarning, match="no effect: gapAbs, keepFiles"):
        solver = Mochila(msg=False, gapAbs=1, keepFiles=False)
    assert status_of(fleet()[0].solve(solver)) == 1
