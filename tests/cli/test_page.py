"""A result as a page, and the plot of a sweep."""

import csv
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from models import save
from program import ROOT, run, solve

PROJECTS = ROOT / "instances/projects.csv"
NASTY = "<script>alert(1)</script>\"'& [x] `touch hit` </svg>"
needs_gnuplot = pytest.mark.skipif(not shutil.which("gnuplot"), reason="no gnuplot")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.rows, self.text = set(), [], [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        self.rows += [[]] * (tag == "tr")

    def handle_data(self, data):
        self.text += data
        if self.lasttag in ("td", "meter") and data.strip():
            self.rows[-1] = [*self.rows[-1], data.strip()]


def test_the_page_has_the_choice_the_rules_and_all_that_was_asked(tmp_path):
    asked = ("--sweep", "cost=100000:200000:100000", "--explain", "--best", 2)
    solve(PROJECTS, "--capacity", "cost=200000", *asked, "--output", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert "its total is 434500. It is optimal" in page.text
    assert ["4", "LED lighting", "2", "55000", "23600"] in page.rows
    assert ["cost", "198600", "at most 200000", "1400", "99%"] in page.rows
    assert ["100000", "218800"] in page.rows
    assert ["2", "434300", "200", '+3 x "Window refit", -1 x "LED lighting"'] in page.rows
    assert any(row[:2] == ["1", "Solar roof"] and len(row) == 5 for row in page.rows)
    assert ("svg" in page.tags) == bool(shutil.which("gnuplot"))
    assert all(value.startswith("#") for name, value in page.attributes if "href" in name)
    assert not page.tags & {"script", "link", "img"}


def test_users_text_stays_text(tmp_path):
    with open(tmp_path / "<b>.csv", "w", newline="") as file:
        rows = [["name", NASTY + "v", "<i> [c]"], [NASTY, 5, 2], [NASTY + "2", 4, 2]]
        csv.writer(file).writerows(rows)
    options = ("--value-column", 2, "--rule", '"<i> [c]" <= 2', "--sweep", '"<i> [c]"=1:4:1')
    solve(tmp_path / "<b>.csv", *options, "--explain", "--best", 2, "--output", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert ["1", NASTY, "5", "2"] in page.rows and "<b>.csv" in page.text
    assert not page.tags & {"script", "i"} and not list(tmp_path.glob("**/hit"))


def test_a_page_says_which_rules_clash(tmp_path):
    rules = ("--capacity", "cost=9000", "--rule", "count >= 4")
    assert run("solve", PROJECTS, *rules, "--output", tmp_path / "r.html").returncode == 3
    text = Page(tmp_path / "r.html").text
    assert "no choice keeps every rule" in text and "cost <= 9000\ncount >= 4" in text


def test_without_gnuplot_the_page_keeps_its_table(tmp_path):
    sweep = ("--sweep", "cost=100000:200000:100000")
    solve(PROJECTS, *sweep, "--output", tmp_path / "r.html", env={"PATH": str(tmp_path)})
    page = Page(tmp_path / "r.html")
    assert "The plot is missing" in page.text and ["100000", "218800"] in page.rows


@needs_gnuplot
@pytest.mark.parametrize("limits", ["0:6:1", "4:4:1"])
def test_the_plot_is_svg_with_the_rules_name(limits, tmp_path):
    table = save(tmp_path, "name,value,cost\na,5,2\nb,4,2\n", "t.csv")
    solve(table, "--rule", "count >= 1", "--sweep", f"cost={limits}", "--plot", tmp_path / "p.svg")
    assert {"cost", "value"} <= {
        text.strip() for text in ElementTree.parse(tmp_path / "p.svg").getroot().itertext()
    }
