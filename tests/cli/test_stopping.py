import signal
import subprocess

import pytest
from program import LARGE, answer, assert_refused, classic, command, parse, run


def test_a_target_gives_the_lowest_iteration_that_reaches_it():
    result = classic(LARGE, "--target", "110599.5", "--threads", 3)
    first = result["best_iteration"]
    assert result["stop"] == "target" and result["value"] >= 110600
    assert result["iterations"] > first > 0
    assert classic(LARGE, "--iterations", first)["value"] < 110600
    assert answer(classic(LARGE, "--iterations", first + 1)) == answer(result)


def test_a_low_target_is_met_by_iteration_zero():
    for target in ("1", "-5"):
        result = classic(LARGE, f"--target={target}", "--threads", 2)
        assert (result["stop"], result["best_iteration"]) == ("target", 0)


def test_a_target_above_the_bound_cannot_run_for_ever():
    arguments = ("solve", LARGE, "--method", "classic", "--target", "2e5")
    assert_refused(run(*arguments), "never be reached")
    done = run(*arguments, "--iterations", 10, "--json")
    assert parse(done.stdout)["stop"] == "iterations" and "cannot be reached" in done.stderr


def test_a_time_limit_lifts_the_default_iteration_count():
    result = classic(LARGE, "--time-limit", "0.5")
    assert result["stop"] == "time" and result["iterations"] > 1024
    assert result["seconds"]["total"] >= 0.5


def test_no_time_at_all_still_gives_a_solution():
    result = classic(LARGE, "--time-limit", "1e-9")
    assert (result["stop"], result["iterations"], result["best_iteration"]) == ("time", 0, None)
    assert result["value"] > 110000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_ends_the_run_with_a_result(number):
    words = command("solve", LARGE, "--method", "classic", "--time-limit", 60, "--json")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*words, "--backend", "threads"], **pipes) as process:
        assert b"iterations" in process.stderr.readline()
        process.send_signal(number)
        result = parse(process.communicate()[0])
    assert (process.returncode, result["stop"]) == (0, "signal")
