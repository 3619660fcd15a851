import json
import random

import pytest
from program import (
    MATRIX,
    ROOT,
    SANITIZED,
    SMALL,
    answer,
    assert_refused,
    generate,
    needs_mpi,
    read_table,
    run,
    solve,
)
from test_study import column, study
from test_tabu import budgets, write_matrix

METHOD = ("--method", "anneal")
ANNEAL = (MATRIX, *METHOD, "--stages", 32, "--iterations", 300)
long_run = pytest.mark.skipif(SANITIZED, reason="it takes a minute under a sanitizer")


@pytest.mark.parametrize(
    "entry", read_table(ROOT / "instances/optima.tsv"), ids=lambda e: e["file"]
)
def test_it_reaches_the_optimum_of_the_examples(entry):
    result = solve(ROOT / "instances" / entry["file"], *METHOD, "--iterations", 16)
    assert (result["value"], result["method"]) == (int(entry["optimum"]), "anneal")
    assert (result["stop"], result["iterations"]) == ("iterations", 16)


def test_a_seed_keeps_its_result_within_a_revision():
    """If this changes, so must the revision, unless Clp rounds differently here."""
    result = solve(*ANNEAL)
    assert (result["revision"], result["value"], result["best_iteration"]) == (1, 120647, 22)


def test_the_seed_and_the_stages_matter():
    others = solve(*ANNEAL, "--seed", 2), solve(*ANNEAL, "--stages", 33)
    assert all(answer(other) != answer(solve(*ANNEAL)) for other in others)


@pytest.mark.parametrize("schedule", ["dynamic", "static"])
def test_threads_do_not_change_the_answer(schedule):
    result = solve(*ANNEAL, "--threads", 3, "--schedule", schedule)
    assert answer(result) == answer(solve(*ANNEAL, "--backend", "serial"))


@needs_mpi
@pytest.mark.parametrize("schedule", ["dynamic", "static"])
def test_ranks_do_not_change_the_answer(schedule):
    result = solve(*ANNEAL, "--schedule", schedule, ranks=3)
    assert (answer(result), result["iterations"]) == (answer(solve(*ANNEAL)), 300)


def test_a_target_gives_the_first_iteration_to_reach_it():
    whole = solve(*ANNEAL)
    result = solve(*ANNEAL[:-2], "--target", whole["value"], "--threads", 3)
    assert (answer(result), result["stop"]) == (answer(whole), "target")


def test_a_checkpoint_resumes_with_the_same_stages_only(tmp_path):
    common, before = (*ANNEAL[:-2], "--checkpoint", tmp_path / "a"), 0
    for threads, iterations in enumerate((1, 70, 300), 1):
        result = solve(*common, "--iterations", iterations, "--threads", threads)
        assert result["ranks"][0]["iterations"] == iterations - before
        before = iterations
    assert answer(result) == answer(solve(*ANNEAL))
    assert_refused(run("solve", *common, "--stages", 33), "--stages")


def test_a_study_sweeps_its_stages(tmp_path):
    common = (MATRIX, *METHOD, "--iterations", 50)
    grid = ("--stages", "4,32", "--threads", 2, "--repeats", 2, "--warm-up", "1e-3")
    _, runs = study(tmp_path / "a", *common, *grid)
    keys = [(row["seed"], row["stages"]) for row in runs]
    assert set(keys) == {(seed, stages) for seed in "12" for stages in ("4", "32")}
    for (seed, stages), value in zip(keys, column(runs, "value"), strict=True):
        assert value == solve(*common, "--seed", seed, "--stages", stages)["value"]


def test_options_out_of_place_or_range_are_refused():
    assert_refused(run("solve", SMALL, "--method", "classic", "--stages", 5), "anneal method")
    assert_refused(run("solve", SMALL, *METHOD, "--rcl", 5), "classic method")
    for stages in (0, 1025):
        assert_refused(run("solve", SMALL, *METHOD, "--stages", stages), "--stages", 1024)


@pytest.mark.parametrize(
    ("values", "weights", "items"),
    [
        ([0, 5], [1, 11], []),
        ([4, 5], [10, 11], [1]),
        ([4, 5], [10, 10], [2]),
        ([4, 5], [0, 9], [1, 2]),
    ],
)
def test_little_or_nothing_to_choose(values, weights, items, tmp_path):
    path = write_matrix(tmp_path / "a", values, [weights, [0, 0]], [10, 0])
    assert solve(path, *METHOD, "--iterations", 40)["items"] == items


def test_no_time_for_the_relaxation_still_gives_an_answer():
    result = solve(MATRIX, *METHOD, "--time-limit", "1e-9")
    assert result["stop"] == "time"
    assert 0 < result["value"] <= solve(*ANNEAL)["value"] <= result["bound"]


@long_run
def test_sparse_rows_and_unlike_sizes_end_near_the_optimum(tmp_path):
    path = budgets(tmp_path / "a")
    optimum = solve(path, "--method", "exact")["value"]
    assert solve(path, *METHOD, "--time-limit", "1e-9")["value"] < 0.998 * optimum
    assert solve(path, *METHOD, "--iterations", 200)["value"] > 0.9995 * optimum


@long_run
def test_an_item_far_from_doubtful_can_make_room(tmp_path):
    """The optimum of this circle instance drops a light item that has one of the best ratios."""
    path = generate(tmp_path / "a", 16, 2000, 100000, 50)
    optimum = solve(path, "--method", "exact")["value"]
    assert solve(path, *METHOD, "--iterations", 400)["value"] > 0.99997 * optimum


def test_a_start_is_never_lost(tmp_path):
    good = solve(*ANNEAL, "--output", tmp_path / "a.json")
    poor = (MATRIX, *METHOD, "--stages", 1, "--iterations", 1)
    started = solve(*poor, "--start", tmp_path / "a.json")
    assert solve(*poor)["value"] < started["value"] == good["value"]


def test_quantities_end_near_the_bound(tmp_path):
    dice = random.Random(1)
    rows = [[dice.randint(1, 60) for _ in range(30)] for _ in range(5)]
    instance = {
        "format": 1,
        "values": [sum(uses) + dice.randint(0, 60) for uses in zip(*rows, strict=True)],
        "quantities": [dice.randint(5, 40) for _ in range(30)],
        "constraints": [{"capacity": 7 * sum(row), "weights": row} for row in rows],
    }
    (tmp_path / "a.json").write_text(json.dumps(instance))
    result = solve(tmp_path / "a.json", *METHOD, "--iterations", 200)
    assert result["gap"] < 0.0015 and max(result["counts"]) > 1
    assert solve(tmp_path / "a.json", *METHOD, "--stages", 1, "--iterations", 1)["gap"] > 0.003
