import csv
import io
import json
from fractions import Fraction
from math import comb

import pytest
from program import DATA, PUBLIC, ROOT, assert_refused, read_table, run, run_json

MODELS = ROOT / "models"
SHARING = MODELS / "sharing_n20_p4.san"
DEADLOCKED = "third_party/client-server.san"


def assert_table_holds(rows, folder):
    for name in dict.fromkeys(row["file"] for row in rows):
        result = run_json("model", folder / name)
        for row in (row for row in rows if row["file"] == name):
            value = float(result["results"][row["result"]])
            assert value == pytest.approx(float(row["value"]), rel=1e-9, abs=0), row
            assert result["product_states"] == int(row["product_states"])
            assert result["reachable_states"] == int(row["reachable_states"])
        assert result["residual"] < 1e-12


def test_the_examples_give_their_known_results():
    assert_table_holds(read_table(DATA / "san/expected.tsv"), MODELS)


@pytest.mark.skipif(not (PUBLIC / "san").is_dir(), reason="no public models")
def test_the_public_models_give_their_known_results():
    rows = read_table(PUBLIC / "san/expected.tsv")
    assert_table_holds([row for row in rows if row["file"] != DEADLOCKED], PUBLIC / "san")
    # The table overlooks this model's third deadlock, where the server is idle. These values are
    # worked out from its eight states, and GTAexpress prints the same.
    result = run_json("model", PUBLIC / "san" / DEADLOCKED)
    assert (result["reachable_states"], result["deadlocks"]) == (8, 3)
    for name, share in (("Client_requesting", 35), ("Client_idle", 6), ("Server_idle", 5)):
        assert float(result["results"][name]) == pytest.approx(share / 41, rel=1e-12)


def mean_in_use(clients, resources, release=9):
    weights = [comb(clients, k) * Fraction(6, release) ** k for k in range(resources + 1)]
    return pytest.approx(float(sum(k * w for k, w in enumerate(weights)) / sum(weights)), rel=1e-11)


def test_the_text_has_results_counts_and_the_residual():
    done = run("model", MODELS / "onoff_n20_k50.san")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert {"sources_on 8.57142857143", "reachable states 53477376", "solved states 1071"} < {
        *lines
    }
    assert any(line.startswith("residual ") for line in lines) and done.stderr == ""


@pytest.mark.parametrize("domain", ["N=[1..7]", "N = 0..6"])
def test_set_overrides_identifiers_and_domains(domain):
    settings = ("--set", domain, "--set", "P=3", "--set", "mu=2 * lambda")
    result = run_json("model", SHARING, *settings, "--no-lumping")
    assert float(result["results"]["mean"]) == mean_in_use(7, 3, 12)
    assert result["solved_states"] == result["reachable_states"] == 64


def test_a_sweep_has_a_row_for_each_combination(tmp_path):
    sweep = ("--sweep", "N=0..4,[0..9]", "--sweep", "P=1..2, +min(3, 4)")
    done = run("model", SHARING, *sweep, "--output", tmp_path / "table.csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [row["P"] for row in rows] == ["1", "2", "'+min(3, 4)"] * 2
    means = [mean_in_use(clients, resources) for clients in (5, 10) for resources in (1, 2, 3)]
    assert [float(row["mean"]) for row in rows] == means
    assert (tmp_path / "table.csv").read_text() == done.stdout
    points = run_json("model", SHARING, *sweep)["sweep"]
    assert [float(point["results"]["mean"]) for point in points] == means


def test_a_point_that_fails_leaves_an_empty_row():
    done = run("model", SHARING, "--sweep", "mu=9,-1,3")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [(row["mu"], bool(row["mean"])) for row in rows] == [("9", 1), ("-1", 0), ("3", 1)]
    assert done.returncode == 2 and "with mu=-1: " in done.stderr and "negative" in done.stderr


def test_every_point_that_fails_is_named_and_the_json_stays_whole():
    done = run("model", SHARING, "--sweep", "mu=-1,9,-2", "--json", "--quiet")
    points = json.loads(done.stdout)["sweep"]
    assert [point["results"] is None for point in points] == [True, False, True]
    assert [line.split(": ")[2] for line in done.stderr.splitlines()] == [
        "with mu=-1",
        "with mu=-2",
    ]
    assert done.returncode == 2


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (("--set", "Q=1"), "no identifier or domain"),
        (("--set", "P"), "NAME=VALUE"),
        (("--set", "P=1 2"), "in P=1 2: expected nothing more"),
        (("--set", "P=0..3"), "not a domain"),
        (("--set", "N=8"), "8 members are [0..7]"),
        (("--set", "P=1", "--sweep", "P=1,2"), "twice"),
        (("--sweep", "P=1,,2"), "empty value"),
        (("--sweep", "P=1,x"), "undeclared"),
        (("--sweep", "P=1..999999999999"), "limit of 100000 rows"),
        (("--tolerance", "0"), "--tolerance"),
        (("--method", "direct", "--storage", "descriptor"), "never forms"),
        (("--no-lumping", "--memory-limit", "100K"), "6196 states"),
    ],
)
def test_bad_options_are_refused(options, phrase):
    assert_refused(run("model", SHARING, *options), phrase)


def test_the_model_is_never_overwritten(tmp_path):
    path = tmp_path / "m.san"
    path.write_bytes(SHARING.read_bytes())
    assert_refused(run("model", path, "--output", path), "overwrite")


def test_no_result_is_printed_without_convergence():
    done = run("model", MODELS / "queues.san", "--method", "power", "--max-iterations", 3, "--json")
    assert_refused(done, "did not converge", "residual", status=1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    text = ("// três\n" + SHARING.read_text()).replace("\n", "\r\n")
    result = run_json("model", "-", stdin=text.encode(encoding))
    assert float(result["results"]["mean"]) == mean_in_use(20, 4)
    broken = text.replace("(idle)  ", "(idel)  ").encode(encoding)
    line = text[: text.index("(idle)  ")].count("\n") + 1
    assert_refused(run("model", "-", stdin=broken), f"standard input:{line}:20:", "'idel'")


def test_a_file_in_a_code_page_needs_its_encoding():
    text = ("// três\n" + SHARING.read_text()).encode("windows-1252")
    assert_refused(run("model", "-", stdin=text), "standard input:1:", "--encoding windows-1252")
    result = run_json("model", "-", "--encoding", "windows-1252", stdin=text)
    assert float(result["results"]["mean"]) == mean_in_use(20, 4)


def test_deadlocks_and_undefined_results_are_reported():
    text = b"""events loc e 1 partial reachability = st A == a; network n (continuous)
        aut A stt a to (b) e to (c) e stt b stt c results r = 1 / (st A - 1); s = 1 / st A;"""
    done = run("model", "-", stdin=text)
    for phrase in ("2 deadlocks", "2 closed classes", "'r' is infinite", "add up to 2"):
        assert phrase in done.stderr
    result = run_json("model", "-", stdin=text)
    assert result["results"] == {"r": None, "s": 0.75}
    assert (result["closed_classes"], result["deadlocks"]) == (2, 2)


@pytest.mark.parametrize("options", [(), ("--no-lumping",)])
def test_lumping_does_not_round_rewards_differently(options):
    text = b"""events loc e 1 reachability = 1; network n (continuous)
        aut A[0..9] stt x (0) to (y) e stt y (0.1) to (x) e
        results full = sum_rw [A[0]..A[9]] >= 1; product = prod_rw [A[0]..A[9]] y;"""
    results = run_json("model", "-", *options, stdin=text)["results"]
    assert float(results["full"]) == pytest.approx(2**-10, rel=1e-9)
    assert float(results["product"]) == pytest.approx(0.55**10, rel=1e-9)


def test_too_many_moves_are_refused_before_they_are_followed():
    text = b"""events syn e 1 partial reachability = nb x == 19; network n (continuous)
        aut A[1..19] stt x to (x) e(0.5) to (y) e(0.5) stt y to (x) e(0.5) to (y) e(0.5) results"""
    assert_refused(run("model", "-", "--no-lumping", stdin=text), "524288 states", "1e11")
