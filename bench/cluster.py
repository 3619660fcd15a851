#!/usr/bin/env python3
"""What dealing out work costs. Needs Open MPI. docs/performance.md has the current figures."""

import argparse
import os
import subprocess
from statistics import median

from harness import Result, header, main, pisinger, rate, row, solve

CPUS = sorted(os.sched_getaffinity(0))


def classic(options: argparse.Namespace, *more: object, ranks: int = 0) -> Result:
    binding = ("--bind-to", "hwthread") if ranks <= len(CPUS) else ("--oversubscribe",)
    launcher = ("mpirun", "-np", ranks, "--use-hwthread-cpus", *binding) if ranks else ()
    path = pisinger(options.folder, 1, 2000)
    return solve(path, "--method", "classic", *more, launcher=launcher)


def rate_of(result: Result, backend: str) -> float:
    done = sum(rank["iterations"] for rank in result["ranks"] if rank["backend"] == backend)
    return float(done / result["seconds"]["search"])


def mixed(options: argparse.Namespace) -> None:
    """One GPU rank, and a one-core rank on each other core."""
    gpu = rate(classic(options, "--backend", "cuda", "--iterations", "8e9"))
    cpus = rate(classic(options, "--backend", "threads", "--time-limit", 2, ranks=len(CPUS) - 1))
    together = classic(options, "--iterations", "8e9", ranks=len(CPUS))
    header("Together", "Alone, iterations/s", "Share kept")
    row("The GPU rank", gpu, rate_of(together, "cuda") / gpu)
    row(f"{len(CPUS) - 1} CPU ranks", cpus, rate_of(together, "threads") / cpus)


def slowed(options: argparse.Namespace) -> None:
    """Three busy processes share the last rank's core, which leaves it a quarter."""
    ranks = min(len(CPUS), 4)
    common = ("--backend", "threads", "--iterations", 8 * 10**6 * ranks)
    ideal = classic(options, *common, ranks=ranks)["seconds"]["search"] * ranks / (ranks - 0.75)
    hog = ["taskset", "-c", str(CPUS[ranks - 1]), "sh", "-c", "while :; do :; done"]
    hogs = [subprocess.Popen(hog) for _ in range(3)]
    try:
        header(f"One of {ranks} ranks slowed", "Time over the ideal")
        for schedule in ("dynamic", "static"):
            result = classic(options, *common, "--schedule", schedule, ranks=ranks)
            row(schedule, result["seconds"]["search"] / ideal)
    finally:
        for process in hogs:
            process.kill()
            process.wait()


def overhead(options: argparse.Namespace) -> None:
    """The master's own processor time is steadier than a difference of two rates."""
    checkpoint = options.folder / "checkpoint"
    watched = ("--checkpoint", checkpoint, "--trace", options.folder / "trace.csv")
    header("One process", "Iterations/s", "Master's share of one core")
    results: dict[str, list[Result]] = {"bare": [], "checkpoint and trace": []}
    for _ in range(options.repeats):
        for runs, more in zip(results.values(), ((), watched), strict=True):
            checkpoint.unlink(missing_ok=True)
            runs.append(classic(options, "--backend", "threads", "--time-limit", 2.5, *more))
    for name, runs in results.items():
        shares = (run["master"]["seconds"] / run["seconds"]["search"] for run in runs)
        row(name, median(map(rate, runs)), median(shares))


def master(options: argparse.Namespace) -> None:
    """The master's processor time from receiving each report to sending the next range."""
    result = classic(options, "--backend", "serial", "--time-limit", 4, ranks=64)
    header("Ranks", "Reports", "Microseconds each")
    reports = result["master"]["reports"]
    row(64, reports, 1e6 * result["master"]["seconds"] / reports)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    main(parser, (mixed, slowed, overhead, master))
