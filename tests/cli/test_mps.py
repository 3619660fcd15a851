"""Reading the MPS format, fixed and free."""

import pytest
from models import MODEL
from program import assert_refused, model_of, run

CLEAN = """NAME          SAMPLE
OBJSENSE
    MAX
ROWS
 N  gain
 L  room
 G  pair
COLUMNS
    M1        'MARKER'                 'INTORG'
    a         gain                 3   room                 2
    b         gain               2.5   room                 1
    b         pair                 1
    c         gain                -1   pair                -1
    M2        'MARKER'                 'INTEND'
RHS
    rhs       room                 7   pair                -1
    rhs       gain                -4
BOUNDS
 LO bnd       b                   -2
 UP bnd       b                    5
 UP bnd       c                    9
ENDATA
"""
SENSE = "NAME          SAMPLE\nOBJSENSE\n    MAX\n"
BOUND_OF_C = " UP bnd       c                    9\n"


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.lower(),
        changed("\n", "\r\n* a comment\r\n \r\n"),
        changed(" ", "\t"),
        "\n".join(" ".join(line.split()) for line in CLEAN.splitlines()),
        "\n".join("  " + line for line in CLEAN.splitlines()),
        changed(SENSE, "NAME my model\nOBJSENSE MAXIMIZE\n"),
        changed(SENSE, "OBJSENSE\nMAX\nNAME\n"),
        changed(SENSE, "*SENSE:Maximize\nNAME\n"),
        changed(" G  pair", "LAZYCONS 2\n G  pair"),
        changed("rhs ", "    ").replace("bnd", "   "),
        changed("pair                 1", "pair   1.000000e+00  $ a comment"),
        changed("    b         pair                 1", "    b  pair    1   $      5"),
        changed(
            "    b         gain               2.5   room                 1",
            "    b  gain    2.5   room    1",
        ),
        changed("ENDATA", " BV a 1\nSOS\nENDATA"),
    ],
    ids=range(15),
)
def test_spellings_of_one_model(text):
    assert model_of(text) == (MODEL, "")


def test_names_with_blanks_in_the_fixed_format():
    text = changed(" b    ", " b 1 x").replace("room ", "my rm").replace("L  room", "L  my rm")
    model, _ = model_of(text.replace("bnd  ", "set 1").replace("M1  ", "M 1 "))
    room = {**MODEL["constraints"][0], "name": "my rm"}
    expected = {"names": ["a", "b 1 x", "c"], "constraints": [room, MODEL["constraints"][1]]}
    assert model == {**MODEL, **expected}


def test_the_sense_is_a_minimum_unless_it_is_given():
    assert model_of(changed(SENSE, "")) == ({**MODEL, "sense": "minimize"}, "")


@pytest.mark.parametrize(
    ("kind", "size", "limits"),
    [
        ("L", "2.5", (4.5, 7)),
        ("L", "-2", (5, 7)),
        ("G", "-2", (7, 9)),
        ("E", "2", (7, 9)),
        ("E", "-2", (5, 7)),
        ("E", "0", (7, 7)),
        ("L", "1e30", (None, 7)),
    ],
)
def test_ranges(kind, size, limits):
    text = changed(" L  room", f" {kind}  room").replace(
        "BOUNDS", f"RANGES\n r room {size}\nBOUNDS"
    )
    rule = model_of(text)[0]["constraints"][0]
    assert (rule.get("lower"), rule.get("upper")) == limits


@pytest.mark.parametrize(
    ("lines", "bounds"),
    [
        ((), (0, 1)),
        (("LO bnd c 2",), (2, None)),
        (("LI bnd c -1.5", "UI bnd c 3.5"), (-1, 3)),
        (("FX bnd c -3",), (-3, -3)),
        (("PL bnd c",), (0, None)),
        (("UP bnd c 1e30",), (0, None)),
        (("FR bnd c",), (None, None)),
        (("MI bnd c", "UP bnd c 4"), (None, 4)),
        (("BV bnd c",), (0, 1)),
        (("UP bnd c -2",), (None, -2)),
        (("UP bnd c -2", "LO bnd c 0"), (0, -2)),
    ],
)
def test_bounds_of_an_integer(lines, bounds):
    text = changed(BOUND_OF_C, "".join(f" {line}\n" for line in lines)).replace(" G  ", " E  ")
    model, warnings = model_of(text)
    assert (model["lower"][2], model["upper"][2]) == bounds
    assert ("negative upper bound" in warnings) == (bounds == (None, -2))


def test_bounds_can_make_an_integer():
    unmarked = "".join(line for line in CLEAN.splitlines(True) if "MARKER" not in line)
    assert_refused(run("solve", "-", stdin=unmarked.encode()), ":9:", '"a" is continuous (as are 2')
    typed = unmarked.replace(" UP ", " UI ").replace("ENDATA", " BV bnd a\nENDATA")
    assert model_of(typed) == (MODEL, "")


def test_what_solvers_leave_out_is_left_out_with_a_warning():
    second = changed(" L  room", " N  other\n L  room").replace(
        "    b         pair", " b other 8 pair"
    )
    model, warnings = model_of(second)
    assert (model, '"other"' in warnings) == (MODEL, True)
    assert model_of(second.replace("ROWS", "OBJNAME\n other\nROWS"))[0]["values"] == [0, 8, 0]
    model, warnings = model_of(changed("BOUNDS", " later room 1\nBOUNDS"))
    assert (model, '"later" is left out' in warnings) == (MODEL, True)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("NAME ", "My model\nNAME ", 1, 'expected ROWS, but found "My model"'),
        ("MAX", "MOST", 3, "MAX or MIN"),
        (" N  gain", " N  gain 1 1 0 0", 5, "several objectives"),
        (" G  pair", " X  pair", 7, "N, L, G or E"),
        (" G  pair", " G  room", 7, "two rows"),
        ("'INTORG'", "'SOSORG'", 9, "SOS"),
        ("2.5", "2,5", 11, "decimals with a point"),
        ("2.5", "inf", 11, "not a number"),
        ("b         pair", "b         pear", 12, '"pear"'),
        ("b         pair", "b         room", 12, "a second number"),
        ("b         pair", "a         pair", 12, "keep its lines together"),
        ("pair                 1", "pair", 12, "a number each"),
        ("rhs       gain", "rhs       room", 17, "a second right-hand side"),
        ("BOUNDS", "LIMITS", 18, '"LIMITS" is unknown'),
        (" UP bnd       c", " UP bnd       d", 21, 'no column is named "d"'),
        (" UP bnd       c", " SC bnd       c", 21, "semi-continuous"),
        (" UP bnd       c", " XX bnd       c", 21, "a type such as UP"),
        ("ENDATA", "QCMATRIX c\n a a 2\nENDATA", 23, "quadratic"),
        ("ENDATA", "QUADOBJ\n a z 2\nENDATA", 23, "no column is named"),
        ("ENDATA", "INDICATORS\n IF room a 1\nENDATA", 23, "indicator"),
        ("ENDATA", "ENDATA\nNAME more\nQUADOBJ", 23, "nothing after ENDATA"),
        ("ENDATA\n", "", 21, "the file ends"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_line_and_the_cause(old, new, line, cause):
    done = run("solve", "-", stdin=changed(old, new).encode())
    assert_refused(done, f"standard input:{line}:", cause)
