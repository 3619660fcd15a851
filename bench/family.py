#!/usr/bin/env python3
"""The public sets of the knapsack family against their best known values, with default settings.

  sets   how often each set's table is reached, and the mean shortfall
  peers  the mean shortfall beside HiGHS and CP-SAT, each on one core
  rates  moves a second on one core and on the GPU, for the middle instance of each set

Each prints a Markdown table. A value above a table counts as no shortfall, and no solution as 100%.
A solution above a table is verified, and kept in --solutions.
The peers need highspy and ortools in --python.
"""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from harness import (
    MOCHILA,
    ROOT,
    Entry,
    Result,
    header,
    main,
    on_one_core,
    output_of,
    read_table,
    row,
    solve,
)

SETS = ("mmkp", "multiple", "gap", "dckp", "mdmkp", "qkp", "sukp", "dkp")
MDMKP_CASES = 6
SMALL_EPOCHS_END = 30_000


class Attempt(NamedTuple):
    entry: Entry
    value: int | None
    proved: bool
    seconds: float

    @property
    def shortfall(self) -> float:
        if self.value is None:
            return 1
        return max(-lead(self.entry, self.value), 0) / abs(int(self.entry["best"]))


def lead(entry: Entry, value: int) -> int:
    """By how much the value is better than the table's."""
    return (value - int(entry["best"])) * (1 if entry["sense"] == "max" else -1)


def label(entry: Entry) -> str:
    return entry["file"].replace(".gz", "").replace(".txt", "")


def chosen_entries(options: argparse.Namespace, name: str) -> list[Entry]:
    table = read_table(options.data / name / "best-known.tsv")[:: options.every]
    return [
        {**entry, "set": name}
        for entry in table
        if not options.only or any(part in entry["file"] for part in options.only)
    ]


def instance_of(options: argparse.Namespace, entry: Entry) -> tuple[object, ...]:
    """The file, and the options that read it. The tables write FILE#PROBLEM.CASE or FILE#NAME."""
    folder = options.data / entry["set"]
    file, _, selector = entry["file"].partition("#")
    if entry["set"] == "dkp":
        model = options.folder / f"{selector}.lp"
        writer = options.data / "readers.py"
        output_of(sys.executable, "-B", writer, "dkp", folder / entry["file"], model)
        return (model,)
    problem, case = map(int, (selector or "1.1").split("."))
    return folder / file, "--format", entry["set"], "--instance", MDMKP_CASES * (problem - 1) + case


def keep(options: argparse.Namespace, entry: Entry, file: object, result: Result) -> None:
    """Saves what verify needs, unless a solution that is as good is there already."""
    path = options.solutions / entry["set"] / f"{entry['file'].replace('#', '-')}.json"
    kept = json.loads(path.read_text())["value"] if path.exists() else int(entry["best"])
    if lead(entry, result["value"]) <= lead(entry, kept):
        return
    keys = ("format", "status", "value", "bound", "items", "counts", "knapsacks")
    claim = {key: result[key] for key in keys if key in result}
    claim["instance"] = {key: result["instance"][key] for key in ("index", "format", "hash")}
    unchecked = options.folder / path.name
    unchecked.write_text(json.dumps(claim) + "\n")
    output_of(MOCHILA, "verify", file, unchecked)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(unchecked.read_text())


def attempt(options: argparse.Namespace, entry: Entry, *hardware: object) -> Attempt:
    instance = instance_of(options, entry)
    stops_early = options.early and entry["set"] != "dkp"  # which is measured by its proofs
    target = ("--target", entry["best"]) if stops_early else ()
    result = solve(
        *instance, "--time-limit", options.seconds, "--seed", options.seed, *target, *hardware
    )
    value, proved = result["value"], result["status"] in ("optimal", "infeasible")
    outcome = Attempt(entry, value, proved, result["seconds"]["total"])
    if proved and outcome.shortfall > 0:
        sys.exit(f"{label(entry)}: {value} was called proved, but the table has {entry['best']}")
    if value is not None and lead(entry, value) > 0:
        keep(options, entry, instance[0], result)
        if entry["proved"] == "yes":
            sys.exit(f"{label(entry)}: {value} beats {entry['best']}, which the table calls proved")
    return outcome


def attempt_on_one_core(options: argparse.Namespace, solver: str, entry: Entry) -> Attempt:
    if solver == "mochila":
        return attempt(options, entry, "--backend", "serial")
    runner = (options.python, "-B", options.data.parents[1] / "tools/peers.py")
    problem = (entry["set"], options.data / entry["set"] / entry["file"])
    value, proved, seconds = output_of(*runner, solver, options.seconds, 1, *problem).split()
    return Attempt(entry, None if value == "none" else int(value), proved == "1", float(seconds))


def mean_shortfall(attempts: list[Attempt]) -> str:
    return f"{mean(each.shortfall for each in attempts):.4%}"


def differences(attempts: list[Attempt]) -> str:
    leads = {label(a.entry): None if a.value is None else lead(a.entry, a.value) for a in attempts}
    return "; ".join(
        f"{name}: {'none' if by is None else f'{by:+d}'}" for name, by in leads.items() if by != 0
    )


def sets(options: argparse.Namespace) -> None:
    titles = ("At or above the table", "Mean shortfall", "Feasible", "Proved", "Median, s")
    header("Set", *titles, "Lead over the table")
    threads = ("--threads", options.threads) if options.threads else ()
    for name in options.sets:
        if not (rows := chosen_entries(options, name)):
            continue
        if options.backend == "serial":
            attempts = on_one_core(
                options.jobs, lambda entry: attempt_on_one_core(options, "mochila", entry), rows
            )
        else:
            attempts = [attempt(options, e, "--backend", options.backend, *threads) for e in rows]
        reached = sum(each.shortfall == 0 for each in attempts)
        row(
            name,
            f"{reached} of {len(rows)} ({reached / len(rows):.0%})",
            mean_shortfall(attempts),
            sum(each.value is not None for each in attempts),
            sum(each.proved for each in attempts),
            median(each.seconds for each in attempts),
            differences(attempts),
        )


def peers(options: argparse.Namespace) -> None:
    solvers = ("mochila", "highs", "cpsat")
    header("Set: mean shortfall; proved", "Instances", "mochila", "HiGHS", "CP-SAT")
    for name in options.sets:
        if not (rows := chosen_entries(options, name)):
            continue
        tasks = [(solver, entry) for entry in rows for solver in solvers]
        attempts = on_one_core(options.jobs, lambda t: attempt_on_one_core(options, *t), tasks)
        columns = (attempts[place :: len(solvers)] for place in range(len(solvers)))
        cells = (f"{mean_shortfall(own)}; {sum(a.proved for a in own)}" for own in columns)
        row(name, len(rows), *cells)


def moves_a_second(options: argparse.Namespace, entry: Entry, method: str, backend: str) -> float:
    """The card resumes a run that is past its first epochs, which are too small to fill it."""
    run = (*instance_of(options, entry), "--method", method, "--seed", options.seed)
    if backend == "cuda":
        checkpoint = options.folder / "rates.checkpoint"
        checkpoint.unlink(missing_ok=True)
        run += ("--checkpoint", checkpoint)
        solve(*run, "--iterations", SMALL_EPOCHS_END)
    result = solve(*run, "--backend", backend, "--time-limit", options.seconds)
    return float(result["moves"] / result["seconds"]["search"])


def rates(options: argparse.Namespace) -> None:
    header("Set", "Instance", "Method", "One core", "GPU", "Ratio")
    for name in options.sets:
        if not (rows := chosen_entries(options, name)):
            continue
        entry = rows[len(rows) // 2]
        chosen = solve(*instance_of(options, entry), "--iterations", 1, "--backend", "serial")
        if "moves" not in chosen:  # it was proved at once, or has no kernel
            continue
        with ThreadPoolExecutor() as pool:
            rate = partial(moves_a_second, options, entry, chosen["method"])
            core, card = pool.map(rate, ("serial", "cuda"))
        row(name, label(entry), chosen["method"], core, card, round(card / core))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/family")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--every", type=int, default=1, help="3 takes every third instance")
    parser.add_argument("--only", nargs="+", metavar="TEXT", help="files with this in their names")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--early", action="store_true", help="stop at the table's value")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--backend", choices=("auto", "serial", "threads", "cuda"), default="auto")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--jobs", type=int, default=1, help="one-core runs at a time")
    parser.add_argument("--solutions", type=Path, default=ROOT / "bench/solutions")
    parser.add_argument("--python", default=sys.executable)
    main(parser, (sets, peers, rates))
