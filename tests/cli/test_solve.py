import os
import re

import pytest
from program import (
    LARGE,
    ROOT,
    SMALL,
    answer,
    assert_refused,
    classic,
    generate,
    has_gpu,
    parse,
    read_table,
    run,
    run_json,
)


@pytest.mark.parametrize("row", read_table(ROOT / "instances/optima.tsv"), ids=lambda r: r["file"])
def test_the_thesis_instances_reach_their_optima(row):
    result = classic(ROOT / "instances" / row["file"], "--target", row["optimum"])
    assert result["value"] == int(row["optimum"]) <= result["bound"]
    assert (result["status"] == "optimal") == (result["value"] == result["bound"])


def test_json_follows_the_contract():
    result = classic(SMALL)
    rows = [[int(word) for word in line.split()] for line in SMALL.read_text().splitlines()]
    assert result["items"] == sorted(set(result["items"]))
    assert result["value"] == sum(rows[item][0] for item in result["items"]) == 9147
    assert result["weight"] == [sum(rows[item][1] for item in result["items"])]
    assert float(result["gap"]) == pytest.approx(1 - result["value"] / result["bound"])
    fixed = {
        "format": 1,
        "status": "feasible",
        "stop": "iterations",
        "capacity": [995],
        "method": "classic",
        "revision": 1,
        "seed": 1,
        "settings": {"rcl": 10},
        "iterations": 1024,
    }
    assert {key: result[key] for key in fixed} == fixed
    described = {"file": str(SMALL), "index": 1, "format": "plain", "items": 100, "constraints": 1}
    assert described.items() <= result["instance"].items()
    assert set(result["seconds"]) == {"read", "prepare", "search", "total"}
    assert run("--version").stdout == f"mochila {result['version']}\n"
    [rank] = result["ranks"]
    assert (rank["backend"], rank["device"], rank["iterations"]) == ("threads", None, 1024)


def test_a_seed_keeps_its_result_within_a_revision():
    """If this changes, so must the revision: users' stored results depend on it."""
    results = [classic(LARGE, "--seed", 7, *more) for more in ((), ("--alpha", "0.05"))]
    found = [(r["revision"], r["value"], r["best_iteration"]) for r in results]
    assert found == [(1, 110585, 993), (1, 110625, 45)]


@pytest.mark.parametrize("setting", [("--rcl", 10), ("--rcl", 40), ("--alpha", "0.3")])
def test_threads_do_not_change_the_answer(setting, tmp_path):
    path = generate(tmp_path / "a", 2, 300, 10**6, 30)
    common = (path, *setting, "--iterations", 3001, "--seed", 5)
    expected = classic(*common, "--backend", "serial")
    assert expected["ranks"][0]["backend"] == "serial"
    for more in (("--threads", 2), ("--threads", 7), ("--schedule", "static")):
        result = classic(*common, "--backend", "threads", *more)
        assert (answer(result), result["iterations"]) == (answer(expected), 3001)


def test_seeds_differ():
    assert len({classic(LARGE, "--seed", seed)["best_iteration"] for seed in range(4)}) > 1


def test_fewer_iterations_than_threads():
    result = classic(LARGE, "--iterations", 1, "--threads", 5)
    assert (result["iterations"], result["best_iteration"]) == (1, 0)


def test_optimal_needs_the_bound_and_does_not_stop_the_search():
    result = classic("-", stdin=b"3 10\n6 4\n9 6\n1 5\n")
    assert (result["status"], result["value"], result["gap"]) == ("optimal", 15, 0)
    assert (result["stop"], result["iterations"]) == ("iterations", 1024)


def test_text_is_short():
    done = run("solve", LARGE, "--method", "classic")
    lines = done.stdout.splitlines()
    assert re.match(r"value +110\d\d\d \((feasible|optimal)\)", lines[0])
    assert len(lines) < 10 and max(map(len, lines)) <= 110
    assert (done.returncode, done.stderr) == (0, "")


def test_output_saves_the_json_and_keeps_a_link(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.write_text("old")
    link.symlink_to(real)
    printed = classic(SMALL, "--output", link)
    assert parse(real.read_text()) == printed
    assert link.is_symlink() and len(list(tmp_path.iterdir())) == 2


def test_a_full_disk_still_prints_the_result():
    done = run("solve", SMALL, "--json", "--output", "/dev/full")
    assert (done.returncode, parse(done.stdout)["value"]) == (1, 9147)
    assert "/dev/full: cannot write: No space left" in done.stderr


def test_threads_follow_taskset():
    cpu = max(os.sched_getaffinity(0))
    [rank] = run_json("info", launcher=("taskset", "-c", cpu))["ranks"]
    assert (rank["threads"], rank["cores"], rank["cpus"]) == (1, 1, str(cpu))


def test_too_many_threads_get_a_warning_unless_quiet():
    arguments = ("solve", SMALL, "--method=classic", "--threads", len(os.sched_getaffinity(0)) + 1)
    assert "threads share" in run(*arguments).stderr
    assert run(*arguments, "--quiet").stderr == ""


def test_without_a_gpu_cuda_is_refused_and_auto_uses_threads():
    hidden = {"CUDA_VISIBLE_DEVICES": ""} if has_gpu() else {}
    done = run("solve", SMALL, "--method", "classic", "--backend", "cuda", env=hidden)
    assert_refused(done, "no usable GPU")
    result = classic(LARGE, "--time-limit", "0.7", env=hidden)
    assert result["ranks"][0]["backend"] == "threads"
