"""Tables in .xlsx workbooks."""

import gzip
import re
import struct
from decimal import Decimal

import pytest
from program import DATA, ROOT, assert_refused, parse, run, run_json, solve
from workbooks import STRICT, Raw, pack, parts_of, rows_xml, workbook

HEADER = ["name", "value", "weight"]
ITEMS = [HEADER, ["tent", 60.5, 6.5], ["rope", 47, 0.6], ["stove", 20, 5]]
OTHER = [HEADER, ["map", 3, 1]]
SHEET = "xl/worksheets/sheet1.xml"


def attempt(data, *options):
    return run("solve", "-", "--capacity", 8, "--json", *options, stdin=data)


def result(data, *options):
    return solve("-", "--capacity", 8, *options, stdin=data)


def assert_items(data, *options, warning=None):
    done = attempt(data, *options)
    assert (warning in done.stderr) if warning else not done.stderr, done.stderr
    assert parse(done.stdout)["value"] == Decimal("107.5")
    assert parse(done.stdout)["names"] == ["tent", "rope"]


def value_of(cell, *options, **details):
    return result(workbook([HEADER, ["a", cell, 1]], **details), *options)["value"]


def name_of(cell, **details):
    return result(workbook([HEADER, [cell, 1, 1]], **details))["names"][0]


def edited(pattern, replacement, rows=ITEMS):
    parts = parts_of({"Items": rows})
    parts[SHEET] = re.sub(pattern, replacement, parts[SHEET])
    return pack(parts)


def test_a_workbook_that_libreoffice_saved_is_the_same_instance_as_its_csv(tmp_path):
    path, limits = DATA / "projects.xlsx", ("--capacity", "cost=200000,staff=12")
    ours = solve(path, *limits, "--output", tmp_path / "result.json")
    theirs = solve(ROOT / "instances/projects.csv", *limits)
    assert ours["instance"]["hash"] == theirs["instance"]["hash"]
    assert (ours["names"], ours["instance"]["format"]) == (theirs["names"], "xlsx")
    assert run("verify", path, tmp_path / "result.json").returncode == 0


def test_the_other_commands_take_workbooks(tmp_path):
    path, options = tmp_path / "a.xlsx", ("--sheet", "Items", "--capacity", 8)
    points = [["value", "weight"], [107.5, 7.1], [47, 0.6], [0, 0], [67, 5.6]]
    path.write_bytes(pack(parts_of({"Old": OTHER, "Items": ITEMS})))
    (tmp_path / "front.xlsx").write_bytes(workbook(points))
    senses = ("--maximize", "value", "--minimize", "weight")
    front = run_json("pareto", path, *options, *senses, "--reference", tmp_path / "front.xlsx")
    assert (front["points"], front["igd"]) == (4, 0)
    assert run("convert", path, *options, "--output", tmp_path / "a.json").returncode == 0
    assert solve(tmp_path / "a.json")["value"] == Decimal("107.5")
    solve(path, *options, "--output", tmp_path / "result.json")
    assert run("verify", path, tmp_path / "result.json").returncode == 0


def test_items_and_knapsacks_in_one_workbook_with_rules(tmp_path):
    items = [
        [*row, mark]
        for row, mark in zip(ITEMS, ["mandatory", "", None, Raw('t="b"><v>1</v>')], strict=True)
    ]
    path = tmp_path / "a.xlsx"
    path.write_bytes(
        pack(parts_of({"Items": items, "Bags": [["name", "weight"], ["a", 6.125], ["b", 0.5]]}))
    )
    answer = solve(path, "--knapsacks", path, "--knapsacks-sheet", "Bags")
    assert (answer["names"], answer["knapsacks"]) == (["rope", "stove"], [1, 1])


@pytest.mark.parametrize(
    "data",
    [
        workbook(ITEMS, spaces=STRICT),
        gzip.compress(workbook(ITEMS)),
        edited(r' r="\w+"', ""),
        edited(r'<row r="\d+"', "<row"),
        edited(r"<(/?)", r"<\1x:"),
        edited("><", ">\n  <"),
        edited("</row>", '<c s="1"/></row>'),
        edited("</sheetData>", '<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>'),
        workbook([["Value, weight and name"], [], *([None, None, *row] for row in ITEMS)]),
        workbook([HEADER, [*ITEMS[1], None, "budget", 8], [], *ITEMS[2:]]),
    ],
    ids=range(10),
)
def test_ways_to_write_the_same_table(data):
    assert_items(data)


def test_texts():
    runs = '<r><rPr><b/></rPr><t xml:space="preserve">big </t></r><r><t>tent</t></r>'
    phonetic = '<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh>'
    strings = f"<si><t/></si><si>{runs}</si><si>{phonetic}</si>"
    assert name_of(Raw('t="s"><v>1</v>'), strings=strings) == "big tent"
    assert name_of(Raw('t="s"><v>2</v>'), strings=strings) == "東京"
    assert name_of(Raw(f't="inlineStr"><is>{runs}</is>')) == "big tent"
    assert name_of('15" a\tb, <c> & "d"') == '15" a\tb, <c> & "d"'
    assert name_of("a_x000D_\nb\nc_x005F_x0041__x00e9_") == "a\nb\nc_x0041_é"
    assert name_of(Raw('t="b"><v>1</v>')) == "TRUE"
    assert name_of(Raw('t="str"><f>A1&amp;"s"</f><v>names</v>')) == "names"
    assert (name_of(Raw("><v>7.0</v>")), name_of(1.5)) == ("7", "1.5")


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        ("0.10000000000000001", "0.1"),
        ("2.2999999999999998", "2.3"),
        ("0.10000000000000009", "0.1"),
        ("7.0000000000000007E-2", "0.07"),
        ("1234567.8899999999", "1234567.89"),
        ("1.5E+3", "1500"),
        ("9007199254740993", "9007199254740993"),
        ("1.234", "1.234"),
    ],
)
def test_numbers_are_what_the_spreadsheet_shows(stored, meant):
    for mark in ("auto", "comma"):
        assert value_of(Raw(f"><v>{stored}</v>"), "--decimal-mark", mark) == Decimal(meant)


def test_only_numbers_stored_as_text_have_a_decimal_mark():
    assert result(workbook([HEADER, ["a", 1.234, 1], ["b", "2,5", 1]]))["value"] == Decimal("3.734")
    doubtful = workbook([HEADER, ["a", 2.5, 1], ["b", "1.234", 1]])
    assert_refused(attempt(doubtful), "[Items]:3:", "--decimal-mark")
    assert result(doubtful, "--decimal-mark", "comma")["value"] == Decimal("1236.5")


def styled(code):
    custom = f"<numFmts><numFmt numFmtId='164' formatCode='{code}'/></numFmts>"
    other = '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>'
    return f'{custom}{other}<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs>'


def test_dates_are_text():
    day, moment = Raw('s="2"><v>45352</v>'), Raw('s="1"><v>45352.5625</v>')
    assert name_of(day, styles=styled("")) == "2024-03-01"
    assert name_of(day, styles=styled(""), settings='<workbookPr date1904="1"/>') == "2028-03-02"
    assert name_of(moment, styles=styled("[$-409]d/m/yy h:mm")) == "2024-03-01 13:30:00"
    assert name_of(Raw('s="1"><v>1.0625</v>'), styles=styled("[h]:mm")) == "25:30:00"
    assert name_of(Raw('t="d"><v>2024-03-01T00:00:00</v>')) == "2024-03-01"
    assert_refused(attempt(workbook([HEADER, ["a", 1, day]], styles=styled(""))), '"2024-03-01"')


@pytest.mark.parametrize(
    "code", ["General", "0%", '0.0 "days"', r"0\ \h", "[$USD] #,##0;[Red]-0", "0.00E+00", "@"]
)
def test_other_formats_leave_a_number(code):
    assert value_of(Raw('s="1"><v>0.15</v>'), styles=styled(code)) == Decimal("0.15")


def test_formulas():
    def formula(value):
        return Raw(f"><f>2*3</f>{value}")

    assert value_of(formula("<v>6</v>")) == 6
    by_script = {"settings": '<calcPr fullCalcOnLoad="1"/>'}
    for missing in ("", "<v/>", "<v>0</v>"):
        rows = [*ITEMS, ["map", formula(missing), formula(missing)]]
        assert_refused(attempt(workbook(rows, **by_script)), ":5:", '"value" has no stored value')
        rows = [[*HEADER, "ratio"], *([*row, formula(missing)] for row in ITEMS[1:])]
        assert_items(workbook(rows, **by_script))
    assert_items(workbook([*ITEMS, ["map", formula("<v>0</v>"), formula("<v>9</v>")]], **by_script))
    assert_items(workbook([*ITEMS, [Raw('t="str"><f>""</f><v></v>')] * 3]))
    broken = [*ITEMS, ["map", Raw('t="e"><f>1/0</f><v>#DIV/0!</v>'), 1]]
    assert_refused(attempt(workbook(broken)), '"#DIV/0!" in column "value"')


def test_messages_and_lines_count_the_sheets_own_rows():
    rows = [["A title\non two lines"], [], *ITEMS, [], ["map\nof Peru", 1, 99], ["torch", "x", 1]]
    assert_refused(attempt(workbook(rows)), "standard input[Items]:9:")
    assert_items(workbook(rows), "--lines", "3-8")


def test_rows_that_earn_a_warning():
    total = ["Total", Raw("><f>SUM(B2:B4)</f><v>127.5</v>"), 12.1]
    assert_items(workbook([*ITEMS, total]), warning="[Items]:5: rows of totals")
    assert_items(edited('<row r="3"', '<row r="3" hidden="1"'), warning=":3: hidden or filtered")
    merged = '</sheetData><mergeCells><mergeCell ref="D1:E1"/><mergeCell ref="D2:D4"/></mergeCells>'
    assert_items(edited("</sheetData>", merged), warning=":2: a cell that is merged")


def test_a_merged_group_or_rule_counts_for_all_its_rows():
    rows = [
        [*HEADER, "region", "mandatory"],
        ["a", 5, 1, "North"],
        ["b", 4, 1],
        ["c", -1, 1, "South", "yes"],
        ["d", -2, 1],
        ["e", 9, 1],
        ["f", 7, 1],
    ]
    cells = "".join(f'<mergeCell ref="{cell}"/>' for cell in ("E4:E5", "D4:D6", "D2:D3"))
    merged = f"</sheetData><mergeCells>{cells}</mergeCells>"
    rules = ("--rule", "count[region=North] <= 1", "--rule", "count[region=South] <= 2")
    assert result(edited("</sheetData>", merged, rows), *rules)["names"] == ["a", "c", "d", "f"]
    rows[1][3] = "North" * 201
    assert_refused(attempt(edited("</sheetData>", merged, rows), *rules), ":2:", "1000 bytes")


def test_choosing_the_sheet():
    notes = [["Read me", "first"], ["budget", 8]]
    assert_items(pack(parts_of({"Notes": notes, "Empty": [], "Items": ITEMS})))
    with_hidden = pack(parts_of({"Old": OTHER, "Items": ITEMS}, hidden=["Old"]))
    assert_items(with_hidden)
    assert_items(with_hidden, "--sheet", 2, warning="hidden sheets count too")
    assert result(with_hidden, "--sheet", "Old")["value"] == 3
    several = pack(parts_of({"2": ITEMS, "Orçamento": OTHER}))
    assert_refused(attempt(several), '1 "2", 2 "Orçamento"', "--sheet")
    assert_items(several, "--sheet", 2)
    assert_items(several, "--sheet", 1)
    assert result(several, "--sheet", "orcamento")["value"] == 3
    assert_refused(attempt(several, "--sheet", 3), 'no sheet "3" among 1 "2"')
    assert_refused(attempt(pack(parts_of({"A": notes, "B": notes}))), "no visible sheet", "--sheet")
    assert_refused(attempt(workbook([])), "the sheet is empty")
    assert_refused(attempt(b"value,weight\n1,1\n", "--sheet", 1), "is not a workbook")
    assert_refused(attempt(workbook(ITEMS), "--format", "plain"), "is read as a table")


def misstating_its_sizes(data):
    data = bytearray(data)
    for entry in re.finditer(rb"PK\x01\x02", bytes(data)):
        struct.pack_into("<I", data, entry.start() + 24, 1000)
    return bytes(data)


def bomb():
    return workbook(" " * (70 << 20))


def far_cells():
    return "".join(f'<row><c r="XFD{row}"><v>1</v></c></row>' for row in range(1, 9000))


def repeated_text():
    rows = '<row><c t="s"><v>0</v></c></row>' * 10000
    return workbook(rows, strings=f"<si><t>{'a' * 30000}</t></si>")


REFUSED = {
    r"\.xls\) or one with a password": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99),
    r"\.xlsb": lambda: pack({"xl/workbook.bin": ""}),
    r"\.ods": lambda: pack({"mimetype": "", "content.xml": ""}),
    "unzip it": lambda: pack({"items.csv": ""}),
    "cut short": lambda: workbook(ITEMS)[:-30],
    "mismatched tag": lambda: edited("</sheetData>", ""),
    "text is missing": lambda: workbook([[Raw('t="s"><v>0</v>')]]),
    "rows are out of order": lambda: workbook(rows_xml(ITEMS) * 2),
    "cells are out of order": lambda: edited('r="C2"', 'r="A2"'),
    "DOCTYPE": lambda: edited("^", '<!DOCTYPE worksheet [<!ENTITY a "aaaa">]>'),
    "nests over": lambda: workbook("<a>" * 100),
    "a tag of over": lambda: workbook(f'<row spans="{"1" * (2 << 20)}"/>'),
    "1048576 rows": lambda: workbook('<row r="1048577"/>'),
    "16384 columns": lambda: workbook('<row><c r="XFE1"/></row>'),
    "1000 sheets": lambda: pack(parts_of({str(i): [] for i in range(1001)})),
    "unpacks to over": bomb,
    "unpacks to over|damaged": lambda: misstating_its_sizes(bomb()),
    "200 times": lambda: workbook(far_cells()),
    "64 MiB": repeated_text,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_files_that_are_refused(cause):
    done = attempt(REFUSED[cause]())
    assert_refused(done, "standard input")
    assert re.search(cause, done.stderr)
