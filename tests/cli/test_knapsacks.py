"""The table of --knapsacks."""

import pytest
from program import assert_refused, parse, run
from workbooks import workbook

LOADS = "name,value,weight,volume\nA,9,7,1\nB,8,6,3\nC,5,4.5,1\nD,4,3,4\nE,1,1,1\n"
TRUCKS = "name,weight,volume\nLorry,10.5,4\nVan,7,2.5\n"


@pytest.fixture
def attempt(tmp_path):
    def run_with(trucks, *options, loads=LOADS):
        path = tmp_path / "trucks.csv"
        path.write_bytes(trucks.encode() if isinstance(trucks, str) else trucks)
        return run("solve", "-", "--json", "--knapsacks", path, *options, stdin=loads.encode())

    return run_with


def result_of(done):
    assert done.returncode == 0, done.stderr
    return parse(done.stdout)


def test_an_item_goes_into_at_most_one(attempt):
    result = result_of(attempt(TRUCKS))
    assert (result["names"], result["knapsacks"]) == (["A", "B", "C"], [2, 1, 1])
    assert result["instance"]["constraint_names"][:5] == [
        "weight in Lorry <= 10.5",
        "volume in Lorry <= 4",
        "weight in Van <= 7",
        "volume in Van <= 2.5",
        "A is packed at most once",
    ]
    assert [c["use"] for c in result["instance"]["columns"]] == [
        "name",
        "value",
        "weight",
        "weight",
    ]


def test_rules_are_for_all_knapsacks_together(attempt):
    assert result_of(attempt(TRUCKS, "--rule", "count <= 2"))["names"] == ["A", "B"]
    assert result_of(attempt(TRUCKS, "--capacity", "weight=8"))["names"] == ["A", "E"]


SAVED = {
    "windows": TRUCKS.replace("\n", "\r\n").encode("utf-16"),
    "semicolons": TRUCKS.replace(",", ";").replace(".", ","),
    "blanks": TRUCKS.replace(",", "  "),
    "title and total": f"Our fleet\n\n{TRUCKS}Total,17.5,6.5\n",
    "numbered": "Truck,Weight,Volume\n1,10.5,4\n2,7,2.5\n",
    "nameless": "weight,volume\n10.5,4\n7,2.5\n",
    "units": "plate,Weight (kg),Volume (m3),driver\nAB-1,10.5,4,Max\nCD-2,7,2.5,Eva\n",
    "capacity": TRUCKS.replace("weight", "Capacity"),
    "workbook": workbook([["name", "weight", "volume"], ["Lorry", 10.5, 4], ["Van", 7, 2.5]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_as_it_is_saved(attempt, name):
    expected = result_of(attempt(TRUCKS))["instance"]["hash"]
    assert result_of(attempt(SAVED[name]))["instance"]["hash"] == expected


def test_a_name_comes_before_a_number(attempt):
    result = result_of(attempt("id,name,weight\n1,Lorry,10\n2,Van,7\n"))
    assert result["instance"]["knapsack_names"] == ["Lorry", "Van"]


def test_a_knapsack_may_be_as_large_as_the_others_together(attempt):
    assert len(result_of(attempt("weight\n2\n2\n2\n6\n"))["instance"]["knapsack_names"]) == 4


@pytest.mark.parametrize(
    ("trucks", "phrases"),
    [
        (TRUCKS.replace("volume", "volme"), (":1:", '"volme"', 'the nearest is "volume"')),
        ("wieght,volume\n10,4\n", (":1:", 'the nearest is "weight"')),
        (TRUCKS.replace("Van,7", "Van,"), (":3:", '"weight" is empty')),
        (TRUCKS.replace("Van,7", "Van,-7"), (":3:", "negative")),
        (TRUCKS.replace("Van,7", "Van,7 t"), (":3:", "not a number")),
        (TRUCKS + "Total,3,3\n", (":4:", "summary of others")),
        ("name,weight,weight\nVan,1,2\n", (":1:", "two columns")),
        ("name,weight,quantity\nVan,7,3\n", (":1:", "a row of its own")),
        ("name\tweight\nVan\t7.000\n", (":2:", "--knapsacks-decimal-mark")),
        ("name,weight\nCaminhão,7\n".encode("cp1252"), (":2:", "--knapsacks-encoding")),
        ("name,weight\n", (":1:", "no row")),
        ("Lorry,10\nVan,7\n", (":1:", "header")),
        ("", (":1:",)),
    ],
)
def test_a_mistake_is_named(attempt, trucks, phrases):
    assert_refused(attempt(trucks), "trucks.csv", *phrases)


def test_units_that_differ_are_not_matched(attempt):
    loads = LOADS.replace("weight", "weight (kg)")
    assert_refused(attempt("name,weight (t)\nVan,7\n", loads=loads), '"weight (kg)"')
