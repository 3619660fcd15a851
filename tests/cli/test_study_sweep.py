"""Studies that sweep the options of methods, and folders from before they could."""

import json
import shutil

import pytest
from program import DATA, LARGE, MATRIX, SMALL, assert_refused, classic, run
from test_study import QUICK, column, contents, read_csv, study
from test_study_report import report, write_csv


def described(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_each_value_gives_the_solve_with_that_option(tmp_path):
    lists = ("--rcl", "3,20-21", "--alpha", "0,0.25")
    done, runs = study(tmp_path, LARGE, *lists, "--threads", 1, *QUICK, "--repeats", 1)
    expected = [("3", ""), ("20", ""), ("21", ""), ("", "0"), ("", "0.25")]
    assert described(read_csv(tmp_path / "summary.csv"), "rcl", "alpha") == expected
    assert len(set(column(runs, "value"))) > 2
    page, plot = (tmp_path / "report.html").read_text(), tmp_path / "plots/time-compared.gp"
    for row in runs:
        name = "rcl" if row["rcl"] else "alpha"
        solved = classic(LARGE, "--iterations", 200, f"--{name}", row[name])
        assert int(row["value"]) == solved["value"]
        assert int(row["best_iteration"]) == solved["best_iteration"]
        for text in (done.stdout, page, plot.read_text()):
            assert f"{name} {row[name]}, 1 thread" in text
    settings = json.loads((tmp_path / "study.json").read_text())["settings"]
    assert described(settings[2:], "rcl", "alpha") == [(21, None), (None, 0), (None, 0.25)]
    assert report(tmp_path)[0].stdout == done.stdout


def test_an_option_applies_only_to_its_method(tmp_path):
    grid = ("--method", "classic,tabu", "--rcl", "3,10", "--iterations", 4, "--repeats", 1)
    study(tmp_path, SMALL, *grid)
    expected = [("classic", "3"), ("classic", "10"), ("tabu", "")]
    assert described(read_csv(tmp_path / "summary.csv"), "method", "rcl") == expected


def test_instances_may_have_different_settings(tmp_path):
    grid = ("--rcl", "3,10", "--threads", "1,300", "--iterations", 2, "--repeats", 1)
    done, _ = study(tmp_path, SMALL, MATRIX, *grid)
    assert column(read_csv(tmp_path / "summary.csv"), "baseline") == [1, 1, 3, 3, 5, 5]
    assert "for rcl 3, 300 threads; rcl 10, 300 threads; 300 threads" in done.stderr
    series = (tmp_path / "plots/time-sequential.dat").read_text().split("\n\n\n")
    points = [[line.split()[0] for line in lines.splitlines()[1:]] for lines in series]
    assert points == [["100"], ["100"], ["500"]]


def test_predictions_keep_the_values_apart(tmp_path):
    _, runs = study(tmp_path, SMALL, "--rcl", "3,10", "--threads", 1, *QUICK)
    for row in runs:
        seconds = int(row["rcl"])
        row.update(reports=1, range_seconds=seconds, search_seconds=seconds, seconds=seconds)
    write_csv(tmp_path / "runs.csv", runs)
    report(tmp_path, "--predict", 1)
    points = read_csv(tmp_path / "cluster.csv")
    assert column(points, "rcl") == [3, 10]
    assert column(points, "measured_throughput", float) == pytest.approx([200 / 3, 20])


def test_a_sweep_resumes_only_with_its_own_values(tmp_path):
    _, first = study(tmp_path, SMALL, "--rcl", "3,10", *QUICK)
    _, runs = study(tmp_path, SMALL, "--rcl", "3,10", *QUICK, "--repeats", 4)
    assert runs[:6] == first and len(runs) == 8
    before = contents(tmp_path)
    other = run("study", SMALL, "--rcl", "3,11", *QUICK, "--out", tmp_path)
    assert_refused(other, "rcl is 10, not 11")
    assert contents(tmp_path) == before
    write_csv(tmp_path / "runs.csv", [runs[0] | {"rcl": "7"}, *runs[1:]])
    assert_refused(run("study", "--report", tmp_path), "runs.csv:2", "does not describe setting")


def test_a_folder_of_release_0_1_is_resumed_with_its_rows_unchanged(tmp_path):
    folder = shutil.copytree(DATA / "study/format-1-alpha", tmp_path / "old")
    rows = (folder / "runs.csv").read_text()
    old = json.loads((folder / "study.json").read_text())
    assert column(report(folder)[1], "runs") == [2] * 4
    assert "alpha 0.3" in (folder / "report.html").read_text()
    grid = (LARGE, MATRIX, "--method", "auto,tabu", "--threads", 1, "--iterations", 8)
    assert_refused(run("study", *grid, "--alpha", 0.2, "--out", folder), "alpha is 0.3, not 0.2")
    assert_refused(run("study", *grid, "--out", folder), "rcl is none, not 10")
    _, runs = study(folder, *grid, "--alpha", 0.3, "--repeats", 3)
    assert (folder / "runs.csv").read_text().startswith(rows) and len(runs) == 12
    assert not list(folder.glob("edited-*"))
    new = json.loads((folder / "study.json").read_text())
    assert new["format"] == 1 and new["options"]["alpha"] == 0.3
    assert new["options"].keys() >= old["options"].keys()
    assert all(
        a.items() >= b.items() for a, b in zip(new["settings"], old["settings"], strict=True)
    )


@pytest.mark.parametrize(
    "arguments, phrase",
    [
        (("--rcl", "3,0"), "--rcl needs a whole number"),
        (("--alpha", "0.1,2"), "--alpha needs a number from 0 to 1"),
        (("--rcl", "1-300"), "grid is too large"),
        (("--method", "tabu", "--alpha", "0.1,0.2"), "--alpha belongs to the classic method"),
    ],
)
def test_a_bad_list_is_refused(arguments, phrase, tmp_path):
    assert_refused(run("study", SMALL, *arguments, "--out", tmp_path / "out"), phrase)
    assert not (tmp_path / "out").exists()
