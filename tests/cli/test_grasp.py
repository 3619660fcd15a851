"""The search and the proof for any model, as a user runs them."""

import json
import random

import pytest
from models import auction, binary_model, grouped, save, sparse_model
from program import MATRIX, answer, needs_mpi, run, solve

SEARCH = ("--method", "grasp", "--iterations", 150)


@pytest.fixture(scope="module")
def bids(tmp_path_factory):
    return save(tmp_path_factory.mktemp("grasp"), auction(900, 190))


@pytest.fixture(scope="module")
def on_one_thread(bids):
    return solve(bids, *SEARCH, "--threads", 1)


def test_a_seed_keeps_its_result_within_a_revision(on_one_thread):
    assert [on_one_thread[key] for key in ("revision", "value", "best_iteration")] == [
        1,
        19786,
        141,
    ]


def test_threads_do_not_change_the_answer(bids, on_one_thread):
    assert answer(solve(bids, *SEARCH, "--threads", 3)) == answer(on_one_thread)


@needs_mpi
@pytest.mark.parametrize("schedule", ["dynamic", "static"])
def test_ranks_do_not_change_the_answer(bids, on_one_thread, schedule):
    result = solve(bids, *SEARCH, "--threads", 1, "--schedule", schedule, ranks=3)
    assert answer(result) == answer(on_one_thread)


def test_a_checkpoint_from_the_middle_of_an_epoch_resumes(bids, on_one_thread, tmp_path):
    saved = ("--checkpoint", tmp_path / "checkpoint")
    solve(bids, "--method", "grasp", "--iterations", 55, *saved)
    assert answer(solve(bids, *SEARCH, *saved)) == answer(on_one_thread)


def test_the_search_goes_on_from_a_start(bids, on_one_thread, tmp_path):
    start = tmp_path / "start.json"
    start.write_text(json.dumps({"items": on_one_thread["items"]}))
    result = solve(bids, "--method", "grasp", "--iterations", 8, "--start", start, "--seed", 9)
    assert result["value"] >= on_one_thread["value"]


def test_a_finished_proof_gives_the_same_items_however_it_ran(tmp_path):
    path = save(tmp_path, auction(100, 36))
    runs = [("--threads", 1), ("--threads", 3, "--seed", 5), ("--method", "mip")]
    results = [solve(path, *options, "--time-limit", 100) for options in runs]
    assert {result["status"] for result in results} == {"optimal"}
    assert results[0]["items"] == results[1]["items"] == results[2]["items"]


def test_a_proof_that_ends_early_has_a_better_bound_than_the_relaxation(bids, on_one_thread):
    result = solve(bids, "--iterations", 300)
    assert result["value"] <= result["bound"] < on_one_thread["bound"]


def test_auto_keeps_the_knapsack_methods_for_dense_rows_alone(bids):
    assert solve(MATRIX, "--iterations", 8)["method"] == "tabu"
    assert solve(bids, "--iterations", 8)["method"] == "flip"
    assert solve(bids, "--iterations", 8, "--method", "tabu")["method"] == "tabu"


def test_one_resource_with_groups_agrees_with_a_plain_table(tmp_path):
    text, values, (weights,) = grouped(120, 1)
    best = {0: 0}
    for first in range(0, 360, 3):
        before, best = best, {}
        for weight, value in before.items():
            for item in range(first, first + 3):
                if (total := weight + weights[item]) <= 3000:
                    best[total] = max(best.get(total, 0), value + values[item])
    result = solve(save(tmp_path, text))
    assert (result["status"], result["value"]) == ("optimal", max(best.values()))


def test_more_groups_than_the_simplex_holds_still_end_near_the_bound(tmp_path):
    result = solve(save(tmp_path, grouped(4000, 2)[0]), "--iterations", 16)
    assert result["gap"] < 0.002


def test_thousands_of_independent_parts_are_proved(tmp_path):
    """Each part is a ring of five, of which no two neighbours go together."""
    rows = [({5 * p + i: 1, 5 * p + (i + 1) % 5: 1}, "<= 1") for p in range(2000) for i in range(5)]
    path = save(tmp_path, sparse_model("Maximize", [1] * 10000, rows))
    result = solve(path, "--method", "mip")
    assert (result["status"], result["value"]) == ("optimal", 4000)


def test_a_proof_stops_at_the_memory_limit(bids):
    result = solve(bids, "--method", "mip", "--memory-limit", "1M")
    assert (result["stop"], result["status"]) == ("memory", "feasible")


def test_sums_past_61_bits_stay_with_the_knapsack_methods(tmp_path):
    rows = [([1, 1, 0], "<= 1"), ([0, 1, 1], "<= 1")]
    path = save(tmp_path, binary_model("Maximize", [2**61, 2**61 + 1, 2], rows))
    assert solve(path)["value"] == 2**61 + 2
    assert "61 bits" in run("solve", path, "--method", "grasp").stderr


def cheapest_cover(folder, demands):
    """Costs that follow the weights closely, and one mandatory item. Also its plain twin, whose
    items are those that the cover leaves out."""
    dice = random.Random(3)
    weights = [[dice.randint(1, 10**5) for _ in range(400)] for _ in range(demands)]
    costs = [sum(column) + 10**4 for column in zip(*weights, strict=True)]
    rows = [(row, f">= {sum(row) // 3}") for row in weights] + [([1], ">= 1")]
    twin = [(row[1:], f"<= {sum(row) - sum(row) // 3}") for row in weights]
    return (
        save(folder, binary_model("Minimize", costs, rows)),
        save(folder, binary_model("Maximize", costs[1:], twin), "twin.lp"),
        sum(costs),
    )


@pytest.mark.parametrize(("demands", "method"), [(1, "exact"), (3, "tabu")])
def test_a_knapsack_in_disguise_gets_the_knapsack_methods(demands, method, tmp_path):
    cover, twin, total = cheapest_cover(tmp_path, demands)
    ours, theirs = solve(cover, "--iterations", 30), solve(twin, "--iterations", 30)
    assert (ours["method"], ours["items"][0]) == (method, 1)
    assert (ours["value"], ours["bound"]) == (total - theirs["value"], total - theirs["bound"])


def test_targets_starts_traces_and_checkpoints_see_through_the_disguise(tmp_path):
    cover, twin, total = cheapest_cover(tmp_path, 3)
    saved = ("--method", "tabu", "--checkpoint", tmp_path / "checkpoint")
    output, trace = tmp_path / "result.json", tmp_path / "trace.csv"
    first = solve(cover, *saved, "--iterations", 30, "--output", output, "--trace", trace)
    assert trace.read_text().split()[-1].endswith(f",{first['value']}")
    assert answer(solve(cover, *saved, "--iterations", 30)) == answer(first)
    reached = solve(cover, "--method", "tabu", "--target", first["value"])
    assert reached["stop"] == "target" and reached["bound"] <= reached["value"] <= first["value"]
    easy = solve(cover, "--method", "tabu", "--target", 2 * total)
    assert easy["value"] == total - solve(twin, "--method", "tabu", "--target", 0)["value"]
    started = solve(cover, "--start", output, "--target", first["value"])
    assert (started["value"], started["stop"]) == (first["value"], "target")
    assert solve(cover, "--gap", "1%")["stop"] == "gap"


def test_hard_independent_parts_share_the_proof(tmp_path):
    dice = random.Random(4)
    rows = [
        {first + item: dice.randint(1, 1000) for item in range(100)}
        for first in (0, 100)
        for _ in range(15)
    ]
    values = [sum(row.get(item, 0) for row in rows) // 15 + item % 50 for item in range(200)]
    path = save(tmp_path, sparse_model("Maximize", values, [(row, "<= 15000") for row in rows]))
    relaxed = solve(path, "--method", "grasp", "--iterations", 1)["bound"]
    assert solve(path, "--iterations", 200)["bound"] < relaxed
