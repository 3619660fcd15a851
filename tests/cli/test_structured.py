"""The searches for structured models, as a user runs them."""

import json
import random
import shutil

import pytest
from models import assignment, assignment_lp, auction, save, sparse_model, structured
from program import DATA, answer, assert_refused, needs_mpi, run, solve

ITERATIONS = {"assign": 12, "swap": 200, "flip": 60}


@pytest.fixture(scope="module", params=ITERATIONS)
def search(request, tmp_path_factory):
    """The file, the options that choose the method and the count, and the result on one thread."""
    path = save(tmp_path_factory.mktemp("structured"), structured(request.param))
    words = (path, "--method", request.param, "--iterations", ITERATIONS[request.param])
    return words, solve(*words, "--threads", 1)


def test_a_seed_keeps_its_result_within_a_revision(search):
    _, result = search
    expected = {"assign": [1, 3805, 0], "swap": [1, 25391, 52], "flip": [1, 9567, 37]}
    assert [result[key] for key in ("revision", "value", "best_iteration")] == expected[
        result["method"]
    ]


def test_auto_chooses_the_method(search):
    words, result = search
    assert solve(words[0], "--iterations", 2)["method"] == result["method"]


def test_threads_do_not_change_the_answer(search):
    words, expected = search
    result = solve(*words, "--threads", 3)
    assert (answer(result), result["moves"]) == (answer(expected), expected["moves"])


@needs_mpi
def test_ranks_do_not_change_the_answer(search):
    words, expected = search
    assert answer(solve(*words, "--threads", 1, ranks=3)) == answer(expected)


def test_a_checkpoint_from_the_middle_of_an_epoch_resumes(search, tmp_path):
    words, expected = search
    saved = ("--checkpoint", tmp_path / "checkpoint")
    solve(*words[:-1], words[-1] // 2 + 1, *saved)
    result = solve(*words, *saved)
    assert answer(result) == answer(expected) and 0 < result["moves"] < expected["moves"]


def test_a_stored_checkpoint_resumes(search, tmp_path):
    words, expected = search
    stored = DATA / f"stored/{expected['method']}-format-2.checkpoint"
    result = solve(*words, "--checkpoint", shutil.copy(stored, tmp_path))
    assert answer(result) == answer(expected) and 0 < result["moves"] < expected["moves"]


def test_the_search_goes_on_from_a_start(search, tmp_path):
    words, expected = search
    start = tmp_path / "start.json"
    start.write_text(json.dumps({"items": expected["items"]}))
    result = solve(*words[:-1], 1, "--start", start, "--seed", 9)
    sign = 1 if result["sense"] == "maximize" else -1
    assert sign * result["value"] >= sign * expected["value"]


def test_a_missing_gpu_is_an_error(search):
    done = run("solve", *search[0], "--backend", "cuda", env={"CUDA_VISIBLE_DEVICES": ""})
    assert_refused(done, "--backend cuda")


def test_a_layout_and_its_lp_file_reach_the_same_optimum(tmp_path):
    """The one lists its items by job, and the other by agent."""
    costs, weights, capacities = assignment(24, 4)
    lines = [[4, 24], *costs, *weights, capacities]
    layout = save(tmp_path, "\n".join(" ".join(map(str, line)) for line in lines), "gap.txt")
    optimum = solve(layout, "--format", "gap", "--method", "exact")["value"]
    for file in (
        (layout, "--format", "gap"),
        (save(tmp_path, assignment_lp(costs, weights, capacities)),),
    ):
        assert solve(*file, "--method", "assign", "--iterations", 100)["value"] == optimum


def test_swap_finds_a_solution_between_tight_demands_and_capacities(tmp_path):
    dice = random.Random(6)
    rows = [{item: dice.randint(1, 1000) for item in range(50)} for _ in range(10)]
    limits = [(row, sum(row[item] for item in range(0, 50, 2))) for row in rows]
    rules = [(row, f"<= {total + 150}") for row, total in limits]
    rules += [(row, f">= {total - 150}") for row, total in limits]
    path = save(
        tmp_path, sparse_model("Maximize", [dice.randint(-50, 99) for _ in range(50)], rules)
    )
    assert solve(path, "--method", "swap", "--iterations", 400)["status"] == "feasible"


def test_the_trace_of_pair_values_ends_at_the_true_value(tmp_path):
    model = paired_model()
    pairs = model["pairs"]
    path, trace = save(tmp_path, json.dumps(model), "model.json"), tmp_path / "trace.csv"
    result = solve(path, "--method", "flip", "--iterations", 20, "--trace", trace)
    taken = set(result["items"])
    value = 10 * len(taken) + sum(worth for a, b, worth in pairs if {a, b} <= taken)
    assert result["value"] == value and trace.read_text().split()[-1].endswith(f",{value}")


@pytest.mark.parametrize("method", ["assign", "swap"])
def test_a_method_refuses_a_model_that_lacks_its_structure(method, tmp_path):
    done = run("solve", save(tmp_path, auction(400, 90)), "--method", method)
    assert_refused(done, f"--method {method} needs", "use auto")


def paired_model(*rules):
    dice = random.Random(7)
    pairs = [[a + 1, b + 1, dice.randint(-20, 99)] for a in range(60) for b in range(a) if b % 3]
    row = {"capacity": 700, "weights": [dice.randint(1, 50) for _ in range(60)]}
    return {"format": 2, "values": [10] * 60, "constraints": [row, *rules], "pairs": pairs}


def test_flip_says_that_a_prerequisite_takes_a_limit(tmp_path):
    def words(count):
        rules = [
            {"upper": 0, "weights": [(i == 2 * k) - (i == 2 * k + 1) for i in range(60)]}
            for k in range(count)
        ]
        path = save(tmp_path, json.dumps(paired_model(*rules)), "model.json")
        return path, "--method", "flip", "--iterations", 4

    assert solve(*words(3))["method"] == "flip"
    assert_refused(run("solve", *words(4)), "4 limits", "A prerequisite takes a limit")


@pytest.mark.parametrize("method", ["swap", "flip"])
def test_a_method_says_that_an_equation_has_too_large_weights(method, tmp_path):
    dice = random.Random(9)
    row = {item: dice.randint(10**8, 10**9) for item in range(60)}
    total = sum(row[item] for item in range(0, 60, 2))
    model = sparse_model("Maximize", [dice.randint(1, 99) for _ in row], [(row, f"= {total}")])
    done = run("solve", save(tmp_path, model), "--method", method, "--iterations", 4)
    assert_refused(done, f"--method {method} needs", "equation", "28 bits")


def test_a_model_that_fits_no_kernel_says_that_it_runs_on_the_cores(tmp_path):
    dice = random.Random(8)
    rows = [
        ({dice.randrange(300): dice.randint(1, 9) for _ in range(12)}, ">= 9") for _ in range(300)
    ]
    path = save(tmp_path, sparse_model("Minimize", [dice.randint(1, 99) for _ in range(300)], rows))
    assert "grasp on the cores alone" in run("solve", path, "--iterations", 4).stdout
    done = run("solve", path, "--iterations", 4, "--backend", "cuda")
    assert done.returncode == 0 and "runs on the CPU" in done.stderr
