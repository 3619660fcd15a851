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
