"""Ranks that work together on a front: by migration, by one checkpoint, and on one population."""

import pytest
from program import SANITIZED, assert_refused, needs_mpi, parse, run, run_json
from robots import SIMULATORS, needs_models, outcome, robot
from test_pareto_resume import DTLZ, KNAPSACK, until_done

pytestmark = needs_mpi

HOPPER = (*robot("hopper", steps=40), "--population", 28)


@pytest.mark.parametrize(
    "words",
    [
        (*DTLZ, "--method", "moead"),
        (*KNAPSACK, "--method", "nsga3"),
        pytest.param((*HOPPER, "--method", "hype"), marks=needs_models),
    ],
    ids=["dtlz", "knapsack", "robot"],
)
def test_islands_that_trade_repeat_and_resume(words, tmp_path):
    trading = (*words, "--migrate", 4, "--generations")
    whole = run_json(*trading, 21, ranks=3)
    assert outcome(whole) != outcome(run_json(*words, "--generations", 21, ranks=3))
    for generations in (8, 21):  # the first ends where a migration is due
        saving = ("--checkpoint", tmp_path / "saved", "--threads", 2)
        resumed = run_json(*trading, generations, *saving, ranks=3)
    assert outcome(resumed) == outcome(whole)
    assert_refused(run(*trading, 30, *saving), "3 islands")


def test_trading_helps_where_islands_alone_get_stuck():
    words = ("pareto", "--problem", "dtlz3", "--population", 28, "--generations", 150)
    assert run_json(*words, "--migrate", 5, ranks=4)["igd"] < run_json(*words, ranks=4)["igd"] / 2


@pytest.mark.parametrize("migration", [(), ("--migrate", 3)], ids=["apart", "trading"])
def test_islands_that_are_cut_short_add_up_to_a_whole_run(migration, tmp_path):
    words = (*DTLZ, "--method", "rvea", "--generations", 600, "--variables", 1500, *migration)
    saving = ("--checkpoint", tmp_path / "saved", "--checkpoint-interval", 0.01)
    resumed = until_done((*words, *saving), ranks=2)
    assert outcome(resumed) == outcome(run_json(*words, ranks=2))


@needs_models
@SIMULATORS
def test_a_spread_population_gives_the_front_of_one_rank(simulator, tmp_path):
    steps = 300 if simulator == "planar" else 10
    words = (*robot("swimmer", steps=steps, simulator=simulator), "--population", 150)
    spreading = ("--spread", "--threads", 1, "--checkpoint", tmp_path / "saved")
    half = run_json(*words, "--generations", 5, *spreading, ranks=3)
    shares = [rank["evaluations"] for rank in half["ranks"]]
    assert min(shares) > 0 and sum(shares) >= 6 * 150
    whole = run_json(
        *words, "--generations", 7, *spreading, "--output", tmp_path / "a.csv", ranks=2
    )
    assert outcome(whole) == outcome(run_json(*words, "--generations", 7))
    scored = run_json(*words[:-2], "--evaluate", tmp_path / "a.csv", ranks=2)
    assert scored["objectives"] == whole["front"]


@needs_models
def test_islands_share_the_starting_state_and_the_start(tmp_path):
    first = run_json(*HOPPER, "--generations", 3, "--output", tmp_path / "a.csv", ranks=2)
    assert run_json(*HOPPER[:-2], "--evaluate", tmp_path / "a.csv")["objectives"] == first["front"]
    words = (*HOPPER[:-1], 80, "--generations", 1, "--start", tmp_path / "a.csv")
    assert run_json(*words, ranks=2)["hypervolume"] >= first["hypervolume"]


@needs_models
def test_a_comparison_does_not_depend_on_the_ranks(tmp_path):
    words = ("compare", *HOPPER[1:], "--generations", 3, "--repeats", 1, "--out")
    assert run(*words, tmp_path / "a").returncode == run(*words, tmp_path / "b", ranks=2).returncode
    assert (tmp_path / "a/history.csv").read_text() == (tmp_path / "b/history.csv").read_text()


@needs_models
@pytest.mark.skipif(SANITIZED, reason="runs in the optimised build")
def test_a_spread_run_keeps_the_finished_part_of_a_range(tmp_path):
    """The first range is 32 episodes, which a thread takes a few at a time. Each limit is a half
    longer than the last, so one of them falls between its first and its last."""
    words = (*robot("halfcheetah", steps=2 * 10**5), "--threads", 1, "--spread", "--json")
    for turn in range(9):
        saving = ("--checkpoint", tmp_path / "saved", "--time-limit", 1.5**turn)
        result = parse(run(*words, *saving, "--front-only", ranks=2).stdout)
        if result["points"] > 0:
            break
    assert result["points"] > 0 and (tmp_path / "saved").exists()
    assert [rank["evaluations"] for rank in result["ranks"]] == [0, 0]
