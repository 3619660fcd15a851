#!/usr/bin/env python3
"""Selection problems with side rules, beside HiGHS and CP-SAT.

  kinds    the 18 kinds of generate.py, with default settings on one core
  miplib   small models of MIPLIB 3, likewise
  large    a million items with 100,000 rules
  scaling  iterations a second on more threads

Each prints a Markdown table. The peers need highspy and ortools in the Python of --python.
"""

import argparse
import csv
import os
import random
import resource
import sys
from collections.abc import Iterable
from pathlib import Path

from harness import ROOT, Result, header, main, output_of, rate, read_table, row, solve


def pinned() -> tuple[object, ...]:
    return "taskset", "-c", max(os.sched_getaffinity(0))


def generated(options: argparse.Namespace) -> list[Path]:
    folder: Path = options.folder / f"practice-{options.seed}"
    if not folder.exists():
        generator = options.shared / "data/practice/generate.py"
        output_of(sys.executable, "-B", generator, folder, options.seed)
    return [p for p in sorted(folder.glob("*.lp")) if not options.only or p.stem in options.only]


def after_reading(result: Result) -> float:
    return float(result["seconds"]["total"] - result["seconds"]["read"])


def shown(value: object, proved: bool, seconds: float) -> str:
    return f"{value}, proved in {seconds:.2f} s" if proved else str(value)


def run_peer(name: str, kind: str, options: argparse.Namespace) -> tuple[int | None, str]:
    runner = (*pinned(), options.python, "-B", options.shared / "tools/peers.py")
    problem = ("practice", f"{kind}#{options.seed}")
    value, proved, seconds = output_of(*runner, name, 10, 1, *problem).split()
    return None if value == "none" else int(value), shown(value, proved == "1", float(seconds))


def seconds_to_reach(value: int, sign: int, trace: Path, result: Result) -> str:
    with trace.open(newline="") as file:
        for entry in csv.DictReader(file):
            if sign * int(entry["value"]) >= sign * value:
                return f"{max(float(entry['seconds']) - result['seconds']['read'], 0):.2f}"
    return "never"


def kinds(options: argparse.Namespace) -> None:
    header("Kind", "mochila", "HiGHS", "CP-SAT", "Lead over the better", "Seconds to its value")
    trace = options.folder / "trace.csv"
    for path in generated(options):
        result = solve(path, "--trace", trace, launcher=pinned())
        ours = shown(result["value"], result["status"] == "optimal", after_reading(result))
        peers = [run_peer(name, path.stem, options) for name in ("highs", "cpsat")]
        sign = 1 if result["sense"] == "maximize" else -1
        values = [value for value, _ in peers if value is not None]
        comparison = ["", ""]
        if values:
            best = sign * max(sign * value for value in values)
            lead = sign * (result["value"] - best) / abs(best)
            comparison = [f"{lead:.3%}", seconds_to_reach(best, sign, trace, result)]
        row(path.stem, ours, *(text for _, text in peers), *comparison)


def miplib(options: argparse.Namespace) -> None:
    folder = options.shared / "data/family/miplib"
    header("Model", "Optimum", "mochila")
    for known in read_table(folder / "best-known.tsv"):
        result = solve(folder / known["file"], launcher=pinned())
        ours = shown(result["value"], result["status"] == "optimal", after_reading(result))
        row(known["file"].split(".")[0], known["best"], ours)


def write_large(path: Path, share: float, rules: Iterable[tuple[dict[int, int], str]]) -> None:
    """Four dense resources, each of which admits that share of all, and the rules."""
    dice, items = random.Random(1), 1_000_000
    weights = [[dice.randint(1, 1000) for _ in range(items)] for _ in range(4)]
    values = (sum(column) // 4 + dice.randint(1, 300) for column in zip(*weights, strict=True))
    with path.open("w") as file:
        file.write("Maximize\n")
        file.writelines(f" + {value} x{item}\n" for item, value in enumerate(values))
        file.write("Subject To\n")
        for line in weights:
            file.writelines(f" + {weight} x{item}\n" for item, weight in enumerate(line))
            file.write(f" <= {int(share * sum(line))}\n")
        for terms, limit in rules:
            file.write("".join(f" {a:+} x{item}" for item, a in terms.items()) + f" {limit}\n")
        file.write("Binary\n")
        file.writelines(f" x{item}\n" for item in range(items))
        file.write("End\n")


def groups_of_ten() -> Iterable[tuple[dict[int, int], str]]:
    for group in range(100_000):
        yield dict.fromkeys(range(10 * group, 10 * group + 10), 1), "<= 1" if group % 4 else "= 1"


def scattered_rules() -> Iterable[tuple[dict[int, int], str]]:
    """Prerequisites, exclusions, and floors and caps on sets of 18."""
    dice = random.Random(2)
    for _ in range(25_000):
        first, second, third, fourth, *rest = dice.sample(range(1_000_000), 40)
        yield {first: 1, second: -1}, "<= 0"
        yield {third: 1, fourth: 1}, "<= 1"
        yield dict.fromkeys(rest[:18], 1), ">= 2"
        yield dict.fromkeys(rest[18:], 1), "<= 4"


def large(options: argparse.Namespace) -> None:
    header("Rules", "Gap", "Seconds after reading", "Peak GB so far")
    for share, rules in (0.05, groups_of_ten), (0.25, scattered_rules):
        path = options.folder / f"{rules.__name__}.lp"
        if not path.exists():
            write_large(path, share, rules())
        result = solve(path, launcher=pinned())
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
        row(rules.__name__.replace("_", " "), f"{result['gap']:.2%}", after_reading(result), peak)


def scaling(options: argparse.Namespace) -> None:
    header("Kind", "Iterations/s on one thread", f"On {options.threads}", "Ratio")
    for path in generated(options):
        search = (path, "--method", "grasp", "--time-limit", 10, "--threads")
        one, many = rate(solve(*search, 1)), rate(solve(*search, options.threads))
        row(path.stem, one, many, many / one)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="of the data")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="KIND")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    main(parser, [kinds, miplib, large, scaling])
