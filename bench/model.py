#!/usr/bin/env python3
"""The figures of models and predictions in docs/performance.md."""

import argparse
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from harness import MOCHILA, ROOT, Result, header, main, output_of, read_table, row

MODELS = ROOT / "models"


class Run(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: int


def measure(words: list[str]) -> Run:
    start = time.monotonic()
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{shlex.join(words)} failed")
    seconds = time.monotonic() - start
    return Run(output, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1000)


def model(path: Path, *arguments: str, repeats: int = 1) -> tuple[Result, Run]:
    """The run with the median time."""
    words = [MOCHILA, "model", str(path), *arguments, "--json", "--quiet"]
    run = sorted((measure(words) for _ in range(repeats)), key=lambda r: r.seconds)[repeats // 2]
    return json.loads(run.output), run


def resized(folder: Path, example: str, old: int, new: int) -> Path:
    """An example with `new` replicas in place of `old`, as a file that a peer can read too."""
    path = folder / example.replace(f"_n{old}", f"_n{new}")
    path.write_text(re.sub(rf"\b{old - 1}\]", f"{new - 1}]", (MODELS / example).read_text()))
    return path


def largest_error(found: dict[str, float], expected: dict[str, float]) -> float:
    return max(abs(found[name] - value) / (abs(value) or 1) for name, value in expected.items())


def accuracy(options: argparse.Namespace) -> None:
    rows = read_table(options.expected or ROOT / "tests/data/san/expected.tsv")
    folder = options.expected.parent if options.expected else MODELS
    header("Model", "Reachable", "Expected", "Solved", "Largest relative error", "Seconds")
    for name in dict.fromkeys(line["file"] for line in rows):
        lines = [line for line in rows if line["file"] == name]
        result, run = model(folder / name, repeats=5)
        expected = {line["result"]: float(line["value"]) for line in lines}
        counts = result["reachable_states"], lines[0]["reachable_states"], result["solved_states"]
        row(name, *counts, largest_error(result["results"], expected), run.seconds)


def unlumped(options: argparse.Namespace) -> None:
    header("Model", "Threads", "Seconds", "CPU seconds", "Error", "Peer's seconds", "Ratio")
    for example, old, new in (("onoff_n20_k50.san", 20, 10), ("udp_n13.san", 13, 8)):
        path = resized(options.folder, example, old, new)
        peer = measure([*shlex.split(options.peer), str(path)]) if options.peer else None
        exact = model(path)[0]["results"]
        for threads in ("1", "2"):
            result, run = model(path, "--no-lumping", "--threads", threads, repeats=5)
            error = largest_error(result["results"], exact)
            versus = (peer.seconds, peer.seconds / run.seconds) if peer else ("", "")
            row(path.name, threads, run.seconds, run.cpu_seconds, error, *versus)


def large(options: argparse.Namespace) -> None:
    header("Model", "States", "Storage", "Iterations", "Seconds", "CPU seconds", "MB", "Error")
    for name in options.large.split(","):
        result, run = model(MODELS / name, "--no-lumping", "--threads", "2")
        error = largest_error(result["results"], model(MODELS / name)[0]["results"])
        how = result["solved_states"], result["storage"], result["iterations"]
        row(name, *how, run.seconds, run.cpu_seconds, run.megabytes, error)


def prediction(options: argparse.Namespace) -> None:
    """Calibrates on 1 to 4 ranks, and checks on more."""
    header("Range size", "Predicted", "Measured", "Error, %", "Efficiency")
    for size in options.range_sizes.split(","):
        folder = options.folder / f"prediction-{size}"
        shutil.rmtree(folder, ignore_errors=True)
        launcher = (*shlex.split(options.mpirun), "-np", options.ranks)
        grid = ("--ranks", f"1,2,3,4,{options.ranks}", "--threads", 1, "--range-size", size)
        runs = ("--time-limit", 0.15, "--repeats", 4, "--quiet", "--out", folder)
        output_of(*launcher, MOCHILA, "study", options.instance, *grid, *runs)
        output_of(MOCHILA, "study", "--predict", options.ranks, folder)
        with (folder / "cluster.csv").open(newline="") as file:
            point = next(csv.DictReader(file))
        predicted = float(point["undisturbed_throughput"])
        measured = float(point["measured_throughput"] or "nan")  # blank if oversubscribed
        row(size, predicted, measured, 100 * (predicted / measured - 1), float(point["efficiency"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--expected", type=Path, help="a table of results, beside its models")
    parser.add_argument("--peer", help="a command that solves the .san file given after it")
    parser.add_argument("--large", default="udp_n13.san", help="the examples that `large` solves")
    parser.add_argument("--ranks", type=int, default=16)
    parser.add_argument("--range-sizes", default="1,2,4,64")
    parser.add_argument("--instance", type=Path, default=ROOT / "instances/knapPI_1_500_1000_1")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher and its options")
    main(parser, [accuracy, unlumped, large, prediction])
