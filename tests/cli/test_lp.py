"""Reading the LP format, and the scaling that it shares with MPS and JSON format 2."""

import gzip
from decimal import Decimal

import pytest
from models import MODEL
from program import assert_refused, model_of, run, solve

CLEAN = """Maximize
 gain: 3 a + 2.5 b - c + 4
Subject To
 room: 2 a + b <= 7
 pair: b - c >= -1
Bounds
 -2 <= b <= 5
 c <= 9
General
 b c
Binary
 a
End
"""


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


def lp(rules, bounds="", integers="x y", objective="x + y"):
    return f"min\n {objective}\nst\n{rules}\nbounds\n{bounds}\ngen\n {integers}\nend\n"


def rule_of(text, *options):
    model, warnings = model_of(lp(text, "x <= 9\ny <= 9"), *options)
    (rule,) = model["constraints"]
    return (rule.get("lower"), rule["weights"], rule.get("upper")), warnings


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n ", "\n"),
        (" ", "\t"),
        ("\n", " \\ a comment: x <= 1\n\n"),
        ("Maximize\n", "\\* a title *\\\nMAX "),
        ("Maximize\n gain:", "maximise:\n"),
        ("Subject To\n", "s.t. "),
        ("Subject To", "such  that:"),
        (" pair:", "Lazy Constraints\n pair:"),
        (" pair:", "Lazy Constraints 2\n pair:"),
        ("7\n pair:", "7 pair :"),
        ("General\n", "Integers "),
        ("End", "semi\nend"),
        ("3 a + 2.5 b - c + 4", "+3a+25e-1b-1c+1+3"),
        ("3 a + 2.5 b - c + 4", "4 + 3 * a + 2.5\n b + -\n c"),
        (" room: 2 a + b <= 7", "room:\n+2 a\n+1 b\n=< +7"),
        ("2 a + b <= 7", "1.5 a + b + 0 c + .5 a - 3 < 4"),
        ("2 a + b <= 7", "7 >= b + 2 a"),
        ("2 a + b <= 7", "-1e30 <= 2 a + b <= 7.0000000000000000000000000000000000000000"),
        (">= -1", "=> - 1"),
        ("-2 <= b <= 5", "b free\n b >= -2.5\n 5.9 >= b"),
        ("c <= 9", "-Infinity <= c <= +INF\n 9>=c>=0"),
        ("c <= 9", "c <= 9\n -4 <= a <= 4"),
        (" b c\n", " a b\n c\n"),
    ],
)
def test_spellings_of_one_model(old, new):
    assert model_of(changed(old, new)) == (MODEL, "")


@pytest.mark.parametrize(
    "name",
    [
        "x[0,1]",
        "x[São-Paulo,1:2]",
        "x_(1,_'a')",
        "x#1;2",
        "1st",
        "New-York",
        "e1",
        "bin",
        "end",
        "inflow",
    ],
)
@pytest.mark.parametrize("indent", ["", " "])
def test_names_that_solvers_write(name, indent):
    lines = (f"gain: 2 y + {name}", "Subject To", f"room: {name} + y\n + 3 {name} <= 4")
    text = "\n".join(("Maximize", *lines, "Binaries", indent + name, indent + "y", "End"))
    model, _ = model_of(text)
    assert (model["names"], model["constraints"][0]["weights"]) == (["y", name], [1, 4])


def test_an_unnamed_rule_goes_by_its_text_or_its_line():
    model, _ = model_of(
        lp(" x + y <= 3 \\ why\n x\n - y >= 1\n my rule: x >= 1\n" + "x + " * 20 + "y <= 50")
    )
    names = [rule["name"] for rule in model["constraints"]]
    assert names == ["x + y <= 3", "line 5", "my rule", "line 8"]


def test_a_knapsack_has_the_hash_and_the_methods_of_its_table(tmp_path):
    text = "max\n 10 a + 7.5 b + 8 c\nst\n mass: 5 a + 4 c <= 8.25\nbounds\n{}\ngen\n a b c\nend\n"
    for most, table in ((1, "10,5\n7.5,0\n8,4"), (3, "10,5,3\n7.5,0,3\n8,4,3")):
        bounds = "".join(f" {name} <= {most}\n" for name in "abc")
        (tmp_path / "a").write_bytes(gzip.compress(text.format(bounds).encode()))
        result = solve(tmp_path / "a", "--method", "classic")
        table = "value,weight" + ",quantity" * (most > 1) + "\n" + table
        same = solve("-", "--capacity", 8.25, stdin=table.encode())
        assert result["instance"]["hash"] == same["instance"]["hash"]
        assert (result["value"], result["instance"]["format"]) == (same["value"], "lp")
        assert result["counts"] == ([1, 1] if most == 1 else [3, 2])


def test_capacity_replaces_an_upper_limit():
    assert model_of(CLEAN, "--capacity", "room=2.5")[0]["constraints"][0]["upper"] == 2.5
    assert_refused(run("solve", "-", "--capacity", "pair=2", stdin=CLEAN.encode()), "lower limit")
    assert_refused(run("solve", "-", "--capacity", "2", stdin=CLEAN.encode()), "2 constraints")


@pytest.mark.parametrize(
    ("rules", "bounds"),
    [
        ("z - 2 x - y = 3", ""),
        ("0.5 z - 1.5 x = 2.5", ""),
        ("z + 3 w - y = 0\n w - x = 0", ""),
        ("z <= 5", "z = 2"),
        ("2 z + w - 4 x = 1", "w = 3"),
    ],
)
def test_a_continuous_variable_that_must_be_whole_is_taken(rules, bounds):
    assert "z" in model_of(lp(rules, bounds + "\nx <= 5\ny <= 5"))[0]["names"]


@pytest.mark.parametrize(
    ("rules", "bounds"),
    [
        ("z - x <= 3", ""),
        ("2 z - x = 0", ""),
        ("z - x = 0.5", ""),
        ("z + w - x = 0\n z - w - y = 0", ""),
        ("z <= 5", "z = 2.5"),
        ("z <= 5", "0.5 <= z <= 1.5"),
        ("2 z + w - 4 x = 1", "w = 2"),
        ("0 z + x = 1", ""),
    ],
)
def test_any_other_is_refused_by_name(rules, bounds):
    text = lp(rules, bounds + "\nx <= 5\ny <= 5")
    assert_refused(run("solve", "-", stdin=text.encode()), ":4:", '"z" is continuous')


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ("+ 4", "+ 4 a * b", ":2:", "write quadratic terms as"),
        ("+ 4", "+ [ a ^ 2 ]", ":3:", "/ 2 after ]"),
        ("+ 4", "+ [ a ^ 2 ] / 4", ":2:", "2 after ] /"),
        ("+ 4", "+ [ a ^ 3 ] / 2", ":2:", "the power 2"),
        ("+ 4", "+ [ a * b * a ] / 2", ":2:", "+, - or ]"),
        ("+ 4", "+ [ 2 a ] / 2", ":2:", "* or ^"),
        ("2 a + b", "[ 2 a * b ]", ":4:", "quadratic terms in a rule"),
        ("2 a + b", "2 a * b", ":4:", "quadratic"),
        ("2 a + b", "a = 1 -> b", ":4:", "indicator"),
        ("End", "SOS\n s: S1:: b:1 c:2\nEnd", ":14:", "SOS"),
        ("End", "Semi-Continuous\n c\nEnd", ":14:", "semi-continuous"),
        ("End", "General Constraints\n g: c = MAX ( a , b )\nEnd", ":14:", "general constraints"),
        ("Maximize", "Maximize multi-objectives", ":1:", "several objectives"),
        ("End", "Minimize\n a\nEnd", ":13:", "one objective"),
        ("Subject To\n", "", ":3:", "Subject To"),
        ("General", "Genral", ":9:", '"Genral" is no section'),
        ("2.5 b", "2,5 b", ":2:", '",5"'),
        ("<= 7", "<= 7,5", ":4:", "a point for decimals"),
        ("<= 7", "<= 7 c", ":4:", "the end of the rule"),
        ("<= 7", "<= c", ":4:", "variables on the left"),
        (" <= 7", "", ":5:", "<=, >= or ="),
        ("2 a + b", "2 a b", ":4:", 'found "b"'),
        ("2 a + b", "9 >= 2 a + b", ":4:", "<= twice"),
        ("<= 7", "= 1e30", ":4:", "infinite"),
        ("2 a", "2e19 a", ":4:", "2e19 passes 64 bits"),
        ("2 a", "9e18 a + 9e18 a", ":4:", "add up past 64 bits"),
        ("-2 <= b", "2e19 <= b", ":7:", "passes 64 bits"),
        (" b c\n", " b, c\n", ":10:", "only blanks"),
        (" b c\n", " b c 17\n", ":10:", '"17" cannot be the name'),
        ("room", "r" * 1025, ":4:", "limit of 1024"),
        ("Maximize", "My model\nMaximize", ":1:", 'Maximize or Minimize, but found "My"'),
        ("End", "End\n c >= 1", ":14:", "after End"),
        (CLEAN[CLEAN.index("Bounds") :], "", ":5:", "the file ends"),
        ("+ 4\n", "+ 4 + d\nGeneral\n d\n", ": ", '"d" has no upper bound'),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_place_and_the_cause(old, new, place, cause):
    done = run("solve", "-", stdin=changed(old, new).encode())
    assert_refused(done, "standard input" + place, cause)


@pytest.mark.parametrize(
    ("rule", "bound"),
    [
        ("- Rgc1 = 1", "0 <= Rgc1 <= 3.2"),
        ("+ Rgc1 = 4.2", "Rgc1 <= 3.2"),
        ("- ~r_1 = 4.2", "-3.2 <= ~r_1 <= 0"),
    ],
)
def test_a_solvers_variable_for_a_range_gives_two_limits(rule, bound):
    (read,) = model_of(lp(f"1.5 x + y {rule}", bound))[0]["constraints"]
    assert (read["lower"], read["weights"], read["upper"]) == (1, [1.5, 1], Decimal("4.2"))
    used = lp(f"1.5 x + y {rule}", bound, objective="x " + rule.split("=")[0])
    assert_refused(run("solve", "-", stdin=used.encode()), "is continuous")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_the_encoding_that_cplex_declares(encoding):
    text = "\\ENCODING=ISO-8859-1\nMaximize\n café\nst\n café <= 1\nBinary\n café\nEnd\n"
    assert solve("-", stdin=text.encode(encoding))["names"] == ["café"]


def test_what_may_be_a_slip_is_read_with_a_warning():
    assert "not End" in model_of(changed("End\n", ""))[1]
    assert (
        ':12: "Genral" is declared, but used nowhere' in model_of(changed(" a\n", " a Genral\n"))[1]
    )


def test_a_table_may_have_a_title_like_an_objective():
    table = b"Maximum profit\nname,value,weight\nbin,3,1\nend,4,2\n"
    assert solve("-", "--capacity", 2, stdin=table)["value"] == 4


def test_a_long_limit_moves_inward_and_changes_no_solution():
    most = Decimal("2." + "9" * 17)
    assert rule_of("x + y <= 2." + "9" * 30) == ((None, [1, 1], most), "")
    assert rule_of("x + y >= -2." + "9" * 30) == ((-most, [1, 1], None), "")
    assert rule_of("1e17 x + y >= 0.001") == ((1, [10**17, 1], None), "")


def test_a_coefficient_changes_only_with_a_warning_or_when_asked():
    rule, warnings = rule_of("x - 0.12345678901234567890123 y = 1")
    assert rule == (1, [1, Decimal("-0.12345678901234568")], 1)
    assert ":4: 0.12345678901234567890123 has too many digits" in warnings
    rule, warnings = rule_of("x - 0.30000000000000004 y = 1")
    assert (rule[1], "float noise" in warnings) == ([1, Decimal("-0.3")], True)
    assert rule_of("x - 0.26 y >= 1.04", "--decimals", 1) == ((1, [1, Decimal("-0.3")], None), "")
    rule, warnings = rule_of("0.333333333333 x >= 1")
    assert (rule[1], "no tolerance" in warnings) == ([Decimal("0.333333333333")], True)


def test_digits_are_kept_as_far_as_the_rules_bound_the_counts():
    for bounds in ("", "x <= 1e15\ny <= 2147483647"):
        model, warnings = model_of(lp("0.123456789012 x - y >= 1\nx + y <= 1000", bounds))
        assert (model["constraints"][0]["weights"][0], warnings) == (Decimal("0.123456789012"), "")
    _, warnings = model_of(lp("0.123456789012 x - y = 1\nx + y <= 1e9"))
    assert "rounding the weights to 9 places" in warnings


def test_warnings_about_rounding_are_few():
    assert model_of(lp("0.30000000000000004 x + y <= 4\n" * 500))[1].count("\n") == 6
