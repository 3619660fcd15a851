#!/usr/bin/env python3
"""Quality and speed of the tabu search. docs/performance.md has the current figures."""

import argparse
import json
from pathlib import Path
from statistics import mean, median

from harness import (
    Entry,
    Result,
    entries,
    header,
    main,
    on_one_core,
    output_of,
    read_table,
    row,
    solve,
)


def attempt(entry: Entry, options: argparse.Namespace, seconds: float, *more: object) -> Result:
    chosen = (options.data / entry["file"], "--instance", int(entry["index"]) + 1)
    result = solve(*chosen, "--time-limit", seconds, "--seed", options.seed, *more)
    if result["value"] > float(entry["best_known"]):
        (options.folder / f"{entry['name']}.json").write_text(json.dumps(result))
    return result


def gap(entry: Entry, value: float) -> float:
    return 100 * (1 - value / float(entry["best_known"]))


def reach(options: argparse.Namespace, title: str, rows: list[Entry], seconds: float) -> None:
    """With --early a run ends at the table's value. Up to there it is the very same search."""
    above = read_table(options.data / "above-tables.tsv")
    higher = {(entry["file"], entry["index"]): entry["value"] for entry in above}
    differences, times, gaps = {}, [], []
    for entry in rows:
        goal = higher.get((entry["file"], entry["index"]), entry["best_known"])
        result = attempt(entry, options, seconds, *(("--target", goal) if options.early else ()))
        differences[entry["name"]] = result["value"] - int(entry["best_known"])
        times.append(result["seconds"]["total"])
        gaps.append(gap(entry, result["value"]))
    reached = sum(difference >= 0 for difference in differences.values())
    others = " ".join(f"{name}: {by:+d}" for name, by in differences.items() if by)
    header("Set", "Limit, s", "At or above the table", "Mean gap, %", "Median, s", "Differences")
    row(title, seconds, f"{reached} of {len(rows)}", mean(gaps), median(times), others)


def cb9(options: argparse.Namespace) -> None:
    reach(options, "mknapcb9", entries(options, "mknapcb9"), 10)


def cb6(options: argparse.Namespace) -> None:
    reach(options, "mknapcb6", entries(options, "mknapcb6"), 10)


def small(options: argparse.Namespace) -> None:
    rows = entries(options, *(f"mknapcb{number}" for number in (1, 2, 3, 4, 7)))
    reach(options, "mknapcb1 to 4, and 7", rows, 2)


def gk(options: argparse.Namespace) -> None:
    reach(options, "gk01 to gk11", entries(options, "gk"), options.gk_seconds)


def one_core(options: argparse.Namespace) -> None:
    sets = entries(options, "mknapcb3", "mknapcb6", "mknapcb9")
    rows = [entry for entry in sets if int(entry["index"]) % 10 == 0]

    def ours(entry: Entry) -> float:
        return gap(entry, attempt(entry, options, 10, "--backend", "serial")["value"])

    def theirs(entry: Entry) -> float:
        words = (options.peer, options.data / entry["file"], int(entry["index"]) + 1, 10)
        return gap(entry, float(output_of(*words).split()[-1]))

    header("One core, 10 s", "Mean gap, %")
    row("mochila", mean(on_one_core(options.jobs, ours, rows)))
    if options.peer:
        row("peer", mean(on_one_core(options.jobs, theirs, rows)))


def swaps(options: argparse.Namespace) -> None:
    header("Instance", "Swaps/s")
    for entry in (entries(options, name)[0] for name in ("mknapcb3", "mknapcb6", "mknapcb9")):
        result = attempt(entry, options, 2, "--method", "tabu", "--backend", options.backend)
        row(entry["name"], result["moves"] / result["seconds"]["search"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the public files and tables")
    parser.add_argument("--peer", help="run as PEER FILE INSTANCE SECONDS; prints its value last")
    parser.add_argument("--early", action="store_true", help="stop each run at the table's value")
    parser.add_argument("--backend", choices=("serial", "cuda"), default="cuda", help="for swaps")
    parser.add_argument("--gk-seconds", type=float, default=20)
    parser.add_argument("--jobs", type=int, default=1, help="one-core runs at a time")
    parser.add_argument("--seed", type=int, default=1)
    main(parser, (one_core, cb9, cb6, small, gk, swaps))
