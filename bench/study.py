#!/usr/bin/env python3
"""The studies of docs/performance.md, and what a study itself costs. Each makes its folder anew."""

import argparse
import csv
import shlex
import shutil
import statistics
import time
from pathlib import Path

from harness import MOCHILA, ROOT, header, main, output_of, row

INSTANCE = ROOT / "instances/knapPI_1_2000_1000_1"


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def study(options: argparse.Namespace, name: str, *arguments: object, ranks: int = 0) -> Path:
    folder: Path = options.folder / f"study-{name}"
    shutil.rmtree(folder, ignore_errors=True)
    launcher = (*shlex.split(options.mpirun), "-np", ranks) if ranks else ()
    start = time.monotonic()
    tables = output_of(*launcher, MOCHILA, "study", *arguments, "--out", folder)
    seconds = time.monotonic() - start
    runs = read_csv(folder / "runs.csv")
    print(f"\n{name}\n{tables}")
    header("Runs", "Between runs, mean ms", "The whole command less its runs, ms a run")
    row(
        len(runs),
        1000 * statistics.mean(float(run["overhead_seconds"]) for run in runs),
        1000 * (seconds - sum(float(run["seconds"]) for run in runs)) / len(runs),
    )
    return folder


def on_ranks(options: argparse.Namespace, name: str, *arguments: object) -> Path:
    return study(options, name, INSTANCE, "--threads", 1, *arguments, ranks=options.ranks)


def thesis(options: argparse.Namespace) -> None:
    study(options, "thesis", "--preset", "thesis", "--repeats", options.repeats or 100)


def strong(options: argparse.Namespace) -> None:
    on_ranks(options, "strong", "--iterations", "1e7", "--repeats", options.repeats or 6)


def weak(options: argparse.Namespace) -> None:
    on_ranks(options, "weak", "--weak", "--iterations", "1e6", "--repeats", options.repeats or 6)


def to_target(options: argparse.Namespace, name: str, target: int, repeats: int) -> None:
    """A longer candidate list makes good values rare enough to time."""
    goal = ("--rcl", 17, "--target", target, "--iterations", "2e6")
    grid = ("--ranks", f"1,2,{options.ranks}", "--repeats", options.repeats or repeats)
    on_ranks(options, name, *goal, *grid)


def near_target(options: argparse.Namespace) -> None:
    to_target(options, "near_target", 110610, 30)


def far_target(options: argparse.Namespace) -> None:
    to_target(options, "far_target", 110625, 14)


def overhead(options: argparse.Namespace) -> None:
    on_ranks(options, "overhead", "--iterations", 1024, "--repeats", options.repeats or 200)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, default=16)
    parser.add_argument("--repeats", type=int, help="in place of each study's own")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher and its options")
    main(parser, [thesis, strong, weak, near_target, far_target, overhead])
