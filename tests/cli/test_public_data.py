"""Extra checks on the public benchmark files, where a copy lies beside the checkout."""

import subprocess
import sys
from decimal import Decimal

import pytest
from program import PUBLIC, ROOT, assert_refused, classic, generate, parse, read_table, run, solve

if not PUBLIC.is_dir():
    pytest.skip("no copy of the public benchmark data", allow_module_level=True)

OPTIMA = read_table(PUBLIC / "kp/optima.tsv")
PLAIN = [row for row in OPTIMA if row["file"].startswith(("large_scale", "low-dimensional"))]
SMALL_FILES = [r for r in OPTIMA if "jooken" not in r["file"] or r["capacity"] == "1000000"]
GENERATED = [
    r
    for r in read_table(PUBLIC / "kp/pisinger_generated_optima.tsv")[::11]
    if r["instance"].split("_")[3] == "1000"
][::3]
MATRICES = [
    r
    for r in read_table(PUBLIC / "mkp/best-known.tsv")
    if r["file"].startswith(("mknap1", "mknap2")) or r["index"] == "0"
]


@pytest.mark.parametrize("row", PLAIN, ids=lambda row: row["instance"])
def test_distributed_files_are_read_and_bracketed(row):
    result, optimum = classic(PUBLIC / "kp" / row["file"]), Decimal(row["value"])
    assert result["instance"]["items"] == int(row["n"])
    assert optimum * Decimal("0.97") <= result["value"] <= optimum <= result["bound"]


@pytest.mark.parametrize("path", sorted(PUBLIC.glob("kp/large_scale/*")), ids=lambda p: p.name)
def test_the_generator_rebuilds_the_distributed_files(path, tmp_path):
    rebuilt = generate(tmp_path / "a", *path.name.split("_")[1:])
    assert solve(rebuilt)["instance"]["hash"] == solve(path)["instance"]["hash"]


@pytest.mark.parametrize("row", SMALL_FILES, ids=lambda row: row["instance"])
def test_stored_optima_are_proved(row):
    index = row["instance"].split("_")[-1] if row["file"].endswith(".csv") else 1
    result = solve(PUBLIC / "kp" / row["file"], "--instance", index, "--method", "exact")
    assert (result["value"], result["status"]) == (Decimal(row["value"]), "optimal")


@pytest.mark.parametrize("row", GENERATED, ids=lambda row: row["instance"])
def test_generated_optima_are_proved(row, tmp_path):
    result = solve(generate(tmp_path / "a", *row["instance"].split("_")[1:]), "--method", "exact")
    assert (result["value"], result["status"]) == (int(row["optimum"]), "optimal")


@pytest.mark.parametrize("row", MATRICES, ids=lambda row: row["name"])
def test_matrices_are_read_and_the_small_ones_proved(row):
    small = row["file"].startswith(("mknap1", "mknap2"))
    limit = ("--time-limit", 100) if small else ("--method", "tabu", "--iterations", 16)
    result = solve(PUBLIC / "mkp" / row["file"], "--instance", int(row["index"]) + 1, *limit)
    known = Decimal(row["best_known"])
    assert (result["instance"]["items"], len(result["weight"])) == (int(row["n"]), int(row["m"]))
    assert known * Decimal("0.98") <= result["value"] <= known <= result["bound"]
    assert (result["status"] == "optimal") == small


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_join_proves_published_optima(number):
    file = f"mknapcb{number}.txt"
    table = read_table(PUBLIC / "mkp/best-known.tsv")
    known = next(row["best_known"] for row in table if (row["file"], row["index"]) == (file, "12"))
    result = solve(PUBLIC / "mkp" / file, "--instance", 13, "--method", "join")
    assert (result["status"], result["value"]) == ("optimal", int(known))


@pytest.mark.parametrize("path", sorted(ROOT.glob("bench/solutions/*.json")), ids=lambda p: p.name)
def test_kept_solutions_are_valid_and_above_the_table(path):
    kept = parse(path.read_text())
    file, index = kept["instance"]["file"], str(kept["instance"]["index"] - 1)
    table = read_table(PUBLIC / "mkp/best-known.tsv")
    known = next(row["best_known"] for row in table if (row["file"], row["index"]) == (file, index))
    assert run("verify", PUBLIC / "mkp" / file, path).returncode == 0
    assert kept["value"] > int(known)


MODELS = [
    {**row, "path": PUBLIC / "family" / folder / row["file"]}
    for folder in ("lp", "miplib")
    for row in read_table(PUBLIC / "family" / folder / "best-known.tsv")
]


@pytest.mark.parametrize("row", MODELS, ids=lambda row: row["file"])
def test_no_verdict_on_a_solvers_file_contradicts_its_optimum(row):
    done = run("solve", row["path"], "--time-limit", 0.5, "--json")
    if "continuous" in row["checked"]:
        assert_refused(done, "is continuous")
        return
    result = parse(done.stdout)
    assert result["sense"].startswith(row["sense"])
    if row["best"] == "infeasible":
        assert result["status"] in ("infeasible", "unknown")
        return
    best, sign = Decimal(row["best"]), 1 if row["sense"] == "max" else -1
    assert result["status"] != "infeasible"
    assert sign * result["bound"] >= sign * best
    assert result["value"] is None or sign * result["value"] <= sign * best
    assert result["status"] != "optimal" or result["value"] == best


# HiGHS or CP-SAT proves each of these too.
PRACTICE = {
    "bids": 9050487,
    "bitrates-250": 479901,
    "capital-150x5": 27529,
    "capital-rules-120": 23701,
    "capital-variants": 23955,
    "product-mix": 1288621,
    "release": 6863,
    "roads": 1489770,
    "servers": 630711,
    "squad": 21530,
    "stock": 152418266,
}


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    subprocess.run([sys.executable, "-B", PUBLIC / "practice/generate.py", folder], check=True)
    return folder


@pytest.mark.parametrize(("kind", "optimum"), PRACTICE.items())
def test_problems_with_side_rules_are_proved(practice, kind, optimum):
    result = solve(practice / f"{kind}.lp", "--time-limit", 100)
    assert (result["value"], result["status"]) == (optimum, "optimal")
