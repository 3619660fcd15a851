#!/usr/bin/env python3
"""Speed of the proofs for one constraint. docs/performance.md has the current figures."""

import argparse
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from statistics import mean, median

from harness import Result, header, main, output_of, pisinger, read_table, row, solve


def proof_seconds(result: Result) -> float:
    return float(result["seconds"]["prepare"] + result["seconds"]["search"])


def prove(path: Path, options: argparse.Namespace, seconds: float, *more: object) -> Result:
    hardware = ("--backend", options.backend)
    return solve(path, "--method", options.method, "--time-limit", seconds, *hardware, *more)


def judge(result: Result, optimum: str, name: str) -> bool:
    """Whether the optimum was proved. Any contradiction of it ends the benchmark."""
    if not Decimal(str(result["value"])) <= Decimal(optimum) <= Decimal(str(result["bound"])):
        raise SystemExit(f"WRONG: {name}: {result['value']} to {result['bound']}, not {optimum}")
    return bool(result["status"] == "optimal")


def peer_seconds(path: Path, options: argparse.Namespace, limit: float | None = None) -> float:
    return float(output_of(options.peer, path, timeout=limit).split()[-1])


def summarise(
    title: str, attempt: Callable[[dict[str, str]], Result], rows: list[dict[str, str]], jobs: int
) -> None:
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(attempt, rows))
    times, missed = [], []
    for entry, result in zip(rows, results, strict=True):
        name = entry["instance"]
        known = entry.get("proven", "yes") == "yes"
        optimum = entry.get("optimum") or entry["value"]
        if judge(result, optimum, name) if known else result["status"] == "optimal":
            times.append(result["seconds"]["total"])
        else:
            missed.append(name)
    header("Set", "Proved", "Median, s", "Slowest, s", "Not proved")
    row(title, f"{len(times)} of {len(rows)}", median(times), max(times), " ".join(missed))


def generated(options: argparse.Namespace) -> None:
    def attempt(entry: dict[str, str]) -> Result:
        kind, items, size, number = (int(part) for part in entry["instance"].split("_")[1:])
        path = pisinger(options.folder, kind, items, size, number)
        result = prove(path, options, 10)
        path.unlink()
        return result

    rows = read_table(options.data / "pisinger_generated_optima.tsv")[:: options.every]
    summarise("Pisinger's, generated", attempt, rows, options.jobs)


def stored(options: argparse.Namespace, jooken: bool, seconds: float) -> None:
    def attempt(entry: dict[str, str]) -> Result:
        several = entry["file"].startswith("pisinger_csv")
        index = entry["instance"].split("_")[-1] if several else 1
        return prove(options.data / entry["file"], options, seconds, "--instance", index)

    table = read_table(options.data / "optima.tsv")
    rows = [entry for entry in table if entry["file"].startswith("jooken") == jooken]
    summarise("Jooken's" if jooken else "Other files", attempt, rows, options.jobs)


def files(options: argparse.Namespace) -> None:
    stored(options, jooken=False, seconds=10)


def jooken(options: argparse.Namespace) -> None:
    stored(options, jooken=True, seconds=options.seconds)


def jooken_peer(options: argparse.Namespace) -> None:
    def attempt(path: Path) -> str:
        try:
            peer_seconds(path, options, options.seconds)
        except subprocess.TimeoutExpired:
            return "late"
        except subprocess.CalledProcessError:
            return "failed"
        return "proved"

    with ThreadPoolExecutor(options.jobs) as pool:
        ends = list(pool.map(attempt, sorted(options.data.glob("jooken/*"))))
    header("Set", "Proved by the peer", "Out of time", "Failed")
    row("Jooken's", *(ends.count(end) for end in ("proved", "late", "failed")))


def classes(options: argparse.Namespace) -> None:
    """The mean over five instances of the median of a few runs, without reading."""
    header("Class, n = 10,000", "mochila, ms", "Peer, ms", "Times faster")
    for kind in (1, 2, 3, 11, 12, 13, 14, 15, 16):
        ours, theirs = [], []
        for number in (1, 25, 50, 75, 100):
            path = pisinger(options.folder, kind, 10000, number=number)
            runs = range(5 if kind <= 3 else 1)
            ours.append(median(proof_seconds(prove(path, options, 60)) for _ in runs))
            if options.peer:
                theirs.append(median(peer_seconds(path, options) for _ in runs))
        peer = (1000 * mean(theirs), mean(theirs) / mean(ours)) if theirs else ("", "")
        row(kind, 1000 * mean(ours), *peer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the public files, with their tables of optima")
    parser.add_argument("--peer", help="run as PEER FILE; prints its seconds without reading last")
    parser.add_argument("--method", choices=("auto", "exact"), default="exact")
    parser.add_argument("--backend", choices=("serial", "threads", "auto"), default="serial")
    parser.add_argument("--seconds", type=float, default=20, help="for each of Jooken's")
    parser.add_argument("--jobs", type=int, default=1, help="instances at a time")
    parser.add_argument("--every", type=int, default=1, help="take one generated instance in N")
    main(parser, (classes, generated, files, jooken, jooken_peer))
