#!/usr/bin/env python3
"""Proofs under several constraints, from the file to `optimal`, with default settings.

  sets       the public sets named by --sets, such as mknapcb3
  peers      the same beside HiGHS, SCIP and CP-SAT, each on one core
  generated  10 x 250 by Chu and Beasley's recipe
  files      the models in --files
  far        how long 30 x 250 would take
  scaling    the models in --files, on one rank and on --ranks

Each prints a Markdown table. The peers need highspy, pyscipopt and ortools in --python.
"""

import argparse
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import (
    MOCHILA,
    ROOT,
    Entry,
    Result,
    entries,
    header,
    main,
    on_one_core,
    output_of,
    row,
    solve,
)

TIGHTNESSES = (0.25, 0.5, 0.75)


class Attempt(NamedTuple):
    name: str
    proved: bool
    seconds: float
    value: float


def attempt(options: argparse.Namespace, name: str, *words: object) -> Attempt:
    """The time is that of the whole process."""
    start = time.monotonic()
    result = solve(*words, "--time-limit", options.seconds, "--backend", options.backend)
    return Attempt(name, result["status"] == "optimal", time.monotonic() - start, result["value"])


def attempt_entry(options: argparse.Namespace, entry: Entry) -> Attempt:
    chosen = (options.data / entry["file"], "--instance", int(entry["index"]) + 1)
    outcome = attempt(options, entry["index"], *chosen)
    known = float(entry["best_known"])
    is_wrong = outcome.value != known if entry["proven"] == "yes" else outcome.value < known
    if outcome.proved and is_wrong:
        sys.exit(f"{entry['name']}: {outcome.value} was called optimal, but the table has {known}")
    return outcome


def chosen_entries(options: argparse.Namespace, name: str) -> list[Entry]:
    return [
        e for e in entries(options, name) if not options.only or int(e["index"]) in options.only
    ]


def summary(attempts: list[Attempt]) -> tuple[object, ...]:
    times = [each.seconds for each in attempts]
    return f"{sum(each.proved for each in attempts)} of {len(attempts)}", median(times), max(times)


def show(title: str, attempts: list[Attempt]) -> None:
    slow = [a for a in attempts if a.seconds > 2 or not a.proved]
    details = (f"{a.name}: {f'{a.seconds:.1f}' if a.proved else 'open'}" for a in slow)
    row(title, *summary(attempts), "; ".join(details))


def show_header() -> None:
    header("Set", "Proved", "Median, s", "Slowest, s", "Those over 2 s")


def sets(options: argparse.Namespace) -> None:
    show_header()
    for name in options.sets:
        rows = chosen_entries(options, name)
        if options.backend == "serial":
            show(name, on_one_core(options.jobs, lambda e: attempt_entry(options, e), rows))
        else:
            show(name, [attempt_entry(options, entry) for entry in rows])


def attempt_peer(options: argparse.Namespace, peer: str, entry: Entry) -> Attempt:
    path, number = options.data / entry["file"], int(entry["index"]) + 1
    if peer == "mochila":
        return attempt_entry(options, entry)
    if peer == "scip":
        model = options.folder / f"{entry['name']}.lp"
        output_of(MOCHILA, "convert", path, model, "--instance", number)
        words: tuple[object, ...] = (ROOT / "bench/scip.py", model, options.seconds)
    else:
        runner = options.data.parents[1] / "tools/peers.py"
        words = (runner, peer, options.seconds, 1, "mkp", f"{path}#{number}")
    value, proved, seconds = output_of(options.python, "-B", *words).split()
    return Attempt(entry["index"], proved == "1", float(seconds), float(value))


def peers(options: argparse.Namespace) -> None:
    names = ("mochila", "highs", "scip", "cpsat")
    header("Set: proved; median, s", "mochila", "HiGHS", "SCIP", "CP-SAT")
    for name in options.sets:
        tasks = [(peer, entry) for entry in chosen_entries(options, name) for peer in names]
        attempts = on_one_core(options.jobs, lambda task: attempt_peer(options, *task), tasks)
        summaries = (summary(attempts[place :: len(names)]) for place in range(len(names)))
        row(name, *(f"{proved}; {seconds:.2f}" for proved, seconds, _ in summaries))


def chu_beasley(options: argparse.Namespace, rows: int, seed: int) -> Path:
    path: Path = options.folder / f"chu-beasley_{rows}_250_{seed}"
    recipe = ("--items", 250, "--constraints", rows, "--tightness", TIGHTNESSES[(seed - 1) % 3])
    output_of(MOCHILA, "generate", "chu-beasley", *recipe, "--seed", seed, "--output", path)
    return path


def generated(options: argparse.Namespace) -> None:
    show_header()
    seeds = options.only or range(1, 11)
    show(
        "10 x 250", [attempt(options, str(seed), chu_beasley(options, 10, seed)) for seed in seeds]
    )


def files(options: argparse.Namespace) -> None:
    header("Model", "Value", "Proved", "Seconds")
    for path in options.files:
        outcome = attempt(options, path.name, path)
        row(outcome.name, outcome.value, outcome.proved, outcome.seconds)


def far(options: argparse.Namespace) -> None:
    header("30 x 250", "Value", "Bound", "Queries so far", "Hours for the rest")
    for seed in options.only or (1, 2, 3):
        result = solve(chu_beasley(options, 30, seed), "--time-limit", options.seconds)
        proof = result["proof"]
        figures = (float(proof["queries"]), proof["seconds_left"] / 3600)
        row(f"tightness {TIGHTNESSES[(seed - 1) % 3]}", result["value"], result["bound"], *figures)


def on_ranks(options: argparse.Namespace, path: Path, ranks: int) -> Result:
    launcher = ("mpirun", "-np", ranks) if ranks > 1 else ()
    return solve(path, "--method", options.method, "--backend", "serial", launcher=launcher)


def scaling(options: argparse.Namespace) -> None:
    header("Model", "Prover", "One rank, s", f"{options.ranks} ranks, s", "Ratio", "Same items")
    alone = on_one_core(options.jobs, lambda path: on_ranks(options, path, 1), options.files)
    for path, one in zip(options.files, alone, strict=True):
        many = on_ranks(options, path, options.ranks)
        slow, fast = one["seconds"]["total"], many["seconds"]["total"]
        row(
            path.name,
            many["proof"]["method"],
            slow,
            fast,
            slow / fast,
            one["items"] == many["items"],
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/mkp")
    parser.add_argument("--sets", nargs="+", default=[f"mknapcb{n}" for n in (1, 2, 3, 4)])
    parser.add_argument("--only", type=int, nargs="+", help="instances from 0, or seeds")
    parser.add_argument("--files", type=Path, nargs="+")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--backend", choices=("serial", "auto"), default="serial")
    parser.add_argument("--jobs", type=int, default=1, help="one-core runs at a time")
    parser.add_argument("--method", default="exact", help="for scaling")
    parser.add_argument("--ranks", type=int, default=16, help="for scaling")
    parser.add_argument("--python", default=sys.executable)
    main(parser, (sets, peers, generated, files, far, scaling))
