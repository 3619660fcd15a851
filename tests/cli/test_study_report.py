"""Summaries and pages from stored runs, and tables as users save them."""

import csv
import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as xml

import pytest
from program import DATA, SMALL, assert_refused, run
from test_study import NO_GNUPLOT, QUICK, column, read_csv, study

needs_gnuplot = pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")


@pytest.fixture
def sample(tmp_path):
    """A time-to-target study on 1 and 2 ranks, in the first format, which must always open."""
    return shutil.copytree(DATA / "study/format-1", tmp_path / "sample")


def report(folder, *arguments, env=NO_GNUPLOT):
    done = run("study", "--report", folder, *arguments, env=env)
    assert done.returncode == 0, done.stderr
    return done, read_csv(folder / "summary.csv")


def numbers(row, *names):
    return pytest.approx([float(row[name]) for name in names], rel=1e-6)


def write_csv(path, rows, encoding="utf-8", **dialect):
    with open(path, "w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def test_the_sample_gives_scipys_figures(sample):
    """From ecdf, expon.fit and logrank on CensoredData, and numpy.polyfit for the forecasts."""
    done, (one, two) = report(sample)
    figures = ("median_seconds", "fit_shift_seconds", "fit_scale_seconds", "mean_seconds")
    assert numbers(one, *figures) == [0.03762258, 0.002829608, 0.04881478, 0.05164438]
    assert numbers(two, *figures) == [0.03405825, 0.008000238, 0.03544781, 0.04344805]
    assert numbers(two, "speedup", "time_p_holm") == [0.05164438 / 0.04344805, 0.6796533]
    assert numbers(two, "censored", "success_rate", "mean_value") == [2, 10 / 12, 110624]
    check, _, _, sixteen, *_ = read_csv(sample / "predictions.csv")
    figures = ("ranks", "from_ranks", "predicted_seconds")
    assert numbers(check, *figures, "measured_seconds") == [2, 1, 0.02712516, 0.04344805]
    assert numbers(sixteen, *figures, "predicted_speedup") == [16, 2, 0.02647122, 1.950964]
    assert float(sixteen["predicted_seconds_low"]) < 0.026 and sixteen["measured_seconds"] == ""
    page = (sample / "report.html").read_text()
    assert "gnuplot is not installed" in done.stderr and "gnuplot is not installed" in page
    assert "<table>" in page and "<svg" not in page and "not measurements" in page


def test_known_times_give_scipys_figures(tmp_path):
    """From t.interval, quantile_test and mannwhitneyu; Holm's factor is 3, then 2."""
    slow = [2.31, 1.07, 4.62, 0.58, 3.14, 1.93, 7.45, 0.91, 2.76, 5.08, 1.42, 3.87]
    fast = [1.21, 0.34, 2.05, 0.77, 1.66, 0.49, 3.02, 0.95, 1.38]
    _, runs = study(tmp_path, SMALL, "--threads", "1,4,8", *QUICK, "--repeats", 12)
    times = {"1": slow, "4": fast, "8": [time / 1000 for time in slow]}
    runs = [row for row in runs if int(row["repeat"]) <= len(times[row["threads"]])]
    for row in runs:
        row["seconds"] = times[row["threads"]][int(row["repeat"]) - 1]
    write_csv(tmp_path / "runs.csv", runs)
    done, (one, four, _) = report(tmp_path)
    ends = ("", "_low", "_high")
    assert numbers(one, *(f"mean_seconds{end}" for end in ends)) == [2.928333, 1.634801, 4.221865]
    assert numbers(one, *(f"median_seconds{end}" for end in ends)) == [2.535, 1.07, 4.62]
    speedup = 2.535 / 1.21
    expected = [speedup, speedup / 4, (4 / speedup - 1) / 3, 0.04089409]
    assert numbers(four, "speedup", "efficiency", "karp_flatt", "time_p_holm") == expected
    assert float(four["speedup_low"]) < speedup < float(four["speedup_high"])
    corrected = column(read_csv(tmp_path / "comparisons.csv")[:3], "p_holm", float)
    assert corrected == pytest.approx([0.04089409, 3 * 7.396023e-7, 2 * 6.804341e-6])
    assert "only 33 of the 36 runs" in done.stderr


def test_a_few_slow_hits_do_not_pass_for_most_runs(tmp_path):
    _, runs = study(tmp_path, SMALL, "--target", 9000, *QUICK, "--repeats", 5)
    for seconds, row in enumerate(runs, 1):
        row.update(seconds=seconds, value=9147 if seconds in (1, 5) else 8000)
    write_csv(tmp_path / "runs.csv", runs)
    _, (summary,) = report(tmp_path)
    assert summary["median_seconds"] == "" and numbers(summary, "mean_seconds") == [1 + 10 / 2]
    steps = (tmp_path / "plots/time-to-target-1.dat").read_text().split("\n\n")[0]
    assert steps.splitlines()[-1] == "5 0.4 0.4 0.4"


def test_runs_of_one_range_converge_as_a_point(tmp_path):
    study(tmp_path, SMALL, *QUICK)
    (tmp_path / "improvements.csv").write_text("setting,repeat,seconds,value\n1,1,99,9147\n")
    report(tmp_path)
    assert "using 1:2 with points" in (tmp_path / "plots/convergence-1.gp").read_text()


def test_without_gnuplot_a_picture_stays_only_while_it_is_true(sample):
    report(sample)
    picture = sample / "plots/speedup.svg"
    picture.touch()
    report(sample)
    assert picture.exists()
    write_csv(sample / "runs.csv", read_csv(sample / "runs.csv")[:-2])
    report(sample)
    assert not picture.exists()


@needs_gnuplot
def test_the_page_stands_alone_and_its_plots_can_be_drawn_again(sample):
    report(sample, env=None)
    page = (sample / "report.html").read_text()
    kinds = "convergence-1 efficiency predicted-speedup-1 speedup time-compared time-to-target-1"
    expected = kinds.split()
    assert sorted(path.stem for path in (sample / "plots").glob("*.svg")) == expected
    assert page.count("<svg") == len(expected)
    assert not re.search(r"""<script|<link|src=|href=["'][^#]""", page)
    plot = sample / "plots/speedup.svg"
    drawn = plot.read_text()
    plot.unlink()
    subprocess.run(["gnuplot", "-d", "speedup.gp"], cwd=plot.parent, check=True)
    assert re.findall(" d='.*'", plot.read_text()) == re.findall(" d='.*'", drawn) != []
    points = (sample / "plots/speedup.dat").read_text().splitlines()
    assert [float(word) for word in points[2].split()[:2]] == pytest.approx([2, 1.188647])


@needs_gnuplot
def test_names_stay_text(tmp_path):
    name = "=1+2 `touch x`\"',;<script>&#x0;@é_\\"
    shutil.copy(SMALL, tmp_path / name)
    out = tmp_path / "o`touch y`'"
    _, runs = study(out, name, "--threads", "1,2", *QUICK, cwd=tmp_path, env=None)
    for table in (runs, read_csv(out / "summary.csv"), read_csv(out / "comparisons.csv")):
        assert table[0]["instance"] == "'" + name
    assert json.loads((out / "study.json").read_text())["instances"][0]["file"] == name
    page = (out / "report.html").read_text()
    assert "<script" not in page and "&lt;script&gt;&amp;#x0;" in page
    shown = "".join(xml.parse(out / "plots/speedup.svg").getroot().itertext())
    assert name in shown.replace("\u2060", "")
    assert not [*tmp_path.rglob("x"), *tmp_path.rglob("y")]
    assert report(out)[1][0]["instance"] == "'" + name


def test_runs_as_spreadsheets_save_them(sample):
    _, clean = report(sample)
    path = sample / "runs.csv"
    runs = read_csv(path)
    german = [{k: v.replace(".", ",") for k, v in reversed(row.items())} for row in runs[::-1]]
    for row in german:
        row["value"] = row["value"][:3] + "." + row["value"][3:]
    for dialect in (
        {"delimiter": ";", "encoding": "utf-8-sig"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"quoting": csv.QUOTE_ALL},
    ):
        write_csv(path, german, **dialect)
        assert report(sample)[1] == clean
    write_csv(path, [{key.title().replace("_", " "): row[key] for key in row} for row in runs])
    path.write_text("My runs,,\n\n" + path.read_text() + ",,,\n")
    assert report(sample)[1] == clean


@pytest.mark.parametrize(
    "name, old, new, phrases",
    [
        ("runs.csv", ",110625,", ",#REF!,", (".csv:", "value", "#REF!")),
        ("runs.csv", ",110625,", ",110.625,", (".csv:", "decimal places")),
        ("runs.csv", "threads,2,", "threads,3,", (".csv:", "does not describe setting 2")),
        ("runs.csv", "\nknap", '\n"knap', ("runs.csv:2",)),
        ("runs.csv", ",1,2000,", ",1,500,", ("runs.csv:2", "items is 500, not 2000")),
        ("runs.csv", ",0,0,1,", ",0,0,7,", ("runs.csv:2", "seed is 7, not 1")),
        ("runs.csv", ",stop", ",end", ("runs.csv:1", "stop is missing")),
        ("study.json", '"format": 1', '"format": 2', ("format 2",)),
        ("study.json", '"instance": 1', '"instance": 9', ("study.json", "instance 9 of 1")),
        ("study.json", '"settings": [', '"settings": ', ("study.json:7", "not JSON")),
    ],
)
def test_other_damage_is_named_and_nothing_is_written(name, old, new, phrases, sample):
    (sample / name).write_text((sample / name).read_text().replace(old, new, 1))
    assert_refused(run("study", "--report", sample), *phrases)
    assert not (sample / "summary.csv").exists()


@pytest.mark.parametrize(
    "table",
    [
        "knapPI_1_2000_1000_1   110630\nother 5\n",
        "Optima\n\nName;Best known\nsets\\knapPI_1_2000_1000_1.txt;110 630,0\n",
        "file,index,value\nknapPI_1_2000_1000_1,0,1.1063e5\nknapPI_1_2000_1000_1,1,7\n",
        'instance,optimum\n"knapPI_1_2000_1000_1","110,630"\nother,"1,234.5"\n',
    ],
)
def test_optima_as_users_write_them(table, sample):
    (sample / "optima").write_text(table)
    _, summary = report(sample, "--optima", sample / "optima")
    assert numbers(summary[0], "optimum", "best_deviation_percent") == [110630, 500 / 110630]


@pytest.mark.parametrize(
    "rows, phrase",
    [
        ("{0};110.630", "--optima-decimal-mark point or --optima-decimal-mark comma"),
        ("{0};about 5", "about 5"),
        ("{0};5\n{0};6", "second, different optimum"),
        ("{0};110;630", "more cells"),
    ],
)
def test_doubtful_optima_are_refused(rows, phrase, sample):
    (sample / "optima").write_text("file;optimum\n" + rows.format("knapPI_1_2000_1000_1"))
    assert_refused(run("study", "--report", sample, "--optima", sample / "optima"), phrase)


def test_the_optima_s_encoding_and_decimal_mark_can_be_given(sample):
    text = "file;optimum\nknapPI_1_2000_1000_1;110.630\ncaf\xe9;5\n"
    (sample / "optima").write_bytes(text.encode("windows-1252"))
    words = ("--optima", sample / "optima", "--optima-decimal-mark", "comma")
    assert_refused(run("study", "--report", sample, *words), "optima:3", "--optima-encoding")
    _, summary = report(sample, *words, "--optima-encoding", "windows-1252")
    assert numbers(summary[0], "optimum") == [110630]
    assert_refused(run("study", "--report", sample, *words[2:]), "need --optima")


def test_runs_in_a_code_page_or_sorted_with_their_header_are_all_read(sample):
    _, clean = report(sample)
    path = sample / "runs.csv"
    header, *rows = path.read_bytes().replace(b"knapPI", b"caf\xe9").splitlines(keepends=True)
    path.write_bytes(b"".join([*rows[:3], header, *rows[3:]]))
    assert report(sample)[1] == clean
