"""mochila.solve."""

import copy
import itertools
import json
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import mochila

VALUES, WEIGHTS = [60, 100, 120], [[10, 20, 30], [1, 0, 1]]


@pytest.mark.parametrize(
    "convert",
    [
        tuple,
        np.array,
        np.asfortranarray,
        lambda rows: np.array(rows, np.uint8),
        lambda rows: np.array(rows, ">i4"),
        lambda rows: np.array(rows, ">f8"),
        lambda rows: np.array(rows, np.float16),
        lambda rows: np.array(rows, np.float32),
        lambda rows: np.array(rows, object),
        lambda rows: np.array(rows).repeat(2, axis=1)[:, ::2],
        pd.DataFrame,
        scipy.sparse.csr_matrix,
        scipy.sparse.coo_array,
        scipy.sparse.csc_array,
    ],
)
def test_weights_may_come_in_any_container(convert):
    result = mochila.solve(pd.Series(VALUES), convert(WEIGHTS), [50, 1])
    assert (result.status, result.value, result.bound, result.gap) == ("optimal", 220, 220, 0)
    assert (result.items.tolist(), result.counts.tolist()) == ([1, 2], [0, 1, 1])
    assert type(result.value) is int


@pytest.mark.parametrize("seed", range(60))
def test_any_small_model_gets_the_best_of_all_choices(seed):
    dice = np.random.default_rng(seed)
    values, weights = dice.integers(-20, 99, 5), dice.integers(-9, 40, (2, 5))
    high, quantities = dice.integers(0, 99, 2), dice.integers(0, 3, 5)
    low, minimize = high - dice.integers(0, 150, 2), seed % 2 == 1
    worths = [
        values @ counts + 35 * counts[0] * counts[3]
        for counts in itertools.product(*map(range, quantities + 1))
        if (low <= weights @ counts).all() and (weights @ counts <= high).all()
    ]
    result = mochila.solve(
        values / 10,
        weights / 100,
        high / 100,
        quantities,
        demands=low / 100,
        minimize=minimize,
        pairs={(3, 0): 3.5},
    )
    best = (min if minimize else max)(worths) / 10 if worths else None
    assert (result.status, result.value) == ("optimal" if worths else "infeasible", best)
    assert bool(result.conflict) != bool(worths)


@pytest.mark.filterwarnings("ignore::mochila.MochilaWarning")
@pytest.mark.parametrize(
    ("weights", "capacity", "taken"),
    [
        ([0.1, 0.2], 0.3, 2),
        (np.array([0.1, 0.2], np.float32), 0.3, 2),
        ([0.1, 0.1 + 0.2], 0.4, 2),
        ([0.1, 0.2], 0.7 - 0.4, 2),
        ([0.1, 0.20000000001], 0.3, 1),
        ([Decimal("0.1"), Decimal("0.20000000000000001")], Decimal("0.3"), 1),
        ([Decimal("0.10000000000000001"), 0.1 + 0.2], Decimal("0.40000000000000001"), 2),
        ([0.1, 0.1 + 0.2], Decimal("0.40000000000000001"), 2),
        ([Fraction(1, 8), "0.875"], 1, 2),
        ([2**60 + 1, 2**60], 2**61, 1),
        ([2**55 + 1, 1.0], 2**55 + 1, 1),
        ([1, 1], np.inf, 2),
    ],
)
def test_numbers_mean_what_they_say(weights, capacity, taken):
    assert mochila.solve([1, 1], weights, capacity).value == taken


def test_a_value_has_the_type_of_the_values():
    digits = Decimal("12345678901234.5678")
    assert mochila.solve([digits, Decimal(1)], [1, 1], 2).value == digits + 1
    assert mochila.solve([2**60 + 1, 2], [1, 1], 2).value == 2**60 + 3
    result = mochila.solve([0.1, 0.2], [1, 1], 2)
    assert (result.value, result.exact_value) == (0.3, Decimal("0.3"))


def test_a_warning_is_pythons_and_names_the_caller():
    with pytest.warns(mochila.MochilaWarning, match="float noise") as caught:
        mochila.solve([1.1 * 3, 1], [1, 1], 1)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"weights": [[1, 2, 3], [1, np.nan, 1]]}, "weights has NaN at row 1, column 1"),
        (
            {"weights": scipy.sparse.csr_array([[0, 0, 3], [1, 0, np.nan]])},
            "NaN at row 1, column 2",
        ),
        ({"values": [1, None, 3]}, "values has NaN at index 1"),
        ({"values": [1, 2, Decimal("NaN")]}, "values has NaN at index 2"),
        ({"values": np.ma.array([1, 2, 3], mask=[1, 0, 0])}, "values has NaN at index 0"),
        ({"values": [np.inf, 2, 3]}, "values has an infinity at index 0"),
        ({"values": [Fraction(1, 3), 2, 3]}, '"1/3" is not a number'),
        ({"values": [10**30, 2, 3]}, "passes 64 bits"),
        ({"values": [1j, 2, 3]}, "real numbers"),
        ({"capacities": [1, np.nan]}, "capacities has NaN at index 1"),
        ({"capacities": [1, 2, 3]}, "there are 2 rows of weights"),
        ({"capacities": None}, "need capacities"),
        ({"weights": np.transpose(WEIGHTS)}, "transpose it"),
        ({"weights": [[1, 2, 3], [1]]}, "differ in length"),
        ({"quantities": np.inf, "capacities": np.inf}, "64 bits|no upper bound"),
        ({"pairs": {(0, 3): 1}}, "past the model's 3 items"),
        ({"pairs": {(0, -1): 1}}, "past the model's 3 items"),
        ({"start": [1, 1, 1]}, "the start is infeasible"),
        ({"start": [0.5, 0, 0]}, "whole count"),
        ({"time_limit": -1}, "time-limit needs a number of seconds"),
        ({"timelimit": 1}, 'no option "timelimit"'),
    ],
)
def test_bad_input_is_refused_by_its_place(changes, message):
    with pytest.raises(mochila.InputError, match=message):
        mochila.solve(**({"values": VALUES, "weights": WEIGHTS, "capacities": [50, 1]} | changes))


def test_no_items_is_a_model_too():
    result = mochila.solve([], [], 5)
    assert (result.status, result.value, len(result.counts)) == ("optimal", 0, 0)


def test_what_ifs_and_alternatives_count_from_0():
    result = mochila.solve(VALUES, WEIGHTS, [50, 1], best=2, explain=True, sweep=(1, 0, 1, 1))
    assert [(each.value, each.items) for each in result.best] == [(220, [1, 2]), (160, [0, 1])]
    assert [(point.limit, point.value, point.items) for point in result.sweep] == [
        (0, 100, [1]),
        (1, 220, [1, 2]),
    ]
    assert result.explain[0] == mochila.Explanation(
        0, None, False, "optimal", 160, 160, 60, {0: 1, 2: -1}
    )
    assert result.best_proved and result.rules[0] == mochila.Rule("rule 1", 50, None, 50)


def test_a_result_prints_saves_and_pickles(tmp_path):
    result = mochila.solve(VALUES, WEIGHTS, [50, 1], names=["a", "<b>", "c\x1b"], explain=True)
    assert repr(result).startswith("optimal: value 220") and "\x1b" not in repr(result)
    assert "&lt;b&gt;" in result._repr_html_() and "&lt;b&gt;" in result.to_html()
    assert result.to_frame().to_dict("list") == {
        "item": [1, 2],
        "name": ["<b>", "c\x1b"],
        "count": [1, 1],
    }
    result.save(tmp_path / "r.json")
    assert json.loads((tmp_path / "r.json").read_text())["items"] == [2, 3]
    for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert repr(twin) == repr(result) and twin.explain == result.explain
    for start in (result, tmp_path / "r.json", result.counts):
        assert mochila.solve(VALUES, WEIGHTS, [50, 1], start=start, target=1).value == 220
    with pytest.raises(mochila.MochilaError, match="missing"):
        result.save(tmp_path / "missing/r.json")


def test_a_sweeps_limits_lose_their_float_noise():
    points = mochila.solve([1], [115], 115, sweep=(100 * 1.15, 100 * 1.4, 25)).sweep
    assert [(point.limit, point.value) for point in points] == [(115, 1), (140, 1)]


def test_a_range_is_the_limits_of_a_sweep_and_a_list_is_refused():
    for sweep in (range(1, 4), (0, range(1, 4))):
        points = mochila.solve([3, 4], [1, 2], 1, sweep=sweep).sweep
        assert [point.value for point in points] == [3, 4, 7]
    with pytest.raises(mochila.InputError, match="sweep is the tuple"):
        mochila.solve([3, 4], [1, 2], 1, sweep=[1, 2, 3])


@pytest.mark.filterwarnings("ignore:.*too many digits")
@pytest.mark.parametrize("copies", [1, 10])
def test_a_sweep_of_long_floats_may_go_far_past_the_stated_limit(copies):
    values, weights = np.random.default_rng(1).random((2, 20))
    for point in mochila.solve(values, weights, 2, copies, sweep=(2, 202, 50)).sweep:
        alone = mochila.solve(values, weights, point.limit, copies)
        assert (point.status, point.value) == ("optimal", pytest.approx(alone.value))


def test_a_result_is_not_saved_under_another_formats_name():
    with pytest.raises(mochila.InputError, match="is saved as"):
        mochila.solve([1], [1], 1).save("result.xlsx")
