"""Measures `mochila pareto`: time per generation, IGD, knapsack hypervolumes, and stopping.

EvoMO's figures are those that docs/performance.md describes: version 0.2.1 on an H100.
"""

import argparse
import json
import math
import os
import random
import signal
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import MOCHILA, ROOT, Result, header, main, output_of, row

METHODS = ("nsga3", "moead", "hype", "rvea")

# Milliseconds a generation, compiled, in the order of METHODS. NSGA-III on LSMOP1 is eager.
EVOMO_MILLISECONDS = {
    ("dtlz1", 500, 1024): (6.14, 0.836, 2.27, 0.915),
    ("dtlz1", 500, 4096): (8.43, 0.939, 2.91, 1.85),
    ("dtlz1", 500, 16384): (44.6, 5.68, 18.2, 15.9),
    ("lsmop1", 5000, 10000): (82.4, 4.34, 8.77, 7.96),
}

EVOMO_IGD = {
    "dtlz2": (0.05401, 0.05405, 0.1026, 0.05405),
    "lsmop1": (4.056, 3.017, 1.99, 4.911),
    "lsmop2": (0.03048, 0.0304, 0.03838, 0.03026),
    "lsmop3": (13.09, 6.555, 11.11, 13.5),
    "lsmop4": (0.1056, 0.1059, 0.1071, 0.09829),
    "lsmop5": (9.682, 2.655, 4.683, 13.85),
    "lsmop6": (13210, 266.6, 10470, 4957),
    "lsmop7": (1.094, 1.044, 1.09, 1.01),
    "lsmop8": (0.6614, 0.9334, 0.6844, 0.8624),
    "lsmop9": (11.49, 18.34, 13.57, 27.59),
}


def pareto(*arguments: object) -> Result:
    result: Result = json.loads(
        output_of(MOCHILA, "pareto", *arguments, "--json", "--front-only", "--quiet")
    )
    return result


def evomo_neighbours(population: int) -> int:
    """A tenth of the directions that three objectives get."""
    divisions = (math.isqrt(8 * population + 1) - 3) // 2
    return math.ceil(math.comb(divisions + 2, 2) / 10)


def evolve(method: str, problem: str, variables: int, population: int, *more: object) -> Result:
    size = ("--problem", problem, "--variables", variables, "--population", population)
    if method == "moead" and population <= 16384:
        more = (*more, "--neighbours", evomo_neighbours(population))
    return pareto("--method", method, *size, *more)


def milliseconds(options: argparse.Namespace, method: str, work: tuple[str, int, int]) -> float:
    settings = ("--generations", options.generations, "--backend", options.backend)
    runs = [evolve(method, *work, *settings, "--seed", 1 + i) for i in range(options.repeats)]
    return float(statistics.median(1e3 * r["seconds"]["search"] / r["generations"] for r in runs))


def speed(options: argparse.Namespace) -> None:
    header("ms a generation (EvoMO's over ours)", *METHODS)
    for work, theirs in EVOMO_MILLISECONDS.items():
        ours = [milliseconds(options, method, work) for method in METHODS]
        cells = (f"{a:.3g} ({b / a:.3g}x)" for a, b in zip(ours, theirs, strict=True))
        row("{}, d = {}, population {}".format(*work), *cells)


def large(options: argparse.Namespace) -> None:
    header("ms a generation", *METHODS)
    work = ("dtlz1", 500, 131072)
    row("dtlz1, d = 500, population 131072", *(milliseconds(options, m, work) for m in METHODS))


def median_igd(options: argparse.Namespace, method: str, problem: str) -> float:
    variables, population, generations = (12, 92, 300) if problem == "dtlz2" else (1000, 1024, 100)
    settings = ("--generations", generations, "--backend", "serial")

    def one(seed: int) -> float:
        return float(
            evolve(method, problem, variables, population, *settings, "--seed", seed)["igd"]
        )

    with ThreadPoolExecutor(options.jobs) as pool:
        return statistics.median(pool.map(one, range(1, options.seeds + 1)))


def igd(options: argparse.Namespace) -> None:
    header(f"median IGD of {options.seeds} seeds (ours over EvoMO's)", *METHODS)
    for problem, theirs in EVOMO_IGD.items():
        ours = [median_igd(options, method, problem) for method in METHODS]
        row(problem, *(f"{a:.4g} ({a / b:.2f})" for a, b in zip(ours, theirs, strict=True)))


def known_front(path: Path) -> set[tuple[int, ...]]:
    """The lines of a .front file, or those that follow a mobkp instance."""
    lines = [tuple(map(int, line.split())) for line in path.read_text().splitlines()]
    return set(lines[lines[0][0] + 3 :] if path.suffix == ".in" else lines) - {()}


def knapsack(options: argparse.Namespace) -> None:
    header("instance", "hypervolume, of the exact front's", "exact points found", "seconds", "stop")
    fronts = sorted(options.data.glob("zitzler-thiele/*.front"))
    fronts += sorted(options.data.glob("mobkp/*.in"))
    for front in (path for path in fronts if options.only in path.name):
        source = (
            (front,) if front.suffix == ".in" else (front.with_suffix(""), "--reference", front)
        )
        limits = ("--time-limit", options.seconds, "--threads", 2, "--method", options.method)
        result = pareto(*source, *limits, "--hypervolume-from", "nadir-1")
        exact = known_front(front)
        found = exact & {tuple(point) for point in result["front"]}
        share = result["hypervolume"] / result["reference"]["hypervolume"]
        cells = (f"{share:.6f}", f"{len(found)} of {len(exact)}", result["seconds"]["total"])
        row(source[0].name, *cells, result["stop"])


def million_items(folder: Path, constraints: int) -> Path:
    path, items, dice = folder / f"pareto-million-{constraints}", 10**6, random.Random(1)
    rows = [
        " ".join(map(str, dice.choices(range(1, 1001), k=items))) for _ in range(2 + constraints)
    ]
    limits = "".join(f"{weights}\n{250 * items}\n" for weights in rows[2:])
    path.write_text(f"{items}\n2\n{constraints}\n{rows[0]}\n{rows[1]}\n{limits}")
    return path


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def seconds_to_stop(after: float, *arguments: object) -> float:
    """Processor time from SIGTERM to the end of a run on one thread."""
    settings = ("--backend", "serial", "--time-limit", 1e4, "--quiet")
    words = [str(word) for word in (MOCHILA, "pareto", *arguments, *settings)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        while (used := processor_seconds(process.pid)) < after:
            if process.poll() is not None:
                return math.nan
            time.sleep(0.005)
        os.kill(process.pid, signal.SIGTERM)
        _, status, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime - used if status == 0 else math.nan


def stopping(options: argparse.Namespace) -> None:
    moments = (1, 3, 20)
    header("seconds to stop, after", *(f"{moment} s" for moment in moments))
    one, three = million_items(options.folder, 1), million_items(options.folder, 3)
    large = ("--problem", "dtlz2", "--population", 100000, "--method")
    runs: dict[str, tuple[object, ...]] = {
        "a million items, grasp": (one,),
        "the same, 3 constraints": (three,),
        "a million items, nsga3": (one, "--method", "nsga3"),
        "dtlz2, population 100000, nsga3": (*large, "nsga3"),
        "the same, moead": (*large, "moead"),
    }
    for name, words in runs.items():
        row(name, *(f"{seconds_to_stop(moment, *words):.2f}" for moment in moments))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="cuda", help="for speed and large")
    parser.add_argument("--generations", type=int, default=100, help="for speed and large")
    parser.add_argument("--repeats", type=int, default=3, help="for speed and large")
    parser.add_argument("--seeds", type=int, default=11, help="for igd")
    parser.add_argument("--jobs", type=int, default=2, help="for igd: runs at a time")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/emo")
    parser.add_argument("--only", default="", help="for knapsack: part of the files' names")
    parser.add_argument("--seconds", type=float, default=10, help="for knapsack")
    parser.add_argument("--method", default="grasp", help="for knapsack")
    main(parser, [speed, large, igd, knapsack, stopping])
