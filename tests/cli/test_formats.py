import pytest
from program import MATRIX, assert_refused, run, solve

BLOCK = "knapPI_1_3_10_{}\nn 3\nc {}\nz 0\ntime 0.00\n1,10,5,1\n2,7,4,0\n3,8,3,1\n-----\n\n"
ONE_CONSTRAINT = {
    "plain": "3 8\n10 5\n7 4\n8 3\n",
    "jooken": "3\n0 10 5\n1 7 4\n2 8 3\n8\n",
    "kplib": "\n3\n8\n\n10 5\n7 4\n8 3\n",
    "pisinger": BLOCK.format(1, 8),
}

VALUES, ROWS, CAPACITIES = "10 7 8.5 3\n", "5 4 3 1\n1 2 6 1\n", "9 4\n"
SAC94 = "2 4\n" + VALUES + CAPACITIES + ROWS + "\n17\n"
RULE = "++++++++\n"
SEVERAL = [
    ("orlib", "1\n4 2 0\n" + VALUES + ROWS + CAPACITIES),
    ("orlib", "1 4 2 0 10 7\n8.5 3 5 4 3 1 1\n2 6 1 9 4"),
    ("gk", "4 2 17\n" + VALUES + ROWS + CAPACITIES),
    ("sac94", SAC94),
    ("sac94", f"About 2 problems\n{RULE}3 9 // prose\n{RULE}problem A.DAT\n\n{RULE}{SAC94}{RULE}"),
]


def read(text, *options):
    return solve("-", *options, stdin=text.encode())


def refused(text, *phrases, options=()):
    assert_refused(run("solve", "-", *options, stdin=text.encode()), *phrases)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ONE_CONSTRAINT)
def test_layouts_of_one_constraint(name, ending):
    result = read(ONE_CONSTRAINT[name].replace("\n", ending))
    assert (result["instance"]["format"], result["value"], result["items"]) == (name, 18, [1, 3])


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "text"), SEVERAL)
def test_layouts_of_several_constraints(name, text, ending):
    result = read(text.replace("\n", ending))
    assert (result["instance"]["format"], result["items"]) == (name, [1, 2])
    assert (result["weight"], result["capacity"]) == ([9, 3], [9, 4])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("capacity-first", "8 3\n10 5\n7 4\n8 3\n"),
        ("capacity-first", "8\n3\n10 5\n7 4\n8 3\n"),
        ("two-rows", "3 8\n10 7 8\n5 4 3\n"),
        ("two-rows", "3\n8\n10 7 8\n5 4 3\n"),
    ],
)
def test_layouts_that_are_read_by_name(name, text):
    refused(text, f"--format {name}")
    result = read(text, "--format", name)
    assert (result["value"], result["items"]) == (18, [1, 3])


WEIGHTS_FIRST = ("--weight-column", 1, "--value-column", 2)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("3 8\n5 10\n4 7\n3 8\n", ()),
        ("3\t8\n5\t10\n4\t7\n3\t8\n", ()),
        ("3\n8\n5 10\n4 7\n3 8\n", ()),
        ("3\n1\n5 10\n4 7\n3 8\n", ("--capacity", 8)),
        ("3 1\n5 10\n4 7\n3 8\n", ("--capacity", 8, "--format", "plain")),
        ("3 8\n5 4 3\n10 7 8\n", ("--format", "two-rows")),
        ("5 10\n4 7\n3 8\n", ("--capacity", 8)),
    ],
)
def test_weights_may_come_first(text, options, tmp_path):
    result = read(text, *WEIGHTS_FIRST, *options, "--output", tmp_path / "r.json")
    assert (result["value"], result["items"]) == (18, [1, 3])
    assert [(c["use"], c["number"]) for c in result["instance"]["columns"]] == [
        ("value", 2),
        ("weight", 1),
    ]
    assert run("verify", "-", tmp_path / "r.json", stdin=text.encode()).returncode == 0


def test_a_first_line_that_may_be_an_item_is_asked_about():
    text, options = "2 10\n4 7\n3 8\n", (*WEIGHTS_FIRST, "--capacity", 9)
    refused(text, "--format csv or --format plain", options=options)
    refused("31 4\n18 3\n", "no header, give --value-column", options=("--capacity", 9))
    assert read(text, *options, "--format", "csv")["value"] == 25
    assert read(text, *options, "--format", "plain")["value"] == 15


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("% gear\nn = 2;\ncapacity = 8;\nvalue = [10, 7];\nweight = [5, 4];\n", "MiniZinc's data"),
        ("int: n;\narray[1..n] of var 0..1: x;\nsolve maximize sum(x);\n", "MiniZinc's model"),
        ("data;\nparam capacity := 8;\nparam: value weight :=\n1 10 5\n2 7 4;\n", "AMPL"),
        ("max: 10 x + 7 y;\nroom: 5 x + 4 y <= 8;\nbin x, y;\n", "LP format"),
        ("* #variable= 2 #constraint= 1\nmin: -10 x1 -7 x2;\n-5 x1 -4 x2 >= -8;\n", "OPB"),
        ('<?xml version="1.0"?>\n<instance format="XCSP3"/>\n', "XML"),
        ("knapsack problem specification (2 knapsacks, 1 items)\n=\n", "mochila pareto"),
        ('```json\n{"values": [1],\n "constraints": []}\n```\n', "must begin with its {"),
        ("%PDF-1.7\n", "PDF"),
    ],
)
def test_a_well_known_format_is_refused_by_name(text, name):
    refused(text, name)


def test_a_file_that_fits_two_layouts_names_the_option():
    text = ("4 2\n" + VALUES + CAPACITIES + ROWS).replace("\n", " ")
    refused(text, "--format gk-short or fepss")
    assert read(text, "--format", "fepss")["items"] == [1, 2]
    assert read("4 2\n" + VALUES + ROWS + CAPACITIES, "--format", "gk-short")["items"] == [1, 2]
    refused(SAC94.replace("\n", " "), "--format gk or sac94")


@pytest.mark.parametrize(
    "text",
    [
        BLOCK.format(1, 8) + BLOCK.format(2, 5),
        "2\n3 1 0\n10 7 8\n5 4 3\n8\n3 1 0\n10 7 8\n5 4 3\n5\n",
        "".join(f"problem P\n{RULE}1 3\n10 7 8\n{c}\n5 4 3\n0\n{RULE}" for c in (8, 5)),
    ],
)
def test_a_file_of_many_asks_which(text, tmp_path):
    refused(text, "holds 2 instances", "--instance")
    refused(text, "holds 2 instances", options=("--instance", 3))
    result = read(text, "--instance", 2, "--output", tmp_path / "r.json")
    assert (result["value"], result["instance"]["index"]) == (10, 2)
    assert run("verify", "-", tmp_path / "r.json", stdin=text.encode()).returncode == 0


def test_capacities_can_be_replaced():
    assert read(SEVERAL[0][1], "--capacity", "4,7.5")["items"] == [3, 4]
    refused(SEVERAL[0][1], "2 constraints", options=("--capacity", 4))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("1\n4 2 0\n10 7 8 3\n5 4 3 1\n1 2\n", 5, "constraint 2 has 2 weights for 4"),
        ("1\n4 2 0\n10 7\n8 3\n5 4 3 1\n1 2\n", 6, "2 of the 4 weights of constraint 2"),
        ("1\n4 2 0\n10 7 8 3\n5 4 3\n1 1 2 6 1\n9 4\n", 4, "constraint 1 has 3 weights"),
        ("1\n4 2 0\n10 7 8 3\n5 4 3 1\n1 2 6 1\n9\n", 6, "1 of its 2 capacities"),
        ("1\n4 2 0\n10 7 8 3\n5 4 3 1\n1 2 6 1\n9 4 4\n", 6, "more numbers"),
        ("1\n4 2 0\n10 7 8 3\n5 4 3 1\n1 -2 6 1\n9 4\n", 5, "negative"),
        ("1\n1999999999 2 0\n10 7 8 3\n", 3, "4 of its 1999999999 values"),
        ("1\n4 3000000000 0\n10 7 8 3\n", 2, "limit of 2000000000"),
        ("3\n0 10 5\n1 7 4\n2 8 3\n", 4, "before the capacity"),
        ("3\n8\n10 5\n7 4\n", 4, "2 of the 3 items"),
        (BLOCK.format(1, 8).replace("2,7,4", "2,,4"), 7, "item 2 of 3"),
    ],
)
def test_a_broken_file_names_the_line_and_the_cause(text, line, cause):
    refused(text, f"standard input:{line}:", cause)


def test_chu_and_beasleys_recipe():
    text = run("generate", "chu-beasley", "--items", 500, "--constraints", 10).stdout
    assert text == MATRIX.read_text()
    _, _, values, *rows, capacities = ([*map(int, line.split())] for line in text.splitlines())
    assert capacities == [sum(row) // 4 for row in rows]
    assert all(1 <= weight <= 1000 for row in rows for weight in row)
    bonuses = [value - sum(column) // 10 for value, *column in zip(values, *rows, strict=True)]
    assert 0 <= min(bonuses) < 20 and 480 < max(bonuses) <= 500


def test_jookens_recipe():
    recipe = ("--items", 11, "--capacity", 8000, "--groups", 4, "--fraction", "0.2", "--noise", 5)
    lines = run("generate", "jooken", *recipe, "--epsilon", "0.125").stdout.splitlines()
    bases = [5000] * 3 + [3000] * 3 + [2000] * 3 + [0] * 2
    assert lines[0] == "11 8000"
    for line, base in zip(lines[1:], bases, strict=True):
        assert all(base < int(word) <= base + 5 for word in line.split())
