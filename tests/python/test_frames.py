"""mochila.solve_table and solve_file, beside the command."""

import json
import os
import subprocess
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import mochila

CAPITAL = Path(__file__).resolve().parents[1] / "data/capital.csv"
RULES = ["cost <= 2e5", "staff <= 12", "count[region] >= 2"]
TABLE = {"name": ["a", "b", "c"], "npv": [6.5, 5, 4], "cost": [5, 3, 2], "group": ["x", "y", "y"]}


@pytest.mark.parametrize(
    "solve",
    [
        lambda: mochila.solve_file(CAPITAL, RULES),
        lambda: mochila.solve_table(pd.read_csv(CAPITAL), rules=RULES),
        lambda: mochila.solve_table(pd.read_csv(CAPITAL).convert_dtypes(), "Value", RULES),
        lambda: mochila.solve_table(pd.read_csv(CAPITAL, dtype=str), rules=RULES),
        lambda: mochila.solve_table(pd.read_csv(CAPITAL, index_col=0), rules=RULES),
        lambda: mochila.solve_table(
            pd.read_csv(CAPITAL, index_col=0).rename_axis(None), rules=RULES
        ),
        lambda: mochila.solve_table(pl.read_csv(CAPITAL), rules=RULES),
        lambda: mochila.solve_table(pd.read_csv(CAPITAL).to_dict("list"), rules=RULES),
    ],
)
def test_a_table_is_the_model_that_the_command_reads(solve):
    words = [
        os.environ["MOCHILA"],
        "solve",
        CAPITAL,
        "--json",
        *(f"--rule={each}" for each in RULES),
    ]
    expected, result = json.loads(subprocess.check_output(words)), solve()
    assert json.loads(result.to_json())["instance"]["hash"] == expected["instance"]["hash"]
    assert (result.value, result.names) == (expected["value"], expected["names"])
    assert (
        list(result.items + 1) == expected["items"]
        and len(result.to_frame()) == len(expected["items"]) > 3
    )


def test_the_chosen_rows_keep_their_labels_and_their_kind_of_frame():
    frame = pd.DataFrame(TABLE, index=[30, 20, 10])
    result = mochila.solve_table(frame, "npv", "cost <= 5")
    frame.loc[20, "name"] = "changed since"
    assert result.items.tolist() == [1, 2]
    assert result.to_frame()[["name", "count"]].to_dict("index") == {
        20: {"name": "b", "count": 1},
        10: {"name": "c", "count": 1},
    }
    chosen = mochila.solve_table(
        pl.DataFrame(TABLE, strict=False), "npv", capacity={"cost": 5}
    ).to_frame()
    assert chosen.select("name", "count").rows() == [("b", 1), ("c", 1)]


@pytest.mark.parametrize(
    "frame_of", [pd.DataFrame, lambda table: pl.DataFrame(table, strict=False)]
)
@pytest.mark.parametrize(
    ("columns", "rules", "value"),
    [
        ({"group": [1, None, 1]}, ["count[group] <= 1"], 11.5),
        ({"group": [100000.0, 2, 2]}, ["count[group=100000] = 0"], 9),
        ({"green": [True, False, False]}, ["green = 0"], 9),
        ({"green": [True, False, True]}, ["count[green=True] <= 1"], 11.5),
        ({"g": [True, False, False]}, ["count[group] <= 1", "g = 0"], 5),
        ({"green": [True, False, True]}, ["count[ green = True ] <= 1"], 11.5),
        ({"day": [datetime(2024, 1, day) for day in (1, 1, 2)]}, ["count[day=2024-01-01] = 0"], 4),
        ({"mandatory": [False, False, True]}, ["count <= 1"], 4),
        ({"requires": [["b", "c"], [], None]}, ["count <= 2"], 9),
        ({"requires": [np.nan] * 3, "unused": [np.nan, 1, np.inf]}, ["count <= 2"], 11.5),
        ({"name": ["# 1", 'b"\t\n', "name"]}, ["count <= 2"], 11.5),
        (
            {"npv": [Decimal("0.30000000000000004")] * 3, "cost": [1.1 * 3] * 3},
            ["cost <= 3.3"],
            Decimal("0.30000000000000004"),
        ),
        ({"npv": [1.234, 1.0, 1.001]}, ["count <= 2"], 2.235),
        (
            {"npv": [Decimal("1.234"), Decimal(1), Decimal("1.001")]},
            ["count <= 2"],
            Decimal("2.235"),
        ),
    ],
)
def test_cells_of_any_type_are_read_as_they_are_meant(frame_of, columns, rules, value):
    assert mochila.solve_table(frame_of(TABLE | columns), "npv", rules).value == value


def test_a_row_that_is_the_sum_of_the_others_is_an_item_unless_it_says_total():
    sums = {"value": [1, 2, 3, 6], "weight": [1, 1, 1, 3]}
    assert mochila.solve_table(sums, capacity=6).value == 12
    with pytest.raises(mochila.InputError, match="frame, row 3: the row is a total"):
        mochila.solve_table({"name": [*"abc", "Total"]} | sums, capacity=6)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (
            pd.DataFrame(TABLE | {"cost": [5, np.nan, 2]}, index=[7, 8, 9]),
            'row 8: the cell in column "cost" is NaN',
        ),
        (
            pl.DataFrame({"npv": [1, 2, None], "cost": [1, 2, None]}),
            'row 2: the cell in column "(npv|cost)" is empty',
        ),
        (TABLE | {"cost": [5, "n/a", 2]}, 'row 1: "n/a" in column "cost" is not a number'),
        (TABLE | {"npv": [5, None, 2]}, 'row 1: the cell in column "npv" is'),
        ({"npv": [1], "cots": [1]}, '"cost"'),
        (TABLE | {"cost": [1]}, "differ in length"),
        ([[1, 2]], "not list"),
    ],
)
def test_a_bad_cell_is_refused_by_row_and_column(frame, message):
    with pytest.raises(mochila.InputError, match=message):
        mochila.solve_table(frame, "npv", "cost <= 5")


def test_knapsacks_and_pairs_may_be_frames():
    bags = pd.DataFrame({"name": ["small", "large"], "cost": [2, 5]})
    result = mochila.solve_table(pd.DataFrame(TABLE), "npv", knapsacks=bags)
    assert result.knapsacks.tolist() == [[0, 1], [0, 0], [1, 0]]
    assert result.to_frame()["knapsack"].tolist() == ["large", "small"]
    pairs = {"first": ["b"], "second": ["c"], "value": [-2.75]}
    assert mochila.solve_table(TABLE, "npv", "cost <= 5", pairs=pairs).value == 6.5
    with pytest.raises(mochila.InputError, match="pairs, row 0"):
        mochila.solve_table(TABLE, "npv", "cost <= 5", pairs=pairs | {"first": ["z"]})


def test_a_file_that_cannot_be_read_has_the_librarys_message(tmp_path):
    (tmp_path / "bad.lp").write_text("Maximize\n v: a +\nEnd\n")
    with pytest.raises(ValueError, match=r"bad\.lp:\d: expected"):
        mochila.solve_file(tmp_path / "bad.lp")
    with pytest.raises(mochila.InputError, match="cannot open"):
        mochila.solve_file(tmp_path / "none")


def test_long_identifiers_stay_apart_in_a_column_with_a_gap():
    groups = [2**60, 2**60 + 1, None]
    for frame in (
        pd.DataFrame(TABLE).assign(group=pd.array(groups, "Int64")),
        pl.DataFrame(TABLE | {"group": groups}, strict=False),
    ):
        assert mochila.solve_table(frame, "npv", "count[group] <= 1").value == 15.5


def test_a_number_is_a_columns_label_and_not_its_place():
    frame = pd.DataFrame([[10, 9], [20, 5], [30, 1]])
    assert mochila.solve_table(frame, 1, "count <= 1").value == 9
    assert mochila.solve_table(frame, 0, capacity={1: 6}).value == 50
    assert len(mochila.pareto(frame, maximize=[0, 1], rules="count <= 1")) == 3
    years = {"value": [1, 2], "2027": [5, 6]}
    assert mochila.solve_table(years, "value", capacity={"2027": 5}).value == 1
    with pytest.raises(mochila.InputError, match="frame has no column 2"):
        mochila.solve_table(frame, 2, "count <= 1")


def test_a_decimal_is_never_taken_for_float_noise():
    table = {"value": [1, 1], "cost": [0, Decimal("0.30000000000000004")]}
    assert mochila.solve_table(table, "value", "cost <= 0.3").value == 1
    front = mochila.pareto(table | {"fun": [1, 2]}, maximize=["value", "fun"], rules="cost <= 0.3")
    assert front.items == [[0]]
    limit = {"cost": Decimal("0.2999999999999999")}
    assert mochila.solve_table({"value": [1, 1], "cost": [0.1, 0.2]}, capacity=limit).value == 1


@pytest.mark.parametrize("table", [pd.DataFrame(TABLE).to_dict(), TABLE | {"cost": 5}])
def test_a_dict_holds_columns(table):
    with pytest.raises(mochila.InputError, match="must be a list or an array"):
        mochila.solve_table(table, "npv", "count <= 1")
