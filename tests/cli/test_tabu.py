import itertools
import random

import pytest
from program import MATRIX, SMALL, answer, assert_refused, needs_mpi, run, solve

TABU = (MATRIX, "--method", "tabu", "--iterations", 150)


def write_matrix(path, values, rows, capacities):
    lines = [[1], [len(values), len(rows), 0], values, *rows, capacities]
    path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    return path


def test_threads_do_not_change_the_answer():
    expected = solve(*TABU, "--backend", "serial")
    assert expected["best_iteration"] >= 32, "the answer should come of learning"
    for more in (("--threads", 3), ("--schedule", "static")):
        result = solve(*TABU, *more)
        assert (answer(result), result["moves"]) == (answer(expected), expected["moves"])


@needs_mpi
@pytest.mark.parametrize("schedule", ["dynamic", "static"])
def test_ranks_do_not_change_the_answer(schedule):
    result = solve(*TABU, "--schedule", schedule, ranks=3)
    assert (answer(result), result["iterations"]) == (answer(solve(*TABU)), 150)


def test_a_seed_keeps_its_result_within_a_revision():
    """If this changes, so must the revision, unless Clp rounds differently here."""
    result = solve(*TABU)
    assert (result["revision"], result["value"], result["best_iteration"]) == (1, 120657, 54)


def test_a_target_gives_the_first_iteration_to_reach_it():
    whole = solve(*TABU)
    result = solve(MATRIX, "--target", whole["value"], "--threads", 3)
    assert (answer(result), result["stop"], result["method"]) == (answer(whole), "target", "tabu")


def test_one_constraint_is_accepted():
    assert solve(SMALL, "--method", "tabu", "--iterations", 200)["value"] == 9147


def test_classic_and_its_options_are_refused():
    assert_refused(run("solve", MATRIX, "--method", "classic"), "one constraint", "has 10")
    assert_refused(run("solve", MATRIX, "--rcl", 5), "classic method")


@pytest.mark.parametrize("method", ["auto", "tabu", "exact"])
def test_a_small_instance_is_proved(method, tmp_path):
    dice = random.Random(1)
    values, *rows = ([dice.randint(1, 10**17) for _ in range(11)] for _ in range(4))
    capacities = [sum(row) // 2 for row in rows]
    optimum = max(
        sum(itertools.compress(values, taken))
        for taken in itertools.product((0, 1), repeat=11)
        if all(
            sum(itertools.compress(r, taken)) <= c for r, c in zip(rows, capacities, strict=True)
        )
    )
    result = solve(write_matrix(tmp_path / "a", values, rows, capacities), "--method", method)
    assert (result["value"], result["status"], result["stop"]) == (optimum, "optimal", "proof")


def budgets(path, projects=150, years=5):
    """Projects of very unlike sizes, of which the relaxation leaves over 110 open. No weight is
    0, as `auto` takes sparse rows elsewhere."""
    dice = random.Random(2)
    rows = [[1] * projects for _ in range(years)]
    for project in range(projects):
        size, start = dice.lognormvariate(6, 1), dice.randrange(years)
        for row in rows[start : start + dice.randint(1, 4)]:
            row[project] = 1 + round(size * dice.uniform(0.5, 1.5))
    values = [round(sum(costs) * dice.uniform(0.05, 0.6)) for costs in zip(*rows, strict=True)]
    return write_matrix(path, values, rows, [sum(row) * 35 // 100 for row in rows])


@pytest.mark.parametrize("limit", [("--time-limit", 100), ("--iterations", 20000)])
def test_auto_proves_what_exact_does(limit, tmp_path):
    path = budgets(tmp_path / "a")
    exact, auto = solve(path, "--method", "exact"), solve(path, *limit, "--backend", "serial")
    assert (exact["value"], auto["value"], auto["stop"]) == (41199, 41199, "proof")
    assert auto["items"] == exact["items"] == solve(path, "--method", "mip")["items"]


@pytest.mark.parametrize("limit", [(), ("--iterations", 20000)])
def test_a_proof_ends_the_search_for_a_target_above_the_optimum(limit, tmp_path):
    result = solve(budgets(tmp_path / "a"), "--target", 41200, *limit)
    assert (result["value"], result["status"], result["stop"]) == (41199, "optimal", "proof")


def test_a_target_in_reach_is_answered_by_the_search_if_it_can(tmp_path):
    path = budgets(tmp_path / "a")
    alone = solve(path, "--method", "tabu", "--iterations", 3000)
    result = solve(path, "--target", alone["value"], "--iterations", 20000)
    assert (result["stop"], result["best_iteration"]) == ("target", alone["best_iteration"])
    assert result["items"] == alone["items"]


def test_only_exact_loads_a_huge_relaxation(tmp_path):
    recipe = ("--items", 100000, "--constraints", 30, "--output", tmp_path / "a")
    assert run("generate", "chu-beasley", *recipe).returncode == 0
    common = (tmp_path / "a", "--memory-limit", "100M")
    assert solve(*common, "--method", "exact")["stop"] == "memory"
    done = run("solve", *common, "--iterations", 1)
    assert done.returncode == 0 and "out of memory" not in done.stderr


def test_auto_under_a_count_alone_ends_and_repeats():
    first, second = (solve(MATRIX, "--iterations", 150, "--threads", count) for count in (1, 3))
    assert (first["stop"], first["iterations"]) == ("iterations", 150)
    assert (answer(first), first["bound"]) == (answer(second), second["bound"])


def test_the_scale_of_a_row_does_not_matter(tmp_path):
    _, _, values, *rows, capacities = (
        [int(word) for word in line.split()] for line in MATRIX.read_text().splitlines()
    )
    exponents = [-6, -3, 0, 0, 1, 3, 6, 9, 12, 13]
    rows = [[f"{weight}e{e}" for weight in row] for row, e in zip(rows, exponents, strict=True)]
    capacities = [f"{c}e{e}" for c, e in zip(capacities, exponents, strict=True)]
    result = solve(write_matrix(tmp_path / "a", values, rows, capacities), *TABU[1:])
    assert result["value"] == pytest.approx(solve(*TABU)["value"], rel=0.002)


@pytest.mark.parametrize("method", ["auto", "exact"])
def test_no_time_for_the_relaxation_still_gives_an_answer(method):
    result = solve(MATRIX, "--method", method, "--time-limit", "1e-9")
    assert result["stop"] == "time"
    assert 0 < result["value"] <= solve(*TABU)["value"] <= result["bound"]


def test_a_few_huge_items_do_not_stall_the_search(tmp_path):
    """Swaps at a fixed count cannot trade one large item for many small ones."""
    dice = random.Random(8)
    sizes = [dice.lognormvariate(0, 1.6) for _ in range(500)]
    values = [int(size * dice.uniform(400, 600)) + 1 for size in sizes]
    rows = [[int(size * dice.uniform(50, 1000)) for size in sizes] for _ in range(6)]
    path = write_matrix(tmp_path / "a", values, rows, [sum(row) * 2 // 5 for row in rows])
    assert solve(path, "--method", "tabu", "--iterations", 1000)["gap"] < 0.01
