"""The JSON instance, gzip, the limits on files, and mochila convert."""

import gzip
import zlib
from decimal import Decimal

import pytest
from program import DATA, MATRIX, ROOT, SMALL, assert_refused, run, solve

PROJECTS = (ROOT / "instances/projects.csv", "--capacity", "cost=200000,staff=12")
JSON = """{"format": 1, "names": ["a", "\\u00e9\\ud83c\\udf92", "c"],
 "values": [9007199254740993, 7, 2.5e0],
 "constraints": [{"name": "mass", "capacity": 0.3,
                  "weights": [0.1,0.2,0.1]}]}
"""


def test_json_is_read_exactly():
    result = solve("-", stdin=JSON.encode())
    assert (result["value"], result["names"]) == (9007199254741000, ["a", "é🎒"])
    assert solve("-", "--capacity", "mass=0.2", stdin=JSON.encode())["items"] == [1, 3]
    assert_refused(run("solve", "-", "--capacity", "x=1", stdin=JSON.encode()), '"x"')


def test_the_stored_json_instance_opens():
    result = solve(DATA / "stored/instance-format-1.json")
    assert result["instance"]["hash"] == solve(*PROJECTS)["instance"]["hash"]


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ('"format": 1', '"format": 3', ":1:", "format 3 is unknown"),
        ('"names"', '"quantity"', ":1:", '"quantity" is not'),
        ('"names"', '"format"', ":1:", "repeated"),
        (" 7,", " NaN,", ":2:", "expected a number"),
        (" 7,", ' "7",', ":2:", "expected a number"),
        (" 7,", " 99999999999999999999,", ":2:", "passes 64 bits"),
        (" 7,", " " + "[" * 10**5, ":2:", "expected a number"),
        (" 7,", "", ": ", "2 values, but 3 names"),
        ("0.2,", "", ": ", "2 weights in constraint 1"),
        ("0.2", "-0.2", ":4:", "negative"),
        ('"capacity": 0.3,', "", ":4:", '"capacity" is missing'),
        ("]}]}\n", "", ":4:", "the file ends"),
        ('"weights": [0.1,0.2,0.1]}]}\n', '"weights"// to the end', ":4:", "expected a colon"),
        ('"weights": [0.1,0.2,0.1]}]}\n', '"weights\\', ":4:", "no closing quote"),
        ("]}]}", "]}]} 1", ":4:", "the end of the file"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_names_the_place_and_the_cause(old, new, place, cause):
    done = run("solve", "-", stdin=JSON.replace(old, new).encode())
    assert_refused(done, "standard input" + place, cause)


@pytest.mark.parametrize("name", ["a.txt", "a.json", "a.CSV", "a.json.gz", "a.lp", "a.mps.gz"])
@pytest.mark.parametrize("source", [(SMALL,), (MATRIX,), PROJECTS], ids=["one", "ten", "table"])
def test_a_converted_file_is_the_same_problem(source, name, tmp_path):
    done = run("convert", source[0], tmp_path / name, *source[1:])
    told = ("--capacity", done.stderr.split()[-1]) if name == "a.CSV" else ()
    search = ("--method", "tabu", "--iterations", 2)
    before, after = solve(*source, *search), solve(tmp_path / name, *told, *search)
    assert after["value"] == before["value"]
    if "bundles" not in done.stderr:
        assert after["instance"]["hash"] == before["instance"]["hash"]
        if "names" in before or name[2:] not in ("lp", "mps.gz"):
            assert after.get("names") == before.get("names")
    assert (tmp_path / name).read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")


def test_items_named_like_totals_survive_a_table(tmp_path):
    done = run("convert", "-", tmp_path / "a.csv", stdin=JSON.replace('"c"', '"Total"').encode())
    told = done.stderr.split("solve it with")[1].split()
    assert solve(tmp_path / "a.csv", *told)["instance"]["items"] == 3


def test_lp_format():
    text = b'name,value,weight,qty\n"a\nEnd",1.5,2,3\nb,-1,0,1\nc,4,1,0\n'
    assert run("convert", "-", "--to", "lp", "--capacity", 5, stdin=text).stdout == (
        "\\ Written by mochila, with names in format 1\n"
        "\\ c1: weight\n\\ x1: a%0AEnd\n\\ x2: b\n\\ x3: c\n"
        "Maximize\n value: + 1.5 x1 - 1 x2 + 4 x3\n"
        "Subject To\n c1: + 2 x1 + 1 x3 <= 5\n"
        "Bounds\n 0 <= x1 <= 3\n 0 <= x2 <= 1\n 0 <= x3 <= 0\nGeneral\n x1 x2 x3\nEnd\n"
    )
    assert "\nBinary\n x1 x2" in run("convert", SMALL, "--to", "lp").stdout


def test_lp_warns_of_coefficients_that_solvers_mishandle():
    def warnings(text):
        return run("convert", "-", "--to", "lp", stdin=text.encode()).stderr

    assert warnings("3 1\n999999999999999 0\n1 0.000000002\n-1 1\n") == ""
    told = warnings("2 1\n1 1\n-2e15 0.0000000005\n")
    assert "x2 has the coefficient -2000000000000000 in the objective" in told
    assert "x2 has the coefficient 0.0000000005 in c1" in told


def test_an_output_is_neither_guessed_nor_the_input(tmp_path):
    assert_refused(run("convert", SMALL), "--to")
    assert_refused(run("solve", SMALL, "--output", tmp_path / "a.xlsx"), ".json, .csv or .html")
    assert_refused(run("convert", SMALL, SMALL, "--to", "csv"), "overwrite")


def test_pisingers_file_after_a_spreadsheet():
    text = 'knapPI;;;\n"n 2";;;\nc 5;;;\nz 7;;;\ntime 0,00;;;\n1;7;4;1\n2;6;3;0\n-----;;;\n;;;\n'
    assert solve("-", stdin=text.encode())["value"] == Decimal(7)


PACKED = gzip.compress(SMALL.read_bytes())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PACKED[:-9], "cut short"),
        (PACKED[:-8] + b"\1\2\3\4" + PACKED[-4:], "damaged"),
        (gzip.compress(PACKED), "compressed twice"),
        (b"PK\3\4\0\0", "damaged or cut short"),
        (b"value,weight\n1,\x81\n", "--encoding"),
        (b"\xef\xbb\xbf\xf4\xbb\x96\x93", "not UTF-8"),
    ],
    ids=range(6),
)
def test_files_that_are_no_text(data, cause):
    assert_refused(run("solve", "-", stdin=data), "standard input", cause)


def test_limits_on_size(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(5 << 30)
    assert_refused(run("solve", tmp_path / "huge"), "limit of 4 GiB")
    packer = zlib.compressobj(wbits=31)
    (tmp_path / "bomb").write_bytes((packer.compress(b" " * 2**23) + packer.flush()) * 2000)
    assert_refused(run("solve", tmp_path / "bomb"), "200 times its size")
    assert_refused(run("verify", SMALL, "-", stdin=b"[" * 10**5), "nesting too deep")
