import gzip
import itertools
import random
from decimal import Decimal

import pytest
from program import ROOT, assert_refused, parse, run, solve

CLEAN = "name,value,weight\nCafé,1200.5,6.5\nPão,950,5\nrope,1047.25,6\nlamp,99.9,1.5\n"
ROWS = [line.split(",") for line in CLEAN.splitlines()]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
PROJECTS = ROOT / "instances/projects.csv"


def as_bytes(saved):
    return saved.encode() if isinstance(saved, str) else saved


def read(saved, *options, capacity=12.5):
    return solve("-", "--capacity", capacity, *options, stdin=as_bytes(saved))


def attempt(saved, *options, capacity=12.5):
    return run("solve", "-", "--json", "--capacity", capacity, *options, stdin=as_bytes(saved))


def joined(delimiter, cell="{}", end="\n"):
    return "".join(delimiter.join(cell.format(text) for text in row) + end for row in ROWS)


def with_values(*cells, delimiter=","):
    rows = "".join(f'"{cell}"{delimiter}1\n' for cell in cells)
    return f"value{delimiter}weight\n{rows}"


SAVED = {
    "marked": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").rstrip(),
    "unicode text": joined("\t", end="\r\n").encode("utf-16"),
    "utf-32": CLEAN.encode("utf-32"),
    "blanks": joined(" "),
    "aligned": "Value and weight of our gear\n\n" + joined("", "{:>12}") + "Total 3297.65 19\n",
    "blanks and quotes": joined(" \u00a0", '"{}"').replace(".", ","),
    "commented header": "# " + joined(" ").replace("rope", "# 2 more\nrope"),
    "total above": "Total,3297.65,19\n" + CLEAN,
    "gzip": gzip.compress(SEMICOLONS.encode("utf-16")),
    "two gzip members": gzip.compress(CLEAN[:30].encode()) + gzip.compress(CLEAN[30:].encode()),
    "declared": "sep=:\r\n" + joined(":"),
    "pipes": joined(" | "),
    "quoted": joined(",", '"{}"'),
    "padded": joined(",", ' "\u00a0{} " '),
    "trailing delimiters": joined(",", end=",,\n"),
    "indented": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "titles": 'Costs, values and "more\n2026,5\n,,\n' + CLEAN.replace("\n", "\n,,\n\n"),
    "units": CLEAN.replace("name,value,weight", 'ITEM,Profit (R$),"Weight\n[kg]"'),
    "portuguese": SEMICOLONS.replace("name;value;weight", "Descrição;VALOR;peso_kg"),
    "grouped": CLEAN.replace("1200.5", '"1,200.50"').replace("1047.25", '"1,047.25"'),
    "grouped by points": SEMICOLONS.replace("1200", "1.200").replace("1047", "1.047"),
    "grouped by spaces": SEMICOLONS.replace("1200", "1\u202f200").replace("1047", "1 047"),
    "swiss": CLEAN.replace("1200", "1'200"),
    "money": SEMICOLONS.replace("1200,5", "R$ 1.200,50").replace("950", "R$950,00"),
    "quoted decimal commas": joined(",", '"{}"').replace(".", ","),
    "exponent": SEMICOLONS.replace("1200,5", "1,2005E+03"),
    "kept as text": CLEAN.replace("950", "'950").replace("99.9", '"=""99.9"""'),
    "total": CLEAN + "Total,3297.65,19\n",
    "nameless total": CLEAN + ",3297.65,19\n",
    "subtotals": CLEAN.replace("rope", "Food total,2150.5,\nrope") + "Grand Total,3297.65,19\n",
    "notes": CLEAN.replace("rope", "# gear, mostly\nrope") + "\nSource: stores,as of May\n",
    "row of units": CLEAN.replace("weight\n", "weight\n,(in dollars),kg\n"),
    "markdown": "```\n" + joined("|").replace("weight\n", "weight\n---|--:|---\n") + "```\n",
    "german total": SEMICOLONS + "Gesamtergebnis;3297,65;19\n",
    "rounded total": CLEAN.replace("name", "Task") + ",3297.66,19\n",
    "nameless subtotals": CLEAN.replace("rope", ",2150.5,11.5\nrope") + ",1147.15,7.5\n",
    "filled down": CLEAN + ",#DIV/0!,\n,#DIV/0!,\n",
    "pandas index": CLEAN.replace("name", ""),
    "title of the same words": "Projects by name, value, weight\n" + SEMICOLONS,
    "remark, then header repeated": CLEAN.replace("Café", "# food\nCafé").replace(
        "rope", "name,value,weight\nrope"
    ),
    "header repeated": CLEAN.replace("rope", "name,value,weight\nrope"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_saved_table_gives_the_clean_ones_result(kind):
    result = read(SAVED[kind])
    assert (result["value"], result["names"]) == (Decimal("2247.75"), ["Café", "rope"])
    assert result["instance"]["hash"] == read(CLEAN)["instance"]["hash"]


@pytest.mark.parametrize(
    ("cells", "delimiter", "total"),
    [
        (("1.234", "2"), ",", "3.234"),
        (("1,234", "2"), ";", "3.234"),
        (("1.200", "80"), ",", "81.2"),
        (("1,234", "2.5"), ";", "1236.5"),
        (("1.234", "2,5"), ",", "1236.5"),
        (("1,234", "1,000,000"), ";", "1001234"),
        (("$1,234.00", "$ -"), ",", "1234"),
        (("0,125", "1,234"), ",", "1.359"),
        (("12,34,567", "(5)", "\u22127", "-$3"), ",", "1234567"),
    ],
)
def test_marks_are_told_from_the_cells(cells, delimiter, total):
    assert read(with_values(*cells, delimiter=delimiter))["value"] == Decimal(total)


@pytest.mark.parametrize(
    ("cells", "delimiter"),
    [
        (("1,234", "2"), ","),
        (("1.234", "2"), ";"),
        (("1.234", "950"), "\t"),
        (("1.234", "2"), "\t"),
        (("1.234", "2"), " "),
        (("1,200", "950"), ","),
    ],
)
def test_a_doubtful_mark_is_asked_about(cells, delimiter):
    text = with_values(*cells, delimiter=delimiter)
    assert_refused(attempt(text), "standard input:2:", cells[0], "--decimal-mark")
    values = {read(text, "--decimal-mark", mark)["value"] for mark in ("point", "comma")}
    digits = int(cells[0][0] + cells[0][2:])
    assert values == {int(cells[1]) + digits, int(cells[1]) + Decimal(digits) / 1000}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (CLEAN.replace("950", ""), 3, '"value" is empty'),
        (CLEAN.replace("950,5", ","), 3, "no number"),
        (CLEAN + "map", 6, "no number"),
        (CLEAN.replace("950", "1,200"), 3, "4 cells"),
        ("value,weight,notes\n1,2,\n1,200,5,\n", 3, "4 cells"),
        (CLEAN.replace("Pão", '"Pão').replace("lamp", '"lamp"'), 3, "does not close"),
        (CLEAN.replace("950", "#N/A"), 3, '"#N/A" in column "value"'),
        (CLEAN.replace("950", "95%"), 3, "percentage"),
        (CLEAN.replace(",5\n", ",5 kg\n"), 3, "not a number"),
        (CLEAN.replace(",5\n", ",-5\n"), 3, "negative"),
        (CLEAN.replace("950", '"9,5"'), 3, "other way round"),
        (CLEAN.replace("950", '"9,50,0"'), 3, "not a number"),
        (CLEAN.replace("950", "€950").replace("99.9", "$99"), 5, "another currency"),
        ('name,value,weight\n"a\nb",1,2\nc,x,2\n', 4, "not a number"),
        (CLEAN + "Total,5000,3\n", 6, "--lines"),
        (CLEAN + "Yhteensä,3297.65,19\n", 6, "--lines"),
        (CLEAN + "Total selected,2247.75,12.5\n", 6, "--lines"),
        (CLEAN + "Total,3297.65,19\nMédia,824,4.75\n", 7, "--lines"),
        (CLEAN.replace("Café", "Total (all),3297.65,19\nCafé"), 2, "--lines"),
        ('"value","weight","note"\n"1",10,5,""\n', 2, "give every column a title"),
        ("valor;peso\nR$ 1.200;1\nR$ 950;2\n", 2, "--decimal-mark"),
        ("name value weight\na 1 2\nsize 7 31 4\n", 3, "put quotes"),
        ("name value weight note\na 1 2 x\n1 2 3\n", 3, "fill every cell"),
        ("name value mass\na 1 2\n", 1, '"mass"; name it with --weight-column'),
        ("lamp,5,1\n" + CLEAN, 1, "above the header on line 2"),
        ("lamp;5;1\n\n" + CLEAN, 1, "above the header on line 3"),
        ("kettle,31,4\nlamp,5,1\n", 1, "no header"),
        ("name,2024,2025\na,1,5\n", 1, 'among "name", column 2, column 3;'),
        ("value,weight,qty,copies\n1,2,3,4\n", 1, "--quantity-column"),
        ("value,weight,pieces\n1,2,many\n", 2, "--quantity-column none"),
        ("value,weight\n1,1\n2,2\n\n3,3\n", 5, "--lines"),
        ("value,weight,cost\n1,2,3\n", 1, "--weight-column"),
        ("value,Value,weight\n1,2,3\n", 1, "--value-column"),
        ("name,value,mass\na,1,2\n", 1, '"mass"; name it with --weight-column'),
        ("value,weight,qty\n1,2,1.5\n", 2, "not a whole number"),
        ("value,weight,qty\n5e18,0,2\n", 2, "add up past 64 bits"),
        ("value,weight\n1,2," + "x" * 2**20, 2, "limit of 1 MiB"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_table_names_the_line_and_the_cause(text, line, cause):
    assert_refused(attempt(text), f"standard input:{line}:", cause)


def test_only_a_column_in_use_shows_the_mark():
    assert read('value,weight\n"95,000",0.5\n')["value"] == 95000
    assert read("value\tweight\n95.000\t0,5\n")["value"] == 95000
    assert_refused(attempt("value;weight;staff\n95.000;1;0,5\n"), "--decimal-mark")


@pytest.mark.parametrize(
    ("saved", "line", "cure", "encoding"),
    [
        (CLEAN.encode("cp1252"), 2, "--encoding windows-1252", "windows-1252"),
        (CLEAN.encode("utf-16-le"), 1, "--encoding utf-16le", "utf-16le"),
    ],
    ids=["windows", "utf-16"],
)
def test_an_encoding_is_never_guessed(saved, line, cure, encoding):
    assert_refused(attempt(saved), f"standard input:{line}:", cure)
    for text in (saved, CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16")):
        assert read(text, "--encoding", encoding)["names"] == ["Café", "rope"]


def test_one_damaged_byte_is_named():
    assert_refused(attempt(CLEAN.encode().replace(b"rope", b"r\xe9pe")), ":4:", "not UTF-8")


def test_titles_match_in_any_script():
    text = "ЦЕНА,Βάρος,Objętość\n5,1,1\n"
    assert read(text, "--value-column", "цена", capacity="ΒΑΡΟΣ=1,objetosc=1")["value"] == 5


BY_PLACE = ("--value-column", 2, "--weight-column", 3)


@pytest.mark.parametrize(
    "first",
    [
        "kettle,,3",
        "kettle,31",
        "kettle,n/a,3",
        "kettle,lots,3",
        "kettle,#N/A,#REF!",
        "kettle,31 EUR/kg,4 kg",
        '"kettle,31,4',
        "kettle;31;4",
        "product,31,4",
        "product,2000,1950",
        "city,2024,2025",
    ],
)
def test_a_doubtful_first_row_is_never_dropped(first):
    assert_refused(attempt(first + "\nrope,22,4\nlamp,15,1\n", *BY_PLACE), "standard input:1:")


def test_the_header_option_settles_a_first_row():
    text = "product,31,4\nrope,22,4\n"
    assert read(text, *BY_PLACE, "--header", "no")["value"] == 53
    assert read(text, *BY_PLACE, "--header", "yes")["value"] == 22
    assert read("lamp,5,1\n" + CLEAN, "--header", "yes")["instance"]["items"] == 4
    assert read("what,gain,mass\nrope,22,4\n", *BY_PLACE)["value"] == 22
    assert read("Gear\nrope 22 4\nlamp 15 1\n", *BY_PLACE)["value"] == 37
    assert_refused(attempt(text, "--header", "no"), "--value-column")


@pytest.mark.parametrize(
    "title",
    ["stock", "Available", "units", "count", "Units in stock", "maxCount", "Quantity ordered"],
)
def test_a_title_that_may_be_a_quantity_is_asked_about(title):
    text = f"value,weight,{title}\n5,1,3\n"
    assert_refused(attempt(text), title, "--quantity-column 3", "--quantity-column none")
    assert read(text, "--quantity-column", 3)["value"] == 15
    assert read(text, "--quantity-column", "none")["value"] == 5
    assert read(text, capacity=f"weight=9,{title}=3")["value"] == 5


def test_titles_that_need_no_question():
    assert read("value,weight,Pieces\n5,1,3\n")["value"] == 15
    assert "--quantity-column" not in attempt("value,weight,Pieces\nx,1,3\n").stderr
    assert read("value,weight,qty,stock\n5,1,2,3\n")["value"] == 10
    assert read("stock,value,weight,available,stock price\nACME,5,1,yes,3\n")["value"] == 5


def test_a_result_says_what_each_column_served_for():
    text = ",Item,Profit,kg,m3,notes,qty,,\n0,a,5,1,1,,2,,\n"
    columns = read(text, capacity="m3=2,kg=2")["instance"]["columns"]
    assert [(column["use"], column["number"], column["title"]) for column in columns] == [
        ("name", 2, "Item"),
        ("value", 3, "Profit"),
        ("weight", 5, "m3"),
        ("weight", 4, "kg"),
        ("quantity", 7, "qty"),
        ("unused", 1, None),
        ("unused", 6, "notes"),
    ]
    assert (
        'columns  name: 2 "Item"; value: 3 "Profit"; weight: 5 "m3", 4 "kg"; quantity: 7 "qty"; '
        'unused: 1, 6 "notes"\n'
    ) in run("solve", "-", "--capacity", "m3=2,kg=2", stdin=text.encode()).stdout


def test_the_results_table_has_the_constraints_names(tmp_path):
    text = 'profit,"Mass, dry (kg)",=m3,count\n5,1,2,3\n'
    columns = [word for column in (2, 3, 4) for word in ("--weight-column", column)]
    read(text, *columns, "--output", tmp_path / "r.csv", capacity="9,9,9")
    assert (tmp_path / "r.csv").read_text() == (
        'item,name,count,value,"Mass, dry (kg)",\'=m3,count (weight3)\n1,,1,5,1,2,3\n'
    )


def test_rows_that_only_resemble_totals_are_items():
    assert read("value,weight\n1,1\n2,2\n3,3\n")["value"] == 6
    assert read("name,value,weight\na,1,1\nb,12,2\nTotal care,9,3\n")["value"] == 22
    assert read("name,value,weight,kind\na,1,1,part\nb,1,1,total\n")["value"] == 2
    assert read(CLEAN + "Total,5000,3\nignored\n", "--lines", "1-6")["names"][-1] == "Total"


def test_a_total_of_all_copies_is_left_out():
    assert read("name,value,weight,qty\na,10,5,2\nb,20,6,3\n,80,28,5\n", capacity=99)["value"] == 80


def test_the_capacity_does_not_show_the_mark():
    german = "value;cost\n120.000;45.000\n95.000;30.000\n"
    assert_refused(attempt(german, capacity=50000), "--decimal-mark")
    assert read(german, "--decimal-mark", "comma", capacity=50000)["value"] == 120000
    done = attempt(german.replace(";", ","), capacity=50000)
    assert parse(done.stdout)["value"] == 215 and "--decimal-mark point" in done.stderr
    assert_refused(attempt("value;cost\n1;12.000,00\n", capacity="20.000"), "--capacity: 20.000")


def test_years_are_titles():
    result = read("name,2024,2025\na,1,5\n", "--value-column", 2, "--weight-column", 3)
    assert (result["names"], result["instance"]["items"]) == (["a"], 1)
    assert read("city,2024,2025\na,1,5\n", "--value-column", 2024, capacity="2025=5")["value"] == 1


def test_what_is_left_out_is_mentioned():
    assert "input:6: rows of totals" in attempt(SAVED["total"]).stderr
    assert "input:8: from here on" in attempt(SAVED["notes"]).stderr
    assert "input:1: the rows above" in attempt("Gear\na,1,1\n", *BY_PLACE).stderr


def test_columns_are_chosen_by_title_or_number():
    text = 'Sku,Gain,value,Mass (kg)\n15" screen,5,1,10\nb,4,9,10\n'
    chosen = ("--value-column", "gain", "--weight-column", "MASS", "--name-column", 1)
    assert read(text, *chosen)["names"] == ['15" screen']
    bare = read("7;1,5\n8;11,5\n", "--value-column", 1, "--weight-column", 2)
    assert (bare["items"], "names" in bare) == ([2], False)
    assert_refused(attempt(text, "--value-column", "loss"), '"loss"', '"Gain"')
    assert_refused(attempt(CLEAN, "--value-column", 2, "--value-column", 3), "pareto")
    assert read(
        "é,value,weight\né,1,1".encode("mac-roman"), "--encoding", "MACINTOSH", "--name-column", "é"
    )["names"] == ["é"]


def test_named_capacities_make_constraints(tmp_path):
    text = "value,Peso,volume\n5,1,3\n4,1,1\n3,1,1\n"
    result = read(text, "--output", tmp_path / "r.json", capacity="volume=3, weight=2")
    assert (result["items"], result["capacity"]) == ([2, 3], [3, 2])
    assert result["instance"]["constraint_names"] == ["volume", "Peso"]
    assert run("verify", "-", tmp_path / "r.json", stdin=text.encode()).returncode == 0
    columns = ("--weight-column", "peso", "--weight-column", "volume")
    for capacity in ("2,3", "volume=3,peso=2"):
        assert read(text, *columns, capacity=capacity)["capacity"] == [2, 3]
    assert_refused(attempt(text, *columns, capacity="volume=3"), "1 of the 2")
    assert_refused(attempt(text, capacity="height=3"), '"height"')
    assert_refused(attempt(text, capacity="volume=3,5"), "NAME=NUMBER")


@pytest.mark.parametrize("seed", range(12))
def test_quantities_against_brute_force(seed):
    dice = random.Random(seed)
    rows = 1 + seed % 2
    items = [[dice.randint(low, 9) for low in (-2, 0, 0)] + [dice.randint(0, 6)] for _ in range(4)]
    capacities = [dice.randint(0, 40) for _ in range(rows)]

    def total(counts, column):
        return sum(count * item[column] for count, item in zip(counts, items, strict=True))

    feasible = [
        counts
        for counts in itertools.product(*(range(item[3] + 1) for item in items))
        if all(total(counts, 1 + row) <= capacities[row] for row in range(rows))
    ]
    text = "value,a,b,quantity\n" + "".join(",".join(map(str, item)) + "\n" for item in items)
    result = read(
        text, capacity=",".join(f"{n}={c}" for n, c in zip("ab", capacities, strict=False))
    )
    taken = dict(zip(result["items"], result["counts"], strict=True))
    counts = tuple(taken.get(item, 0) for item in range(1, 5))
    assert counts in feasible and result["status"] == "optimal"
    assert result["value"] == total(counts, 0) == max(total(other, 0) for other in feasible)


def test_quantities_in_the_billions():
    text = "value,weight,quantity\n5,3,4000000000\n3,2,9000000000\n0.30000000000000004,9,1e9\n"
    result = read(text, capacity=2 * 10**10 + 1)
    assert (result["counts"], result["status"]) == ([3999999999, 4000000002], "optimal")


def test_large_quantities_under_several_constraints_lose_only_a_few_copies():
    dice = random.Random(1)
    rows = [
        [dice.randint(1, 1000) for _ in range(3)] + [dice.randint(10**6, 10**7)] for _ in range(30)
    ]
    text = "value,a,b,quantity\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    result = read(text, "--method", "tabu", "--iterations", 2, capacity="a=3e10,b=2e10")
    assert result["bound"] - result["value"] <= 10 * 1000


def test_verify_checks_counts(tmp_path):
    options = ("--capacity", "cost=200000,staff=12")
    result = solve(PROJECTS, *options, "--output", tmp_path / "r.json")
    assert run("verify", PROJECTS, tmp_path / "r.json").returncode == 0
    text = f'{{"value": {result["value"]}, "items": [1], "counts": [2]}}'
    done = run("verify", PROJECTS, "-", *options, stdin=text.encode())
    assert_refused(done, "taken 2 times", status=1)


def test_names_stay_text(tmp_path):
    names = ["=1+1", "@x", "a\x1b[2J\x9b\u202eb", 'two\nlines, "quoted"', "'-1"]
    cells = (name.replace('"', '""').replace("'", "''") for name in names)
    text = "name,value,weight\n" + "".join(f'"{cell}",2,1\n' for cell in cells)
    done = attempt(text, "--output", tmp_path / "r.CSV")
    assert parse(done.stdout)["names"] == names
    shown = run("solve", "-", "--capacity", 9, stdin=text.encode()).stdout
    assert "a?[2J" in shown and not set(shown + done.stdout) & set("\x1b\x9b\u202e")
    assert (tmp_path / "r.CSV").read_text() == (
        "item,name,count,value,weight\n1,'=1+1,1,2,1\n2,'@x,1,2,1\n3,a?[2J?????b,1,2,1\n"
        '4,"two\nlines, ""quoted""",1,2,1\n5,\'\'-1,1,2,1\n'
    )
