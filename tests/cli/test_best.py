"""--best, against plain enumeration."""

import csv
import itertools
import random
from decimal import Decimal

import pytest
from models import CLASH, save, terms, unsolved
from program import LARGE, MATRIX, ROOT, SMALL, assert_refused, generate, run, solve

PROJECTS = (ROOT / "instances/projects.csv", "--capacity", "cost=200000")


def dot(numbers, counts):
    return sum(number * count for number, count in zip(numbers, counts, strict=True))


def counts_of(solution, items, knapsacks=1):
    counts = [0] * (items * knapsacks)
    for place, item in enumerate(solution["items"]):
        knapsack = solution["knapsacks"][place] - 1 if knapsacks > 1 else 0
        count = solution["counts"][place] if "counts" in solution else 1
        counts[(item - 1) * knapsacks + knapsack] = count
    return tuple(counts)


def assert_best(result, wanted, worth, knapsacks=1):
    """`worth` has the value of every solution, by its counts."""
    best, items = result["best"], result["instance"]["items"]
    values = sorted(worth.values(), reverse=result["sense"] == "maximize")[:wanted]
    listed = [counts_of(solution, items, knapsacks) for solution in best]
    assert [solution["value"] for solution in best] == values
    assert [worth[counts] for counts in listed] == values
    assert len(set(listed)) == len(listed) and result["best_proved"] is True
    keys = {"value", "items", "counts", "names", "knapsacks"} & result.keys()
    assert best[0] == {key: result[key] for key in keys}


def table_text(**columns):
    rows = zip(*columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows))


@pytest.mark.parametrize("seed", range(16))
def test_tables_with_quantities_and_either_sense(tmp_path, seed):
    dice = random.Random(seed)
    values = [Decimal(dice.randint(-4, 12)) / 4 for _ in range(6)]
    costs, staff = ([dice.randint(0, 6) for _ in values] for _ in range(2))
    quantities = [dice.randint(1, 4 if seed % 4 else 1) for _ in values]
    limit, crew = dot(costs, quantities) // 2, dot(staff, quantities) * 2 // 3
    minimises, has_crew, wanted = seed % 2, seed % 3 == 0, dice.choice([2, 7, 40, 10000])
    text = table_text(name="ABCDEF", value=values, cost=costs, staff=staff, quantity=quantities)
    rules = ["--rule", f"cost {'>=' if minimises else '<='} {limit}"]
    rules += ["--minimize"] * minimises + ["--rule", f"staff <= {crew}"] * has_crew
    worth = {
        counts: dot(values, counts)
        for counts in itertools.product(*(range(most + 1) for most in quantities))
        if (dot(costs, counts) >= limit if minimises else dot(costs, counts) <= limit)
        and (not has_crew or dot(staff, counts) <= crew)
    }
    path, saved = save(tmp_path, text, "items.csv"), tmp_path / "result.json"
    result = solve(path, *rules, "--best", wanted, "--output", saved)
    assert_best(result, wanted, worth)
    for solution in result["best"]:
        assert solution["names"] == ["ABCDEF"[item - 1] for item in solution["items"]]
    assert f"the {len(result['best'])} listed" in run("verify", path, saved).stdout


@pytest.mark.parametrize("method", ["auto", "exact", "mip"])
@pytest.mark.parametrize("seed", range(6))
def test_lp_files_with_bounds_and_a_constant(tmp_path, seed, method):
    dice = random.Random(seed)
    values = [dice.randint(-5, 5) for _ in range(5)]
    ranges = [range(low, low + dice.randint(2, 5)) for low in dice.choices([-2, 0, 1], k=5)]
    known = [dice.choice(counts) for counts in ranges]
    rows = [[dice.randint(-4, 6) for _ in values] for _ in range(1 + seed % 3)]
    limits = [dot(row, known) + 2 for row in rows]
    text = f"{'Minimize' if seed % 2 else 'Maximize'}\n value:{terms(values)} + 7.5\nSubject To\n"
    text += "".join(f" r{i}:{terms(row)} <= {limits[i]}\n" for i, row in enumerate(rows))
    text += "Bounds\n" + "".join(f" {r[0]} <= x{i} <= {r[-1]}\n" for i, r in enumerate(ranges))
    text += "General\n x0 x1 x2 x3 x4\nEnd\n"
    worth = {
        counts: dot(values, counts) + Decimal("7.5")
        for counts in itertools.product(*ranges)
        if all(dot(row, counts) <= limit for row, limit in zip(rows, limits, strict=True))
    }
    assert_best(solve(save(tmp_path, text), "--best", 25, "--method", method), 25, worth)


@pytest.mark.parametrize("more", ["", " seats: 3 x0 + x1 >= 2\n"])
def test_items_with_no_bounds_may_go_past_what_the_rules_need(tmp_path, more):
    text = f"Minimize\n cost: x0 + 9 x1\nSubject To\n load: 2 x0 + 3 x1 >= 2\n{more}"
    worth = {
        (vans, trucks): vans + 9 * trucks
        for vans, trucks in itertools.product(range(30), repeat=2)
        if 2 * vans + 3 * trucks >= 2 and (not more or 3 * vans + trucks >= 2)
    }
    path, saved = save(tmp_path, text + "General\n x0 x1\nEnd\n"), tmp_path / "result.json"
    assert_best(solve(path, "--best", 15, "--output", saved), 15, worth)
    assert run("verify", path, saved).returncode == 0


def test_the_knapsack_of_an_item_tells_solutions_apart(tmp_path):
    values, weights = [9, 8, 5, 4, 1], [7, 6, 4, 3, 1]
    items = save(tmp_path, table_text(name="ABCDE", value=values, weight=weights), "items.csv")
    trucks = save(tmp_path, "name,weight\nLorry,10\nVan,8\n", "trucks.csv")
    worth = {}
    for places in itertools.product([(0, 0), (1, 0), (0, 1)], repeat=len(values)):
        lorry, van = zip(*places, strict=True)
        if dot(weights, lorry) <= 10 and dot(weights, van) <= 8:
            worth[sum(places, ())] = dot(values, lorry) + dot(values, van)
    assert_best(solve(items, "--knapsacks", trucks, "--best", 30), 30, worth, knapsacks=2)


def test_the_hidden_items_behind_an_exclusion_stay_hidden(tmp_path):
    text = "name,value,cost,quantity,excludes\nA,3,2,3,B\nB,4,3,2,\nC,1,1,1,\n"
    worth = {
        counts: dot([3, 4, 1], counts)
        for counts in itertools.product(range(4), range(3), range(2))
        if dot([2, 3, 1], counts) <= 6 and not (counts[0] and counts[1])
    }
    result = solve(save(tmp_path, text, "items.csv"), "--capacity", "cost=6", "--best", 100)
    assert_best(result, 100, worth)


def test_an_infeasible_model_has_an_empty_list(tmp_path):
    result = unsolved(save(tmp_path, CLASH), "--best", 5, "--output", tmp_path / "result.json")
    assert (result["status"], result["best"], result["best_proved"]) == ("infeasible", [], True)
    assert run("verify", tmp_path / "model.lp", tmp_path / "result.json").returncode == 0


def test_a_list_of_one_is_the_answer_and_without_the_option_there_is_none():
    plain, listed = solve(SMALL), solve(SMALL, "--best", 1)
    assert not {"best", "best_proved"} & plain.keys()
    assert listed["best"] == [{"value": plain["value"], "items": plain["items"]}]
    assert listed["best_proved"] is True


@pytest.mark.parametrize("kind", [3, 6])
def test_countless_ties_are_listed_alike_on_any_threads(tmp_path, kind):
    path = generate(tmp_path / "ties", kind, 2000, number=5)
    optimum = solve(path)["value"]
    first, second = (solve(path, "--best", 500, "--threads", threads) for threads in (1, 3))
    assert first["best_proved"] and first["best"] == second["best"]
    assert {solution["value"] for solution in first["best"]} == {optimum}
    assert len({tuple(solution["items"]) for solution in first["best"]}) == 500


def test_two_provers_agree_on_a_large_knapsack():
    results = [solve(LARGE, "--best", 60, "--method", method) for method in ("exact", "mip")]
    first, second = ([solution["value"] for solution in result["best"]] for result in results)
    assert first == second and len(first) == 60


def test_a_run_with_no_proof_does_not_claim_one(tmp_path):
    options = ("--method", "tabu", "--iterations", 4, "--output", tmp_path / "result.json")
    result = solve(MATRIX, "--best", 5, *options)
    assert result["best_proved"] is False and result["best"][0]["items"] == result["items"]
    assert run("verify", MATRIX, tmp_path / "result.json").returncode == 0


def test_the_text_is_short_and_shows_what_changes():
    few, many = (run("solve", *PROJECTS, "--best", wanted).stdout for wanted in (3, 2000))
    assert "best     3 solutions (proved: no other beats the last)" in few
    assert '2  434300  +3 x "Window refit", -1 x "LED lighting"\n' in few
    assert len(many.splitlines()) < 25 and "      2000  " in many


def test_a_table_has_the_rows_of_every_solution(tmp_path):
    path = save(tmp_path, "name,value,weight\nA,2.5,1\nB,1,1\n", "items.csv")
    result = solve(path, "--capacity", 2, "--best", 9, "--output", tmp_path / "result.csv")
    with open(tmp_path / "result.csv", newline="") as file:
        rows = [",".join(row) for row in csv.reader(file)]
    assert len(result["best"]) == 4
    assert rows == [
        "solution,item,name,count,value,weight",
        "1,1,A,1,2.5,1",
        "1,2,B,1,1,1",
        "2,1,A,1,2.5,1",
        "3,2,B,1,1,1",
        "4,,,0,0,0",
    ]


@pytest.mark.parametrize("wanted", ["0", "100001", "-1", "2.5", "many"])
def test_a_number_out_of_range_is_refused(wanted):
    assert_refused(run("solve", SMALL, "--best", wanted), "--best", "from 1 to 100000")


@pytest.mark.parametrize("name", ["study", "pareto"])
def test_other_commands_refuse_it(name):
    assert_refused(run(name, SMALL, "--best", 2), f"--best is not an option of mochila {name}")
