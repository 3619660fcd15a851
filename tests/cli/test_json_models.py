"""JSON instances of format 2, and converting models that are no plain knapsacks."""

import json

import pytest
from program import DATA, assert_refused, model_of, parse, run, solve

STORED = DATA / "stored/instance-format-2.json"
TEXT = STORED.read_text()


def changed(old, new):
    assert old in TEXT
    return TEXT.replace(old, new)


@pytest.mark.parametrize("name", [STORED.name, "names-format-1.lp", "names-format-1.mps"])
def test_the_stored_files_open(name):
    assert run("convert", DATA / "stored" / name, "--to", "json").stdout == TEXT


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(json.loads(TEXT), sort_keys=True, separators=(",", ":")),
        json.dumps(json.loads(TEXT), indent=1),
        changed(', "weights": [1, 1]', ""),
        changed('"items": [1, 2], "weights": [-1, 1]', '"weights": [-1, 1, 0]'),
        changed('[1, 2], "weights": [-1, 1]', '[2, 1, 2], "weights": [0.5, -1, 0.5]'),
        changed('"upper": 0', '"lower": null, "capacity": 0'),
        changed('"upper": [', '"comment": "\\"format\\": 1", "quantities": ['),
    ],
    ids=range(7),
)
def test_spellings_of_one_model(text):
    assert model_of(text) == (parse(TEXT), "")


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ('"format": 2', '"format": 1', ":3:", '"sense" is not one of those that format 1 has'),
        ('"minimize"', '"least"', ":3:", "maximize or minimize"),
        ("-2]", "-2, 0]", ": ", "3 values, but 4 lower bounds"),
        ("null", "Infinity", ":8:", "expected a number"),
        ("310", "null", ":5:", "expected a number"),
        ('"lower": 21, ', "", ":10:", 'neither "lower" nor "upper"'),
        ('"lower": 21', '"low": 21', ":10:", '"low" is not'),
        ("[1, 2, 3]", "[0, 1, 2]", ":10:", "numbered from 1"),
        ("[1, 2, 3]", "[1, 2, 4]", ":10:", "no item 4"),
        ("[1, 2, 3]", "[1, 2]", ":10:", "2 items, but 3 weights"),
        ('"items": [1, 2], "weights": [-1', '"weights": [-1', ":12:", "2 weights"),
        ('"upper": 0', '"upper": 0, "capacity": 1', ":12:", "give one"),
        ('"names"', '"knapsacks": ["a", "b"], "names"', ": ", "each of 2 knapsacks"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_place_and_the_cause(old, new, place, cause):
    done = run("solve", "-", stdin=changed(old, new).encode())
    assert_refused(done, "standard input" + place, cause)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.csv.gz"])
def test_a_format_that_cannot_hold_a_model_leaves_the_output_alone(name, tmp_path):
    (tmp_path / name).write_text("earlier")
    assert_refused(run("convert", STORED, tmp_path / name), "cannot hold a minimised objective")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
    assert_refused(run("convert", STORED, "--to", "plain"), "write JSON, LP or MPS")


def test_a_solvers_names_stay_where_the_format_can_hold_them():
    text = b"max\n take + x[1]\nst\n room: take - x[1] <= 0\nbin\n take x[1]\nend\n"
    assert "    x[1]      room      -1\n" in run("convert", "-", "--to", "mps", stdin=text).stdout
    written = run("convert", "-", "--to", "lp", stdin=text).stdout
    assert "\\ x2: x[1]\n" in written
    assert " room: + 1 x1 - 1 x2 <= 0\n" in written


def test_there_may_be_many_constraints():
    rows = [{"capacity": 10 + row, "weights": [row % 7, 4]} for row in range(1000)]
    text = json.dumps({"values": [3, 5], "constraints": rows})
    model, _ = model_of(text)
    assert [rule["upper"] for rule in model["constraints"]] == list(range(10, 1010))
    plain = run("convert", "-", "--to", "plain", stdin=text.encode()).stdout
    assert plain.startswith("1\n2 1000 0\n")
    assert model_of(plain) == (model, "")
    listed = model_of(plain, "--capacity", ",".join(["2.5"] * 1000))[0]
    assert {rule["upper"] for rule in listed["constraints"]} == {2.5}


def test_names_in_comments_survive_an_editor():
    saved = (DATA / "stored/names-format-1.lp").read_text().replace("\n", " \r\n")
    assert model_of(saved) == (parse(TEXT), "")


@pytest.mark.parametrize("name", ["a.lp", "a.mps"])
def test_highs_finds_the_same_optimum_in_what_is_written(name, tmp_path):
    highs = pytest.importorskip("highspy").Highs()
    assert run("convert", STORED, tmp_path / name).returncode == 0
    highs.readModel(str(tmp_path / name))
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(float(solve(STORED)["value"]))
