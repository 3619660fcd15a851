"""What the benchmarks share: running mochila, and printing Markdown tables."""

import argparse
import csv
import json
import os
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[1]
MOCHILA = os.environ.get("MOCHILA", str(ROOT / "build/release/mochila"))
NO_SOLUTION = 3  # an exit status that still comes with a result

Result = dict[str, Any]
Entry = dict[str, str]
Task = TypeVar("Task")
Figure = TypeVar("Figure")
Benchmark = Callable[[argparse.Namespace], None]


def output_of(*words: object, timeout: float | None = None) -> str:
    command = [str(word) for word in words]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=timeout)
    return done.stdout


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def entries(options: argparse.Namespace, *prefixes: str) -> list[Entry]:
    """The rows of the public table of instances with several constraints, for those files."""
    table = read_table(options.data / "best-known.tsv")
    return [entry for entry in table if entry["file"].startswith(prefixes)]


def on_one_core(jobs: int, work: Callable[[Task], Figure], tasks: list[Task]) -> list[Figure]:
    """Runs `jobs` tasks at a time, each with its processes confined to a processor of its own."""
    cpus = sorted(os.sched_getaffinity(0))
    with ThreadPoolExecutor(
        jobs, initializer=lambda: os.sched_setaffinity(0, [cpus.pop()])
    ) as pool:
        return list(pool.map(work, tasks))


def solve(*arguments: object, launcher: Sequence[object] = ()) -> Result:
    try:
        text = output_of(*launcher, MOCHILA, "solve", *arguments, "--json", "--quiet")
    except subprocess.CalledProcessError as failure:
        if failure.returncode != NO_SOLUTION:
            raise
        text = failure.stdout
    result: Result = json.loads(text)
    return result


def rate(result: Result) -> float:
    return float(result["iterations"] / result["seconds"]["search"])


def pisinger(folder: Path, kind: int, items: int, size: int = 1000, number: int = 1) -> Path:
    path = folder / f"knapPI_{kind}_{items}_{size}_{number}"
    if not path.exists():
        recipe = ("--class", kind, "--items", items, "--range", size, "--number", number)
        output_of(MOCHILA, "generate", "pisinger", *recipe, "--output", path)
    return path


def row(*cells: object) -> None:
    shown = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*("---" for _ in titles))


def describe_machine() -> None:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = next((line.split(": ")[1] for line in lines if line.startswith("model name")), "a CPU")
    rank = json.loads(output_of(MOCHILA, "info", "--json"))["ranks"][0]
    print(f"{cpu}: {rank['cores']} cores, {rank['threads']} threads; {rank['device'] or 'no GPU'}")


def main(parser: argparse.ArgumentParser, benchmarks: Sequence[Benchmark]) -> None:
    """Runs the benchmarks named on the command line. Instances are made in `options.folder`."""
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    parser.add_argument("names", nargs="+", choices=by_name)
    parser.add_argument("--folder", type=Path, default=ROOT / "build/bench")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    describe_machine()
    for name in options.names:
        by_name[name](options)
