from decimal import Decimal

import pytest
from program import DATA, SMALL, assert_refused, classic, parse, read_table, run, solve

CLEAN = "3 1.5\n10.25 1\n7 0.5\n9 0.75\n"


@pytest.mark.parametrize("row", read_table(DATA / "corners/expected.tsv"), ids=lambda r: r["file"])
def test_corner(row):
    arguments = (DATA / "corners" / row["file"], *row["args"].split())
    if row["expected"] == "ERROR":
        assert_refused(run("solve", *arguments), row["file"] + ":")
    else:
        assert solve(*arguments)["value"] == Decimal(row["expected"])
        assert classic(*arguments)["value"] == Decimal(row["expected"])


@pytest.mark.parametrize("row", read_table(DATA / "reported/expected.tsv"), ids=lambda r: r["file"])
def test_reported(row):
    arguments = (DATA / "reported" / row["file"], *row["args"].split())
    if row["expected"] == "ERROR":
        assert_refused(run("solve", *arguments), row["refusal"])
    else:
        assert solve(*arguments)["value"] == Decimal(row["expected"])


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.replace(" ", "\u00a0").encode(),
        ("\n \n" + CLEAN.replace(" ", " \t").replace("\n", " \n\n") + "\x1a").encode(),
        (CLEAN + "1 1 0 \r\n").encode(),
        b"3.0 15e-1\n+1.025E1 1.000\n007 .5\n9. 75e-2",
    ],
)
def test_the_same_file_saved_another_way(saved):
    clean, result = solve("-", stdin=CLEAN.encode()), solve("-", stdin=saved)
    assert (result["value"], result["items"]) == (Decimal("17.25"), [1, 2])
    assert result["instance"]["hash"] == clean["instance"]["hash"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("2 10\n5 3\n7 4kg\n", 3, '"4kg" is not a number'),
        ("2 10\r\n\r\n5 3\r\n7 -4\r\n", 4, "negative"),
        ("2 10\r5 3\r7,5 4\r", 3, "with a point"),
        ("2 -1\n5 3\n7 4\n", 1, "capacity -1 is negative"),
        ("2.5 10\n5 3\n7 4\n", 1, "not a whole number"),
        ("1999999999 10\n5 3\n", 2, "ends after 1 of the 1999999999"),
        ("3 10\n5 3\n7\n4 6 2\n", 3, "item 2 of 3"),
        ("2 10\n5 3\n7 4\n6 2\n", 4, "more lines than the 2 items"),
        ("3 10\n5 3\n7 4\n6 2\n1 0\n", 5, "more lines"),
        ("2 10\n5e18 3\n5e18 4\n", 3, "values add up past 64 bits"),
        ("2 9e18\n1 5e18\n1 5e18\n", 3, "weights add up past 64 bits"),
        ("1 10\n1e19 3\n", 2, "passes 64 bits"),
        ("2 10\n1e15 3\n0.0000001 4\n", 2, "--decimals"),
        ("1 10\n5 \0\n", 2, "not a text file"),
        ("1 10\n5 \x1b[2J\n", 2, '"?[2J"'),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(text, line, cause, tmp_path):
    path = tmp_path / "bad.txt"
    path.write_bytes(text.encode())
    assert_refused(run("solve", path), f"{path}:{line}:", cause)


def test_weights_that_can_never_fit_may_be_huge():
    assert solve("-", stdin=b"3 10\n5 9e18\n6 9e18\n1 1\n")["items"] == [3]


def test_too_many_digits_are_rounded_with_a_warning_and_recorded():
    done = run("solve", "-", "--json", stdin=b"2 1000\n1 0.33333333333333331\n2 999.6\n")
    result = parse(done.stdout)
    assert "standard input:2: 0.33333333333333331" in done.stderr
    assert result["instance"]["rounding"] == {"values": None, "weights": [15]}
    assert (result["value"], result["weight"]) == (3, [Decimal("999.933333333333333")])


@pytest.mark.parametrize(
    ("layout", "options"),
    [
        ("2 330\n5 {}\n4 {}\n", ()),
        ("1\n2 1 0\n5 4\n{} {}\n330\n", ()),
        ('{{"values": [5, 4], "constraints": [{{"capacity": 330, "weights": [{}, {}]}}]}}', ()),
        ("value,weight\n5,{}\n4,{}\n", ("--capacity", 330)),
    ],
)
def test_float_noise_is_dropped_in_every_format(layout, options):
    noisy, clean = (layout.format(*w).encode() for w in ((100 * 1.1, 200 * 1.1), (110, 220)))
    result = solve("-", *options, stdin=noisy)
    instance = result["instance"]
    assert (result["value"], result["weight"]) == (9, [330])
    assert (instance["float_noise"], instance["rounding"]) == (2, {"values": None, "weights": [0]})
    assert instance["hash"] == solve("-", *options, stdin=clean)["instance"]["hash"]
    exact = solve("-", *options, "--decimals", "exact", stdin=noisy)
    assert (exact["value"], exact["weight"]) == (5, [Decimal("110.00000000000001")])
    assert (exact["instance"]["float_noise"], exact["instance"]["rounding"]) == (0, None)


def test_float_noise_is_dropped_from_capacities_and_quantities():
    text = b"value;weight;qty\n1;0,10000000000000002;8,000000000000002\n"
    assert solve("-", "--capacity", 0.1 + 0.7, stdin=text)["counts"] == [8]
    assert (
        "3 numbers with float noise"
        in run("solve", "-", "--capacity", 0.1 + 0.7, stdin=text).stdout
    )
    assert_refused(run("solve", "-", "--capacity", 1, "--decimals", "exact", stdin=text), "whole")


def test_decimals_chooses_the_places():
    text = b"2 1\n1.26 0.54\n2 0.54\n"
    assert solve("-", stdin=text)["value"] == 2
    result = solve("-", "--decimals", 1, stdin=text)
    assert result["value"] == Decimal("3.3")
    assert result["instance"]["rounding"] == {"values": 1, "weights": [1]}


def test_capacity_replaces_the_files():
    result = solve("-", "--capacity", "1.749", stdin=CLEAN.encode())
    assert (result["value"], result["capacity"]) == (Decimal("17.25"), [Decimal("1.749")])


def test_any_file_name_gives_valid_json(tmp_path):
    path = tmp_path / 'caf\udce9 "é".txt'
    path.write_text(CLEAN)
    assert solve(path)["instance"]["file"].endswith('caf? "é".txt')


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "no command"),
        (("slove",), "unknown command"),
        (("solve",), "too few arguments"),
        (("solve", SMALL, SMALL), "unexpected"),
        (("solve", "missing.txt"), "missing.txt: cannot open"),
        (("solve", DATA), "cannot read"),
        (("solve", SMALL, "--fast"), "--fast"),
        (("solve", SMALL, "--iter", 5), "did you mean --iterations"),
        (("solve", SMALL, "--seed"), "--seed needs a value"),
        (("solve", SMALL, "--json=yes"), "takes no value"),
        (("solve", SMALL, "--class", 1), "not an option of mochila solve"),
        (("solve", SMALL, "--iterations", "1.5"), "--iterations needs a whole number"),
        (("solve", SMALL, "--iterations", "1e19"), "--iterations needs a whole number"),
        (("solve", SMALL, "--seed", -1), "--seed needs a whole number"),
        (("solve", SMALL, "--rcl", 0), "--rcl needs"),
        (("solve", SMALL, "--alpha", "1.01"), "from 0 to 1"),
        (("solve", SMALL, "--alpha", 0, "--rcl", 2), "give one of them"),
        (("solve", SMALL, "--time-limit", "nan"), "seconds"),
        (("solve", SMALL, "--memory-limit", "8 gigs"), "a size such as"),
        (("solve", SMALL, "--target", "high"), "--target needs a number"),
        (("solve", SMALL, "--backend", "gpu"), "auto, serial, threads, cuda"),
        (("solve", SMALL, "--backend", "serial", "--threads", 2), "one thread"),
        (("solve", SMALL, "--backend", "threads", "--blocks", 2), "for a GPU"),
        (("solve", SMALL, "--block-size", 1025), "from 1 to 1024"),
        (("solve", SMALL, "--capacity", "1,5"), "--capacity"),
        (("solve", SMALL, "--instance", 2), "holds one instance"),
        (("solve", SMALL, "--format", "xml"), "--format"),
        (("solve", SMALL, "--output", "/missing/a.json"), "cannot write"),
        (("solve", SMALL, "--output", "-"), "standard output"),
        (("solve", SMALL, "--output", SMALL), "overwrite the instance"),
    ],
)
def test_bad_usage(arguments, cause):
    assert_refused(run(*arguments), cause)


def test_help_lists_commands_and_their_options():
    assert "verify" in run("--help").stdout
    text = run("solve", "--help").stdout
    assert "--iterations N" in text and "--class" not in text
