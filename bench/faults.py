#!/usr/bin/env python3
"""Real ranks that are killed or frozen at a random moment of a search or a proof.

  launches  each way of launching, on this machine
  nodes     slurm/survive.sbatch, with all ranks of one node hit; run it under with-slurm

Each row tells how many runs gave the undisturbed answer with status 0, how many of those were hit
in time to list the lost ranks, and the most by which one ended later than an undisturbed run.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import MOCHILA, ROOT, Result, header, main, output_of, row

RANKS = 4
PATIENCE_SECONDS = 120

# sbatch --wait looks too seldom.
SUBMIT_AND_WAIT = """
job=$(sbatch --parsable --nodes=3 --ntasks-per-node=2 "$0" "$@")
while squeue --noheader --jobs "$job" --states pending,running | grep -q .; do sleep 0.1; done
scontrol show job "$job" | grep -q ExitCode=0:0
"""


class Launch(NamedTuple):
    title: str
    words: Sequence[object]
    blow: signal.Signals
    victims: Sequence[Sequence[int]] = ((1,), (2,), (3,))
    result: str = "result.json"
    hits_daemon: bool = False


class Outcome(NamedTuple):
    result: Result | None
    status: int
    searched: float  # from the first range to the answer
    seconds: float  # and to the launcher's end


def works(options: argparse.Namespace) -> dict[str, tuple[object, ...]]:
    matrix = options.folder / "faults-proof"
    recipe = ("--items", 200, "--constraints", 10, "--seed", 1)
    output_of(MOCHILA, "generate", "chu-beasley", *recipe, "--output", matrix)
    return {
        "classic": (
            ROOT / "instances/knapPI_1_2000_1000_1",
            "--method=classic",
            "--iterations=2e7",
        ),
        "tabu": (ROOT / "instances/chu-beasley_10_500", "--method=tabu", "--iterations=3e4"),
        "join": (matrix, "--method=join"),
    }


def ranks_in(folder: Path) -> Iterator[tuple[int, int]]:
    """The rank and the process of each mochila that runs in the folder."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "exe").samefile(MOCHILA) and (process / "cwd").samefile(folder):
                text = (process / "environ").read_text().partition("OMPI_COMM_WORLD_RANK=")[2]
                yield int(text.partition("\0")[0]), int(process.name)
        except (OSError, ValueError):
            continue


def parent_of(process: int) -> int:
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])


def run(
    launch: Launch, work: Sequence[object], folder: Path, hit: tuple[float, Sequence[int]] | None
) -> Outcome:
    """The first checkpoint tells that the search has begun."""
    for old in folder.iterdir():
        old.unlink()
    options = ("--backend=serial", "--checkpoint=saved", "--checkpoint-interval=0.05")
    words = [str(word) for word in (*launch.words, *work, *options)]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(words, cwd=folder, stdout=log, stderr=log) as job,
    ):
        while not (folder / "saved").exists() and job.poll() is None:
            time.sleep(0.005)
        start = time.monotonic()
        if hit:
            time.sleep(hit[0])
            struck = {process for rank, process in ranks_in(folder) if rank in hit[1]}
            for process in struck | set(map(parent_of, struck) if launch.hits_daemon else ()):
                os.kill(process, launch.blow)
        try:
            job.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            job.terminate()
        seconds = time.monotonic() - start
        for _, process in ranks_in(folder):
            os.kill(process, signal.SIGKILL)
    results = [json.loads(path.read_text()) for path in folder.glob(launch.result)]
    searched = results[0]["seconds"]["search"] if results else 0
    return Outcome(results[0] if results else None, job.returncode, searched, seconds)


def answer(outcome: Outcome) -> tuple[object, ...] | None:
    keys = ("status", "value", "items", "best_iteration", "iterations")
    return outcome.result and (outcome.status, *(outcome.result[key] for key in keys))  # type: ignore[return-value]


def measure(options: argparse.Namespace, launches: Sequence[Launch]) -> None:
    dice, folder = random.Random(options.seed), options.folder / "faults"
    folder.mkdir(exist_ok=True)
    header("Launch", "Fault", "Undisturbed answer", "Loss listed", "Median delay, s", "Longest, s")
    for launch in launches:
        cases = [(work, run(launch, work, folder, None)) for work in works(options).values()]
        same, listed, delays = 0, 0, []
        for number in range(options.runs):
            work, calm = cases[number % len(cases)]
            victims = dice.choice(launch.victims)
            outcome = run(launch, work, folder, (dice.uniform(0, calm.searched), victims))
            if answer(outcome) == answer(calm) and outcome.result:
                same += 1
                listed += outcome.result["lost_ranks"] == list(victims)
            else:
                print(work, outcome.status, (folder / "log").read_text())
            delays.append(outcome.seconds - calm.seconds)
        row(
            launch.title,
            launch.blow.name,
            f"{same} of {options.runs}",
            listed,
            median(delays),
            max(delays),
        )


def launches(options: argparse.Namespace) -> None:
    common = ("--oversubscribe", "-np", RANKS, MOCHILA, "solve", "--output=result.json")
    is_fifth = " 5." in output_of(options.mpirun, "--version")
    recovery = ("--with-ft", "ulfm") if is_fifth else ("--enable-recovery",)
    measure(
        options,
        [
            Launch(" ".join(recovery), (options.mpirun, *recovery, *common), signal.SIGKILL),
            Launch("plain", (options.mpirun, *common), signal.SIGSTOP),
        ],
    )


def nodes(options: argparse.Namespace) -> None:
    words = ("bash", "-c", SUBMIT_AND_WAIT, ROOT / "slurm/survive.sbatch")
    measure(
        options,
        [
            Launch(title, words, blow, ((2, 3), (4, 5)), "mochila-*.json", hits_daemon)
            for hits_daemon, title in ((False, "a node's ranks"), (True, "and mpirun's daemon"))
            for blow in (signal.SIGKILL, signal.SIGSTOP)
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mpirun", default="mpirun")
    main(parser, (launches, nodes))
