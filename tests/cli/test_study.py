"""Running a study in one process: its grid, its folder and what it refuses."""

import csv
import json
import shutil
import signal
import subprocess
import time

import pytest
from models import FLEET, save
from program import LARGE, MATRIX, ROOT, SMALL, assert_refused, classic, command, environment, run

OPTIMA = ROOT / "instances/optima.tsv"
QUICK = ("--iterations", 200, "--repeats", 3, "--warm-up", "1e-3")
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
NO_GNUPLOT = {"PATH": "/nowhere"}  # also spares the time of the plots


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def column(rows, name, kind=int):
    return [kind(row[name]) for row in rows]


def study(folder, *arguments, env=NO_GNUPLOT, **options):
    done = run("study", *arguments, "--out", folder, env=env, **options)
    assert done.returncode == 0, done.stderr
    return done, read_csv(folder / "runs.csv")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_run_is_the_solve_of_its_seed(tmp_path):
    grid = ("--backend", "serial,threads", "--threads", "1-2", "--seed", 7, "--rcl", 12)
    done, runs = study(tmp_path / "a/b", LARGE, SMALL, *grid, *QUICK, "--optima", OPTIMA)
    assert column(runs, "seed") == [7] * 6 + [8] * 6 + [9] * 6
    orders = [tuple(column(runs[first : first + 6], "setting")) for first in (0, 6, 12)]
    assert len(set(orders)) == 3 and all(sorted(order) == [1, 2, 3, 4, 5, 6] for order in orders)
    values = []
    for seed in (7, 8, 9):
        expected = classic(LARGE, "--iterations", 200, "--rcl", 12, "--seed", seed)
        values.append(expected["value"])
        same = [row for row in runs if (row["instance"], row["seed"]) == (str(LARGE), str(seed))]
        assert column(same, "value") == [expected["value"]] * 3
        assert column(same, "best_iteration") == [expected["best_iteration"]] * 3
    summary = read_csv(tmp_path / "a/b/summary.csv")
    assert column(summary, "items") == [100] * 3 + [2000] * 3
    assert column(summary, "baseline") == [1, 1, 1, 4, 4, 4]
    assert int(summary[5]["best_value"]) == max(values)
    deviation = 100 * (1 - sum(values) / 3 / 110625)
    assert float(summary[5]["mean_deviation_percent"]) == pytest.approx(deviation)
    assert "optimum 110625" in done.stdout and "Karp-Flatt" in done.stdout
    (launch,) = json.loads((tmp_path / "a/b/study.json").read_text())["launches"]
    assert "--threads 1-2" in launch["command"] and launch["nodes"][0]["cores"] >= 1
    assert run("--version").stdout.split()[1] == launch["version"]


def test_a_table_with_quantities_is_read_as_solve_reads_it(tmp_path):
    path = tmp_path / "stock.csv"
    path.write_text("name;gain;kg;quantity\na;1,5;2;7\nb;2,25;5;3\n")
    options = ("--capacity", 19, "--value-column", "gain", "--weight-column", "kg")
    _, runs = study(tmp_path / "out", path, *options, *QUICK)
    assert {(row["items"], row["value"]) for row in runs} == {("2", "12.75")}


def test_methods_default_to_a_grasp_and_proofs_are_pointed_out(tmp_path):
    _, runs = study(tmp_path / "a", SMALL, MATRIX, "--iterations", 2, "--repeats", 1)
    assert {(row["items"], row["method"]) for row in runs} == {("100", "classic"), ("500", "tabu")}
    done, runs = study(tmp_path / "b", SMALL, "--method", "auto,exact,classic", *QUICK)
    stops = {row["method"]: row["stop"] for row in runs}
    assert stops == {"auto": "proof", "exact": "proof", "classic": "iterations"}
    assert "3 of the runs ended at a proof" in done.stderr


def test_a_proof_is_timed_to_its_end_and_a_stopped_one_has_no_speed_up(tmp_path):
    grid = ("--method", "mip,join", "--threads", "1,2", "--repeats", 1)
    done, runs = study(tmp_path / "a", ROOT / "tests/data/stored/chu-beasley_5_70", *grid)
    assert {row["stop"] for row in runs} == {"proof"} and "proof" not in done.stderr
    seconds = {(row["method"], row["threads"]): float(row["seconds"]) for row in runs}
    for row in read_csv(tmp_path / "a/summary.csv"):
        ratio = seconds[row["method"], "1"] / seconds[row["method"], row["threads"]]
        assert float(row["speedup"]) == pytest.approx(ratio, rel=0.01)
    done, _ = study(tmp_path / "b", MATRIX, *grid, "--time-limit", "0.05")
    assert "4 of the runs stopped before their proofs" in done.stderr
    assert {row["speedup"] for row in read_csv(tmp_path / "b/summary.csv")} == {""}


def test_weak_scaling_grows_the_work_and_crowding_is_pointed_out(tmp_path):
    done, runs = study(tmp_path, SMALL, "--threads", "2,600", "--weak", *QUICK[:2], "--repeats", 1)
    facts = {(row["threads"], row["iterations"]) for row in runs}
    assert facts == {("2", "200"), ("600", "60000")}
    assert "outnumber the cores" in done.stderr and "600 threads *" in done.stdout
    small, large = read_csv(tmp_path / "summary.csv")
    ratio = float(small["median_seconds"]) / float(large["median_seconds"])
    assert float(large["efficiency"]) == pytest.approx(ratio, rel=1e-4)
    assert large["karp_flatt"] == ""


@pytest.mark.parametrize("schedule", ["dynamic", "static"])
def test_ranges_can_be_made_small(schedule, tmp_path):
    _, runs = study(tmp_path, SMALL, *QUICK, "--range-size", 5, "--schedule", schedule)
    assert column(runs, "reports") == [40] * 3 and column(runs, "range_iterations") == [5] * 3
    for name in ("master_seconds", "range_seconds", "checkpoint_seconds"):
        assert min(column(runs, name, float)) > 0


def test_runs_that_miss_the_target_are_kept_as_censored(tmp_path):
    limits = ("--target", 110625, "--iterations", 8000, "--repeats", 12, "--threads", 1)
    done, runs = study(tmp_path, LARGE, *limits)
    misses = [row for row in runs if row["stop"] == "iterations"]
    (summary,) = read_csv(tmp_path / "summary.csv")
    assert 0 < len(misses) == int(summary["censored"]) < 11
    assert float(summary["success_rate"]) == pytest.approx(1 - len(misses) / 12)
    assert "Predicted" in done.stdout
    assert column(read_csv(tmp_path / "predictions.csv"), "ranks") == [2**k for k in range(1, 11)]


def start_and_await_rows(words, folder, lines=3, env=NO_GNUPLOT):
    child = subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment(words, env)
    )
    path = folder / "runs.csv"
    while child.poll() is None and not (path.exists() and path.read_text().count("\n") >= lines):
        time.sleep(0.005)
    return child


def test_a_killed_study_resumes_and_an_interrupted_one_reports(tmp_path):
    arguments = (
        "study",
        SMALL,
        "--threads",
        "1,2",
        "--time-limit",
        "0.02",
        "--repeats",
        5000,
        "--out",
        tmp_path,
    )
    child = start_and_await_rows(command(*arguments), tmp_path)
    second = run(*arguments)
    child.kill()
    child.communicate()
    assert_refused(second, "study.json: another run is using")
    before = (tmp_path / "runs.csv").read_text()
    child = start_and_await_rows(command(*arguments), tmp_path, before.count("\n") + 2)
    child.send_signal(signal.SIGINT)
    _, complaints = child.communicate(timeout=60)
    assert child.returncode == 0 and b"the same command resumes" in complaints
    runs = read_csv(tmp_path / "runs.csv")
    assert (tmp_path / "runs.csv").read_text().startswith(before)
    assert column(runs, "seed") == [1 + place // 2 for place in range(len(runs))]
    assert len({(row["threads"], row["seed"]) for row in runs}) == len(runs)
    assert {row["stop"] for row in runs} == {"time"}
    assert sum(column(read_csv(tmp_path / "summary.csv"), "runs")) == len(runs)
    assert len(json.loads((tmp_path / "study.json").read_text())["launches"]) == 2


@pytest.mark.parametrize("cut, filler", [(4, b""), (60, b""), (30, b"\0" * 99), (9, b'"\n')])
def test_a_damaged_last_row_is_run_again(cut, filler, tmp_path):
    _, first = study(tmp_path, SMALL, *QUICK)
    path = tmp_path / "runs.csv"
    path.write_bytes(path.read_bytes()[:-cut] + filler)
    done, runs = study(tmp_path, SMALL, *QUICK)
    assert "runs.csv:4" in done.stderr and "damaged" in done.stderr
    assert runs[:2] == first[:2] and column(runs, "value") == column(first, "value")
    steps = read_csv(tmp_path / "improvements.csv")
    assert len({(row["repeat"], row["value"]) for row in steps}) == len(steps)


def test_a_sheet_that_was_edited_is_kept_and_more_repeats_extend_it(tmp_path):
    _, first = study(tmp_path, SMALL, *QUICK)
    path = tmp_path / "runs.csv"
    edited = path.read_text().replace(",", ";").replace(";0.", ";0,").replace("\n", ";note\r\n")
    path.write_text(edited)
    _, runs = study(tmp_path, SMALL, *QUICK, "--repeats", 4)
    assert runs[:3] == first and column(runs, "seed") == [1, 2, 3, 4]
    assert (tmp_path / "edited-1-runs.csv").read_bytes() == edited.encode()


def test_rows_of_a_file_named_like_a_comment_are_kept(tmp_path):
    shutil.copy(SMALL, tmp_path / "# 1")
    _, first = study(tmp_path / "out", "# 1", *QUICK, cwd=tmp_path)
    assert study(tmp_path / "out", "# 1", *QUICK, cwd=tmp_path)[1] == first


def test_another_studys_folder_is_left_alone(tmp_path):
    study(tmp_path, SMALL, *QUICK)
    before = contents(tmp_path)
    for change, phrase in [
        ((SMALL, "--seed", 2), "seed is 1, not 2"),
        ((SMALL, "--backend", "serial"), "backend is threads, not serial"),
        ((SMALL, "--capacity", 500), "hash"),
        ((SMALL, LARGE), "instances number 1, not 2"),
    ]:
        assert_refused(run("study", *change, *QUICK, "--out", tmp_path), "another study", phrase)
    assert contents(tmp_path) == before
    (tmp_path / "study.json").unlink()
    assert_refused(run("study", SMALL, "--out", tmp_path), "no study's folder")
    assert_refused(run("study", SMALL, "--out", tmp_path / "runs.csv"), "Not a directory")


@pytest.mark.parametrize(
    "arguments, phrase",
    [
        ((SMALL, "--ranks", "1,2"), "only 1 was launched"),
        ((SMALL, "--backend", "threads,cuda"), "no usable GPU"),
        ((SMALL, "missing"), "missing: cannot open"),
        ((SMALL, SMALL), "listed twice"),
        ((), "no instance"),
        ((SMALL, "--threads", "1,,2"), "--threads needs a whole number"),
        ((SMALL, "--threads", "4-2"), "must rise"),
        ((SMALL, "--threads", "1-300"), "grid is too large"),
        ((SMALL, "--ranks", "1-4000000000"), "over 1024 entries"),
        ((SMALL, "--threads", "1-200", "--repeats", "1e5"), "20000000 runs"),
        ((SMALL, "--backend", "serial", "--threads", 2), "--threads is for"),
        ((SMALL, "--shapes", "32x32"), "for a GPU"),
        ((SMALL, "--backend", "cuda", "--shapes", "32"), "BLOCKSxTHREADS"),
        ((SMALL, "--weak"), "needs --iterations"),
        ((SMALL, MATRIX, "--method", "classic"), "for one constraint"),
        ((MATRIX, "--rcl", 3), "classic method"),
        ((SMALL, "--target", "optimum"), "--optima gives none"),
        ((SMALL, "--target", 9148, "--optima", OPTIMA), "no run would end"),
        ((LARGE, SMALL, "--target", 100000), "can never be reached"),
        (("--preset", "thesis", "--threads", 2), "drop --threads"),
        (("--report", "elsewhere"), "--out has no effect"),
    ],
)
def test_an_impossible_study_is_refused_before_anything_is_written(arguments, phrase, tmp_path):
    assert_refused(run("study", *arguments, "--out", tmp_path / "out", env=NO_GPU), phrase)
    assert not (tmp_path / "out").exists()


def test_the_thesis_preset_makes_its_own_instances(tmp_path):
    done, runs = study(tmp_path, "--preset", "thesis", "--repeats", 2, env=NO_GPU | NO_GNUPLOT)
    assert len(runs) == 4 * 5 * 2 and set(column(runs, "iterations")) == {1024}
    assert set(column(runs, "threads")) == {1, 4, 16, 32, 64}
    assert "GPU rows are left out" in done.stderr and "cuda 16x4 (not run)" in done.stdout
    for instance in json.loads((tmp_path / "study.json").read_text())["instances"]:
        expected = classic(ROOT / "instances" / instance["file"], "--seed", 2)
        assert instance["hash"] == expected["instance"]["hash"]
        same = [row for row in runs if (row["instance"], row["seed"]) == (instance["file"], "2")]
        assert set(column(same, "value")) == {expected["value"]}
    serial = [row for row in read_csv(tmp_path / "summary.csv") if row["backend"] == "serial"]
    missed = round(sum(2 - 2 * rate for rate in column(serial, "success_rate", float)))
    assert f"missed in {missed} of our 8" in (tmp_path / "report.html").read_text()
    graphs = {path.stem for path in (tmp_path / "plots").glob("time-*.gp")}
    assert graphs == {"time-sequential", "time-parallel", "time-compared"}
    assert "\n2000 1.13 " in (tmp_path / "plots/time-sequential.dat").read_text()


def test_a_study_of_a_minimum_keeps_the_users_sign(tmp_path):
    path = save(tmp_path, FLEET.replace("+ 100", "- 2000"))
    optima = save(tmp_path, "file,optimum\nmodel.lp,-600\n", "optima.csv")
    words = (path, "--method", "exact", "--repeats", 2, "--optima", optima)
    study(tmp_path / "a", *words)
    assert run("study", "--report", tmp_path / "a", env=NO_GNUPLOT).returncode == 0
    (row,) = read_csv(tmp_path / "a/summary.csv")
    assert (row["best_value"], row["optimum"], row["success_rate"]) == ("-599.5", "-600", "0")
    assert float(row["best_deviation_percent"]) == pytest.approx(100 * 0.5 / 600)
    study(tmp_path / "b", *words, "--target", -590)
    assert read_csv(tmp_path / "b/summary.csv")[0]["success_rate"] == "1"
    done = run("study", *words, "--target", -601, "--out", tmp_path / "c")
    assert_refused(done, "below the optimum")


def test_a_study_keeps_its_rules_and_runs_with_no_solution(tmp_path):
    words = (ROOT / "instances/projects.csv", "--capacity", "cost=9000", "--rule", "count >= 4")
    for repeats in (1, 2):
        study(tmp_path, *words, "--method", "exact", "--repeats", repeats)
    runs = read_csv(tmp_path / "runs.csv")
    assert [(row["value"], row["stop"]) for row in runs] == [("", "proof")] * 2
    (row,) = read_csv(tmp_path / "summary.csv")
    assert (row["runs"], row["solved"], row["best_value"]) == ("2", "0", "")
    reading = json.loads((tmp_path / "study.json").read_text())["reading"]
    assert reading == {"capacity": "cost=9000", "rule": ["count >= 4"]}


def test_a_study_resumes_with_the_search_that_it_began_with(tmp_path):
    words = (ROOT / "instances/projects.csv", "--capacity", "cost=200000,staff=12", *QUICK[:2])
    study(tmp_path / "new", *words, "--repeats", 1)
    study(tmp_path / "old", *words, "--repeats", 1, "--method", "tabu")
    study(tmp_path / "old", *words, "--repeats", 2)
    assert column(read_csv(tmp_path / "new/runs.csv"), "method", str) == ["grasp"]
    assert column(read_csv(tmp_path / "old/runs.csv"), "method", str) == ["tabu"] * 2
