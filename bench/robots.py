#!/usr/bin/env python3
"""The robots: rates, scaling over cores, agreement with MuJoCo, and the methods' fronts."""

import argparse
import csv
import json
import os
import statistics
import zipfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from harness import MOCHILA, Result, header, main, on_one_core, output_of, row

# Physics steps in a control step, and the model's file.
PLANAR = {
    "halfcheetah": (5, "half_cheetah"),
    "hopper": (4, "hopper"),
    "walker2d": (4, "walker2d"),
    "swimmer": (4, "swimmer"),
    "idp": (2, "inverted_double_pendulum"),
    "reacher": (2, "reacher"),
}
SPATIAL = ["pusher", "humanoid", "standup"]
NEVER_FALL = ["halfcheetah", "swimmer", "reacher"]
METHODS = ["nsga3", "moead", "hype", "rvea", "random"]
MUJOCO = ("--set", "simulator=mujoco")


def pareto(task: str, *options: object) -> Result:
    words = ("pareto", "--problem", f"mo-{task}", *options, "--json", "--front-only", "--quiet")
    result: Result = json.loads(output_of(MOCHILA, *words))
    return result


def chosen(options: argparse.Namespace, tasks: list[str]) -> list[str]:
    return [task for task in tasks if task in (options.tasks or tasks)]


def front_of(options: argparse.Namespace, task: str) -> Path:
    path: Path = options.folder / f"{task}.json"
    return path


def steps_a_second(task: str, result: Result) -> float:
    episodes = result["settings"]["population"] * (result["generations"] + 1)
    return float(episodes * 1000 * PLANAR[task][0] / result["seconds"]["search"])


def evolve(options: argparse.Namespace) -> None:
    """The paper's run, with selection and all. It leaves the fronts that `agreement` needs."""
    header("Task", "Search, s", "In all, s", "Million physics steps a second", "Best first return")
    for task in chosen(options, list(PLANAR)):
        size = ("--population", options.population, "--generations", 100)
        output_of(
            *(MOCHILA, "pareto", "--problem", f"mo-{task}", *size, "--method", options.method),
            *("--backend", options.backend, "--quiet", "--output", front_of(options, task)),
        )
        result = json.loads(front_of(options, task).read_text())
        rate = round(steps_a_second(task, result) / 1e6) if task in NEVER_FALL else ""
        seconds = result["seconds"]
        row(task, seconds["search"], seconds["total"], rate, round(result["front"][0][0]))


def core(options: argparse.Namespace) -> None:
    header("Task", "Planar, million steps a second", "MuJoCo", "Ratio")
    for task in chosen(options, NEVER_FALL):
        common = ("--generations", 1, "--backend", "serial", "--population")
        own = steps_a_second(task, pareto(task, *common, 1024))
        peer = steps_a_second(task, pareto(task, *common, 16, *MUJOCO))
        row(task, own / 1e6, peer / 1e6, round(own / peer))


def search_seconds(task: str, threads: int) -> float:
    generations = 14 if task == "humanoid" else 2  # its first episodes are short
    size = ("--population", 256, "--generations", generations, "--threads", threads)
    steps = 600 if task in ("halfcheetah", "pusher") else 200
    result = pareto(task, *size, *MUJOCO, "--set", f"steps={steps}", "--backend", "threads")
    return float(result["seconds"]["search"])


def scaling(options: argparse.Namespace) -> None:
    """The same run in a process on each core shows what the machine itself allows."""
    cores = len(os.sched_getaffinity(0))
    header("Task", "One core, s", f"Speed-up on {cores}", "That of separate processes")
    for task in chosen(options, ["halfcheetah", *SPATIAL]):
        run = partial(search_seconds, task)
        one, threads = run(1), statistics.median(run(cores) for _ in range(3))
        apart = statistics.mean(on_one_core(cores, run, [1] * cores))
        row(task, one, one / threads, cores * one / apart)


def nudged_model(options: argparse.Namespace, task: str) -> Path:
    """With the next double for its time step."""
    folder = os.environ.get("MOCHILA_MODELS") or Path.home() / ".local/share/mochila"
    with zipfile.ZipFile(Path(folder) / "brax-0.14.2-py3-none-any.whl") as wheel:
        text = wheel.read(f"brax/envs/assets/{PLANAR[task][1]}.xml").decode()
    for step, following in (("0.01", "0.010000000000000002"), ("0.002", "0.0020000000000000005")):
        text = text.replace(f'timestep="{step}"', f'timestep="{following}"')
    path: Path = options.folder / f"{task}-nudged.xml"
    path.write_text(text)
    return path


def agreement(options: argparse.Namespace) -> None:
    """It needs the build's target planar_steps."""
    program = Path(MOCHILA).with_name("planar_steps")
    header(
        "Task", "Steps", "Within 1e-3, %", "With MuJoCo converged", "Volume kept, %", "Nudged, %"
    )
    for task in chosen(options, list(PLANAR)):
        front, shares = front_of(options, task), []
        for iterations in (0, 100):
            steps, apart, _ = output_of(program, f"mo-{task}", front, 50, iterations).split()
            shares.append(f"{100 * (1 - int(apart) / int(steps)):.3f}")
        scoring = ("--evaluate", front, *MUJOCO)
        own, scored = json.loads(front.read_text())["hypervolume"], pareto(task, *scoring)
        nudged = pareto(task, *scoring, "--set", f"model={nudged_model(options, task)}")
        kept = (scored["hypervolume"] / own, nudged["hypervolume"] / scored["hypervolume"])
        row(task, steps, *shares, *(f"{100 * share:.1f}" for share in kept))


def last_bit(options: argparse.Namespace) -> None:
    """For each seed, the share of its hypervolume that a front keeps in another simulator."""
    header("Task", "From planar to MuJoCo, %", "From MuJoCo to MuJoCo nudged, %")
    for task in chosen(options, ["halfcheetah", "hopper", "walker2d"]):
        path, cells = options.folder / "last-bit.json", []
        nudge = ("--set", f"model={nudged_model(options, task)}")
        for evolving, scoring in (((), MUJOCO), (MUJOCO, (*MUJOCO, *nudge))):
            shares = []
            for seed in range(1, options.repeats + 1):
                size = ("--population", 256, "--generations", 100, "--method", options.method)
                words = ("--problem", f"mo-{task}", *size, *evolving, "--seed", seed, "--quiet")
                output_of(MOCHILA, "pareto", *words, "--output", path)
                scored = pareto(task, "--evaluate", path, *scoring, "--seed", seed)["hypervolume"]
                shares.append(f"{100 * scored / json.loads(path.read_text())['hypervolume']:.0f}")
            cells.append(", ".join(shares))
        row(task, *cells)


def methods(options: argparse.Namespace) -> None:
    """Mean hypervolumes of 256 policies after 40 generations."""
    header("Task", *METHODS)
    for task in chosen(options, [*PLANAR, *SPATIAL]):
        out = options.folder / f"compare-{task}"
        steps = f"steps={1000 if task in PLANAR else 200}"
        words = ("--problem", f"mo-{task}", "--set", steps, "--repeats", options.repeats)
        output_of(MOCHILA, "compare", *words, "--out", out, "--quiet")
        volumes = defaultdict(list)
        with (out / "history.csv").open() as file:
            for line in csv.DictReader(file):
                if line["generation"] == "40":
                    volumes[line["method"]].append(float(line["hypervolume"]))
        row(task, *(f"{statistics.mean(volumes[method]):.5g}" for method in METHODS))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=[*PLANAR, *SPATIAL])
    parser.add_argument("--population", type=int, default=10000)
    parser.add_argument("--method", default="nsga3", choices=METHODS)
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--repeats", type=int, default=3)
    main(parser, [evolve, core, scaling, agreement, last_bit, methods])
