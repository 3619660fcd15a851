"""Ranks as islands."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import (
    DATA,
    MPIEXEC,
    ROOT,
    SANITIZED,
    assert_refused,
    command,
    environment,
    execute,
    needs_mpi,
    parse,
    run,
    run_json,
)
from test_checkpoint import ranks_under
from test_install import BUILD, mpi_compiler, output

pytestmark = needs_mpi

HUNDRED = ROOT / "instances/three-objectives_100"


def covers(first, second):
    return all(a <= b for a, b in zip(first, second, strict=True))


def test_islands_repeat_and_merge_into_a_front_as_good_as_one_alone():
    words = ("pareto", "--problem", "dtlz2", "--generations", 20, "--population", 30)
    alone, merged = run_json(*words), run_json(*words, ranks=3)
    again = run_json(*words, "--threads", 2, ranks=3)
    assert (merged["front"], merged["solutions"]) == (again["front"], again["solutions"])
    assert [rank["generations"] for rank in merged["ranks"]] == [20, 20, 20]
    assert len(merged["front"]) > 30
    for point in alone["front"] + merged["front"]:
        count = sum(covers(other, point) for other in merged["front"])
        assert count == 1 if point in merged["front"] else count >= 1


def test_only_the_master_reads_the_knapsack():
    text = (DATA / "pareto/eight.zitzler-thiele").read_bytes()
    result = run_json("pareto", "-", stdin=text, ranks=2)
    assert result["front"] == [[232, 227], [204, 244], [193, 269], [157, 270]]


def test_bad_input_ends_every_rank_with_one_message(tmp_path):
    assert_refused(run("pareto", tmp_path / "missing", ranks=2), "missing")
    assert_refused(run("pareto", "--problem", "dtlz2", "--population", "4e9", ranks=2), "memory")


def ranks_are_at_work(launcher):
    """Both hold a large population by now."""
    try:
        sizes = [Path(f"/proc/{pid}/statm").read_text() for pid in ranks_under(launcher).values()]
    except OSError:  # a thread or a process of the launcher has ended meanwhile
        return False
    return sum(int(size.split()[1]) * os.sysconf("SC_PAGE_SIZE") > 150e6 for size in sizes) == 2


def start_endless_run():
    limits = ("--time-limit", 60, "--population", 500)
    words = command("pareto", HUNDRED, *limits, "--json", "--front-only", ranks=2)
    pipe = subprocess.PIPE
    process = subprocess.Popen(words, env=environment(words), stdout=pipe, stderr=pipe)
    assert any(b"solutions" in line for line in process.stderr)
    return process


def test_a_signal_to_one_worker_stops_every_island():
    with start_endless_run() as process:
        os.kill(ranks_under(process.pid)[1], signal.SIGUSR1)
        result = parse(process.communicate(timeout=60)[0])
    assert (process.returncode, result["stop"]) == (0, "signal") and all(result["ranks"])


@pytest.mark.skipif(SANITIZED, reason="runs in the optimised build")
def test_a_signal_reaches_an_island_in_mid_generation():
    """A generation of a million takes far longer than the master waits for a silent island."""
    size = ("--problem", "dtlz2", "--population", "1e6", "--threads", 1, "--backend", "threads")
    words = command("pareto", *size, "--json", "--front-only", ranks=2)
    with subprocess.Popen(words, env=environment(words), stdout=subprocess.PIPE) as process:
        while not ranks_are_at_work(process.pid):
            assert process.poll() is None
            time.sleep(0.05)
        os.kill(ranks_under(process.pid)[0], signal.SIGUSR1)
        result = parse(process.communicate(timeout=60)[0])
    assert (result["stop"], result["generations"]) == ("signal", 0) and all(result["ranks"])


def test_the_master_answers_even_if_another_island_never_does():
    with start_endless_run() as process:
        ranks = ranks_under(process.pid)
        os.kill(ranks[1], signal.SIGSTOP)
        os.kill(ranks[0], signal.SIGTERM)
        result = parse(process.stdout.readline())
        os.kill(ranks[1], signal.SIGCONT)
        process.communicate(timeout=60)
    assert result["stop"] == "signal" and result["front"] and result["ranks"][1] is None


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    if SANITIZED:
        pytest.skip("a sanitized library needs a sanitized client")
    program = tmp_path_factory.mktemp("client") / "islands"
    flags = (f"-I{ROOT}/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}")
    source = ROOT / "tests/clients/islands.c"
    output(mpi_compiler(), source, *flags, "-lmochila_mpi", "-lmochila", "-o", program)
    return program


FAILED = "status 1 the callback failed with status 7 in generation 1 (rank 1"


@pytest.mark.parametrize(
    ("scenario", "answers"),
    [
        ("finish", ["stop 1, islands 0 1 2", "status 0", "status 0"]),
        ("cancel", ["stop 4, islands 0 1 2", "status 0", "status 0"]),
        ("fail", [FAILED] * 3),
        ("spread", ["took part"] * 3),
    ],
)
def test_the_library_keeps_every_island_or_fails_on_all(client, scenario, answers):
    done = execute([MPIEXEC, "-np", "3", str(client), scenario])
    lines = sorted(line.split(" on ")[0].strip() for line in done.stdout.splitlines())
    assert lines == [f"rank {rank}: {answer}" for rank, answer in enumerate(answers)], done.stderr
    assert done.returncode == 0


def test_islands_share_the_rules_and_join_their_proofs():
    words = ("pareto", ROOT / "instances/projects.csv", "--maximize", "value", "--minimize", "cost")
    words += ("--rule", "staff <= 6")
    alone, merged = run_json(*words), run_json(*words, ranks=3)
    assert (merged["front"], merged["stop"]) == (alone["front"], "proof")
    done = run(*words, "--rule", "count >= 30", "--json", ranks=2)
    assert (done.returncode, parse(done.stdout)["status"]) == (3, "infeasible")
