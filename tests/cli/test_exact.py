import random

import pytest
from program import (
    DATA,
    LARGE,
    answer,
    assert_refused,
    generate,
    hard_instance,
    needs_mpi,
    parse,
    run,
    solve,
)


def middling_instance(folder):
    """Too hard for the quick proof, and done in under a second."""
    path = folder / "middling"
    recipe = ("--items", 300, "--capacity", "1e8", "--groups", 10, "--epsilon", "0.001")
    assert run("generate", "jooken", *recipe, "--noise", 30, "--output", path).returncode == 0
    return path


def test_an_easy_instance_is_proved_with_no_search():
    result = solve(LARGE)
    assert (result["value"], result["bound"], result["status"]) == (110625, 110625, "optimal")
    assert (result["stop"], result["method"]) == ("proof", "exact")
    assert (result["iterations"], result["best_iteration"]) == (0, None)


@pytest.mark.parametrize(
    ("kind", "optimum"),
    [(2, 1514), (3, 2397), (4, 997), (5, 2295), (6, 997), (9, 995), (13, 1989), (16, 4400)],
)
def test_published_optima(kind, optimum, tmp_path):
    result = solve(generate(tmp_path / "a", kind, 100), "--method", "exact")
    assert (result["value"], result["status"]) == (optimum, "optimal")


def test_a_long_proof_has_the_same_items_however_it_runs(tmp_path):
    path = middling_instance(tmp_path)
    expected = solve(path, "--method", "exact", "--backend", "serial")
    beside_a_search = solve(path, "--iterations", 100, "--threads", 4)
    assert (beside_a_search["stop"], beside_a_search["iterations"]) == ("proof", 100)
    assert answer(beside_a_search) == answer(expected)


@needs_mpi
@pytest.mark.parametrize("method", ["auto", "exact"])
def test_and_on_any_number_of_ranks(method, tmp_path):
    for path in (LARGE, middling_instance(tmp_path)):
        result = solve(path, "--method", method, "--time-limit", 100, ranks=3)
        assert (answer(result), len(result["ranks"])) == (answer(solve(path, "--iterations", 1)), 3)


@pytest.mark.parametrize("method", ["auto", "exact"])
@pytest.mark.parametrize("seconds", ["1e-9", "0.5"])
def test_a_time_limit_gives_a_solution_and_a_bound(method, seconds, tmp_path):
    result = solve(hard_instance(tmp_path), "--method", method, "--time-limit", seconds)
    assert (result["status"], result["stop"]) == ("feasible", "time")
    assert 0 < result["value"] < result["bound"]


def test_out_of_memory_exact_stops_and_auto_searches_on(tmp_path):
    common = (hard_instance(tmp_path), "--memory-limit", "20M")
    result = solve(*common, "--method", "exact")
    assert (result["status"], result["stop"]) == ("feasible", "memory")
    done = run("solve", *common, "--iterations", 5000, "--json")
    assert (parse(done.stdout)["stop"], parse(done.stdout)["iterations"]) == ("iterations", 5000)
    assert "--memory-limit" in done.stderr


def test_slurms_grant_is_the_default_limit(tmp_path):
    result = solve(hard_instance(tmp_path), "--method", "exact", env={"SLURM_MEM_PER_NODE": "30"})
    assert result["stop"] == "memory"


def test_a_proof_that_is_stopped_again_and_again_ends_with_the_same_items(tmp_path):
    common = (middling_instance(tmp_path), "--method", "exact")
    whole = solve(*common)
    for tenths in range(3, 100):
        seconds = f"{float(whole['seconds']['total']) * tenths / 10:.6f}"
        result = solve(*common, "--checkpoint", tmp_path / "saved", "--time-limit", seconds)
        if result["stop"] == "proof":
            break
    assert (result["stop"], answer(result)) == ("proof", answer(whole))


def test_the_join_refuses_a_model_past_its_limits(tmp_path):
    path = generate(tmp_path / "a", 1, 100001, 1000, 1)
    assert_refused(run("solve", path, "--method", "join"), "join cannot take over 100,000 items")


@pytest.mark.parametrize("limit", [("--method", "tabu"), ("--iterations", 1)])
def test_a_small_knapsack_is_proved_however_short_its_search(limit):
    result = solve(DATA / "stored/chu-beasley_5_70", *limit)
    assert (result["stop"], result["value"]) == ("proof", 16325)


def test_a_knapsack_too_wide_for_the_tree_is_proved(tmp_path):
    """Items 1 and 2 together are one unit too heavy."""
    huge = 2**62 - 10
    weights = ([huge, huge - 5, 1, 2], [3, 3, 4, 5])
    rows = "\n".join(" ".join(map(str, row)) for row in weights)
    (tmp_path / "a").write_text(f"1\n4 2 0\n100 90 7 5\n{rows}\n{2 * huge - 6} 11\n")
    result = solve(tmp_path / "a", "--best", 3)
    assert [each["value"] for each in result["best"]] == [107, 105, 100] and result["best_proved"]


def even_table(path, items, rows, value_noise, quantity):
    """The arguments for a table whose values follow its weights, with room for half of it all."""
    dice = random.Random(1)
    weights = [[dice.randint(1, 1000) for _ in range(rows)] for _ in range(items)]
    lines = [[sum(each) + dice.randint(0, value_noise), quantity, *each] for each in weights]
    titles = ["value", "quantity", *(f"w{row}" for row in range(rows))]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in [titles, *lines]))
    limits = (sum(column) * quantity // 2 for column in zip(*weights, strict=True))
    return (path, "--method", "exact", *(f"--rule=w{r} <= {most}" for r, most in enumerate(limits)))


def test_large_quantities_go_to_the_tree(tmp_path):
    result = solve(*even_table(tmp_path / "a.csv", 60, 5, 2500, 100), "--time-limit", 1)
    assert result["proof"] is None or result["proof"]["method"] == "mip"


def test_the_tree_takes_over_where_the_join_gives_up(tmp_path):
    """The optimum is soon found, but its ties are rare among too many subsets to number."""
    result = solve(*even_table(tmp_path / "a.csv", 100, 2, 0, 1), "--best", 100, "--time-limit", 1)
    assert result["stop"] == "time"
