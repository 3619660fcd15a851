"""The layouts of the knapsack family. Each sample is small enough to solve by hand."""

import gzip

import pytest
from program import assert_refused, model_of, run, solve

MMKP_GROUPS = "9 4 1\n5 2 2\n", "8 4 2\n3 1 1\n"
MDMKP_ROWS = "3 2 2\n1 1 1\n5 2\n", "1 1 0\n0 0 1\n1 1\n"
MDMKP_PROBLEM = "3 2\n" + "".join(MDMKP_ROWS) + "9 5 1\n1 8 2\n9 5 1\n-1 -2 7\n-4 -3 -1\n6 5 -2\n"
GAP = "2 3\n1 2 3\n4 6 5\n2 2 2\n1 1 3\n4 2\n"
AMPL = (
    "param n := 4;\nparam c := 7\nparam : V : p w :=\n 0\t9\t3\n 1\t8\t3\n 2\t4\t2\n 3\t2\t2\n;\n\n"
    "set E :=\n 0\t1\n 0\t2\n;\n"
)
SUKP = (
    "m=3  n=4  knapsack size=6\n\nThe profit of 3 items:\n5 4 7\n\n"
    "The weight of 4 elements:\n2 3 1 4\n\nRelation matrix\n1 1 0 0\n0 1 1 0\n1 0 0 1\n"
)
QKP = "r_4\n4\n9 2 1 0\n0 1 -3\n12 0\n5\n\n0\n6\n4 2 2 2\n"
# The layout, the text, the optimum and its items.
SAMPLES = {
    "khan": (
        "mmkp",
        "2 2 2\n6 4\n1\n{}2\n{} Solutions by HEU\n 1 0\n".format(*MMKP_GROUPS),
        13,
        [2, 3],
    ),
    "sized": ("mmkp", "2 2\n6 4\n2\n{}3\n{}9.5 2 3\n".format(*MMKP_GROUPS), 18.5, [1, 5]),
    "multiple": ("multiple", "2\n4\n5\n3\n4 9\n3 7\n2 4\n1 1\n", 17, [1, 2, 4]),
    "gap": ("gap", GAP, 9, [1, 2, 3]),
    "dckp": ("dckp", "4 2 7\n9 8 4 2\n3 3 2 2\n1 2\n1 3\n", 14, [2, 3, 4]),
    "ampl": ("dckp", AMPL, 14, [2, 3, 4]),
    "mdmkp": ("mdmkp", "3 2 2\n6 5 -2\n" + "".join(MDMKP_ROWS), 4, [1, 3]),
    "qkp": ("qkp", QKP + "\nComments\n\nDensity : 67 %\n", 20, [2, 3, 4]),
    "solved": ("qkp", QKP.replace("\n\n", "\n20.0\n") + "0 1 1 1\n", 20, [2, 3, 4]),
    "sukp": ("sukp", SUKP, 9, [1, 2, 4, 5, 6]),
}


def text_of(name):
    return SAMPLES[name][1]


def read(text, *options):
    return solve("-", *options, stdin=text.encode())


def refused(text, *phrases, options=()):
    assert_refused(run("solve", "-", *options, stdin=text.encode()), *phrases)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_layout_is_found_solved_verified_and_converted(name, tmp_path):
    layout, text, optimum, items = SAMPLES[name]
    path, saved, model = tmp_path / "a.gz", tmp_path / "result.json", tmp_path / "a.lp"
    path.write_bytes(gzip.compress(text.replace("\n", " \r\n").encode()))
    result = solve(path, "--output", saved)
    assert result["instance"]["format"] == layout
    assert (result["status"], result["value"], result["items"]) == ("optimal", optimum, items)
    assert run("verify", path, saved).returncode == 0
    assert run("convert", "-", model, "--format", layout, stdin=text.encode()).returncode == 0
    assert run("verify", model, saved, "--format", "lp").returncode == 0


def test_the_model_is_that_of_an_lp_file():
    lp = (
        "Maximize\n 9 a + 8 b + 4 c + 2 d\nSubject To\n 3 a + 3 b + 2 c + 2 d <= 7\n"
        " a + b <= 1\n a + c <= 1\nBinary\n a b c d\nEnd\n"
    )
    assert len({read(text)["instance"]["hash"] for text in (lp, AMPL, text_of("dckp"))}) == 1


def test_pair_values_are_those_of_a_quadratic_objective():
    lp = (
        "Maximize\n 9 a + 2 b + c + 0 d + [ 2 a * c - 6 a * d + 24 b * c + 10 c * d ] / 2\n"
        "Subject To\n 4 a + 2 b + 2 c + 2 d <= 6\nBinary\n a b c d\nEnd\n"
    )
    assert read(QKP)["instance"]["hash"] == read(lp)["instance"]["hash"]
    assert read(QKP, "--minimize", "--rule", "count = 2")["value"] == 2


@pytest.mark.parametrize("note", ["# optimum 9", "-----", "% x", "(a)", "Überprüft", "2nd\n1 2"])
@pytest.mark.parametrize(("text", "optimum"), [(QKP, 20), (text_of("sized"), 18.5)])
def test_a_note_may_follow_an_instance(text, optimum, note):
    assert read(f"{text}{note}\n")["value"] == optimum


@pytest.mark.parametrize("rest", ["\n-7 left\n", "\n.5\n", " # on the same line\n"])
def test_other_text_after_an_instance_is_refused(rest):
    refused(QKP.rstrip() + rest, "more than the header promises", options=("--format", "qkp"))


def test_a_quadratic_knapsack_starts_with_a_name():
    options = "--format", "qkp"
    refused(QKP.removeprefix("r_4\n"), "line 1 is read as the instance's name", options=options)
    assert read(QKP.replace("r_4", "7"), *options)["value"] == 20


def test_results_name_knapsacks_items_and_rules():
    assert read(text_of("multiple"))["knapsacks"] == [1, 2, 1]
    result = read(GAP)
    assert (result["sense"], result["knapsacks"]) == ("minimize", [2, 1, 1])
    assert result["instance"]["constraint_names"][1:3] == [
        "weight in knapsack 2",
        "item 1 is packed exactly once",
    ]
    assert read(text_of("khan"))["names"] == ["group 1, item 2", "group 2, item 1"]
    assert read(SUKP)["names"][1:3] == ["item 2", "element 1"]
    assert read(AMPL)["instance"]["constraint_names"][2] == "item 1 excludes item 3"


def test_each_problem_with_demands_has_six_cases():
    text = "2\n" + MDMKP_PROBLEM.replace("5 2\n", "0 0\n") + MDMKP_PROBLEM
    refused(text, "holds 12 instances")
    refused(text, "--instance 13", options=("--instance", 13))
    results = [read(text, "--instance", number) for number in range(7, 13)]
    assert [result["instance"]["constraints"] for result in results] == [3, 3, 4] * 2
    assert [result["value"] for result in results] == [14, 10, 10, 6, -3, 4]
    assert model_of(text, "--instance", 6)[0]["constraints"][0]["upper"] == 0


def test_a_file_may_count_its_assignment_problems():
    text = "2\n" + GAP + GAP.replace("4 2\n", "6 2\n")
    assert [read(text, "--instance", number)["value"] for number in (1, 2)] == [9, 6]


def test_the_options_for_any_layout_apply():
    assert read(text_of("multiple"), "--capacity", "6,4")["value"] == 21
    assert read(text_of("multiple"), "--rule", "count <= 2")["value"] == 16
    assert read(SUKP, "--capacity", 10)["value"] == 16
    assert read(text_of("khan"), "--minimize")["value"] == 8
    refused(GAP, "--capacity", "for each", options=("--capacity", 3))


def test_a_file_that_fits_two_layouts():
    one_knapsack = "1 2\n7\n3 4\n5 6\n"
    refused(one_knapsack, "more than one layout", "multiple or gap")
    assert read(one_knapsack, "--format", "multiple")["value"] == 6
    also_gk = "2 2 9\n5 4\n1 1\n1 2\n1 2\n"
    done = run("solve", "-", stdin=also_gk.encode())
    assert "is read as gk, but also fits --format dckp" in done.stderr
    assert done.stdout.startswith("value    5 ")


def test_a_short_kplib_file_is_not_one_of_several_knapsacks():
    refused("8\n2\n" + "3 1\n" * 6, "8 items")


def test_a_gk_file_with_no_optimum_is_not_one_with_no_demands():
    assert model_of("4 1 0\n5 4 3 2\n1 2 3 4\n4\n")[1] == ""


FAULTS = [
    ("khan", "\n2\n", "\n3\n", ":6: expected the group number 2, but found 3"),
    ("khan", "5 2 2", "5 2", ":5: row 2 of the numbers of a group has 2 numbers, not 3"),
    ("khan", " Solutions by HEU\n", "", ':9: "1" is more than the header promises'),
    ("sized", "\n3\n", "\n0\n", ":6: the group size is 0"),
    ("sized", "6 4", "6 -4", ":2: the capacity -4 is negative"),
    ("multiple", "3 7", "3 x", ':6: the value "x" is not a number'),
    ("multiple", "1 1\n", "", ":7: instance 1 ends after 6 of its 8 weights and values"),
    ("gap", "1 1 3", "1 -1 3", ":5: the weight -1 is negative"),
    ("gap", "2 3\n1", "2.5 3\n1", ":1: the agent count 2.5 is not a whole number"),
    ("dckp", "1 3\n", "1 5\n", ":5: the item number 5 is not from 1 to 4"),
    ("dckp", "1 3\n", "0 3\n", ":5: the item number 0 is not from 1 to 4"),
    ("dckp", "1 3\n", "3 3\n", ":5: item 3 is in conflict with itself"),
    ("ampl", "0\t2\n;\n", "0\t2\n", ':12: the file does not end with ";"'),
    ("ampl", "0\t2\n;", "0\n;", ":12: row 2 of the items in conflict has 1 number"),
    ("ampl", "p w", "w p", ':3: expected "param V p w"'),
    ("ampl", " 2\t4", " 3\t4", ":6: expected the item number 2"),
    ("ampl", ":= 4", ":= 5", ":7: instance 1 ends after 12 of its 15"),
    ("mdmkp", "0 0 1\n1 1", "0 0 1\n1 1,5", ':8: the demand "1,5" is not a number'),
    ("qkp", "\n0\n6", "\n1\n6", ":8: expected 0, which stands for <="),
    ("qkp", "12 0", "12 x", ':5: the pair value "x" is not a number'),
    ("qkp", "4 2 2 2", "4 2 2", ":10: instance 1 ends after 3 of its 4 weights"),
    ("solved", "12 0", "12", ":5: row 2 of the pair values has 1 number, not 2"),
    ("solved", "0 1 -3", "1 -3", ":4: row 1 of the pair values has 2 numbers, not 3"),
    ("sukp", "1 0 0 1", "1 0 0 2", ":12: the relation 2 is not from 0 to 1"),
    ("sukp", "5 4 7", "5 4", ":4: instance 1 ends after 2 of its 3 values"),
]


@pytest.mark.parametrize("name, good, bad, message", FAULTS)
def test_a_fault_is_reported_with_its_line(name, good, bad, message):
    layout, text, *_ = SAMPLES[name]
    assert text.count(good) == 1
    refused(text.replace(good, bad), message, options=("--format", layout))


@pytest.mark.parametrize("name", ["sized", "multiple", "ampl", "sukp"])
def test_a_short_file_is_known_by_its_opening(name):
    layout, text, *_ = SAMPLES[name]
    refused("".join(text.splitlines(True)[:-1]), f"(read as --format {layout})")


@pytest.mark.parametrize("layout", sorted({layout for layout, *_ in SAMPLES.values()}))
def test_a_header_may_not_promise_more_than_the_file_holds(layout):
    headers = {"sukp": "m={0} n={0} knapsack size=1", "qkp": "name\n{0}"}
    header = headers.get(layout, "{0} {0} {0}")
    refused(header.format(2_000_000_000) + "\n1 2\n", "ends after", options=("--format", layout))


def test_knapsacks_times_items_is_limited():
    refused("20000\n20000\n" + "9\n" * 20000 + "1 1\n" * 20000, "over the limit")
