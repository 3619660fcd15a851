"""Pair values: against enumeration, through each format, and from tables."""

import csv
import itertools
import json
import random
from decimal import Decimal

import pytest
from program import assert_refused, model_of, parse, run, solve

ITEMS = "name,value,weight\nDam,10,4\nRoad,8,4\nPort,7,4\nMill,1,4\n"
PAIRS = "item,other,value\nPort,Mill,12.5\nDam,Road,-3\n"


def random_model(seed):
    draw = random.Random(seed)
    has_counts = seed % 2
    size = 5 if has_counts else 9
    lower = [draw.choice([0, 0, 0, 1, -2]) * has_counts for _ in range(size)]
    upper = [low + (draw.choice([0, 1, 1, 2, 4]) if has_counts else 1) for low in lower]
    least, unit = draw.choice([-20, -20, 0]), draw.choice([1, 1, 10**7])
    rules = [{"upper": draw.randint(5, 25), "weights": [draw.randint(0, 9) for _ in lower]}]
    for _ in range(draw.randint(0, 2)):
        side = draw.choice(["lower", "upper"])
        rules.append({side: draw.randint(0, 6), "weights": [draw.randint(-2, 4) for _ in lower]})
    return {
        "format": 2,
        "sense": draw.choice(["maximize", "minimize"]),
        "values": [draw.randint(-9, 20) for _ in lower],
        "constant": draw.randint(-3, 3),
        "pairs": [
            [
                draw.randint(1, size),
                draw.randint(1, size),
                draw.randint(least * unit, 20 * unit) / 4,
            ]
            for _ in range(draw.randint(1, 30))
        ],
        "lower": lower,
        "upper": upper,
        "constraints": rules,
    }


def dot(numbers, counts):
    return sum(number * count for number, count in zip(numbers, counts, strict=True))


def enumerate_solutions(model):
    """The value of each feasible list of counts."""
    bounds = zip(model["lower"], model["upper"], strict=True)
    ranges = [range(low, high + 1) for low, high in bounds]
    return {
        counts: model["constant"]
        + dot(model["values"], counts)
        + sum(value * counts[a - 1] * counts[b - 1] for a, b, value in model["pairs"])
        for counts in itertools.product(*ranges)
        if all(
            rule.get("lower", -999) <= dot(rule["weights"], counts) <= rule.get("upper", 999)
            for rule in model["constraints"]
        )
    }


def counts_of(solution, size):
    taken = dict(
        zip(solution["items"], solution.get("counts") or itertools.repeat(1), strict=False)
    )
    return tuple(taken.get(item + 1, 0) for item in range(size))


def write(path, text):
    path.write_text(text)
    return path


@pytest.fixture
def tables(tmp_path):
    def arguments(pairs=PAIRS, items=ITEMS):
        files = write(tmp_path / "items.csv", items), write(tmp_path / "pairs.csv", pairs)
        return files[0], "--capacity", 8, "--pairs", files[1]

    return arguments


@pytest.mark.parametrize("seed", range(40))
def test_the_optimum_and_the_best_are_those_of_enumeration(tmp_path, seed):
    model = random_model(seed)
    path, size = write(tmp_path / "model.json", json.dumps(model)), len(model["values"])
    values = enumerate_solutions(model)
    if not values:
        result = parse(run("solve", path, "--json").stdout)
        assert result["status"] == "infeasible"
        assert 1 <= len(result["conflict"]) <= len(model["constraints"])
        return
    ranked = sorted(values.values(), reverse=model["sense"] == "maximize")
    result = solve(path)
    assert (result["status"], result["value"]) == ("optimal", ranked[0])
    assert values[counts_of(result, size)] == ranked[0]
    early = parse(run("solve", path, "--time-limit", "1e-6", "--json").stdout)
    assert (early["bound"] - Decimal(ranked[0])) * (-1 if model["sense"] == "minimize" else 1) >= 0
    result = solve(path, "--best", 6)
    listed = [counts_of(solution, size) for solution in result["best"]]
    assert result["best_proved"]
    assert len(set(listed)) == len(listed)
    assert [values[counts] for counts in listed] == ranked[:6]
    assert [solution["value"] for solution in result["best"]] == ranked[:6]


@pytest.mark.parametrize("layout", ["json", "lp", "mps"])
@pytest.mark.parametrize("seed", range(3))
def test_a_model_comes_back_from_each_format(layout, seed):
    model = {**random_model(seed), "names": list("abcdefghi")[: 5 if seed % 2 else 9]}
    written = run("convert", "-", "--to", layout, stdin=json.dumps(model).encode()).stdout
    before, after = model_of(json.dumps(model))[0], model_of(written)[0]
    assert before["pairs"]
    for key in "sense", "values", "pairs":
        assert after[key] == before[key]


def lp(objective, rest="Binary\n x y"):
    return f"Maximize\n obj: {objective}\nSubject To\n c: x + y <= 7\n{rest}\nEnd\n"


@pytest.mark.parametrize(
    "objective",
    [
        "2 x + y + [ 3 x * y ] / 2",
        "x+y+[x*y+2y*x+2x^2]/2",
        "0 x + y - [ - 4 x * x - 5 x * y ] / 2\n + [\n -2 y * x\n ] / 2 + [ ] / 2",
        "[ 4 x ^2 + 3 x * y + 2 y ^ 2 ]/2",
    ],
)
def test_spellings_of_a_quadratic_objective(objective):
    model, _ = model_of(lp(objective))
    assert (model["values"], model["pairs"]) == ([2, 1], [[1, 2, Decimal("1.5")]])


@pytest.mark.parametrize("section", ["QUADOBJ\n x y 3\n y y 5", "QMATRIX\n x y 3\n y x 3\n y y 5"])
def test_both_quadratic_sections_of_mps(section):
    columns = " M 'MARKER' 'INTORG'\n x c 1\n y c 1\n M 'MARKER' 'INTEND'"
    text = f"NAME\nROWS\n N v\n L c\nCOLUMNS\n{columns}\nBOUNDS\n UP B y 4\n{section}\nENDATA\n"
    assert model_of(text)[0]["pairs"] == [[1, 2, 3], [2, 2, Decimal("2.5")]]


def test_an_item_that_pays_only_in_a_pair_keeps_its_counts():
    text = lp("- x - y + [ 2 x * y ] / 2", "General\n x y")
    assert solve("-", stdin=text.encode())["value"] == 5


def test_the_square_of_an_item_that_only_a_rule_limits_to_one():
    text = lp("4 y + [ 20 x ^ 2 ] / 2", " d: 3 x + 3 y <= 5\nGeneral\n x y").encode()
    assert solve("-", stdin=text)["value"] == 10
    assert [entry["value"] for entry in solve("-", "--best", 5, stdin=text)["best"]] == [10, 4, 0]


def test_long_decimals_are_rounded_together_with_a_warning():
    model, warnings = model_of(lp("1e6 x + y + [ 0.1234567890123 x * y ] / 2"))
    assert model["pairs"] == [[1, 2, Decimal("0.061728394506")]]
    assert "rounding them to 12 places" in warnings


def test_sums_past_the_limit_are_refused():
    done = run("solve", "-", stdin=lp("x + [ 1e18 x * y ] / 2").encode())
    assert_refused(done, "pair values can add up past", '"x" with "y"')


@pytest.mark.parametrize(
    ("pair", "phrase"),
    [([1, 2], "two items and a value"), ([0, 1, 5], "numbered from 1"), ([1, 10, 5], "no item 10")],
)
def test_bad_pairs_in_json(pair, phrase):
    text = json.dumps({**random_model(0), "pairs": [pair]})
    assert_refused(run("solve", "-", stdin=text.encode()), phrase)


@pytest.mark.parametrize(
    "pairs",
    [
        PAIRS,
        "Mill,Port,12.5\nroad,DAM,-3\n",
        "Port;Mill;12,5\nDam;Road;-3\n",
        "Port Mill 12.5\nDam Road -3\n",
        "Port,Mill,12.5\nDam,Road,-3\nTotal,,9.5\n",
        "Synergies\n\nA;B;Bonus\nPort;Mill;12,50\n\nDam;Road;-3,00\nTotal;;9,50\n",
        "first,second,value\n,,(EUR)\nPort,Mill,12.5\nDam,Road,-3\n",
        "Dam,Road,-3\nitem,other,value\nPort,Mill,12.5\n",
        "Dam,Road,value\nPort,Mill,12.5\n",
        "first,second,2025 bonus\nPort,Mill,12.5\n",
        "value,first,second\n12.5,Port,Mill\n-3,Dam,Road\n",
        "id,first,second,value,note\n1,Port,Mill,12.5,near\n2,Dam,Road,-3,\n",
    ],
)
def test_a_table_of_pairs(tables, pairs):
    result = solve(*tables(pairs))
    assert (result["value"], result["names"]) == (Decimal("20.5"), ["Port", "Mill"])


@pytest.mark.parametrize("above", ["", "Dam,Road,-3\n"])
def test_a_last_pair_with_blanks_in_its_names_is_no_header(tables, above):
    items = ITEMS.replace("Port", "Sea port").replace("Mill", "Saw mill")
    assert solve(*tables(above + "Sea port,Saw mill,12\n", items))["value"] == 20


def test_items_with_no_names_go_by_number(tables):
    items = "value,weight\n10,4\n8,4\n7,4\n1,4\n"
    assert solve(*tables("3,4,12\n", items))["items"] == [3, 4]
    assert_refused(run("solve", *tables("3,5,12\n", items)), "pairs.csv:1", "from 1 to 4")


def with_columns(titles, *cells):
    """The items of ITEMS, with other columns in place of the names."""
    numbers = ["10,4", "8,4", "7,4", "1,4"]
    rows = [f"{cell},{row}\n" for cell, row in zip(cells, numbers, strict=True)]
    return f"{titles},value,weight\n" + "".join(rows)


NAMES_AND_IDS = with_columns("id,name", "4,Dam", "3,Road", "2,Port", "1,Mill")


@pytest.mark.parametrize(
    ("items", "pair"),
    [
        (with_columns("id", 4, 3, 2, 1), "2,1"),
        (with_columns("Item ID", 0, 1, 2, 3), "2,3"),
        (with_columns("code", 10, 20, 30, 40), "30.0,40"),
        (with_columns("id,requires", "4,", "3,", "2,", "1,2"), "2,1"),
        (NAMES_AND_IDS, "2,1"),
        (NAMES_AND_IDS, "Port,1"),
        (with_columns("name,ref,requires", "Dam,a,", "Road,b,", "Port,c,", "Mill,d,c"), "C,d"),
        (with_columns("no", 1, 2, 3, 4), "3,4"),
        (with_columns("risk", 3, 3, 4, 1), "3,4"),
    ],
)
@pytest.mark.parametrize("header", ["", "id1,id2,value\n"])
def test_items_go_by_their_identifiers(tables, tmp_path, items, pair, header):
    arguments, saved = tables(f"{header}{pair},12\n", items), tmp_path / "result.json"
    result = solve(*arguments, "--output", saved)
    assert (result["value"], result["items"]) == (20, [3, 4])
    assert run("verify", arguments[0], saved).returncode == 0


@pytest.mark.parametrize(
    ("items", "pair", "phrase"),
    [
        (with_columns("sku", 4, 3, 2, 1), "2,1", "could be item 2, or the item that has it in"),
        (with_columns("", 0, 1, 2, 3), "2,3", "--name-column 1, or --name-column none"),
        (with_columns("id,code", "4,7", "3,8", "2,9", "1,6"), "2,1", "in column 1 of"),
        (with_columns("sku", 10, 20, 30, 40), "30,40", "give it as --name-column"),
        (with_columns("id,item", "4,1", "3,2", "2,3", "1,4"), "2,1", "the identifier of item 3"),
    ],
)
def test_a_number_that_could_mean_two_items_is_refused(tables, items, pair, phrase):
    arguments = tables(f"{pair},12\n", items)
    assert_refused(run("solve", *arguments), "pairs.csv:1", phrase)
    assert solve(*arguments, "--name-column", 1)["value"] == 20


def test_row_numbers_may_be_chosen_over_identifiers(tables):
    arguments = tables("2,1,12\n", with_columns("id", 4, 3, 2, 1))
    assert solve(*arguments, "--name-column", "none")["value"] == 30


def test_unknown_and_shared_identifiers_are_refused(tables):
    assert_refused(run("solve", *tables("5,1,12\n", NAMES_AND_IDS)), '"5"', "name or identifier")
    shared = NAMES_AND_IDS.replace("3,Road", "2,Road")
    assert_refused(run("solve", *tables("2,1,12\n", shared)), "item 2 or item 3", "identifiers")


def test_minimising_keeps_the_sign_of_pairs(tables):
    result = solve(*tables("Dam,Road,-15\n"), "--minimize", "--rule", "count = 2")
    assert (result["value"], result["names"]) == (3, ["Dam", "Road"])


@pytest.mark.parametrize(
    ("pairs", "phrases"),
    [
        (PAIRS + "Mill,Port,12.5\n", [":4:", "also on line 2"]),
        (PAIRS + "Dam,Prot,1\n", [":4:", '"Prot"', '"Port"']),
        (PAIRS + "Dam,Dam,1\n", [":4:", "itself"]),
        (PAIRS + "Dam,,1\n", [":4:", "lacks an item"]),
        (PAIRS + "Dam,Port,\n", [":4:", "not a number"]),
        (PAIRS + "Dam,Port,1,5\n", [":4:", "4 cells"]),
        ("Dam,Port,much\nPort,Mill,1\n", [":1:", "not a number"]),
        ("Port,Mill,5\nFoo,Bar,5k\nDam,Road,1\n", [":2:", '"Foo" is no item']),
        ("Port,Mill,5\nFoo,Bar,much\nDam,Road,1\n", [":2:", '"Foo" is no item']),
        ("Port,Mill,5\nDam,Port,profit\nDam,Road,1\n", [":2:", "not a number"]),
        ("Foo,Bar,5k\nDam,Road,1\n", [":1:", '"Foo" is no item']),
        ("Port,Mill,5k\nFoo,Bar,much\nDam,Road,1\n", [":1:", "not a number"]),
        ("Port,Mill,5k\nitem,other,value\nDam,Road,1\n", [":1:", "not a number"]),
        ("Port,Mill,5\nsee the appendix\n", [":2:", "1 cell"]),
        ("Port,Mill,5\nDam,,5\n", [":2:", "2 cells"]),
        ("", ["the file is empty"]),
        ("a,b,c,d\nDam,Port,1,2\n", [":1:", 'title one "value"']),
    ],
)
def test_bad_tables(tables, pairs, phrases):
    assert_refused(run("solve", *tables(pairs)), "pairs.csv", *phrases)


def test_a_name_that_two_items_share_is_refused(tables):
    assert_refused(run("solve", *tables(items=ITEMS + "Port,1,1\n")), "item 3 or item 5")


@pytest.mark.parametrize("method", ["classic", "tabu", "anneal", "join", "assign", "swap"])
def test_methods_that_cannot_take_pairs_say_so(tables, method):
    for pairs in PAIRS, "Dam,Road,1\n":  # the second's first solution meets the bound
        done = run("solve", *tables(pairs), "--method", method)
        assert_refused(done, method, "cannot take pair values")


def test_what_cannot_go_with_pairs_is_refused(tables, tmp_path):
    items, _, _, _, pairs = tables()
    trucks = write(tmp_path / "trucks.csv", "name,weight\nA,4\nB,4\n")
    assert_refused(run("solve", items, "--knapsacks", trucks, "--pairs", pairs), "knapsacks")
    goals = "--maximize", "value", "--minimize", "weight"
    assert_refused(run("pareto", *tables(), *goals), "--pairs", "several objectives")
    assert_refused(run("convert", *tables(), "--to", "csv"), "cannot hold pair values")
    own = write(tmp_path / "own.lp", lp("[ 2 x * y ] / 2"))
    assert_refused(run("solve", own, "--pairs", pairs), "of its own")


def test_a_result_is_verified_and_started_from(tables, tmp_path):
    saved = tmp_path / "result.json"
    arguments = tables()
    assert run("solve", *arguments, "--output", saved).returncode == 0
    assert run("verify", arguments[0], saved).returncode == 0
    started = solve(*arguments, "--start", saved, "--method", "grasp", "--iterations", 1)
    assert started["value"] == Decimal("20.5")
    tables(PAIRS.replace("12.5", "12"))
    assert run("verify", arguments[0], saved).returncode != 0


def test_a_checkpoint_belongs_to_its_pairs(tables, tmp_path):
    options = "--checkpoint", tmp_path / "state", "--method", "grasp", "--iterations"
    solve(*tables(), *options, 8)
    assert solve(*tables(), *options, 16)["value"] == Decimal("20.5")
    assert_refused(run("solve", *tables(PAIRS.replace("-3", "-4")), *options, 24), "instance")


def test_a_study_takes_pairs(tables, tmp_path):
    options = "--iterations", 8, "--repeats", 1, "--out", tmp_path / "study"
    done = run("study", *tables(), *options)
    assert done.returncode == 0, done.stderr
    runs = csv.DictReader((tmp_path / "study" / "runs.csv").read_text().splitlines())
    assert {row["value"] for row in runs} == {"20.5"}


def test_reports_show_what_the_pairs_add(tables, tmp_path):
    saved = tmp_path / "result.csv"
    assert "pairs    12.5 of that value" in run("solve", *tables(), "--output", saved).stdout
    rows = csv.DictReader(saved.read_text(encoding="utf-8-sig").splitlines())
    assert [(row["value"], row["pairs"]) for row in rows] == [("7", "12.5"), ("1", "0")]


@pytest.mark.parametrize("unit", [1, 10**12])
def test_a_dense_instance_is_proved_with_the_same_items_on_any_threads(tmp_path, unit):
    draw = random.Random(1)
    weights = [draw.randint(1, 50) for _ in range(20)]
    model = {
        "format": 2,
        "values": [draw.randint(1, 100 * unit) for _ in weights],
        "pairs": [
            [*two, draw.randint(1, 100 * unit)] for two in itertools.combinations(range(1, 21), 2)
        ],
        "constraints": [{"upper": sum(weights) // 2, "weights": weights}],
    }
    path = write(tmp_path / "model.json", json.dumps(model))
    one, three = (solve(path, "--method", "exact", "--threads", count) for count in (1, 3))
    assert (one["status"], one["items"]) == ("optimal", three["items"])
