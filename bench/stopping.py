#!/usr/bin/env python3
"""How soon a run of a million items ends after a limit or a signal. See docs/performance.md."""

import argparse
import json
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import MOCHILA, header, main, output_of, pisinger, row, solve

ITEMS = 1000000
MOMENTS = (0.02, 0.1, 0.2, 0.35, 0.6, 1.0, 1.7, 3.0, 4.5)  # seconds after the file is read

Case = tuple[Path, tuple[object, ...]]


def matrix(folder: Path, constraints: int) -> Path:
    path = folder / f"chu-beasley_{constraints}_{ITEMS}"
    if not path.exists():
        recipe = ("--items", ITEMS, "--constraints", constraints)
        output_of(MOCHILA, "generate", "chu-beasley", *recipe, "--output", path)
    return path


def delay(case: Case, moment: float, by_signal: bool) -> float:
    """From the stop, or from the end of reading if that is later, to the end of the process."""
    limit = 600 if by_signal else moment
    words = (MOCHILA, "solve", case[0], *case[1], "--time-limit", limit, "--json", "--quiet")
    start = time.monotonic()
    with subprocess.Popen([str(word) for word in words], stdout=subprocess.PIPE) as process:
        try:
            output = process.communicate(timeout=moment if by_signal else None)[0]
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGINT)
            output = process.communicate()[0]
    elapsed = time.monotonic() - start
    read = float(json.loads(output)["seconds"]["read"]) if output else 0
    return elapsed - max(moment, read)


def delays(options: argparse.Namespace) -> None:
    cases: list[Case] = [(matrix(options.folder, count), ()) for count in (5, 30)]
    cases += [(cases[0][0], ("--method", method)) for method in ("exact", "anneal")]
    for kind, size in ((1, 1000), (3, 10000000), (6, 10000000), (16, 1000000)):
        cases.append((pisinger(options.folder, kind, ITEMS, size, 50), ()))
    for setting in (("--rcl", 10), ("--rcl", 5000), ("--alpha", 0.3)):
        cases.append((cases[5][0], ("--method", "classic", *setting)))

    def longest(case: Case) -> list[float]:
        case = (case[0], (*case[1], *options.more))
        read = solve(case[0], *case[1], "--time-limit", "1e-9")["seconds"]["read"]
        return [max(delay(case, read + at, how) for at in MOMENTS) for how in (False, True)]

    header("Instance", "Options", "Time limit, s", "Signal, s")
    with ThreadPoolExecutor(options.jobs) as pool:
        for (path, words), figures in zip(cases, pool.map(longest, cases), strict=True):
            row(path.name, " ".join(map(str, words)), *figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    parser.add_argument("--more", nargs=argparse.REMAINDER, default=[], help="options of solve")
    main(parser, (delays,))
