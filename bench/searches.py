#!/usr/bin/env python3
"""The three searches at equal time. docs/performance.md has the current figures."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from harness import (
    ROOT,
    Result,
    entries,
    header,
    main,
    on_one_core,
    pisinger,
    rate,
    read_table,
    row,
    solve,
)

METHODS = ("classic", "tabu", "anneal")
CLASSES = (1, 2, 3, 4, 5, 6, 9, 11, 12, 13, 14, 15, 16)


@dataclass
class Case:
    words: tuple[object, ...]
    best_known: float | None = None  # or the best that any of the searches finds


def search(options: argparse.Namespace, case: Case, method: str, seconds: float) -> Result:
    """A count that is never reached keeps `tabu` from proving, and `classic` from ending early."""
    limits = ("--time-limit", seconds, "--iterations", "1e15", "--seed", options.seed)
    return solve(*case.words, "--method", method, "--backend", options.backend, *limits)


def compare(
    options: argparse.Namespace,
    title: str,
    cases: list[Case],
    seconds: float,
    methods: tuple[str, ...] = METHODS,
) -> None:
    tasks = [(case, method) for case in cases for method in methods]
    results = iter(on_one_core(options.jobs, lambda task: search(options, *task, seconds), tasks))
    gaps: dict[str, list[float]] = {method: [] for method in METHODS}
    for case in cases:
        values = {method: next(results)["value"] for method in methods}
        best = case.best_known or max(values.values())
        for method, value in values.items():
            gaps[method].append(100 * (best - value) / best)
    cells = (f"{mean(g):.2g}; {sum(x <= 0 for x in g)}" if g else "" for g in gaps.values())
    row(title, len(cases), f"{seconds:g}", *cells)


def begin_table() -> None:
    header("Mean gap, %; how many reach the best", "Instances", "Limit, s", *METHODS)


def one_constraint(options: argparse.Namespace) -> None:
    begin_table()
    for size in (1000, 100000):
        paths = [pisinger(options.folder, kind, 2000, size, 50) for kind in CLASSES]
        cases = [Case((path,), solve(path, "--method", "exact")["value"]) for path in paths]
        compare(options, f"Pisinger's classes, R = {size:,}", cases, 1)


def several(options: argparse.Namespace) -> None:
    begin_table()
    cases = [
        Case((options.data / e["file"], "--instance", int(e["index"]) + 1), float(e["best_known"]))
        for e in entries(options, "mknapcb3", "mknapcb6", "mknapcb9")
        if int(e["index"]) % 10 == 0
    ]
    for seconds in options.seconds:
        compare(options, "`mknapcb3`, `6` and `9`", cases, seconds, METHODS[1:])


def files(options: argparse.Namespace) -> None:
    begin_table()
    compare(options, "Files", [Case((path,)) for path in options.files], 2, METHODS[1:])


def examples(options: argparse.Namespace) -> None:
    header("Annealing to the optimum", "Iteration", "Whole process, s")
    for entry in read_table(ROOT / "instances/optima.tsv"):
        case = Case((ROOT / "instances" / entry["file"], "--target", entry["optimum"]))
        result = search(options, case, "anneal", 10)
        reached = result["best_iteration"] if result["stop"] == "target" else "missed"
        row(entry["file"], reached, result["seconds"]["total"])


def rates(options: argparse.Namespace) -> None:
    header("Annealing", "Iterations/s")
    paths = [options.data / f"mknapcb{number}.txt" for number in (3, 6, 9)]
    for path in (ROOT / "instances/knapPI_1_2000_1000_1", *paths):
        row(path.name, rate(search(options, Case((path, "--instance", 1)), "anneal", 2)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the public files and tables")
    parser.add_argument("--files", type=Path, nargs="+", help="for files")
    parser.add_argument("--seconds", type=float, nargs="+", default=(1, 10), help="for several")
    parser.add_argument("--backend", choices=("serial", "cuda"), default="serial")
    parser.add_argument("--jobs", type=int, default=1, help="one-core runs at a time")
    parser.add_argument("--seed", type=int, default=1)
    main(parser, (one_constraint, several, files, examples, rates))
