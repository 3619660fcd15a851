"""Real ranks that are killed or frozen. tests/simulation has many more histories than these."""

import os
import signal
import time

import pytest
from program import (
    LARGE,
    MATRIX,
    MPIEXEC,
    SANITIZED,
    answer,
    command,
    execute,
    needs_mpi,
    parse,
    run,
    solve,
)
from robots import needs_models, outcome, robot
from test_checkpoint import ranks_under
from test_pareto_mpi import HUNDRED
from test_signals_mpi import finish, started
from test_study import read_csv

VERSION = execute([MPIEXEC, "--version"]).stdout if MPIEXEC else ""
RECOVERY = ("--with-ft", "ulfm") if ") 5." in VERSION else ("--enable-recovery",)

pytestmark = [
    needs_mpi,
    pytest.mark.skipif("HYDRA" in VERSION, reason="MPICH's launcher does not survive a loss"),
    pytest.mark.skipif(SANITIZED, reason="runs in the optimised build"),
]

FAULTS = pytest.mark.parametrize(
    ("launcher", "blow"), [(RECOVERY, signal.SIGKILL), ((), signal.SIGSTOP)], ids=["kill", "freeze"]
)
SAVING = ("--checkpoint", "saved", "--checkpoint-interval", 0.02)


def await_that(process, condition):
    while not condition():
        assert process.poll() is None, finish(process).stderr
        time.sleep(0.005)


def strike(folder, arguments, launcher, blow, victim=2, ranks=3, ready=None):
    """Hits one rank once the run has begun, which a checkpoint shows unless `ready` does."""
    with started(command(*arguments, ranks=ranks, launcher=launcher), folder) as process:
        await_that(process, lambda: ready(process) if ready else (folder / "saved").exists())
        os.kill(ranks_under(process.pid)[victim], blow)
        return finish(process)


def assert_survived(done, folder, expected=None):
    result = parse((folder / "result.json").read_text())
    assert (done.returncode, result["lost_ranks"]) == (0, [2]), done.stderr
    assert done.stderr.count(f"lost rank 2 on {os.uname().nodename}") == 1
    assert expected is None or answer(result) == answer(expected)
    return result


@FAULTS
def test_a_search_that_learns_keeps_its_answer(launcher, blow, tmp_path):
    words = (MATRIX, "--method", "tabu", "--iterations", 15000, "--backend", "threads")
    done = strike(tmp_path, ("solve", *words, *SAVING, "--output", "result.json"), launcher, blow)
    assert assert_survived(done, tmp_path, solve(*words))["iterations"] == 15000


def test_the_join_goes_on_in_fresh_memory(tmp_path):
    recipe = ("--items", 200, "--constraints", 10, "--output", tmp_path / "a")
    assert run("generate", "chu-beasley", *recipe).returncode == 0
    words = (tmp_path / "a", "--method", "join", "--backend", "threads")
    arguments = ("solve", *words, *SAVING, "--output", "result.json")
    done = strike(tmp_path, arguments, (), signal.SIGSTOP)
    assert assert_survived(done, tmp_path, solve(*words))["status"] == "optimal"


def test_a_broken_socket_does_not_kill_the_master(tmp_path):
    """A write to a dead rank raises that signal only now and then, and only over TCP."""
    words = ("solve", LARGE, "--method", "classic", "--time-limit", 1, *SAVING)
    done = strike(tmp_path, words, (), signal.SIGPIPE, victim=0)
    assert done.returncode == 0 and "110625" in done.stdout, done.stderr


def test_a_rank_that_wakes_takes_part_again(tmp_path):
    words = ("solve", LARGE, "--method", "classic", "--time-limit", 60, "--backend", "serial")
    with started(command(*words, *SAVING, "--json", ranks=2), tmp_path) as process:
        await_that(process, (tmp_path / "saved").exists)
        ranks = ranks_under(process.pid)
        for blow, seconds in ((signal.SIGSTOP, 6), (signal.SIGCONT, 1), (signal.SIGUSR1, 0)):
            os.kill(ranks[1], blow)
            time.sleep(seconds)
        done = finish(process)
    result = parse(done.stdout)
    assert (done.returncode, result["stop"], result["lost_ranks"]) == (0, "signal", [])


def test_the_status_of_a_failure_outlasts_a_frozen_rank(tmp_path):
    """The result's folder goes away during the run."""
    (tmp_path / "gone").mkdir()
    words = ("solve", LARGE, "--method", "classic", "--time-limit", 2, "--output", "gone/a.json")

    def ready(process):
        return (tmp_path / "saved").exists() and not (tmp_path / "gone").rmdir()

    done = strike(tmp_path, (*words, *SAVING), (), signal.SIGSTOP, ready=ready)
    assert done.returncode == 1 and "110625" in done.stdout, done.stderr


def test_the_islands_that_are_left_give_a_front(tmp_path):
    words = ("pareto", HUNDRED, "--time-limit", 3, "--population", 500)
    arguments = (*words, "--backend", "serial", "--output", "result.json")

    def ready(process):
        return "solutions" in process.stderr.readline()

    result = assert_survived(
        strike(tmp_path, arguments, RECOVERY, signal.SIGKILL, ready=ready), tmp_path
    )
    assert result["front"] and result["ranks"][1] and result["ranks"][2] is None


def test_term_during_what_ifs_saves_the_result_despite_a_frozen_rank(tmp_path):
    words = ("solve", MATRIX, "--explain", "--method", "tabu", "--iterations", 2000, "--threads", 1)
    with started(command(*words, *SAVING, "--output", "result.json", ranks=2), tmp_path) as process:
        assert any("what-if" in line for line in process.stderr)
        ranks = ranks_under(process.pid)
        os.kill(ranks[1], signal.SIGSTOP)
        os.kill(ranks[0], signal.SIGTERM)
        finish(process)
    result = parse((tmp_path / "result.json").read_text())
    assert (result["stop"], result["lost_ranks"]) == ("signal", [1])


def test_a_study_repeats_the_run_on_other_ranks_and_leaves_out_what_it_cannot(tmp_path):
    words = ("study", LARGE, "--method", "classic", "--iterations", "1e6", "--threads", 1)
    arguments = (*words, "--ranks", "2,3", "--repeats", 8, "--out", "study")
    runs = tmp_path / "study/runs.csv"
    done = strike(tmp_path, arguments, (), signal.SIGSTOP, 1, ready=lambda _: runs.exists())
    assert done.returncode == 1 and "too few ranks were left" in done.stderr, done.stderr
    rows = read_csv(runs)
    assert sum(row["ranks"] == "2" for row in rows) == 8 and len(rows) < 16
    assert {row["iterations"] for row in rows} == {"1000000"}
    assert run(*arguments, ranks=3, cwd=tmp_path).returncode == 0 and len(read_csv(runs)) == 16


@needs_models
@FAULTS
def test_a_spread_population_keeps_its_front(launcher, blow, tmp_path):
    words = (*robot("swimmer"), "--population", 200, "--generations", 60, "--backend", "threads")
    arguments = (*words, "--spread", *SAVING, "--output", "result.json")
    result = assert_survived(strike(tmp_path, arguments, launcher, blow), tmp_path)
    assert outcome(result) == outcome(parse(run(*words, "--json").stdout))


def test_migration_goes_on_without_an_island(tmp_path):
    words = ("pareto", "--problem", "dtlz2", "--generations", 8000, "--migrate", 50, *SAVING)
    done = strike(tmp_path, (*words, "--output", "result.json"), (), signal.SIGSTOP)
    assert assert_survived(done, tmp_path)["generations"] == 8000
