"""Extra checks on the public sets of the knapsack family, where a copy lies beside the checkout."""

import gzip
import json
import re

import pytest
from program import PUBLIC, ROOT, parse, read_table, run

FAMILY = PUBLIC / "family"
if not FAMILY.is_dir():
    pytest.skip("no copy of the public benchmark data", allow_module_level=True)

SETS = ("mmkp", "multiple", "gap", "dckp", "mdmkp", "qkp", "sukp")


def known_solutions(name):
    path = FAMILY / name / "solutions.tsv.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()[1:] if path.exists() else []
    return {file: [int(one) for one in ones] for file, *ones in map(str.split, lines)}


def instance_of(name, entry):
    """The tables call a case of a problem FILE#PROBLEM.CASE."""
    file, _, selector = entry["file"].partition("#")
    problem, case = map(int, (selector or "1.1").split("."))
    return FAMILY / name / file, "--instance", 6 * (problem - 1) + case


@pytest.mark.parametrize("name", SETS)
def test_every_file_is_found_by_content_and_its_solution_verifies(name, tmp_path):
    solutions, saved = known_solutions(name), tmp_path / "result.json"
    for entry in read_table(FAMILY / name / "best-known.tsv"):
        path, *options = instance_of(name, entry)
        ones = solutions.get(entry["file"])
        if ones is None:
            done = run("convert", path, *options, tmp_path / "model.json")
        else:
            lower = re.search(r"certificate gives (\d+)", entry["checked"])
            value = int(lower[1] if lower else entry["best"])
            claim = {"format": 1, "value": value, "items": [one + 1 for one in ones]}
            if name == "gap":
                jobs = len(ones)
                places = sorted((one % jobs + 1, one // jobs + 1) for one in ones)
                claim["items"], claim["knapsacks"] = zip(*places, strict=True)
            saved.write_text(json.dumps(claim))
            done = run("verify", path, saved, *options)
        assert (done.returncode, done.stderr) == (0, ""), entry["file"]


def test_kept_solutions_are_valid_and_above_the_table():
    kept = sorted(ROOT.glob("bench/solutions/*/*.json"))
    if not kept:
        pytest.skip("no solution is above a table")
    for path in kept:
        name, value = path.parent.name, parse(path.read_text())["value"]
        table = read_table(FAMILY / name / "best-known.tsv")
        entry = next(e for e in table if e["file"].replace("#", "-") == path.stem)
        assert run("verify", instance_of(name, entry)[0], path).returncode == 0
        assert value > int(entry["best"]) if entry["sense"] == "max" else value < int(entry["best"])
