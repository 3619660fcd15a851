"""Checkpoints, starts and scoring."""

import shutil
import signal
import time

import pytest
from program import DATA, ROOT, assert_refused, command, parse, run, run_json, with_word
from robots import needs_models, outcome, robot
from test_signals_mpi import finish, started

METHODS = ["nsga3", "moead", "hype", "rvea", "random"]
DTLZ = ("pareto", "--problem", "dtlz2", "--population", 28)
KNAPSACK = ("pareto", ROOT / "instances/three-objectives_100", "--population", 28)
PROBLEMS = pytest.mark.parametrize(
    "words",
    [DTLZ, KNAPSACK, pytest.param((*robot("hopper", steps=40), *DTLZ[3:]), marks=needs_models)],
    ids=["dtlz", "knapsack", "robot"],
)


@PROBLEMS
@pytest.mark.parametrize("method", [method for method in METHODS if method != "rvea"])
def test_more_generations_extend_a_run(words, method, tmp_path):
    words = (*words, "--method", method)
    for generations in (1, 7, 7, 20):
        resumed = run_json(*words, "--generations", generations, "--checkpoint", tmp_path / "saved")
    assert outcome(resumed) == outcome(run_json(*words, "--generations", 20))
    fewer = run_json(*words, "--generations", 3, "--checkpoint", tmp_path / "saved")
    assert (outcome(fewer), fewer["generations"]) == (outcome(resumed), 20)


def until_done(words, **options):
    """Each run gets more time, so that a slow machine ends too."""
    for turn in range(1, 100):
        done = run(*words, "--time-limit", f"{0.002 * 1.5**turn:.3f}", "--json", **options)
        assert done.returncode in (0, 3), done.stderr
        result = parse(done.stdout)
        if result["stop"] != "time":
            assert turn > 1
            return result
    raise AssertionError("it never ended")


@pytest.mark.parametrize("method", METHODS)
def test_runs_that_are_cut_short_add_up_to_a_whole_one(method, tmp_path):
    words = ("pareto", "--problem", "lsmop1", "--method", method, "--generations", 400, "--history")
    words += ("--samples", 500) if method == "hype" else ()
    resumed, whole = until_done((*words, "--checkpoint", tmp_path / "saved")), run_json(*words)
    assert (outcome(resumed), resumed["history"]) == (outcome(whole), whole["history"])


@pytest.mark.parametrize(
    "options",
    [
        ("--generations", 25),
        ("--generations", 12, "--population", 150),
        ("--generations", 7, "--method", "exact"),
        ("--generations", 7, "--method", "exact", "--population", 40),
    ],
    ids=["grasp", "thinned", "exact", "full"],
)
def test_the_methods_for_knapsacks_resume_too(options, tmp_path):
    words, saving = (*KNAPSACK[:2], *options), ("--checkpoint", tmp_path / "saved")
    whole = run_json(*words)
    for resumed in (
        until_done((*words, *saving)),
        run_json(*words, *saving, "--time-limit", "1e-9"),
    ):
        assert outcome(resumed) == outcome(whole)
        assert (resumed["stop"], resumed["generations"]) == (whole["stop"], whole["generations"])


@pytest.mark.parametrize(
    ("rule", "status"), [("count >= 1", "optimal"), ("count >= 30", "infeasible")]
)
def test_a_checkpoint_keeps_a_proof(rule, status, tmp_path):
    words = ("pareto", ROOT / "instances/projects.csv", "--maximize", "value", "--minimize", "cost")
    words += ("--rule", "staff <= 6", "--rule", rule, "--json", "--checkpoint", tmp_path / "saved")
    run(*words, "--generations", 1)
    first, again = parse(run(*words).stdout), parse(run(*words).stdout)
    assert outcome(first) == outcome(again) == outcome(parse(run(*words[:-2]).stdout))
    assert first["status"] == again["status"] == status
    assert_refused(run(*words, "--rule", "count <= 3"), "another problem")


def test_a_killed_run_resumes(tmp_path):
    words = (*DTLZ, "--method", "moead")
    saving = ("--checkpoint", tmp_path / "saved", "--checkpoint-interval", 0.01)
    with started(command(*words, *saving, "--generations", "1e9"), tmp_path) as process:
        while not (tmp_path / "saved").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGKILL)
        finish(process)
    end = ("--generations", run_json(*words, *saving, "--generations", 1)["generations"] + 5)
    assert outcome(run_json(*words, *saving, *end)) == outcome(run_json(*words, *end))


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        (("--generations", 9), "--generations 5, which rvea cannot change"),
        (("--seed", 2), "--seed 1"),
        (("--method", "hype"), "--method rvea"),
        (("--population", 36), "--population 28"),
        (("--problem", "dtlz3"), "another problem"),
        (("--variables", 9), "another problem"),
        (("--hypervolume-from", "2,2,2"), "another --hypervolume-from"),
    ],
)
def test_the_checkpoint_of_another_run_is_left_untouched(change, phrase, tmp_path):
    saved = tmp_path / "saved"
    words = (*DTLZ, "--method", "rvea", "--generations", 5, "--checkpoint", saved, "--history")
    run_json(*words)
    before = saved.read_bytes()
    assert_refused(run(*words, *change), phrase, "left untouched")
    assert saved.read_bytes() == before


@pytest.mark.parametrize("method", ["moead", "rvea"])
def test_no_word_of_a_checkpoint_can_crash_a_run(method, tmp_path):
    saved = tmp_path / "saved"
    words = ("pareto", "--problem", "dtlz2", "--objectives", 2, "--variables", 2, "--population", 3)
    words += ("--method", method, "--time-limit", 0.01, "--checkpoint", saved, "--threads", 1)
    while not saved.exists():
        run_json(*words)
    sound, refusals = saved.read_bytes(), 0
    for index in range((len(sound) - 24) // 8):
        saved.write_bytes(with_word(sound, index, 2**64 - 1))
        done = run(*words)
        assert done.returncode in (0, 2), (index, done.stderr)
        refusals += done.returncode == 2
    assert refusals > 30
    saved.write_bytes(sound[:-8])
    assert_refused(run(*words), "damaged")


@pytest.mark.parametrize(
    ("method", "options"), [("moead", (30, "--history")), ("rvea", (30000,))], ids=["moead", "rvea"]
)
def test_a_stored_checkpoint_still_resumes(method, options, tmp_path):
    saved = shutil.copy(DATA / f"stored/pareto-{method}-format-1.checkpoint", tmp_path)
    words = ("pareto", "--problem", "dtlz2", "--population", 10, "--method", method)
    words += ("--generations", *options)
    assert run_json(*words, "--checkpoint", saved, "--time-limit", "1e-9")["generations"] >= 12
    resumed, whole = run_json(*words, "--checkpoint", saved), run_json(*words)
    assert (outcome(resumed), resumed.get("history")) == (outcome(whole), whole.get("history"))


@pytest.mark.parametrize("method", ["grasp", "exact"])
def test_a_stored_checkpoint_of_a_knapsack_still_resumes(method, tmp_path):
    saved = shutil.copy(DATA / f"stored/pareto-{method}-format-1.checkpoint", tmp_path)
    words = ("pareto", DATA / "pareto/eight.mobkp", "--method", method)
    resumed = run_json(*words, "--checkpoint", saved)
    assert (resumed["stop"], outcome(resumed)) == ("proof", outcome(run_json(*words)))


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ((*KNAPSACK, "--migrate", 3), "--migrate is for the methods nsga3"),
        ((*KNAPSACK, "--start", __file__), "--start is for problems of real variables"),
        ((*KNAPSACK, "--method", "hype", "--history"), "--history is for problems of real"),
        ((*DTLZ, "--spread"), "--spread is for robots and evaluators"),
        ((*DTLZ, "--checkpoint", "a.json", "--output", "a.json"), "name the same file"),
        ((*DTLZ, "--evaluate", "-"), "--population has no place"),
    ],
)
def test_options_that_do_not_apply_are_refused(words, phrase):
    assert_refused(run(*words, stdin=b"0.5 " * 12), phrase)


PLANE = ("pareto", "--problem", "dtlz1", "--objectives", 2, "--variables", 3, "--evaluate", "-")


@pytest.mark.parametrize(
    "text",
    [
        "0.25,0.5,0.5\n1,0.5,0.5\n",
        "# saved by numpy\n2.5e-01 5.0e-01 5.0e-01\n1.0e+00 5.0e-01 5.0e-01",
        "\ufeffx1;x2;x3\r\n0,25;0,5;0,5\r\n\r\n1;0,5;0,5\r\n",
        "Best runs of 2026\n\nname,x3,X1,x2,f1\n#1,0.5,0.25,0.5,9\nb,0.5,1,0.5,9\n",
        "a,b,c\n0.25,0.5,0.5\n1,0.5,0.5,\n",
    ],
)
def test_vectors_are_read_as_people_save_them(text):
    done = run(*PLANE, "--csv", stdin=text.encode())
    assert (done.returncode, done.stdout) == (0, "f1,f2\n0.125,0.375\n0.5,0\n"), done.stderr


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("0.25,0.5,0.5\n0.5,0.5\n", ":2: this row has 2 values, for 3 variables"),
        ("0.1,0.2,0.3,0.4\n", ":1: this row has 4 values"),
        ("0.25,,0.5\n0.25,0.5,0.5\n", ":1: this row has 2 values"),
        ("nan,0.5,0.5\n0.25,0.5,0.5\n", ':1: x1 is "nan"'),
        ("nan,nan,nan\n0.25,0.5,0.5\n", ':1: x1 is "nan"'),
        ("0.25,0.5,0.5\n#N/A,0.5,0.5\n", ':2: x1 is "#N/A"'),
        ("0.25,0.5,1.5\n", ":1: x3 is 1.5, outside its bounds of 0 to 1"),
        ("x1,x2\n0.5,0.5\n", ":1: the problem needs the columns x1 to x3"),
        ("x1,x2,x3\n", "no row of 3 variables"),
    ],
)
def test_bad_vectors_are_refused(text, phrase):
    assert_refused(run(*PLANE, stdin=text.encode()), phrase)


@pytest.mark.parametrize("method", METHODS[:4])
def test_a_start_carries_a_front_on(method, tmp_path):
    words = ("pareto", "--problem", "dtlz1", "--objectives", 2, "--method", method)
    words += ("--samples", 500) if method == "hype" else ()
    first = run_json(*words, "--generations", 600, "--output", tmp_path / "front.csv")
    assert run_json(*words, "--generations", 2)["hypervolume"] == 0
    done = run(
        *words, "--generations", 2, "--start", tmp_path / "front.csv", "--json", "--population", 40
    )
    assert float(parse(done.stdout)["hypervolume"]) > 0.9 * float(first["hypervolume"]) > 0
    assert "a population of 40 takes an even sample" in done.stderr
    stopped = run_json(*words, "--time-limit", "1e-9", "--start", tmp_path / "front.csv")
    assert (stopped["generations"], outcome(stopped)) == (0, outcome(first))
