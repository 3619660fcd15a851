#!/usr/bin/env python3
"""What a call from Python costs, and what a sweep saves.

  small     a call on 50 items, with each kind of number
  million   a million items from NumPy, beside the same from C
  pisinger  his classes with 1,000 items, beside OR-Tools' KnapsackSolver and SciPy's milp
  mknap2    the same for that set
  sweep     50 limits on 150 projects, beside 50 runs of the command

Each prints a Markdown table. Run it with PYTHONPATH=build/release/python, in a Python that has
ortools and scipy. A peer that has no proof within --seconds counts as that long.
"""

import argparse
import ctypes
import json
import random
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from harness import MOCHILA, ROOT, entries, header, main, output_of, row, solve
from harness import pisinger as generated
from ortools.algorithms.python.knapsack_solver import KnapsackSolver, SolverType
from scipy.optimize import Bounds, LinearConstraint, milp

import mochila

Knapsack = tuple[list[int], list[list[int]], list[int]]
Solver = Callable[[Knapsack, float], int | None]

CLASSES = (1, 2, 3, 4, 5, 6, 9, 11, 12, 13, 14, 15, 16)
MOST_CELLS = 10**10  # for OR-Tools' dynamic programme, which obeys no time limit


def seconds_of(call: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times)


def small(options: argparse.Namespace) -> None:
    header("50 items, median ms", "NumPy", "Lists")
    dice = np.random.default_rng(1)
    whole = dice.integers(1, 1000, (2, 50))
    kinds = {
        "Whole numbers": whole,
        "Cents": whole / 100,
        "Floats of 17 digits": dice.random((2, 50)),
    }
    warnings.simplefilter("ignore", mochila.MochilaWarning)
    for name, numbers in kinds.items():
        capacity = numbers[1].sum().item() // 2
        calls = (partial(mochila.solve, v, w, capacity) for v, w in (numbers, numbers.tolist()))
        row(name, *(1e3 * seconds_of(call, 2000) for call in calls))


def solve_in_c(library: ctypes.CDLL, values: Any, weights: Any, capacity: int) -> None:
    """Four calls of the library on arrays that are ready, with nothing read from the result."""
    instance, result = ctypes.c_void_p(), ctypes.c_void_p()
    sizes = ctypes.c_size_t(len(values)), ctypes.c_size_t(1)
    arrays = (ctypes.c_void_p(values.ctypes.data), ctypes.c_void_p(weights.ctypes.data))
    limit = ctypes.byref(ctypes.c_int64(capacity))
    if library.mochila_instance_create(
        *sizes, *arrays, limit, None, ctypes.byref(instance), None
    ) or library.mochila_solve(instance, None, ctypes.byref(result), None):
        raise SystemExit("the library has failed")
    library.mochila_result_free(result)
    library.mochila_instance_free(instance)


def million(options: argparse.Namespace) -> None:
    header("A million items, median ms", "C", "Python", "Ratio")
    library = ctypes.CDLL(str(Path(MOCHILA).with_name("libmochila.so")))
    values, weights = np.random.default_rng(1).integers(1, 10_000, (2, 1_000_000))
    capacity = int(weights.sum()) // 2
    for name, given in (
        ("int64", (values, weights, capacity)),
        ("int32", (values.astype(np.int32), weights.astype(np.int32), capacity)),
        ("Cents as float64", (values / 100, weights / 100, capacity / 100)),
    ):
        calls = (
            partial(solve_in_c, library, values, weights, capacity),
            partial(mochila.solve, *given),
        )
        pairs = [[seconds_of(call, 1) for call in calls] for _ in range(21)]
        in_c, in_python = (median(times) for times in zip(*pairs, strict=True))
        row(name, 1e3 * in_c, 1e3 * in_python, in_python / in_c)


def by_mochila(knapsack: Knapsack, seconds: float) -> int | None:
    result = mochila.solve(*knapsack, time_limit=seconds)
    return int(result.value or 0) if result.status == "optimal" else None


def by_or_tools(kind: str, knapsack: Knapsack, seconds: float) -> int | None:
    if kind == "DIVIDE_AND_CONQUER" and len(knapsack[0]) * knapsack[2][0] > MOST_CELLS:
        return None
    solver = KnapsackSolver(getattr(SolverType, f"KNAPSACK_{kind}_SOLVER"), "bench")
    solver.set_time_limit(seconds)
    solver.init(*knapsack)
    value = solver.solve()
    return int(value) if solver.is_solution_optimal() else None


def by_scipy(knapsack: Knapsack, seconds: float) -> int | None:
    values, weights, capacities = knapsack
    result = milp(
        -np.array(values),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(np.array(weights), ub=capacities),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    return round(-result.fun) if result.success else None


def read(path: Path, *options: object) -> Knapsack:
    model = json.loads(output_of(MOCHILA, "convert", path, *options, "--to", "json", "--quiet"))
    rows = model["constraints"]
    return model["values"], [each["weights"] for each in rows], [each["capacity"] for each in rows]


def race(name: str, knapsacks: list[Knapsack], solvers: list[Solver], limit: float) -> None:
    """The first solver is ours. A cell has the total time, and how many were left unproved."""
    times, unproved, wins = [0.0] * len(solvers), [0] * len(solvers), 0
    for knapsack in knapsacks:
        values, seconds = [], []
        for solver in solvers:
            start = time.perf_counter()
            values.append(solver(knapsack, limit))
            seconds.append(limit if values[-1] is None else min(time.perf_counter() - start, limit))
        if len(set(values) - {None}) > 1:
            raise SystemExit(f"{name}: the optima differ: {values}")
        times = [total + own for total, own in zip(times, seconds, strict=True)]
        unproved = [count + (value is None) for count, value in zip(unproved, values, strict=True)]
        wins += seconds[0] < min(seconds[1:])
    cells = (
        f"{1e3 * total / len(knapsacks):.3g}" + (f" ({count} open)" if count else "")
        for total, count in zip(times, unproved, strict=True)
    )
    row(name, *cells, f"{wins} of {len(knapsacks)}")


def peers(second_kind: str) -> list[Solver]:
    kinds = ("MULTIDIMENSION_BRANCH_AND_BOUND", second_kind)
    solvers: list[Solver] = [by_mochila, *(partial(by_or_tools, kind) for kind in kinds), by_scipy]
    for solver in solvers:  # so that none pays for its first call
        solver(([3, 4, 5], [[2, 3, 4]], [5]), 1)
    return solvers


def pisinger(options: argparse.Namespace) -> None:
    titles = ("mochila", "Branch and bound", "Dynamic programme", "SciPy", "Fastest on")
    header("Class, mean ms", *titles)
    for kind in CLASSES:
        files = (generated(options.folder, kind, 1000, number=number) for number in (20, 50, 80))
        solvers = peers("DIVIDE_AND_CONQUER")
        race(str(kind), [read(path) for path in files], solvers, options.seconds)


def mknap2(options: argparse.Namespace) -> None:
    header("Mean ms", "mochila", "Branch and bound", "SCIP", "SciPy", "Fastest on")
    knapsacks = [
        read(options.data / entry["file"], "--instance", int(entry["index"]) + 1)
        for entry in entries(options, "mknap2")
    ]
    race("mknap2", knapsacks, peers("MULTIDIMENSION_SCIP_MIP"), options.seconds)


def write_projects(path: Path, years: int, seed: int) -> list[int]:
    """Projects that spend over one to four years. Returns each year's total."""
    dice, lines, totals = random.Random(seed), [], [0] * years
    for project in range(150):
        size, start, costs = dice.lognormvariate(6, 1), dice.randrange(years), [0] * years
        for year in range(start, min(years, start + dice.randint(1, 4))):
            costs[year] = max(1, round(size * dice.uniform(0.5, 1.5)))
            totals[year] += costs[year]
        value = round(sum(costs) * dice.uniform(0.05, 0.6))
        lines.append(",".join(map(str, [f"project {project}", value, *costs])))
    titles = ",".join(["name", "value", *(f"year{year}" for year in range(years))])
    path.write_text("\n".join([titles, *lines]) + "\n")
    return totals


def sweep(options: argparse.Namespace) -> None:
    header("Budgets", "Seed", "The sweep, s", "50 runs, s", "Ratio")
    path = options.folder / "projects.csv"
    for years, seed in ((1, 1), (2, 1), (5, 1), (5, 2), (5, 3)):
        totals = write_projects(path, years, seed)
        budgets = {f"year{year}": total * 35 // 100 for year, total in enumerate(totals)}
        swept, step = f"year{years // 2}", totals[years // 2] // 125
        limits = range(20 * step, 70 * step, step)

        def run(*more: object, budgets: dict[str, int] = budgets) -> Any:
            return solve(
                path, "--capacity", ",".join(f"{k}={v}" for k, v in budgets.items()), *more
            )

        start = time.perf_counter()
        points = run("--sweep", f"{swept}={limits[0]}:{limits[-1]}:{step}")["sweep"]
        middle = time.perf_counter()
        apart = [run(budgets=budgets | {swept: limit}) for limit in limits]
        together, alone = middle - start, time.perf_counter() - middle
        if [(p["status"], p["value"]) for p in points] != [
            (r["status"], r["value"]) for r in apart
        ]:
            raise SystemExit("the sweep and the runs differ")
        row(years, seed, together, alone, together / alone)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/mkp")
    parser.add_argument("--seconds", type=float, default=1)
    main(parser, (small, million, pisinger, mknap2, sweep))
