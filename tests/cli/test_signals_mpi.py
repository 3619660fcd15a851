"""Signals before there is a result, alone and under a launcher, and Ctrl-C to the launcher."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest
from program import (
    MPI_ENVIRONMENT,
    ROOT,
    SANITIZED,
    SMALL,
    assert_refused,
    command,
    environment,
    needs_mpi,
    parse,
    run,
)
from test_checkpoint import ranks_under

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1]
JOB_READERS = [
    ("solve", "pipe"),
    ("pareto", "pipe"),
    ("model", "pipe"),
    ("study", "pipe", "--out", "study"),
]
READERS = [
    *JOB_READERS,
    ("solve", SMALL, "--start", "pipe"),
    ("pareto", "--problem", "dtlz2", "--reference", "pipe"),
    ("pareto", "--problem", "dtlz2", "--start", "pipe"),
    ("study", SMALL, "--optima", "pipe", "--out", "study"),
    ("convert", "pipe", "a.json"),
    ("verify", "pipe", "../result.json"),
]


@contextmanager
def started(words, folder, **options):
    options = {"env": environment(words), "stdout": subprocess.PIPE, **options}
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, text=True, **options) as child:
        try:
            yield child
        finally:
            child.terminate()


def finish(process):
    output, complaints = process.communicate(timeout=60)
    return subprocess.CompletedProcess(process.args, process.returncode, output, complaints)


@contextmanager
def reading(words, folder):
    """Gives the process once it has opened a pipe that never ends."""
    os.mkfifo(folder / "pipe")
    with started(words, folder) as process, open(folder / "pipe", "w"):
        yield process
    assert os.listdir(folder) == ["pipe"]


@pytest.mark.parametrize("number", SIGNALS)
@pytest.mark.parametrize("arguments", READERS)
def test_a_signal_during_reading_is_a_failure(arguments, number, tmp_path):
    (tmp_path / "result.json").write_text('{"value": 0, "items": []}')
    (tmp_path / "work").mkdir()
    with reading(command(*arguments), tmp_path / "work") as process:
        process.send_signal(number)
        assert_refused(finish(process), number.name, "while reading", status=1)


@needs_mpi
@pytest.mark.parametrize(
    ("arguments", "number", "rank"),
    list(zip(JOB_READERS, [*SIGNALS, signal.SIGUSR1], [2, 1, 0, 1], strict=True)),
)
def test_a_signal_to_one_rank_during_reading_ends_them_all(arguments, number, rank, tmp_path):
    """The shells hide the failures from the launcher, which therefore kills nobody."""
    tell_status = ("sh", "-c", '"$@"; echo "status $?"', "sh")
    with reading(command(*arguments, ranks=3, launcher=tell_status), tmp_path) as process:
        os.kill(ranks_under(process.pid)[rank], number)
        done = finish(process)
    assert done.stdout.splitlines() == ["status 1"] * 3
    assert done.stderr.count("mochila: error:") == done.stderr.count("while reading") == 1


@needs_mpi
def test_a_frozen_rank_does_not_hold_up_the_exit(tmp_path):
    with reading(command("solve", "pipe", ranks=2), tmp_path) as process:
        ranks = ranks_under(process.pid)
        os.kill(ranks[1], signal.SIGSTOP)
        os.kill(ranks[0], signal.SIGTERM)
        assert any("while reading" in line for line in process.stderr)
        assert finish(process).returncode != 0


@needs_mpi
def test_a_stalled_write_after_a_signal_keeps_the_result(tmp_path):
    """A pipe with no reader stalls it for longer than ranks wait for a silent master."""
    os.mkfifo(tmp_path / "slow.json")
    words = ("solve", SMALL, "--method", "classic", "--time-limit", 60, "--output", "slow.json")
    with started(command(*words, "--threads", 1, ranks=2), tmp_path) as process:
        assert any(" s: " in line for line in process.stderr)
        for rank in ranks_under(process.pid).values():
            os.kill(rank, signal.SIGTERM)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(9)
        assert parse((tmp_path / "slow.json").read_text())["stop"] == "signal"
        assert finish(process).returncode == 0


def test_a_model_being_solved_outlives_the_warning_alone(tmp_path):
    """Its table is longer than a pipe holds, so it cannot have ended."""
    model = ROOT / "models/sharing_n20_p4.san"
    sweeps = ("--sweep", "P=1..20", "--sweep", "mu=1..1000")
    with started(command("model", model, *sweeps), tmp_path) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGUSR1)
        process.send_signal(signal.SIGTERM)
        done = finish(process)
    assert done.returncode == 1 and "SIGTERM before the work was done" in done.stderr


@needs_mpi
@pytest.mark.skipif(SANITIZED, reason="the launcher leaves a quarter of a second")
@pytest.mark.parametrize(
    "arguments",
    [
        ("solve", SMALL, "--method", "classic"),
        ("pareto", ROOT / "instances/three-objectives_100", "--population", 500),
    ],
)
def test_ctrl_c_to_the_launcher_keeps_the_result(arguments, tmp_path):
    """Open MPI 5 drops the print, and Open MPI 4 the end of a long one."""
    words = command(*arguments, "--time-limit", 60, "--threads", 1, "--json", ranks=2)
    usual_grace = {key: text for key, text in MPI_ENVIRONMENT.items() if "sigkill" not in key}
    with started(words, tmp_path, env={**os.environ, **usual_grace}) as process:
        assert any(" s: " in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        printed = [line for line in finish(process).stdout.splitlines() if line.startswith("{")]
    saved = [path.read_text() for path in tmp_path.glob("mochila-interrupted-*.json")]
    assert parse((saved or printed)[0])["stop"] == "signal"


@pytest.mark.parametrize(
    ("launcher", "redirected", "rescued"),
    [
        ("PRTE_LAUNCHED", False, True),
        ("PRTE_LAUNCHED", True, False),
        ("OMPI_COMM_WORLD_SIZE", False, False),
        ("NO_LAUNCHER", False, False),
    ],
)
def test_a_result_is_rescued_only_if_its_print_may_be_lost(launcher, redirected, rescued, tmp_path):
    words = command("solve", SMALL, "--method", "classic", "--time-limit", 60, "--no-mpi")
    settings = {"env": {**os.environ, launcher: "1"}, "start_new_session": True}
    with open(tmp_path / "print", "w") as file:
        output = file if redirected else subprocess.PIPE
        with started(words, tmp_path, stdout=output, **settings) as process:
            assert " s: " in process.stderr.readline()
            process.terminate()
            done = finish(process)
    saved = list(tmp_path.glob("mochila-interrupted-*.json"))
    assert (done.returncode, len(saved)) == (0, rescued)
    for path in saved:
        assert path.name in done.stderr and run("verify", SMALL, path).returncode == 0
