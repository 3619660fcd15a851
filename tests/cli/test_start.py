import json

import pytest
from program import LARGE, MATRIX, ROOT, assert_refused, classic, needs_mpi, run, solve

PROJECTS = ROOT / "instances/projects.csv"


@pytest.fixture
def optimum(tmp_path):
    solve(LARGE, "--output", tmp_path / "best.json")
    return tmp_path / "best.json"


def test_the_answer_is_never_worse_than_the_start(optimum):
    assert classic(LARGE, "--iterations", 1)["value"] < 110625
    result = classic(LARGE, "--iterations", 1, "--start", optimum, "--output", optimum)
    assert (result["value"], result["best_iteration"]) == (110625, None)
    proved = solve(LARGE, "--start", optimum)
    assert (proved["value"], proved["status"]) == (110625, "optimal")


@pytest.mark.parametrize("ranks", [None, pytest.param(2, marks=needs_mpi)])
def test_a_start_that_reaches_the_target_ends_the_run(optimum, ranks):
    greedy = ("--rcl", 1, "--target", 110625)  # which no iteration reaches
    result = classic(LARGE, *greedy, "--start", optimum, ranks=ranks)
    assert (result["stop"], result["iterations"], result["bound"]) == ("target", 0, 110643)


def test_tabu_searches_on_from_the_start(tmp_path):
    tabu = (MATRIX, "--method", "tabu", "--seed", 5, "--iterations")
    first = solve(*tabu, 60, "--output", tmp_path / "a.json")
    assert solve(*tabu, 60, "--start", tmp_path / "a.json")["value"] >= first["value"]


def test_a_start_is_checked_against_the_instance_as_it_is_now(tmp_path):
    saved = tmp_path / "a.json"
    first = solve(PROJECTS, "--capacity", "cost=200000,staff=12", "--output", saved)
    wider = solve(PROJECTS, "--capacity", "cost=300000,staff=12", "--start", saved)
    assert wider["value"] > first["value"]
    done = run("solve", PROJECTS, "--capacity", "cost=200000,staff=5", "--start", saved)
    assert_refused(done, saved, "capacity 5 of constraint 2, staff")


def test_a_start_may_list_its_items_in_any_order():
    start = {"items": [3, 1], "counts": [5, 1], "names": ["Window refit", "Solar roof"]}
    options = ("--capacity", 1e6, "--target", 227500, "--start", "-")
    result = classic(PROJECTS, *options, stdin=json.dumps(start).encode())
    assert (result["items"], result["counts"]) == ([1, 3], [1, 5])


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ({"items": [8]}, "no item 8"),
        ({"items": [0]}, "count from 1"),
        ({"items": [2], "counts": [4]}, "its quantity is 3"),
        ({"items": [2], "counts": []}, "as long as"),
        ({"items": [2], "names": ["Metering"]}, "moved or renamed"),
    ],
)
def test_a_wrong_start_is_refused(start, cause):
    done = run(
        "solve", PROJECTS, "--capacity", 1e6, "--start", "-", stdin=json.dumps(start).encode()
    )
    assert_refused(done, cause)
