"""Pabulib's elections."""

import gzip

import pytest
from program import PUBLIC, assert_refused, parse, read_table, run, solve

META = """META
key;value
description;"Invented; a town"
num_projects;4
num_votes;3
budget;9000
categories;green,sport,art
budget_per_category;5000,4500,100
"""
PROJECTS = """PROJECTS
project_id;cost;votes;name;category;district
7;3000;3;Trees;green;East
8;2500.5;2;Pitch in the park;green, sport;East
9;4000;1;Pool;sport;West
12;1500;2;Benches;;West
"""
VOTES = "VOTES\nvoter_id;vote\n1;7,8,12\n2;7, 8,9\n3;12,7\n"
ELECTION = META + PROJECTS + VOTES
UNCOUNTED = ELECTION.replace(";votes;", ";likes;")


def attempt(saved, *options):
    stdin = saved.encode() if isinstance(saved, str) else saved
    return run("solve", "-", "--json", *options, stdin=stdin)


def read(saved, *options):
    done = attempt(saved, *options)
    assert done.returncode == 0, done.stderr
    return parse(done.stdout)


def test_a_project_counts_against_each_of_its_categories():
    result = read(ELECTION)
    assert (result["value"], result["names"]) == (6, ["Trees", "Pool", "Benches"])
    assert result["instance"]["format"] == "pabulib"
    assert result["instance"]["constraint_names"] == [
        "cost <= 9000",
        "cost[category=green] <= 5000",
        "cost[category=sport] <= 4500",
    ]


SAVED = {
    "gzip": gzip.compress(ELECTION.encode()),
    "windows": ELECTION.replace("\n", "\r\n").encode("utf-8-sig"),
    "spaced": ELECTION.replace(";", "; ").replace("PROJECTS", "\nPROJECTS"),
    "spreadsheet": "".join(
        line + ";" * (5 - line.count(";")) + "\n" for line in ELECTION.splitlines()
    ),
    "decimal commas": ELECTION.replace("2500.5", "2500,5").replace("9000", "9000,00"),
    "no ballots": META + PROJECTS,
    "uncounted": UNCOUNTED,
}


@pytest.mark.parametrize("name", SAVED)
def test_as_it_is_saved(name):
    assert read(SAVED[name])["instance"]["hash"] == read(ELECTION)["instance"]["hash"]


def test_a_score_comes_before_votes():
    scored = ELECTION.replace(";district", ";score").replace("East", "10").replace("West", "1")
    assert read(scored)["value"] == 12
    assert read(scored, "--value-column", "votes")["value"] == 6


def test_points_are_added_up():
    ballots = "VOTES\nvoter_id;vote;points\n1;8,7;5.5,1\n2;8;2\n3;9,12;1,1\n"
    result = read(UNCOUNTED.replace(VOTES, ballots))
    assert (result["value"], result["items"]) == (8.5, [2, 4])


def test_a_cap_of_an_unknown_kind_is_not_passed_over():
    done = attempt(ELECTION.replace("num_votes;3", "budget_per_district;1,2"))
    assert "budget_per_district is not applied" in done.stderr


def test_the_options_of_a_table_apply():
    assert read(ELECTION, "--capacity", 4500)["names"] == ["Trees", "Benches"]
    assert read(ELECTION, "--rule", "count[district] <= 1")["value"] == 5
    assert read(ELECTION, "--name-column", "project_id")["names"] == ["7", "9", "12"]


@pytest.mark.parametrize(
    ("saved", "phrases"),
    [
        (ELECTION.replace("budget;9000\n", ""), ("no budget", "--capacity")),
        (ELECTION.replace("9000", "plenty"), (":6:", "plenty")),
        (ELECTION.replace("9000", "9.000"), (":6:", "decimals or thousands")),
        (ELECTION.replace(",100\n", "\n"), (":8:", "one amount for each")),
        (ELECTION.replace(";category;", ";kind;"), (":10:", 'no column "category"')),
        (ELECTION.replace(";4000;", ";;"), (":13:", '"cost" is empty')),
        (ELECTION.replace("Pool", "Pool; heated"), (":13:", "cells")),
        (UNCOUNTED.replace("12,7", "13,7"), (":19:", '"13"')),
        (UNCOUNTED.replace(VOTES, ""), (":10:", "no section VOTES")),
        (META + PROJECTS[: PROJECTS.index("12;")], (":4:", "ends after 3")),
        (META, ("no section PROJECTS",)),
        (ELECTION + ELECTION, (":20:", "one election")),
    ],
    ids=lambda value: value[-1] if isinstance(value, tuple) else "",
)
def test_a_mistake_is_named(saved, phrases):
    assert_refused(attempt(saved), *phrases)


FOLDER = PUBLIC / "family/pabulib"


@pytest.mark.skipif(not FOLDER.is_dir(), reason="no copy of the public elections")
def test_public_elections_are_proved():
    for row in read_table(FOLDER / "best-known.tsv"):
        result = solve(FOLDER / row["file"])
        assert (result["status"], result["value"]) == ("optimal", int(row["best"])), row["file"]
