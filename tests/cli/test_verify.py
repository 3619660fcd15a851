import json

import pytest
from program import DATA, LARGE, SMALL, assert_refused, run, solve

STORED = DATA / "stored/result-format-1.json"


def test_a_result_of_every_released_format_still_verifies():
    done = run("verify", SMALL, STORED)
    assert done.returncode == 0 and "9147" in done.stdout


def test_input_options_default_from_the_result(tmp_path):
    instance, result = tmp_path / "a.txt", tmp_path / "a.json"
    instance.write_text("2 0.1\n1.26 0.54\n9007199254740993 0.54\n")
    solve(instance, "--decimals", 1, "--capacity", 1, "--output", result)
    assert "9007199254740994.3" in run("verify", instance, result).stdout
    assert_refused(run("verify", instance, result, "--decimals", 2), "another instance", status=1)


def test_a_bare_solution_can_be_checked():
    assert run("verify", SMALL, "-", stdin=b'{"value": 600, "items": [1, 2]}').returncode == 0


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"value": 9148}, 1, "worth 9147, not 9148"),
        ({"value": 9147.5}, 1, "worth exactly"),
        ({"value": 2**64 + 9147}, 1, "worth exactly"),
        ({"items": [1, 2, 3]}, 1, "weigh 1059, over the capacity 995"),
        ({"items": [7, 7]}, 1, "repeated"),
        ({"items": [101]}, 1, "no item 101"),
        ({"items": [0]}, 1, "no item 0"),
        ({"weight": [900]}, 1, "is 985, not 900"),
        ({"capacity": [995, 1]}, 1, "one number for each constraint"),
        ({"items": ["7"]}, 2, "not a whole number"),
        ({"items": None}, 2, "needs"),
        ({"format": 2}, 2, "format 2 is unknown"),
    ],
)
def test_a_wrong_result_is_caught(change, status, cause):
    changed = json.dumps({**json.loads(STORED.read_text()), **change}).encode()
    assert_refused(run("verify", SMALL, "-", stdin=changed), cause, status=status)


@pytest.mark.parametrize("text", ["", '{\n"value": 1,', '{"value": 0, "items": []} x', "[" * 999])
def test_broken_json_names_its_line(text):
    line = text.count("\n") + 1
    assert_refused(run("verify", SMALL, "-", stdin=text.encode()), f"standard input:{line}:")


def test_another_instance_is_noticed():
    assert_refused(run("verify", LARGE, STORED), "another instance", status=1)


def with_best(*solutions):
    """Of three items that are worth 4, 3 and 3, of which any two fit."""
    best = [{"value": value, "items": items, **more} for value, items, more in solutions]
    return json.dumps({"value": 7, "items": [1, 2], "best": best}).encode()


@pytest.fixture
def three_items(tmp_path):
    (tmp_path / "three").write_text("3 2\n4 1\n3 1\n3 1\n")
    return tmp_path / "three"


def test_a_list_of_solutions_is_checked(three_items):
    result = with_best((7, [1, 2], {}), (7, [3, 1], {}), (6, [2, 3], {}), (0, [], {}))
    done = run("verify", three_items, "-", stdin=result)
    assert done.returncode == 0 and "the 4 listed solutions" in done.stdout


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ([(7, [2, 3], {})], 'solution 2 of "best": the items are worth 6, not 7'),
        ([(10, [1, 2, 3], {})], "over the capacity"),
        ([(3, [4], {})], "no item 4"),
        ([(None, [1], {})], 'no "value"'),
        ([(6, [2, 3], {}), (7, [1, 3], {})], 'solution 3 of "best": it is better than'),
        ([(7, [1, 3], {}), (7, [2, 1], {})], "of its 3, only 2 differ"),
        ([(7, [1, 2, 3], {"counts": [1, 1, 0]})], "repeats a solution"),
    ],
)
def test_a_wrong_list_is_caught(three_items, rest, cause):
    result = with_best((7, [1, 2], {}), *rest)
    assert_refused(run("verify", three_items, "-", stdin=result), cause, status=1)


def test_a_list_must_begin_with_the_value_of_its_result(three_items):
    for result, cause in ((with_best((6, [2, 3], {})), "not the result's"), (with_best(), "empty")):
        assert_refused(run("verify", three_items, "-", stdin=result), cause, status=1)
