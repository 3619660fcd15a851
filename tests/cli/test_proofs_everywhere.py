"""A proof gives the same items on any ranks and threads, and after any kill."""

import resource
import subprocess
import time

import pytest
from program import (
    DATA,
    MATRIX,
    SANITIZED,
    assert_refused,
    command,
    environment,
    needs_mpi,
    parse,
    run,
    solve,
    with_word,
)

# Each proof takes one core under a second, and has many rounds.
SIZES = {"mip": (75, 10), "join": (120, 10)}
SMALL_MATRIX = DATA / "stored/chu-beasley_5_70"
optimised_only = pytest.mark.skipif(SANITIZED, reason="runs in the optimised build")


def generate_matrix(path, items, constraints):
    recipe = ("--items", items, "--constraints", constraints, "--output", path)
    assert run("generate", "chu-beasley", *recipe).returncode == 0
    return path


def verdict(result):
    return result["stop"], result["value"], result["items"], result.get("best")


@pytest.fixture(scope="module", params=SIZES)
def proof(request, tmp_path_factory):
    """The arguments of a proof, and its result on one thread."""
    path = generate_matrix(tmp_path_factory.mktemp("proof") / "matrix", *SIZES[request.param])
    words = (path, "--method", request.param)
    result = solve(*words, "--threads", 1)
    assert result["stop"] == "proof" and result["proof"]["method"] == request.param
    return words, result


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.checkpoint"


def holds_proof(content):
    return content[16:17] in (b"\3", b"\4")


def kill_in_mid_proof(words, file):
    """Waits for a few new checkpoints that hold the proof's work."""
    saving = ("--checkpoint", file, "--checkpoint-interval", "0.02", "--threads", 1, "--quiet")
    words = command("solve", *words, *saving)
    seen = set()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, env=environment(words)) as process:
        while process.poll() is None and len(seen) < 4:
            time.sleep(0.005)
            content = file.read_bytes() if file.exists() else b""
            if holds_proof(content):
                seen.add(content)
        process.kill()
    assert holds_proof(file.read_bytes())


def test_threads_and_schedules_give_the_same_items(proof):
    words, alone = proof
    assert verdict(solve(*words, "--threads", 3, "--schedule", "static")) == verdict(alone)


@needs_mpi
@pytest.mark.parametrize(("ranks", "threads"), [(2, 2), (4, 1)])
def test_ranks_give_the_same_items(proof, ranks, threads):
    words, alone = proof
    assert verdict(solve(*words, "--threads", threads, ranks=ranks)) == verdict(alone)


@optimised_only
def test_a_killed_proof_resumes_to_the_same_items(proof, file):
    words, alone = proof
    for _ in range(2):
        kill_in_mid_proof(words, file)
    done = run("solve", *words, "--checkpoint", file, "--threads", 2, "--json")
    assert verdict(parse(done.stdout)) == verdict(alone) and "anew" not in done.stderr
    assert not holds_proof(file.read_bytes())


@optimised_only
def test_another_revision_or_list_keeps_the_solutions_and_starts_the_proof_anew(proof, file):
    words, _ = proof
    kill_in_mid_proof(words, file)
    good = file.read_bytes()
    briefly = ("--checkpoint", file, "--time-limit", "1e-9", "--json")
    before = parse(run("solve", *words, *briefly).stdout)
    for content, more, cause in [
        (with_word(good, 7, 0), (), "earlier revision of the proof"),
        (good, ("--best", 3), "another --best"),
    ]:
        file.write_bytes(content)
        done = run("solve", *words, *more, *briefly)
        result = parse(done.stdout)
        assert cause in done.stderr
        assert result["value"] >= before["value"] and result["bound"] <= before["bound"]


def test_a_proved_list_is_kept_and_serves_only_its_own_length(file):
    first = solve(SMALL_MATRIX, "--best", 5, "--checkpoint", file)
    again = solve(SMALL_MATRIX, "--best", 5, "--checkpoint", file, "--time-limit", "1e-9")
    assert verdict(again) == verdict(first) and again["best_proved"]
    longer = solve(SMALL_MATRIX, "--best", 8, "--checkpoint", file, "--time-limit", "1e-9")
    assert (longer["status"], longer["best_proved"]) == ("optimal", False)
    longer = solve(SMALL_MATRIX, "--best", 8, "--checkpoint", file)
    assert verdict(longer) == verdict(solve(SMALL_MATRIX, "--best", 8)) and longer["best_proved"]


def test_a_list_with_no_proof_is_full_and_repeats():
    words = (MATRIX, "--method", "tabu", "--iterations", 40)
    listed = solve(*words, "--best", 30, "--threads", 1)
    values = [entry["value"] for entry in listed["best"]]
    assert len({tuple(entry["items"]) for entry in listed["best"]}) == 30
    assert values == sorted(values, reverse=True) and values[0] >= solve(*words)["value"]
    assert listed["best"][0]["items"] == listed["items"] and not listed["best_proved"]
    assert verdict(solve(*words, "--best", 30, "--threads", 3)) == verdict(listed)


def test_a_list_with_no_proof_keeps_to_the_memory_limit():
    words = (MATRIX, "--method", "tabu", "--iterations", 1, "--best", 100000)
    done = run("solve", *words, "--memory-limit", "1M", "--json")
    assert "memory for only" in done.stderr and 100 < len(parse(done.stdout)["best"]) < 1000


def test_a_prover_that_cannot_take_the_model_says_so():
    rows = "3 a + 5 b + 6 c <= 100001\n8 a + 3 b + 7 c <= 100003"
    text = f"max\n7 a + 11 b + 13 c\nst\n{rows}\ngeneral\na b c\nend\n"
    done = run("solve", "-", "--format", "lp", "--method", "join", stdin=text.encode())
    assert "does not suit --method join" in done.stderr


@optimised_only
def test_a_small_address_space_only_makes_the_tables_smaller():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))

    words = (SMALL_MATRIX, "--method", "join", "--threads", 2)
    assert verdict(solve(*words, preexec_fn=limit)) == verdict(solve(*words))


@pytest.mark.parametrize(("method", "number"), [("join", 3), ("mip", 4)])
def test_a_stored_proof_opens_and_a_damaged_one_is_refused(method, number, file):
    words = (DATA / "stored/chu-beasley_10_75", "--method", method, "--seed", 4, "--best", 3)
    briefly = ("--checkpoint", file, "--time-limit", "1e-9")
    good = (DATA / f"stored/{method}-format-{number}.checkpoint").read_bytes()
    file.write_bytes(good)
    result = solve(*words, *briefly)
    assert 17200 < result["value"] <= 17356 <= result["bound"] and len(result["best"]) == 3
    file.write_bytes(good)
    if not SANITIZED:
        result = solve(*words, "--checkpoint", file)
        assert (result["value"], result["best_proved"]) == (17356, True)
    cut_in_its_list = good[:800]
    file.write_bytes(with_word(cut_in_its_list, 0, number))
    assert_refused(run("solve", *words, *briefly), "its proof makes no sense")
