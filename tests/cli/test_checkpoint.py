import json
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import (
    DATA,
    LARGE,
    MATRIX,
    MOCHILA,
    SANITIZED,
    SMALL,
    answer,
    assert_refused,
    classic,
    command,
    environment,
    hard_instance,
    needs_mpi,
    parse,
    run,
    solve,
    with_word,
)

CLASSIC = (LARGE, "--method", "classic", "--seed", 4)
TABU = (MATRIX, "--method", "tabu", "--seed", 4)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.checkpoint"


@pytest.mark.parametrize(
    ("method", "steps"), [(CLASSIC, (1, 700, 30001)), (TABU, (1, 16, 21, 90, 300))]
)
def test_a_run_in_steps_ends_like_one_in_a_go(method, steps, file):
    before = 0
    for number, iterations in enumerate(steps):
        how = ("--threads", 1 + number % 3, "--schedule", ("dynamic", "static")[number % 2])
        result = solve(*method, *how, "--iterations", iterations, "--checkpoint", file)
        assert result["ranks"][0]["iterations"] == iterations - before
        before = iterations
    whole = file.with_name("whole")
    assert answer(result) == answer(solve(*method, "--iterations", before, "--checkpoint", whole))
    again = solve(*method, "--iterations", before, "--checkpoint", file)
    assert (answer(again), again["iterations"]) == (answer(result), before)
    assert file.read_bytes() == whole.read_bytes()


def test_runs_cut_by_time_end_like_one_in_a_go(file):
    for _ in range(3):
        solve(*TABU, "--iterations", 600, "--time-limit", "0.06", "--checkpoint", file)
    result = solve(*TABU, "--iterations", 600, "--checkpoint", file)
    assert (answer(result), result["iterations"]) == (
        answer(solve(*TABU, "--iterations", 600)),
        600,
    )


def test_a_proof_keeps_its_incumbent_and_bound(file, tmp_path):
    common = (hard_instance(tmp_path), "--method", "exact", "--checkpoint", file)
    first, second = solve(*common, "--time-limit", "0.5"), solve(*common, "--time-limit", "1e-9")
    assert second["value"] >= first["value"] and second["bound"] <= first["bound"]


def test_a_finished_proof_is_returned_at_once(file):
    first = solve(LARGE, "--checkpoint", file)
    second = solve(LARGE, "--checkpoint", file, "--time-limit", "1e-9")
    assert (answer(second), second["stop"]) == (answer(first), "proof")


def test_a_target_may_change_until_one_is_passed(file):
    solve(*CLASSIC, "--iterations", 10, "--checkpoint", file)
    for target in (110600, 110625, 110500):
        result = solve(*CLASSIC, "--target", target, "--checkpoint", file)
        assert answer(result) == answer(solve(*CLASSIC, "--target", target))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((SMALL, *CLASSIC[1:]), "another instance"),
        ((*CLASSIC, "--capacity", 5000), "another instance"),
        ((*CLASSIC, "--seed", 5), "--seed 4"),
        ((*CLASSIC, "--alpha", 0), "--rcl 10"),
        ((*CLASSIC, "--method", "exact"), "--method classic"),
    ],
)
def test_a_foreign_checkpoint_is_refused_and_left(arguments, cause, file):
    solve(*CLASSIC, "--checkpoint", file)
    before = file.read_bytes()
    assert_refused(run("solve", *arguments, "--checkpoint", file), file, cause)
    assert file.read_bytes() == before


def test_a_gap_is_filled_and_nothing_else_is_run(file):
    whole = solve(*CLASSIC, "--iterations", 1000, "--checkpoint", file)
    before = file.read_bytes()
    first_of_its_one_range = (len(before) - 16) // 8 - 5
    file.write_bytes(with_word(before, first_of_its_one_range, 300))
    result = solve(*CLASSIC, "--iterations", 1000, "--checkpoint", file)
    assert (result["ranks"][0]["iterations"], answer(result)) == (300, answer(whole))
    assert file.read_bytes() == before


def test_a_stop_while_preparing_answers_from_the_checkpoint_and_leaves_it(file):
    first = solve(*TABU, "--iterations", 100, "--checkpoint", file)
    before = file.read_bytes()
    done = run("solve", *TABU, "--time-limit", "1e-9", "--checkpoint", file, "--json")
    result = parse(done.stdout)
    assert (answer(result), result["iterations"], done.stderr) == (answer(first), 100, "")
    assert file.read_bytes() == before


def test_a_checkpoint_serves_one_run_at_a_time(file):
    link = file.with_name("link")
    link.symlink_to(file)
    with start_and_await(CLASSIC, file, None) as process:
        refusals = [run("solve", *CLASSIC, "--checkpoint", path) for path in (file, link)]
        process.kill()
    for done in refusals:
        assert_refused(done, "another run is using")
    assert solve(*CLASSIC, "--checkpoint", file)["iterations"] > 1024
    assert sorted(file.parent.iterdir()) == [link, file]


def test_a_damaged_checkpoint_is_refused_and_left(file):
    solve(*CLASSIC, "--checkpoint", file)
    good = file.read_bytes()
    cases = [
        (b"", "not a checkpoint"),
        (SMALL.read_bytes(), "not a checkpoint"),
        (good[:-3], "cut short"),
        (good[:-8], "checksum"),
        (good[:200] + bytes([good[200] ^ 1]) + good[201:], "checksum"),
        (with_word(good, 0, 5), "format 5 is unknown"),
        (with_word(good, 6, 99), "later revision"),
        (with_word(good, 13, 110626), "fails the check"),
    ]
    for content, cause in cases:
        file.write_bytes(content)
        assert_refused(run("solve", *CLASSIC, "--checkpoint", file), cause)
        assert file.read_bytes() == content


def test_an_earlier_revision_keeps_its_solution_and_counts_again(file):
    old = solve(*CLASSIC, "--iterations", 50000, "--checkpoint", file)
    file.write_bytes(with_word(file.read_bytes(), 6, 0))
    done = run("solve", *CLASSIC, "--iterations", 3, "--checkpoint", file, "--json")
    result = parse(done.stdout)
    assert "earlier revision" in done.stderr
    assert (answer(result), result["iterations"]) == ((old["value"], old["items"], None), 3)


@pytest.mark.parametrize(("method", "name"), [(CLASSIC, "classic"), (TABU, "tabu")])
def test_a_checkpoint_of_every_released_format_still_opens(method, name, file):
    """Each sample holds 40 iterations."""
    shutil.copy(DATA / f"stored/{name}-format-1.checkpoint", file)
    done = run("solve", *method, "--iterations", 50, "--checkpoint", file, "--json")
    result = parse(done.stdout)
    assert "counting iterations from 0" not in done.stderr
    assert result["ranks"][0]["iterations"] == 10
    assert answer(result) == answer(solve(*method, "--iterations", 50))


def test_paths_are_checked_before_the_search(file):
    forever = ("solve", *CLASSIC, "--iterations", "1e18")
    assert_refused(run(*forever, "--checkpoint", "/missing/c"), "cannot write")
    assert_refused(run(*forever, "--trace", "/missing/t"), "cannot write")
    assert_refused(run(*forever, "--checkpoint", file, "--output", file), "same file")


def test_a_full_disk_keeps_the_old_checkpoint_and_prints_the_result(file):
    solve(*CLASSIC, "--iterations", 5, "--checkpoint", file)
    before = file.read_bytes()
    done = run("solve", *CLASSIC, "--checkpoint", file, "--json", launcher=("prlimit", "--fsize=9"))
    assert (done.returncode, parse(done.stdout)["iterations"]) == (1, 1024)
    assert file.read_bytes() == before and len(list(file.parent.iterdir())) == 1


def ranks_under(pid):
    """The launcher's descendants that run mochila, by rank."""
    found = {}
    for task in Path(f"/proc/{pid}/task").iterdir():
        for child in map(int, (task / "children").read_text().split()):
            if os.path.realpath(f"/proc/{child}/exe") != os.path.realpath(MOCHILA):
                found |= ranks_under(child)
                continue
            for entry in Path(f"/proc/{child}/environ").read_bytes().split(b"\0"):
                if entry.startswith((b"OMPI_COMM_WORLD_RANK=", b"PMI_RANK=")):
                    found[int(entry.split(b"=")[1])] = child
    return found


def start_and_await(method, file, ranks):
    """Starts an endless run, and returns once it has written a new checkpoint."""
    before = file.read_bytes() if file.exists() else None
    endless = ("--iterations", "1e15", "--backend", "threads", "--json", "--quiet")
    words = command(
        "solve", *method, *endless, "--checkpoint-interval", 0.2, "--checkpoint", file, ranks=ranks
    )
    process = subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment(words)
    )
    while process.poll() is None and (not file.exists() or file.read_bytes() == before):
        time.sleep(0.02)
    return process


@needs_mpi
@pytest.mark.skipif(SANITIZED, reason="runs in the optimised build")
@pytest.mark.parametrize(("method", "more"), [(CLASSIC, 10**7), (TABU, 5000)])
def test_killed_ranks_lose_nothing(method, more, file):
    dice = random.Random(more)
    for ranks in (3, 2):
        with start_and_await(method, file, ranks) as process:
            time.sleep(dice.uniform(0, 0.5))
            os.kill(ranks_under(process.pid)[dice.randrange(ranks)], signal.SIGKILL)
            assert process.wait(60) != 0
    so_far = solve(*method, "--checkpoint", file, "--time-limit", "1e-9")["iterations"]
    total = ("--iterations", so_far + more)
    result = solve(*method, *total, "--checkpoint", file, ranks=4)
    assert sum(rank["iterations"] for rank in result["ranks"]) == more < result["iterations"]
    whole = file.with_name("whole")
    assert answer(result) == answer(solve(*method, *total, "--checkpoint", whole))
    assert file.read_bytes() == whole.read_bytes()


@needs_mpi
@pytest.mark.parametrize(("number", "rank"), [(signal.SIGUSR1, 2), (signal.SIGINT, 0)])
def test_a_signal_to_one_rank_drains_them_all(number, rank, file):
    with start_and_await(CLASSIC, file, 3) as process:
        os.kill(ranks_under(process.pid)[rank], number)
        result = parse(process.communicate(timeout=60)[0])
    assert (process.returncode, result["stop"]) == (0, "signal")
    assert (
        classic(*CLASSIC, "--checkpoint", file, "--time-limit", "1e-9")["iterations"]
        == result["iterations"]
    )


@needs_mpi
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_the_master_answers_even_if_another_rank_never_does(number, file):
    with start_and_await(CLASSIC, file, 2) as process:
        ranks = ranks_under(process.pid)
        os.kill(ranks[1], signal.SIGSTOP)
        os.kill(ranks[0], number)
        result = parse(process.stdout.readline())
        os.kill(ranks[1], signal.SIGCONT)
        process.communicate(timeout=60)
    assert result["stop"] == "signal"
    assert (
        classic(*CLASSIC, "--checkpoint", file, "--time-limit", "1e-9")["iterations"]
        == result["iterations"]
    )


def test_the_interval_can_be_set(file):
    """The run is shorter than the usual interval, so only the option can save it on the way."""
    options = ("--checkpoint", file, "--checkpoint-interval", 0.01, "--time-limit", 1.9)
    with subprocess.Popen(command("solve", *CLASSIC, *options), stdout=subprocess.PIPE) as process:
        while not file.exists() and process.poll() is None:
            time.sleep(0.01)
        early = file.read_bytes()
        process.communicate(timeout=60)
    assert early != file.read_bytes()
    assert_refused(run("solve", SMALL, "--checkpoint-interval", 1), "needs --checkpoint")


@needs_mpi
def test_a_signal_to_a_waiting_rank_stops_the_master_preparing(file, tmp_path):
    path, trace = tmp_path / "large", tmp_path / "trace"
    recipe = ("--items", 600000, "--constraints", 8, "--output", path)
    assert run("generate", "chu-beasley", *recipe).returncode == 0
    words = command("solve", path, "--checkpoint", file, "--trace", trace, "--json", ranks=2)
    with subprocess.Popen(words, stdout=subprocess.PIPE, env=environment(words)) as process:
        while process.poll() is None and not trace.exists():
            time.sleep(0.005)
        os.kill(ranks_under(process.pid)[1], signal.SIGUSR1)
        result = parse(process.communicate(timeout=60)[0])
    assert (result["stop"], result["iterations"], file.exists()) == ("signal", 0, False)
    assert result["value"] > 0


def test_auto_resumes_in_the_form_that_its_checkpoint_has(file):
    """Release 0.1's auto ran tabu on quantities, and its checkpoint differs only in the method."""
    stock = {"values": [9, 8, 7] * 20, "quantities": [5] * 60}
    dice = random.Random(1)
    rows = [{"capacity": 30000, "weights": dice.sample(range(999), 60)} for _ in range(5)]
    path = file.with_suffix(".json")
    path.write_text(json.dumps(stock | {"constraints": rows}))
    assert solve(path, "--iterations", 1, "--time-limit", 0.1)["method"] != "tabu"
    before = solve(path, "--method", "tabu", "--iterations", 20, "--checkpoint", file)
    file.write_bytes(with_word(file.read_bytes(), 2, 0))
    done = run("solve", path, "--iterations", 20, "--checkpoint", file, "--json")
    after = parse(done.stdout)
    assert (after["method"], after["iterations"], after["ranks"][0]["iterations"]) == (
        "tabu",
        20,
        0,
    )
    assert after["value"] >= before["value"] and "warning" not in done.stderr
