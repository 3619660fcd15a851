import pytest
from models import save, structured
from program import (
    LARGE,
    MATRIX,
    MPIEXEC,
    ROOT,
    answer,
    classic,
    generate,
    has_gpu,
    needs_mpi,
    parse,
    run,
    run_json,
    solve,
)
from robots import needs_models, outcome, robot

pytestmark = pytest.mark.skipif(not has_gpu(), reason="no GPU")


@pytest.mark.parametrize(
    "options",
    [
        "--iterations 3e6",
        "--iterations 1e5 --rcl 40",
        "--iterations 2000 --alpha 0.2",
        "--target 25150000000 --iterations 1e7",
    ],
)
def test_the_gpu_gives_the_cpus_answer(options, tmp_path):
    common = (generate(tmp_path / "a", 2, 1000, 10**8, 45), *options.split())
    result = classic(*common, "--backend", "cuda")
    assert answer(result) == answer(classic(*common, "--backend", "threads"))
    assert result["ranks"][0]["backend"] == "cuda" and result["ranks"][0]["device"]


def test_tabu_gives_the_cpus_answer():
    common = (MATRIX, "--method", "tabu", "--iterations", 6000)
    result, expected = solve(*common, "--backend", "cuda"), solve(*common, "--backend", "threads")
    assert (answer(result), result["moves"]) == (answer(expected), expected["moves"])


@pytest.mark.parametrize("method", ["assign", "swap", "flip"])
def test_a_structured_search_gives_the_cpus_answer(method, tmp_path):
    count = 150 if method == "assign" else 3000
    common = (save(tmp_path, structured(method)), "--method", method, "--iterations", count)
    result, expected = solve(*common, "--backend", "cuda"), solve(*common, "--backend", "threads")
    assert (answer(result), result["moves"]) == (answer(expected), expected["moves"])
    assert result["ranks"][0]["backend"] == "cuda"


def test_a_proof_gives_the_cpus_items(tmp_path):
    recipe = ("--items", 600, "--capacity", "1e10", "--groups", 10, "--epsilon", "0.001")
    run("generate", "jooken", *recipe, "--output", tmp_path / "a")
    expected = solve(tmp_path / "a", "--method", "exact", "--backend", "threads")
    for options in (("--method", "exact", "--backend", "cuda"), ("--time-limit", 100)):
        result = solve(tmp_path / "a", *options)
        assert (answer(result), result["ranks"][0]["backend"]) == (answer(expected), "cuda")


def test_a_proof_for_one_constraint_resumes_and_lists_on_the_card(tmp_path):
    recipe = ("--items", 600, "--capacity", "1e10", "--groups", 10, "--epsilon", "0.001")
    run("generate", "jooken", *recipe, "--output", tmp_path / "a")
    words = (tmp_path / "a", "--method", "exact", "--backend", "cuda")
    saving = ("--checkpoint", tmp_path / "saved", "--checkpoint-interval", "0.01")
    expected = solve(*words)
    solve(*words, *saving, "--time-limit", expected["seconds"]["total"] * 9 / 10)
    assert answer(solve(*words, *saving)) == answer(expected)


@pytest.mark.parametrize(("items", "constraints"), [(150, 10), (50, 30)])
def test_the_join_gives_the_cpus_solutions(items, constraints, tmp_path):
    recipe = ("--items", items, "--constraints", constraints, "--output", tmp_path / "a")
    run("generate", "chu-beasley", *recipe)
    words = (tmp_path / "a", "--best", 20, "--time-limit", 100)
    expected = solve(*words, "--backend", "threads")
    assert expected["best_proved"] and expected["proof"]["method"] == "join"
    for ranks in (None, 2) if MPIEXEC else (None,):
        result = solve(*words, "--backend", "cuda", ranks=ranks)
        assert (result["best"], result["ranks"][0]["backend"]) == (expected["best"], "cuda")


def test_a_launch_shape_does_not_change_the_answer():
    shaped = classic(LARGE, "--backend", "cuda", "--blocks", 5, "--block-size", 100)
    assert answer(shaped) == answer(classic(LARGE))


def test_auto_starts_the_gpu_only_for_a_long_run():
    assert classic(LARGE)["ranks"][0]["backend"] == "threads"
    assert classic(LARGE, "--target", 110625)["ranks"][0]["backend"] == "threads"
    joined = classic(LARGE, "--target", 110626, "--iterations", "3e9")
    assert (joined["ranks"][0]["backend"], joined["iterations"]) == ("cuda", 3 * 10**9)


@needs_mpi
def test_under_auto_a_card_serves_one_rank():
    one_card = {"CUDA_VISIBLE_DEVICES": "0"}
    result = classic(LARGE, "--iterations", "1e9", ranks=2, env=one_card)
    assert sorted(rank["backend"] for rank in result["ranks"]) == ["cuda", "threads"]
    assert answer(result) == answer(classic(LARGE, "--target", 110625))


@needs_mpi
def test_asking_for_cuda_shares_a_card_with_a_warning():
    arguments = ("solve", LARGE, "--method", "classic", "--backend", "cuda", "--json")
    done = run(*arguments, ranks=2, env={"CUDA_VISIBLE_DEVICES": "0"})
    assert "share a GPU" in done.stderr
    assert answer(parse(done.stdout)) == answer(classic(LARGE))


@needs_models
@pytest.mark.parametrize("method", ["nsga3", "moead", "hype", "random"])
def test_a_front_resumes_from_the_card_on_cores_and_back(method, tmp_path):
    words = (*robot("walker2d", steps=100), "--method", method, "--population", 500)
    for generations, backend in ((3, "cuda"), (5, "threads"), (9, "cuda")):
        saving = ("--checkpoint", tmp_path / "saved", "--backend", backend)
        resumed = run_json(*words, "--generations", generations, *saving)
    assert outcome(resumed) == outcome(run_json(*words, "--generations", 9, "--backend", "threads"))


@needs_mpi
@needs_models
@pytest.mark.parametrize(
    "words",
    [
        (*robot("halfcheetah", steps=100), "--spread"),
        (*robot("hopper", steps=100), "--migrate", 2, "--method", "rvea"),
        ("pareto", "--problem", "lsmop2", "--migrate", 2, "--method", "moead"),
        ("pareto", ROOT / "instances/three-objectives_100", "--migrate", 2, "--method", "hype"),
    ],
)
def test_cards_spread_and_trade_as_cores_do(words):
    words = (*words, "--population", 1000, "--generations", 7, "--backend")
    on_cards = run_json(*words, "cuda", ranks=2)
    assert outcome(on_cards) == outcome(run_json(*words, "threads", ranks=2))
    assert [rank["backend"] for rank in on_cards["ranks"]] == ["cuda", "cuda"]


@needs_models
def test_a_stop_abandons_the_episodes_on_a_card():
    words = (*robot("halfcheetah", steps=10**6), "--population", 10**5, "--backend", "cuda")
    assert parse(run(*words, "--time-limit", 3, "--json").stdout)["stop"] == "time"
