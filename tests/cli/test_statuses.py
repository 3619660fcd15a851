"""What results say of any model: minimised, infeasible, unknown, or stopped at a gap."""

import csv
import json
from decimal import Decimal

import pytest
from models import CLASH, FLEET, binary_model, hard_cover, market_split, save, unsolved
from program import (
    DATA,
    MATRIX,
    ROOT,
    assert_refused,
    execute,
    needs_mpi,
    parse,
    run,
    solve,
    with_word,
)

BRIEFLY = ("--time-limit", 0.1)


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def fleet(tmp_path):
    return save(tmp_path, FLEET)


@pytest.fixture
def cover(tmp_path):
    return save(tmp_path, hard_cover())


@pytest.mark.parametrize("method", ["auto", "exact"])
def test_a_minimum_has_the_users_sign_and_constant(fleet, method):
    result = solve(fleet, "--method", method)
    assert (result["status"], result["sense"], result["gap"]) == ("optimal", "minimize", 0)
    assert result["value"] == result["bound"] == Decimal("1500.5")
    assert (result["names"], result["counts"]) == (["truck", "trailer"], [4, 2])
    assert result["weight"] == [40, 4, -2]
    assert (result["lower_limit"], result["capacity"]) == ([39, None, None], [None, 6, 0])


def test_text_table_and_trace_show_a_minimum(fleet, tmp_path):
    files = ("--output", tmp_path / "a.csv", "--trace", tmp_path / "trace.csv")
    lines = [" ".join(line.split()) for line in run("solve", fleet, *files).stdout.splitlines()]
    assert {"40 at least 39 load", "-2 at most 0 towing", "2 truck x 4"} <= set(lines)
    table = [(row["name"], row["value"], row["towing"]) for row in read_csv(tmp_path / "a.csv")]
    assert table == [("truck", "1240", "-4"), ("trailer", "160.5", "2")]
    assert read_csv(tmp_path / "trace.csv")[-1]["value"] == "1500.5"


@pytest.mark.parametrize("value", [0, -1, -7])
def test_no_value_stands_for_none(value, tmp_path):
    path = save(tmp_path, binary_model("Maximize", [value, -9], [([1, 1], ">= 1")]))
    for _ in range(2):
        result = solve(path, "--checkpoint", tmp_path / "checkpoint")
        assert (result["status"], result["value"], result["items"]) == ("optimal", value, [1])


def test_an_infeasible_model_names_the_rules_that_clash(tmp_path):
    path = save(tmp_path, CLASH)
    for _ in range(2):
        result = unsolved(path, "--checkpoint", tmp_path / "checkpoint")
        assert (result["status"], result["stop"]) == ("infeasible", "proof")
        assert (tmp_path / "checkpoint").exists()
        assert (result["conflict"], result["items"]) == (["both", "apart"], [])
        assert [result[key] for key in ("value", "bound", "gap", "weight")] == [None] * 4
    done = run("solve", path, "--target", 1)
    assert done.returncode == 3 and "both\n" in done.stdout and "loose" not in done.stdout


def test_a_conflict_includes_the_rules_that_bound_its_items(tmp_path):
    assert unsolved(save(tmp_path, FLEET.replace(">= 39", ">= 99")))["conflict"] == [
        "load",
        "drivers",
    ]


def test_bounds_that_cross_are_named(tmp_path):
    (name,) = unsolved(save(tmp_path, FLEET.replace("trailer <= 2", "3 <= van <= 2")))["conflict"]
    assert '"van"' in name and "at least 3" in name


def test_a_run_that_finds_nothing_says_unknown(tmp_path):
    path, saved = save(tmp_path, market_split()), tmp_path / "a.json"
    for _ in range(2):
        result = unsolved(path, *BRIEFLY, "--output", saved, "--checkpoint", tmp_path / "saved")
        assert (result["status"], result["stop"], result["value"]) == ("unknown", "time", None)
        assert 0 < result["bound"] <= 70 and "conflict" not in result
    done = run("verify", path, saved)
    assert done.returncode == 3 and done.stdout.startswith("not checked")
    assert_refused(run("solve", path, "--start", saved), "holds no solution")


@needs_mpi
def test_ranks_agree_on_a_result_with_no_solution(tmp_path):
    for text, status in ((CLASH, "infeasible"), (market_split(), "unknown")):
        done = run("solve", save(tmp_path, text), "--time-limit", 1, "--json", ranks=2)
        assert (done.returncode, parse(done.stdout)["status"]) == (3, status)


@pytest.mark.parametrize("method", ["auto", "exact"])
def test_a_gap_stops_a_run_that_stays_feasible(cover, method):
    for path, gap in ((MATRIX, "0.01"), (cover, "3%")):
        result = solve(path, "--method", method, "--gap", gap, "--time-limit", 100)
        assert (result["status"], result["stop"]) == ("feasible", "gap")
        low, high = sorted((result["value"], result["bound"]))
        assert float(result["gap"]) == pytest.approx((high - low) / high)
        assert 0 < result["gap"] <= Decimal("0.01" if path == MATRIX else "0.03")


def test_a_gap_is_a_fraction_or_a_percentage():
    assert_refused(run("solve", MATRIX, "--gap", 5), "--gap", "from 0 to 1")
    assert solve(MATRIX, "--gap", "0.001%", "--iterations", 2)["stop"] == "iterations"


def test_a_minimum_reaches_its_target_from_above(cover):
    bound = solve(cover, "--gap", "5%")["bound"]
    result = solve(cover, "--target", bound * 1.05)
    assert result["stop"] == "target" and result["bound"] < result["value"] <= bound * 1.05
    assert_refused(run("solve", cover, "--target", bound // 2), "worth less than", "raise it")


def test_a_knapsack_method_says_what_it_cannot_take(fleet):
    assert_refused(run("solve", fleet, "--method", "tabu"), "tabu", "helps one rule and harms")
    assert_refused(run("solve", fleet, "--rcl", 3), "--rcl belongs to the classic method")


def test_asking_for_a_gpu_that_the_method_cannot_use_gets_a_warning(fleet):
    done = run("solve", fleet, "--method", "grasp", "--iterations", 1, "--backend", "cuda")
    assert "no GPU code" in done.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"value": -1500.5}, "worth 1500.5, not -1500.5"),
        ({"counts": [3, 2]}, "total 32.5, under the lower limit 39 of constraint 1, load"),
        ({"counts": [7, 2]}, "over the capacity 6"),
        ({"counts": [4, 3]}, '"trailer" is taken 3 times'),
        ({"counts": [6, -1]}, "its lower bound is 0"),
        ({"lower_limit": [39, 0, None]}, "lower_limit of constraint 2 is null"),
        ({"sense": "maximize"}, "the sense is minimize"),
        ({"status": "infeasible"}, "has a solution"),
        ({"status": "infeasible", "value": None}, "the instance has a solution"),
    ],
)
def test_verify_covers_the_whole_model(fleet, change, cause):
    result = json.loads(run("solve", fleet, "--json").stdout)
    assert "worth 1500.5" in run("verify", fleet, "-", stdin=json.dumps(result).encode()).stdout
    wrong = json.dumps(result | change).encode()
    assert_refused(run("verify", fleet, "-", stdin=wrong), cause, status=1)


def test_verify_misses_no_item_that_must_be_taken(tmp_path):
    path = save(tmp_path, FLEET.replace("trailer <= 2", "trailer <= 2\n van >= 1"))
    result = b'{"value": 1500.5, "items": [2, 3], "counts": [4, 2]}'
    assert_refused(run("verify", path, "-", stdin=result), '"van" is taken 0 times', status=1)


def test_verify_proves_an_infeasible_result_again(tmp_path):
    path = save(tmp_path, CLASH)
    unsolved(path, "--output", tmp_path / "a.json")
    done = run("verify", path, tmp_path / "a.json")
    assert done.returncode == 0 and "conflict was not checked" in done.stdout


def test_a_solution_may_go_past_bounds_that_were_only_derived(tmp_path):
    path = save(tmp_path, FLEET.replace(" drivers: van + truck <= 6\n", ""))
    start = save(tmp_path, '{"value": 99600, "items": [1], "counts": [1000]}', "start.json")
    assert run("verify", path, start).returncode == 0
    assert solve(path, "--start", start)["value"] == Decimal("1500.5")


def test_results_say_which_knapsack_holds_each_item(tmp_path):
    items = save(tmp_path, "name,value,mass\nanvil,9,7\nbox,5,3\ncrate,4,9\n", "items.csv")
    trucks = save(tmp_path, "name,mass\nsmall,3\nlarge,7\n", "trucks.csv")
    words, saved = (items, "--knapsacks", trucks), tmp_path / "a.json"
    result = solve(*words, "--output", saved)
    assert (result["items"], result["knapsacks"]) == ([1, 2], [2, 1])
    assert (result["names"], result["instance"]["items"]) == (["anvil", "box"], 3)
    assert run("verify", items, saved).returncode == 0
    assert solve(*words, "--start", saved, "--target", 14)["value"] == 14
    for knapsacks, cause in (([1, 2], "over the capacity 3"), ([2, 3], "no knapsack 3")):
        saved.write_text(json.dumps(json.loads(saved.read_text()) | {"knapsacks": knapsacks}))
        assert_refused(run("verify", items, saved), cause, status=1)
    text = run("solve", *words, "--output", tmp_path / "a.csv").stdout
    assert text.index("small:") < text.index("box\n") < text.index("large:") < text.index("anvil\n")
    assert [row["knapsack"] for row in read_csv(tmp_path / "a.csv")] == ["large", "small"]


def test_thousands_of_rules_give_a_short_text_and_a_narrow_table(tmp_path):
    rows = "".join(f"{item % 7 + 1},1,g{item // 2}\n" for item in range(4000))
    path = save(tmp_path, "value,cost,group\n" + rows, "items.csv")
    rules = ("--rule", "count[group] <= 1", "--rule", "cost <= 3000")
    text = run("solve", path, *rules, "--output", tmp_path / "a.csv").stdout
    assert "2000  at most 3000" in text and len(text.splitlines()) < 80
    table = read_csv(tmp_path / "a.csv")
    assert (len(table), len(table[0])) == (2000, 5)


def test_a_general_run_resumes_to_the_same_answer(cover, tmp_path):
    words = (cover, "--method", "grasp", "--seed", 4)
    whole = solve(*words, "--iterations", 24)
    solve(*words, "--iterations", 9, "--checkpoint", tmp_path / "checkpoint")
    resumed = solve(*words, "--iterations", 24, "--checkpoint", tmp_path / "checkpoint")
    assert all(resumed[key] == whole[key] for key in ("value", "items", "best_iteration"))
    assert resumed["ranks"][0]["iterations"] == 15


def test_a_damaged_checkpoint_of_format_2_is_refused(fleet, tmp_path):
    checkpoint = tmp_path / "checkpoint"
    good = (DATA / "stored/fleet-format-2.checkpoint").read_bytes()
    cases = [(1, 5, "another instance"), (10, 2**63 + 1, "contradict")]
    cases += [(18, 2**40, "too many items"), (19, 2**32 + 1, "check"), (20, 3, "check")]
    for place, word, cause in cases:
        checkpoint.write_bytes(with_word(good, place, word))
        assert_refused(run("solve", fleet, "--seed", 4, "--checkpoint", checkpoint), cause)


def test_a_stored_checkpoint_of_format_2_opens(fleet, tmp_path):
    checkpoint = tmp_path / "checkpoint"
    checkpoint.write_bytes((DATA / "stored/fleet-format-2.checkpoint").read_bytes())
    result = solve(fleet, "--seed", 4, "--time-limit", "1e-9", "--checkpoint", checkpoint)
    assert (result["value"], result["counts"]) == (Decimal("1500.5"), [4, 2])


@pytest.mark.parametrize(("writes", "status", "said"), [(True, 0, "requeue 7\n"), (False, 3, "")])
def test_the_slurm_script_requeues_a_run_with_no_solution_yet(writes, status, said, tmp_path):
    """A job that fails, and so leaves an earlier job's result, must not be requeued for ever."""
    save(tmp_path, '{"stop": "signal"}', "mochila-7.json")
    srun = "echo >> mochila-7.json; exit 3" if writes else "exit 3"
    for name, body in (("srun", srun), ("scontrol", 'echo "$@"')):
        save(tmp_path, f"#!/bin/sh\n{body}\n", name).chmod(0o755)
    variables = {"PATH": f"{tmp_path}:/usr/bin:/bin", "SLURM_JOB_ID": "7"}
    done = execute(["bash", str(ROOT / "slurm/requeue.sbatch")], env=variables, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, said)
