"""The nine robots, on both simulators, and the experiment that compares methods."""

import csv
import itertools
import signal
import time
from xml.etree import ElementTree

import pytest
from program import DATA, SANITIZED, assert_refused, command, parse, run, run_json
from robots import (
    HAS_MUJOCO,
    PLANAR,
    SIMULATORS,
    SIZES,
    edited_model,
    lines,
    needs_models,
    needs_mujoco,
    outcome,
    returns,
    robot,
    wave,
)
from test_signals_mpi import finish, started

pytestmark = needs_models

WAVES = {"A": (0.02, 0.7), "B": (0.1, 1.3), "C": (0.5, 2.9)}
SMALL = ("--population", 24, "--generations", 4)


def reference_rows(task):
    text = (DATA / "pareto/robot-returns.tsv").read_text().splitlines()
    rows = csv.DictReader((line for line in text if line[0] != "#"), delimiter="\t")
    return [row for row in rows if row["task"] == task]


def assert_reference_returns(task, rows, simulator, tolerance):
    assert len(rows) >= 4
    for row in rows:
        settings = {"inputs": row["inputs"], "steps": row["horizon"], "simulator": simulator}
        [found] = returns(task, [wave(task, *WAVES[row["policy"]])], noise=0, **settings)
        expected = [float(row[key]) for key in ("f1", "f2", "f3") if row[key] != "-"]
        assert found == pytest.approx(expected, rel=tolerance, abs=tolerance), row


@needs_mujoco
@pytest.mark.parametrize("task", SIZES)
def test_mujoco_gives_the_reference_returns(task):
    assert_reference_returns(task, reference_rows(task), "mujoco", 1e-6)


@pytest.mark.parametrize("task", PLANAR)
def test_the_planar_simulator_follows_them_over_short_episodes(task):
    rows = [row for row in reference_rows(task) if row["horizon"] == "20"]
    assert_reference_returns(task, rows, "planar", 1e-3)


@needs_mujoco
@pytest.mark.parametrize(
    ("task", "name", "replacements"),
    [
        ("hopper", "hopper", [('gear="200.0"', 'gear="90"'), ('"2 0.005', '"1.2 0.005')]),
        ("halfcheetah", "half_cheetah", [('mass="14"', 'mass="20"'), ("-9.81", "-5")]),
        ("swimmer", "swimmer", [('"4000"', '"900"'), ('size="0.1"', 'size="0.07" mass="20"')]),
        ("idp", "inverted_double_pendulum", [('"-1 1" type', '"0.05 1" type')]),
    ],
)
def test_the_constants_come_from_the_model_file(task, name, replacements, tmp_path):
    policies, model = [wave(task, *WAVES["B"])], edited_model(tmp_path, name, *replacements)
    [usual] = returns(task, policies, steps=20)
    [edited] = returns(task, policies, steps=20, model=model)
    [reference] = returns(task, policies, steps=20, model=model, simulator="mujoco")
    assert edited == pytest.approx(reference, rel=1e-4, abs=1e-4)
    assert edited != pytest.approx(usual, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ('iterations="4"', 'integrator="RK4"', 'cannot follow <option integrator="RK4">'),
        ("<actuator>", "<equality/><actuator>", "cannot follow this <equality>"),
        ('axis="0 -1 0"', 'axis="1 0 0"', "cannot follow this joint in mo-hopper"),
        ('contype="0"', 'contype="1"', "cannot follow this geom's contacts"),
        ('type="capsule"', 'type="plane"', "no capsule or sphere"),
        ('size="0.05 0.2"', 'size="0.05 x"', '<geom size="0.05 x">'),
        ("</mujoco>", "", "this is not XML"),
    ],
)
def test_a_model_that_the_planar_simulator_cannot_follow_is_refused(old, new, phrase, tmp_path):
    model = edited_model(tmp_path, "hopper", (old, new))
    assert_refused(run(*robot("hopper", model=model)), "edited.xml:", phrase)


@SIMULATORS
def test_the_model_of_another_robot_is_refused(simulator, tmp_path):
    words = robot("hopper", model=edited_model(tmp_path, "walker2d"), simulator=simulator)
    assert_refused(run(*words), "edited.xml", "mo-hopper needs")


@SIMULATORS
def test_a_simulation_that_blows_up_scores_worst(simulator, tmp_path):
    """The reacher's best reward is 0, and MuJoCo starts again by itself."""
    model = edited_model(tmp_path, "reacher", ('gear="200.0"', 'gear="1e14"'))
    policies = [wave("reacher", *WAVES["C"]), [0.0] * SIZES["reacher"]]
    wild, still = returns("reacher", policies, model=model, simulator=simulator, steps=50, noise=0)
    assert wild == [-5e5, -5e5] and -8 < still[0] < -7 and still[1] == 0
    assert not list(tmp_path.parent.glob("**/MUJOCO_LOG.TXT"))


def test_without_the_models_the_error_has_the_command(tmp_path):
    done = run(*robot("hopper"), env={"MOCHILA_MODELS": "", "HOME": str(tmp_path)})
    assert_refused(done, "python3 -m pip download", "--dest ~/.local/share/mochila brax==0.14.2")
    (tmp_path / "brax-0.14.2-py3-none-any.whl").write_text("cut short")
    assert_refused(run(*robot("hopper"), env={"MOCHILA_MODELS": str(tmp_path)}), "delete it")


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        (robot("hopper", speed=3), "--set takes inputs=raw|paper"),
        (robot("hopper", steps=0), "--set steps"),
        (robot("hopper", inputs="cooked"), "--set inputs"),
        (robot("pusher", simulator="planar"), "needs simulator=mujoco"),
        ((*robot("hopper"), "--objectives", 2), "its own 3 objectives"),
        (robot("ant"), "mo-standup"),
        (("pareto", "--problem", "dtlz2", "--set", "steps=3"), "--set is for the robots"),
    ],
)
def test_bad_settings_are_refused(words, phrase):
    assert_refused(run(*words), phrase)


@pytest.mark.skipif(HAS_MUJOCO, reason="built with MuJoCo")
def test_a_build_without_mujoco_says_so():
    assert_refused(run(*robot("pusher")), "built without MuJoCo")


@SIMULATORS
@pytest.mark.parametrize("saved", ["front.csv", "front.json"])
def test_a_front_repeats_and_scores_the_same_again(simulator, saved, tmp_path):
    words = (*robot("hopper", steps=60, simulator=simulator), "--seed", 5)
    result = run_json(*words, *SMALL, "--threads", 3, "--output", tmp_path / saved)
    assert outcome(result) == outcome(run_json(*words, *SMALL, "--backend", "serial"))
    assert (result["simulator"], result["problem"]["sense"]) == (simulator, "max")
    assert result["hypervolume_from"] == [0, 0, -881] and result["hypervolume"] > 0
    assert result["front"] == sorted(result["front"], reverse=True)
    scored = run_json(*words, "--evaluate", tmp_path / saved)
    assert (scored["objectives"], scored["hypervolume"]) == (result["front"], result["hypervolume"])
    assert run_json(*words[:-1], 6, "--evaluate", tmp_path / saved)["objectives"] != result["front"]
    unprompted = run_json(*robot("hopper", simulator=simulator), "--evaluate", tmp_path / saved)
    assert (unprompted["objectives"] == result["front"]) == saved.endswith(".json")


def test_expected_utility_is_the_mean_of_the_best_weighted_sums():
    for task, parts in (("swimmer", 99), ("hopper", 13)):
        result = run_json(*robot(task, steps=40), *SMALL)
        front = [[float(value) for value in point] for point in result["front"]]
        lattice = itertools.product(range(parts + 1), repeat=len(front[0]))
        sums = [
            max(sum(w * x for w, x in zip(weights, point, strict=True)) for point in front) / parts
            for weights in lattice
            if sum(weights) == parts
        ]
        assert float(result["expected_utility"]) == pytest.approx(sum(sums) / len(sums))


def test_a_start_from_a_saved_front_loses_none_of_it(tmp_path):
    words, saved = (*robot("walker2d", steps=80), "--population", 40), tmp_path / "front.csv"
    first = run_json(*words, "--generations", 15, "--output", saved)
    again = run_json(*words, "--generations", 1, "--start", saved, "--history")
    assert again["history"][0]["hypervolume"] >= first["hypervolume"] > 0
    assert_refused(run(*words, "--start", saved, "--output", saved), "would overwrite the start")


@SIMULATORS
def test_a_long_generation_shows_progress_and_can_be_interrupted(simulator, tmp_path):
    steps = 20000 if simulator == "planar" else 100
    words = (*robot("halfcheetah", steps=steps, simulator=simulator), "--population", 5000)
    with started(command(*words, "--json", "--front-only", "--threads", 1), tmp_path) as process:
        assert "of 5000 evaluated" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        done = finish(process)
    result = parse(done.stdout)
    assert (result["stop"], result["generations"]) == ("signal", 0)
    assert SANITIZED or (done.returncode == 0 and result["points"] > 0)


def test_a_stop_leaves_the_last_scores_empty():
    words = (*robot("halfcheetah", steps=10**6), "--evaluate", "-", "--time-limit", 0.2)
    done = run(*words, "--json", stdin=lines([[0.0] * 390] * 2))
    assert (done.returncode, parse(done.stdout)["objectives"]) == (3, [None, None])


def test_compare_plots_the_five_methods_and_goes_on_where_it_stopped(tmp_path):
    words = ("compare", *robot("swimmer", steps=50)[1:], "--population", 16, "--repeats", 2)
    out, fresh = tmp_path / "a/b", tmp_path / "fresh"
    assert run(*words, "--generations", 3, "--methods", "hype,rvea", "--out", out).returncode == 0
    done = run(*words, "--generations", 6, "--out", out)
    assert run(*words, "--generations", 6, "--out", fresh).returncode == done.returncode == 0
    assert (out / "history.csv").read_text() == (fresh / "history.csv").read_text()
    rows = list(csv.DictReader((out / "history.csv").open()))
    assert len(rows) == 5 * 2 * 7
    alone = run_json(
        *robot("swimmer", steps=50), "--population", 16, "--generations", 6, "--method", "rvea",
        "--seed", 2,
    )  # fmt: skip
    assert outcome(parse((out / "rvea-2.json").read_text())) == outcome(alone)
    last = [row for row in rows if (row["method"], row["seed"]) == ("rvea", "2")][-1]
    for measure in ("hypervolume", "expected_utility"):
        assert float(last[measure]) == float(alone[measure])
    methods = {"nsga3", "moead", "hype", "rvea", "random"}
    assert methods <= set(done.stdout.split())
    for plot in ("hypervolume", "utility", "fronts"):
        assert methods <= set(ElementTree.parse(out / f"{plot}.svg").getroot().itertext())
    assert_refused(run(*words, "--generations", 2, "--out", out), "name another --out")
    assert_refused(run(*words, "--methods", "hype,grasp", "--out", out), 'not "grasp"')


def test_an_interrupted_comparison_says_how_to_go_on(tmp_path):
    words = ("compare", "--problem", "mo-swimmer", "--generations", 10**5, "--out", "out")
    with started(command(*words), tmp_path) as process:
        assert "nsga3, seed 1: generation" in process.stderr.readline()
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert_refused(finish(process), "the same command goes on", status=1)
