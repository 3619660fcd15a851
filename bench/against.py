#!/usr/bin/env python3
"""This build beside another, such as the last release, run by turns on the same machine."""

import argparse
import json
import os
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import MOCHILA, ROOT, Result, header, main, output_of, pisinger, row

CORES = len(os.sched_getaffinity(0))
CLASSIC = ("solve", ROOT / "instances/knapPI_1_2000_1000_1", "--method", "classic")
TABU = ("solve", ROOT / "instances/chu-beasley_10_500", "--method", "tabu")
DTLZ = ("pareto", "--problem", "dtlz1", "--variables", 500, "--front-only")


def searching(result: Result) -> float:
    return float(result["seconds"]["search"])


def solving(result: Result) -> float:
    return float(result["seconds"]["total"] - result["seconds"]["read"])


def reading(result: Result) -> float:
    return float(result["seconds"]["read"])


def per_report(result: Result) -> float:
    return float(result["master"]["seconds"] / result["master"]["reports"])


class Case(NamedTuple):
    """A fixed amount of work."""

    title: str
    words: tuple[object, ...]
    seconds: Callable[[Result], float] = searching
    ranks: int = 0
    repeats: int = 5


def compare(options: argparse.Namespace, cases: list[Case]) -> None:
    header("Work", "This build, s", "The other, s", "Ratio")
    for case in cases:
        launcher = ("mpirun", "--bind-to", "none", "-np", case.ranks) if case.ranks else ()
        times: dict[object, list[float]] = {MOCHILA: [], options.other: []}
        for repeat in range(case.repeats):
            for program in list(times)[:: 1 if repeat % 2 else -1]:
                output = output_of(*launcher, program, *case.words, "--json", "--quiet")
                times[program].append(case.seconds(json.loads(output)))
        ours, theirs = map(median, times.values())
        row(case.title, ours, theirs, ours / theirs)


def hard_proof(options: argparse.Namespace, groups: int) -> tuple[object, ...]:
    path = options.folder / f"jooken_{groups}"
    recipe = ("--items", 600, "--capacity", "1e10", "--groups", groups, "--epsilon", "0.001")
    output_of(MOCHILA, "generate", "jooken", *recipe, "--output", path)
    return ("solve", path, "--method", "exact")


def cpu(options: argparse.Namespace) -> None:
    one, every = ("--backend", "serial"), ("--backend", "threads")
    many = ("--iterations", 1500000 * CORES, *every)
    large = pisinger(options.folder, 1, 1000000, number=50)
    once = ("solve", large, "--method", "classic", "--iterations", 1, *one)
    cases = [
        Case("classic, one thread", (*CLASSIC, "--iterations", "1.5e6", *one)),
        Case("classic, all threads", (*CLASSIC, *many)),
        Case("classic, a rank on each core", (*CLASSIC, *many), ranks=CORES, repeats=3),
        Case("the master, for a report", (*CLASSIC, *many), per_report, CORES),
        Case("reading a million items", once, reading),
        Case("preparing them", once, solving),
        Case("tabu, one thread", (*TABU, "--iterations", 2000, *one)),
        Case("tabu, all threads", (*TABU, "--iterations", 1000 * CORES, *every)),
        Case("a hard proof, one thread", (*hard_proof(options, 10), *one), solving, repeats=3),
        Case("a hard proof, all threads", (*hard_proof(options, 10), *every), solving, repeats=3),
        Case("nsga3, all threads", (*DTLZ, "--population", 2048, "--generations", 100, *every)),
    ]
    for kind in (1, 3, 16):
        words = ("solve", pisinger(options.folder, kind, 10000, number=50), *one)
        cases.append(Case(f"a proof of class {kind}", words, solving, repeats=21))
    compare(options, cases)


def ranks(options: argparse.Namespace) -> None:
    """A rank on each core, where messages cost most."""
    one = ("--backend", "serial")
    large, matrix = pisinger(options.folder, 1, 1000000, number=50), options.folder / "matrix"
    recipe = ("--items", 200, "--constraints", 10)
    output_of(MOCHILA, "generate", "chu-beasley", *recipe, "--output", matrix)
    once = ("--method", "classic", "--iterations", CORES, *one)
    cases = [
        Case("classic", (*CLASSIC, "--iterations", 1500000 * CORES, *one)),
        Case("tabu", (*TABU, "--iterations", 1000 * CORES, *one)),
        Case("the join", ("solve", matrix, "--method", "join", *one), solving),
        Case("starting on 2,000 items", (*CLASSIC[:2], *once), solving),
        Case("starting on a million", ("solve", large, *once), solving),
    ]
    compare(options, [case._replace(ranks=CORES, repeats=3) for case in cases])


def gpu(options: argparse.Namespace) -> None:
    card = ("--backend", "cuda")
    population = ("--population", 16384, "--generations", 1000)
    cases = [
        Case("classic", (*CLASSIC, "--iterations", "2e9", *card)),
        Case("tabu", (*TABU, "--iterations", "3e5", *card)),
        Case("a hard proof", (*hard_proof(options, 12), *card)),
        Case("nsga3", (*DTLZ, *population, *card)),
    ]
    compare(options, [case._replace(repeats=3) for case in cases])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", type=Path, required=True, help="the other build's program")
    main(parser, (cpu, ranks, gpu))
