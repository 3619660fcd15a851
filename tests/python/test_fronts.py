"""mochila.pareto."""

import itertools

import numpy as np
import pandas as pd
import pytest

import mochila


def distances(population):
    """To two points. The front is the line between them."""
    return np.stack([((population - centre) ** 2).sum(axis=1) for centre in (0, 1)], axis=1)


def test_a_function_gets_whole_populations_and_its_front_is_found():
    shapes = set()

    def evaluate(population):
        shapes.add(population.shape)
        return distances(population)

    options = {"bounds": ([-2, -2], 2), "population": 40, "generations": 80}
    front = mochila.pareto(evaluate, objectives=2, **options)
    assert shapes == {(40, 2)} and len(front) > 20 and front.generations == 80
    assert np.allclose(front.objectives, distances(front.variables))
    assert np.sqrt(front.objectives).sum(axis=1).max() < 1.1 * np.sqrt(2)
    assert (mochila.pareto(distances, **options).variables == front.variables).all()
    assert list(front.to_frame()) == ["f1", "f2", "x0", "x1"]


def test_ctrl_c_in_the_function_keeps_the_front_so_far():
    calls = itertools.count()

    def evaluate(population):
        if next(calls) == 5:
            raise KeyboardInterrupt
        return distances(population)

    with pytest.raises(mochila.Interrupted) as caught:
        mochila.pareto(evaluate, bounds=([-2, -2], 2), objectives=2, generations=10**9)
    front = caught.value.result
    assert len(front) > 0 and np.allclose(front.objectives, distances(front.variables))


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda x: {}["key"], KeyError, "key"),
        (lambda x: distances(x).T, mochila.InputError, "a row of 2 objectives"),
        (lambda x: distances(x) * np.nan, mochila.InputError, "NaN at row 0, column 0"),
    ],
)
def test_a_functions_fault_reaches_the_caller(function, error, message):
    with pytest.raises(error, match=message):
        mochila.pareto(function, bounds=([-2, -2], 2), objectives=2)


def test_arrays_frames_and_files_give_the_whole_front(tmp_path):
    gain, risk, cost = np.random.default_rng(1).integers(1, 50, (3, 9))
    choices = np.array(list(itertools.product((0, 1), repeat=9)))
    points = {(gain @ x, risk @ x) for x in choices if cost @ x <= 100}
    best = sorted(
        p for p in points if not any(q != p and q[0] >= p[0] and q[1] >= p[1] for q in points)
    )
    frame = pd.DataFrame({"gain": gain, "safety": risk, "cost": cost})
    frame.to_csv(tmp_path / "t.csv", index=False)
    table = {"maximize": ["gain", "safety"], "rules": "cost <= 100", "method": "exact"}
    for front in (
        mochila.pareto([gain, risk], cost, 100, method="exact"),
        mochila.pareto(frame, **table),
        mochila.pareto(tmp_path / "t.csv", **table),
    ):
        assert front.status == "optimal" and sorted(map(tuple, front.objectives)) == best
        assert [gain[items].sum() for items in front.items] == list(front.objectives[:, 0])


def test_a_built_in_problem_goes_by_its_name():
    front = mochila.pareto("dtlz2", objectives=2, generations=200)
    assert np.allclose(np.hypot(*front.objectives.T), 1, atol=0.05) and "points" in repr(front)


def test_ctrl_c_in_a_function_costs_a_checkpoint_nothing(tmp_path):
    calls = itertools.count()

    def evaluate(population):
        if next(calls) == 13:
            raise KeyboardInterrupt
        return distances(population)

    options = {"bounds": ([-2, -2], 2), "objectives": 2, "generations": 9, "population": 20}
    saving = {"checkpoint": tmp_path / "saved", "batch": 8}
    with pytest.raises(mochila.Interrupted):
        mochila.pareto(evaluate, **options, **saving)
    resumed = mochila.pareto(evaluate, **options, **saving)
    assert next(calls) == 3 * 10 + 1
    assert np.array_equal(resumed.variables, mochila.pareto(distances, **options).variables)


def test_a_front_can_be_scored_again_and_started_from():
    first = mochila.pareto("dtlz2", objectives=2, generations=50, history=True)
    assert [row["generation"] for row in first.history] == list(range(51))
    scored = mochila.pareto("dtlz2", objectives=2, evaluate=first.variables[::-1])
    assert np.array_equal(scored.scores, first.objectives[::-1])
    fresh = mochila.pareto("dtlz2", objectives=2, generations=1)
    later = mochila.pareto("dtlz2", objectives=2, generations=1, start=first)
    assert later.hypervolume > 0.99 * first.hypervolume > fresh.hypervolume
    with pytest.raises(mochila.InputError, match="a row of 11 variables"):
        mochila.pareto("dtlz2", objectives=2, start=np.zeros((11, 2)))


def test_a_robot_takes_its_settings_as_a_dict():
    try:
        resting = mochila.pareto("mo-idp", set={"steps": 3, "noise": 0}, evaluate=np.zeros(161))
    except mochila.InputError as error:
        if "not installed" in str(error):
            pytest.skip(str(error))
        raise
    assert resting.names == ["distance", "speed"]
    assert np.allclose(resting.scores, [[3 * (10 - 0.8**2), 30]])
    made = mochila.pareto("mo-idp", set="steps=9", seed=4, generations=2)
    again = mochila.pareto("mo-idp", evaluate=made, history=False)
    assert np.array_equal(again.scores, made.objectives)
    assert resting.expected_utility == pytest.approx(resting.scores.mean())
