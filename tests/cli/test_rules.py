"""Rules on a table: how they are written, and the rows that they become."""

import shutil
from decimal import Decimal

import pytest
from program import DATA, SMALL, assert_refused, parse, run, solve
from workbooks import workbook

TABLE = """name,value,cost,cash,club,position
Ana,31,4,-2,Ajax,GK
Bo,18,3,1.5,Ajax,DF
Cy,44,7,-3,Porto,DF
Di,12,2,4,Ajax,GK
Ed,27,5,0,,FW
Flo,9,1,2,Porto,FW
"""


def flags(*rules):
    return [word for rule in rules for word in ("--rule", rule)]


def attempt(*options, table=TABLE):
    return run("solve", "-", "--json", *options, stdin=table.encode())


def read(*options, table=TABLE):
    done = attempt(*options, table=table)
    assert done.returncode in (0, 3), done.stderr
    return parse(done.stdout)


def rows_of(result):
    names = result["instance"]["constraint_names"]
    return list(zip(names, result["lower_limit"], result["capacity"], strict=True))


def hash_of(*options, table=TABLE):
    return read(*options, table=table)["instance"]["hash"]


@pytest.mark.parametrize(
    "rule",
    [
        *("cost <= 12", "cost<=12", "  COST\t≤ 12 ", "cost =< 1.2e1", "12 >= cost", "12 ≥ Cost"),
        *("cost < 13", '"cost" <= 12', "“cost” <= 12", "'cost <= 12'", "cost <= $12"),
        *("cost <= 12 # euros", "cost <= 12;", "weight <= 12", "column 3 <= 12", "cost\u00a0<= 12"),
    ],
)
def test_a_capacity_is_a_rule(rule):
    assert hash_of("--rule", rule) == hash_of("--capacity", "cost=12")


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("cost >= 3", [("cost >= 3", 3, None)]),
        ("count == 2", [("count == 2", 2, 2)]),
        ("-1 <= cash <= 2.25", [("-1 <= cash <= 2.25", -1, Decimal("2.25"))]),
        ("5 > cash > 1", [("5 > cash > 1", Decimal("1.1"), Decimal("4.9"))]),
        ("count[position = gk] = 1", [("count[position = gk] = 1", 1, 1)]),
        ('Count["club"="Ajax"]<=2', [('Count["club"="Ajax"]<=2', None, 2)]),
        (
            "cost[club] <= 8",
            [("cost[club=Ajax] <= 8", None, 8), ("cost[club=Porto] <= 8", None, 8)],
        ),
    ],
)
def test_a_rule_is_a_row_in_the_users_words(rule, rows):
    assert rows_of(read("--rule", rule)) == rows


def test_the_text_names_a_rule_that_could_pass_for_a_capacity():
    lines = run("solve", "-", "--rule", "count <= 2", stdin=TABLE.encode()).stdout.splitlines()
    assert "         2  at most 2  count <= 2" in lines
    assert "weight   985 of 995" in run("solve", SMALL).stdout.splitlines()


def test_a_failed_formula_is_no_group():
    done = attempt("--rule", "count[club] <= 1", table=TABLE.replace("Porto", "#N/A"))
    assert_refused(done, ":4:", '"#N/A" in column "club"')


def test_an_empty_cell_belongs_to_no_group():
    assert read("--rule", "count[club] <= 0")["names"] == ["Ed"]


def test_a_capacity_with_a_title_may_have_either_sign():
    result = read("--capacity", "cash=0")
    assert (result["value"], rows_of(result)) == (129, [("cash <= 0", None, 0)])


def test_groups_are_alike_whatever_their_case_but_not_their_accents():
    table = "value,kind\n1,Sé\n2,SE\u0301\n3,Se\n4,7\n5,7.0\n6,a  b\n7,\uff21 b.\n"
    done = attempt("--rule", "count[kind] <= 1", table=table)
    assert parse(done.stdout)["items"] == [2, 3, 5, 7]
    assert 'input:3: "SE\u0301" in column "kind" is taken for "Sé"' in done.stderr


@pytest.mark.parametrize(
    ("title", "rule"),
    [
        ("count", '"count" <= 4'),
        ("a<b", '"a<b" <= 4'),
        ('"5"" disks"', '"5"" disks" <= 4'),
        ("Mass [kg]", "mass [kg] <= 4"),
        ("Mass (kg)", "mass <= 4"),
        ("2025", "2025 <= 4"),
        ("Preço", "preco <= 4"),
    ],
)
def test_odd_titles(title, rule):
    assert read("--rule", rule, table=f"value,{title}\n5,3\n6,4\n3,1\n")["items"] == [1, 3]


@pytest.mark.parametrize("value", ["Newell's", "<30", "A, B", "#1", "x=y"])
def test_odd_groups(value):
    table = f'value,club\n5,"{value}"\n6,other\n'
    assert read("--rule", f"count[club={value}] = 0", table=table)["items"] == [2]


@pytest.mark.parametrize(
    ("cells", "limit", "meant"),
    [
        ("1500", "1,000,000", "1000000"),
        ("1500", "200 000", "200000"),
        ("1500", "2,5", "2.5"),
        ("1500", "1.125", "1.125"),
        ("1,500.25", "200,000", "200000"),
        ("1,500.25", "2.500", "2.5"),
        ("1.500,25", "2,500", "2.5"),
        ("1.500,25", "1.200,50", "1200.5"),
        ("1500", "200,000", None),
        ("1500", "200.000", None),
        ("1.500,25", "1.125", None),
    ],
)
def test_separators_in_a_limit(cells, limit, meant):
    done = attempt("--rule", f"cost <= {limit}", table=f'value,cost\n1,"{cells}"\n')
    if meant:
        assert parse(done.stdout)["capacity"] == [Decimal(meant)]
    else:
        assert_refused(done, limit, "decimals or thousands")


@pytest.mark.parametrize(
    ("rule", "phrase"),
    [
        ("cots <= 5", 'no column "cots"; the nearest is "cost"'),
        ("conut <= 5", 'the nearest is "count"'),
        ("count[clb] <= 1", 'the nearest is "club"'),
        ("count[club=Ajaks] <= 1", 'no item has "Ajaks" in column "club"; the nearest is "Ajax"'),
        ("-cost >= -12", 'no column "-cost"; the nearest is "cost"'),
        ("- cost >= -12", "does no arithmetic"),
        ("cost + cash <= 12", "does no arithmetic"),
        ("cost", "there is no <=, >= or ="),
        ("cost <=", "is missing"),
        ("cost != 3", "!= is no limit"),
        ("cost <= 5k", '"5k" is not a number'),
        ("cost <= value", '"value" is not a number'),
        ("1 <= cost >= 2", "the same way round"),
        ("1 <= cost <= 2 <= 3", "too many signs"),
        ("count[club <= 1", "only = can pick a group"),
        ("count[club=Ajax <= 1", "not closed"),
        ("count[club=] <= 1", "belongs to no group"),
        ("count[] <= 1", "need a column's title"),
        ('"cost <= 1', "not closed"),
        ("count[club] x <= 1", 'before "x <= 1"'),
        ("cost <= " + "1" * 1000, "limit of 1000 bytes"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named(rule, phrase):
    assert_refused(attempt("--rule", rule), f'--rule "{rule[:50]}', phrase)


def test_the_cells_of_a_rule_are_numbers():
    assert_refused(attempt("--rule", "club <= 1"), "input:2:", '"Ajax" in column "club"')
    holed = TABLE.replace("Cy,44,7", "Cy,44,")
    assert_refused(attempt("--rule", "cost <= 9", table=holed), "input:4:", '"cost" is empty')
    assert read("--rule", "cost[club=Ajax] <= 4", table=holed)["value"] == 111


def test_a_rules_column_is_read_as_any_other():
    plain = "name,value,cost\nA,5,1200.5\nB,6,-950\nC,7,110\n"
    saved = "Plan\n\nname;value;cost\nA;5;€ 1.200,50\nB;6;(€ 950)\nC;7;110,00000000000001\n"
    saved += "Total;18;€ 360,50\n"
    assert hash_of("--rule", "cost <= 300", table=saved) == hash_of(
        "--rule", "cost <= 300", table=plain
    )
    assert_refused(attempt("--rule", "cost <= $300", table=saved), "another currency")


RULES = "# The team\n\ncount[club] <= 1  # of each\n  cost ≤ 12\n"


@pytest.mark.parametrize(
    "saved",
    [
        RULES.encode(),
        RULES.replace("\n", "\r\n").encode("utf-8-sig"),
        RULES.replace("\n", "\r\n").rstrip().encode("utf-16"),
        b'"# The team, again",\n,\n"count[""club""] <= 1",\ncost <= 12,\n',
    ],
)
def test_a_file_of_rules(saved, tmp_path):
    (tmp_path / "rules").write_bytes(saved)
    expected = hash_of(*flags("count[club] <= 1", "cost <= 12"))
    assert hash_of("--rule-file", tmp_path / "rules") == expected


def test_mistakes_in_a_file_of_rules(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text("count <= 3\r\n\r\ncots <= 5\r\n")
    assert_refused(attempt("--rule-file", path), 'rules.txt:3: in "cots <= 5"', '"cost"')
    path.write_bytes("count[name=Flö] <= 0\n".encode("cp1252"))
    assert_refused(attempt("--rule-file", path), "rules.txt:1:", "--rule-file-encoding")
    options = ("--rule-file", path, "--rule-file-encoding", "cp1252")
    assert "Flö" not in read(*options, table=TABLE.replace("Flo", "Flö"))["names"]
    path.write_text("# nothing\n")
    assert_refused(attempt("--rule-file", path), "no capacity")
    assert_refused(attempt("--rule-file", path, "--output", path), "would overwrite")


LINKED = """name,value,cost,Mandatory,Requires,Excludes
Roof,1,5,,,
"Panels, south",50,5,no,roof,
Battery,40,5,,"Panels, south; Roof",Boiler
Boiler,45,5,,-,Battery
Doors,-3,5,yes,,
"""


def test_three_columns_are_rules():
    result = read("--capacity", 20, table=LINKED)
    assert result["names"] == ["Roof", "Panels, south", "Boiler", "Doors"]
    assert result["instance"]["constraint_names"] == [
        "cost <= 20",
        "Doors is mandatory",
        "Panels, south requires Roof",
        "Battery requires Panels, south",
        "Battery requires Roof",
        "Battery excludes Boiler",
    ]
    ignored = [
        word
        for kind in ("mandatory", "requires", "excludes")
        for word in (f"--{kind}-column", "none")
    ]
    assert read("--capacity", 20, *ignored, table=LINKED)["value"] == 136


def test_items_with_several_copies_exclude_each_other():
    table = "name,value,joy,quantity,excludes\na,5,1,3,b\nb,7,2,2,\n"
    result = read("--rule", "count <= 4", table=table)
    assert (result["names"], result["counts"], result["instance"]["items"]) == (["a"], [3], 2)
    objectives = ("--maximize", "value", "--maximize", "joy")
    front = run("pareto", "-", *objectives, "--csv", stdin=table.encode())
    assert front.stdout.splitlines()[1:] == ["15,3,1,a,3", "14,4,2,b,2"]


def test_a_conflict_is_in_the_users_words():
    result = read("--capacity", 4, table=LINKED)
    assert result["status"] == "infeasible"
    assert sorted(result["conflict"]) == ["Doors is mandatory", "cost <= 4"]


def test_other_titles_are_named_or_warned_of():
    table = LINKED.replace("Requires", "Depends on")
    assert "give --requires-column 5" in attempt("--capacity", 20, table=table).stderr
    done = attempt("--capacity", 20, "--requires-column", "depends on", table=table)
    assert "warning" not in done.stderr
    assert parse(done.stdout)["instance"]["hash"] == hash_of("--capacity", 20, table=LINKED)


@pytest.mark.parametrize(
    ("yes", "no"),
    [("Y", "N"), ("TRUE", "FALSE"), ("1", "0"), ("x", ""), ("Sim", "Não"), ("ja", "nein")],
)
def test_yes_and_no(yes, no):
    assert read(table=f"value,Mandatory?\n-1,{yes}\n-2,{no}\n")["items"] == [1]


@pytest.mark.parametrize(
    ("old", "new", "phrases"),
    [
        ("no,roof", "no,Rooof", (":3:", '"Rooof"', 'the nearest is "Roof"')),
        ("yes", "maybe", (":6:", "neither yes nor no", "--mandatory-column none")),
        ("Doors", "Roof", (":3:", "on line 2 or on line 6")),
        ("-,Battery", "-,Boiler", (":5:", "excludes itself")),
        ("Excludes", "mandatory", ("could be the mandatory", "--mandatory-column")),
    ],
)
def test_a_mistake_in_those_columns_is_named(old, new, phrases):
    assert_refused(attempt("--capacity", 20, table=LINKED.replace(old, new)), *phrases)


def test_numbers_may_be_the_names():
    table = 'job,value,requires\n1,-1,\n2,5,1.0\n3,1,"1,4"\n4,-2,\n'
    assert_refused(attempt(table=table), ":3:", "--name-column")
    assert read("--name-column", "job", table=table)["items"] == [1, 2]
    assert read(table=table.replace("job", "id"))["names"] == ["1", "2"]


def test_items_may_be_given_by_their_identifiers():
    table = (
        "ID,Project,Value,Requires,Excludes\n"
        "P1,Roof,-1,,\nP2,Solar,5,P1,\nP3,Pump,4,Roof,p4\nP4,Boiler,3,,\n"
    )
    result = read(table=table)
    assert (result["value"], result["names"]) == (8, ["Roof", "Solar", "Pump"])
    assert "Solar requires Roof" in result["instance"]["constraint_names"]
    assert_refused(attempt(table=table.replace("p4", "P44")), ":4:", 'the nearest is "P4"')
    assert_refused(attempt(table=table.replace("P3", "P1")), '"P1"', "line 2 or on line 4")
    assert_refused(attempt("--name-column", "Project", table=table), '"P1"')
    assert_refused(attempt(table="id,code,value,requires\n1,2,5,\n2,1,4,1\n"), "--name-column")


def test_the_cost_is_minimised_where_there_is_no_value():
    table = "name,price,cores\nsmall,3,2\nlarge,10,8\nhuge,30,16\n"
    result = read("--minimize", "--rule", "cores >= 9", table=table)
    assert (result["sense"], result["value"], result["items"]) == ("minimize", 13, [1, 2])
    assert_refused(attempt("--rule", "cores >= 9", table=table), "--value-column")


def test_likely_misunderstandings_are_pointed_out():
    assert_refused(attempt("--rule", "count >= 1", "--minimize", "cost"), "--value-column")
    done = attempt("--rule", "quantity <= 5", table="value,quantity\n3,4\n2,2\n")
    assert parse(done.stdout)["items"] == [1] and "write count" in done.stderr


def test_any_layout_can_be_counted_and_minimised():
    items = [tuple(map(int, line.split())) for line in SMALL.read_text().splitlines()[1:101]]
    fitting = [value for value, weight in items if weight <= 995]
    assert solve(SMALL, "--rule", "count <= 1")["value"] == max(fitting)
    assert solve(SMALL, "--rule", "count >= 1", "--minimize")["value"] == min(fitting)
    assert_refused(run("solve", SMALL, "--rule", "cost <= 1"), "is no table")
    assert_refused(run("solve", SMALL, "--knapsacks", SMALL), "--knapsacks")
    model = DATA / "reported/foreign-model-a.lp"
    assert solve(model, "--rule", "count <= 0")["value"] == 0


def test_every_use_of_a_column_is_listed():
    table = LINKED.replace("Excludes", "Excludes,Site,Note").replace("Roof,1,5,,,", "Roof,1,5,,,,N")
    columns = read("--rule", "cost[site] <= 9", table=table)["instance"]["columns"]
    uses = ["name", "value", "rule", "group", "mandatory", "requires", "excludes", "unused"]
    assert [(c["use"], c["number"]) for c in columns] == list(
        zip(uses, (1, 2, 3, 7, 4, 5, 6, 8), strict=True)
    )


def test_a_table_has_any_number_of_columns():
    titles = [f"c{i}" for i in range(300)]
    table = f"value,{','.join(titles)}\n5{',1' * 299},2\n4{',1' * 300}\n"
    named = ",".join(f"{title}=1" for title in titles)
    assert read("--capacity", named, table=table)["items"] == [2]
    assert read(*flags(*(f"{title} <= 1" for title in titles)), table=table)["items"] == [2]


def test_rules_that_come_to_too_much_are_refused_at_once(tmp_path):
    (tmp_path / "rules").write_text("count <= 5\n" * 20001)
    done = attempt("--rule-file", tmp_path / "rules", table="value,x\n" + "1,a\n" * 10000)
    assert_refused(done, "limit of 200000000 coefficients")


def test_a_workbook_takes_rules(tmp_path):
    rows = [["name", "value", "year", "mandatory"], ["A", 5, 2024, 0], ["B", 1.5, 2024, 1]]
    (tmp_path / "a.xlsx").write_bytes(workbook([*rows, ["C", 2, 2025]]))
    assert solve(tmp_path / "a.xlsx", "--rule", "count[year=2024] <= 1")["items"] == [2, 3]


def test_verify_repeats_the_reading_from_anywhere(tmp_path):
    made = tmp_path / "made"
    made.mkdir()
    (made / "items.csv").write_text(TABLE)
    (made / "rules").write_text("count[club] >= 1\n")
    (made / "bags.csv").write_text("cost\n4\n3\n")
    options = (
        "--minimize",
        "--rule",
        "count >= 3",
        "--rule-file",
        "rules",
        "--knapsacks",
        "bags.csv",
    )
    assert solve("items.csv", *options, "--output", "r.json", cwd=made)["value"] == 39
    moved = shutil.move(made, tmp_path / "moved")
    assert "worth 39" in run("verify", moved / "items.csv", moved / "r.json").stdout
    (moved / "rules").write_text("count[club] >= 2\n")
    done = run("verify", moved / "items.csv", moved / "r.json")
    assert_refused(done, "another instance", status=1)
