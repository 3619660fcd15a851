#!/usr/bin/env python3
"""Speed of the classic GRASP. docs/performance.md has the current figures."""

import argparse
import os
import subprocess
from pathlib import Path
from statistics import median

from harness import MOCHILA, header, main, output_of, pisinger, rate, row, solve

CLASSES = (1, 2, 3, 4, 5, 6, 9, 11, 12, 13, 14, 15, 16)


def rate_on(path: Path, options: argparse.Namespace, *more: object) -> float:
    """Runs a count of iterations, not a time limit, which starting a GPU would use up."""
    common = (path, "--method", "classic", "--backend", options.backend, *more)
    iterations = 10**5 if options.backend == "serial" else 3 * 10**8
    while (result := solve(*common, "--iterations", iterations))["seconds"]["search"] < (
        options.seconds / 2
    ):
        iterations = int(rate(result) * options.seconds)
    return rate(result)


def sizes(options: argparse.Namespace) -> None:
    """One core or one GPU, in turns with the peer so that both meet the same noise."""
    header("Instance", "Iterations/s", "Peer", "Ratio")
    for items, number in ((100, 1), (2000, 1), (10000, 1), (10**6, 50)):
        path = pisinger(options.folder, 1, items, number=number)
        ours, theirs = [], []
        for _ in range(options.repeats):
            ours.append(rate_on(path, options))
            if options.peer:
                count = int(ours[-1] * options.seconds / 3)
                theirs.append(float(output_of(options.peer, path, count, 1).split()[-1]))
        peer = (median(theirs), median(ours) / median(theirs)) if theirs else ("", "")
        row(path.name, median(ours), *peer)


def classes(options: argparse.Namespace) -> None:
    header("Class, n = 10,000", "R = 1,000", "R = 10,000,000")
    for kind in CLASSES:
        paths = (pisinger(options.folder, kind, 10000, size, 50) for size in (10**3, 10**7))
        row(kind, *(rate_on(path, options) for path in paths))


def files(options: argparse.Namespace) -> None:
    rates = [rate_on(path, options) for path in options.files]
    header("Files", "Slowest", "Median", "Fastest")
    row(len(rates), min(rates), median(rates), max(rates))


def lists(options: argparse.Namespace) -> None:
    header("List, knapPI_1_2000_1000_1", "Iterations/s")
    path = pisinger(options.folder, 1, 2000)
    for setting in ("--rcl 3", "--rcl 16", "--rcl 50", "--alpha 0.1"):
        common = (path, "--method", "classic", "--backend", options.backend, *setting.split())
        row(f"`{setting}`", rate(solve(*common, "--time-limit", 1 + options.seconds)))


def scaling(options: argparse.Namespace) -> None:
    cpus = len(os.sched_getaffinity(0))
    path = pisinger(options.folder, 1, 2000)
    common = (path, "--method", "classic", "--backend", "threads", "--time-limit", options.seconds)
    settings = {
        "1 thread": (1, ()),
        f"{cpus} threads": (cpus, ()),
        f"{cpus} ranks": (1, ("mpirun", "-np", cpus, "--use-hwthread-cpus")),
    }
    rates: dict[str, list[float]] = {name: [] for name in settings}
    for _ in range(options.repeats):
        for name, (threads, launcher) in settings.items():
            rates[name].append(rate(solve(*common, "--threads", threads, launcher=launcher)))
    header("Workers", "Iterations/s", "Speed-up")
    for name, found in rates.items():
        row(name, median(found), median(found) / median(rates["1 thread"]))


def peak_megabytes(path: Path) -> int:
    words = [MOCHILA, "solve", str(path), "--method", "classic", "--json"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        return os.wait4(process.pid, 0)[2].ru_maxrss * 1024 // 10**6


def memory(options: argparse.Namespace) -> None:
    header("Items", "Prepare, s", "Peak memory, MB")
    for items in (10**6, 10**7):
        path = pisinger(options.folder, 1, items, 10**7, 50)
        seconds = solve(path, "--method", "classic")["seconds"]
        row(f"{items:,}", seconds["prepare"], peak_megabytes(path))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=("serial", "cuda"), default="serial")
    parser.add_argument("--peer", help="run as PEER FILE ITERATIONS SEED; prints its rate last")
    parser.add_argument("--files", nargs="*", type=Path, default=[])
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--repeats", type=int, default=3)
    main(parser, (sizes, classes, files, lists, scaling, memory))
