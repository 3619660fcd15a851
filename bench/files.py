#!/usr/bin/env python3
"""Time and memory to read each format. docs/performance.md has the current figures."""

import argparse
import json
import os
import random
import subprocess
from pathlib import Path

from harness import MOCHILA, header, main, output_of, pisinger, row


def named_table(plain: Path) -> Path:
    """As a spreadsheet in Portuguese would save it, with the weights in hundredths."""
    path = plain.with_suffix(".csv")
    with plain.open() as source, path.open("w", encoding="cp1252", newline="\r\n") as table:
        next(source)
        table.write("item;valor;peso\n")
        for number, line in enumerate(source):
            value, weight = map(int, line.split())
            table.write(f"peça {number};{value};{weight // 100},{weight % 100:02}\n")
    return path


def measure(path: Path, *options: str) -> tuple[float, int]:
    """The time to read, and the peak memory in MB of a whole run that stops right afterwards."""
    words = [MOCHILA, "solve", str(path), *options, "--method", "exact", "--time-limit", "1e-9"]
    with subprocess.Popen([*words, "--json", "--quiet"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        result = json.load(process.stdout)
        return result["seconds"]["read"], os.wait4(process.pid, 0)[2].ru_maxrss * 1024 // 10**6


def reading(options: argparse.Namespace) -> None:
    header("Format", "Items", "File, MB", "Read, s", "Peak memory, MB")
    for items in (10**6, 10**7):
        plain = pisinger(options.folder, 1, items, 10**5)
        for_table = ("--capacity", "1e6", "--encoding", "windows-1252")
        files = {"plain": (plain, ()), "table with names": (named_table(plain), for_table)}
        for suffix in (".json", ".json.gz"):
            output_of(MOCHILA, "convert", plain, plain.with_suffix(suffix))
        others = {suffix[1:]: (plain.with_suffix(suffix), ()) for suffix in (".json", ".json.gz")}
        for name, (path, more) in {**files, **others}.items():
            row(name, f"{items:,}", path.stat().st_size // 10**6, *measure(path, *more))
            path.unlink()


def sparse_model(folder: Path, items: int) -> Path:
    """A rule for every ten items, each on fifty that are picked at random."""
    path, dice = folder / f"sparse_{items}.lp", random.Random(1)
    with path.open("w") as file:
        file.write("Minimize\n cost:")
        file.writelines(f" + {dice.randrange(1, 10**5) / 100} pick_{i}\n" for i in range(items))
        file.write("Subject To\n")
        for rule in range(items // 10):
            picked = dice.sample(range(items), 50)
            terms = " ".join(f"{dice.randrange(-99, 999) / 10:+} pick_{i}" for i in picked)
            file.write(f" rule_{rule}: {terms} {dice.choice(('<=', '>='))} 500\n")
        file.write("Binary\n")
        file.writelines(f" pick_{i}\n" for i in range(items))
        file.write("End\n")
    return path


def cost_of_reading(path: Path, *options: str) -> tuple[float, int]:
    """Processor seconds and peak MB of a conversion that is refused once the model is read."""
    words = [MOCHILA, "convert", str(path), *options, "--to", "csv"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr and "a table cannot hold" in process.stderr.read()
        usage = os.wait4(process.pid, 0)[2]
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 // 10**6


def models(options: argparse.Namespace) -> None:
    header("Format", "Items", "File, MB", "Processor, s", "Peak memory, MB")
    for items in (10**5, 10**6, 10**7):
        source = sparse_model(options.folder, items)
        for path in map(source.with_suffix, (".mps", ".json", ".lp")):
            if path != source:
                output_of(MOCHILA, "convert", source, path)
            best = min(cost_of_reading(path) for _ in range(3))
            row(path.suffix[1:], f"{items:,}", path.stat().st_size // 10**6, *best)
            path.unlink()


def grouped_table(folder: Path, items: int) -> tuple[Path, Path]:
    """A group for every ten items, and a file with a rule for each group."""
    table, dice = folder / f"grouped_{items}.csv", random.Random(1)
    with table.open("w") as file:
        file.write("name,value,cost,staff,risk,group\n")
        for i in range(items):
            numbers = dice.randrange(10**5), dice.randrange(10**5) / 100, i % 9, dice.randint(-5, 9)
            file.write(f"item {i},{','.join(map(str, numbers))},G{i * 7919 % (items // 10)}\n")
    listed = table.with_suffix(".rules")
    listed.write_text("".join(f"count[group=G{g}] <= 1\n" for g in range(items // 10)))
    return table, listed


def rules(options: argparse.Namespace) -> None:
    header("Groups' rules", "Items", "File, MB", "Processor, s", "Peak memory, MB")
    totals = [f"--rule={title} <= 5000" for title in ("cost", "staff", "risk", "count")]
    for items in (10**5, 10**6, 10**7):
        table, listed = grouped_table(options.folder, items)
        ways = {"one rule": "--rule=count[group] <= 1", "a rule file": f"--rule-file={listed}"}
        for name, way in ways.items():
            best = min(cost_of_reading(table, *totals, way) for _ in range(3))
            row(name, f"{items:,}", table.stat().st_size // 10**6, *best)
        table.unlink()


if __name__ == "__main__":
    main(argparse.ArgumentParser(description=__doc__), (reading, models, rules))
