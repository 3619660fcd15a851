"""`study --predict`, on a study that was recorded on 16 cores with ranges of one iteration."""

import csv
import json
import math
import random
import shutil

import pytest
from program import DATA, ROOT, SMALL, assert_refused, run, run_json

NO_GNUPLOT = {"PATH": "/nowhere"}


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA / "san/sixteen-ranks", tmp_path / "study")


def predict(folder, *options):
    done = run("study", "--predict", *options, folder, env=NO_GNUPLOT)
    assert done.returncode == 0, done.stderr
    return done, read_csv(folder / "cluster.csv")


def edit_runs(folder, edit):
    runs = [row | edit(row) for row in read_csv(folder / "runs.csv")]
    with open(folder / "runs.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, runs[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(runs)


def make_ideal(folder, range_size, checkpoint):
    """Each rank does 20,000 iterations a second without a pause, and a report takes 10 µs."""
    manifest = json.loads((folder / "study.json").read_text())
    manifest["options"]["range_size"] = range_size
    (folder / "study.json").write_text(json.dumps(manifest))

    def ideal(row):
        reports = 20 * int(row["ranks"])
        work = {"reports": reports, "iterations": 1000 * reports, "range_seconds": 0.05}
        times = {"search_seconds": 1, "master_seconds": f"{reports * 1e-5:.6f}"}
        return work | times | {"checkpoint_seconds": checkpoint}

    edit_runs(folder, ideal)


def test_fewer_ranks_predict_a_busy_master(folder):
    done, points = predict(folder, "16,8")
    assert "from runs on 1 to 4 ranks" in done.stdout
    assert "throughput on a cluster" in (folder / "report.html").read_text()
    sixteen = points[1]
    measured = float(sixteen["measured_throughput"])
    assert float(sixteen["throughput"]) == pytest.approx(measured, rel=0.15)
    assert float(sixteen["efficiency"]) < 0.3 and sixteen["best_interval_seconds"] == ""
    edit_runs(folder, lambda row: {"search_seconds": 9} if int(row["ranks"]) > 4 else {})
    assert predict(folder, "16,8")[1][1]["throughput"] == sixteen["throughput"]


def test_the_master_saturates_only_if_ranges_stay_short(folder):
    make_ideal(folder, 1000, 0.001)
    assert float(predict(folder, 100000)[1][0]["throughput"]) == pytest.approx(1e8, rel=0.02)
    make_ideal(folder, 0, 0.001)
    point = predict(folder, 100000)[1][0]
    assert float(point["efficiency"]) > 0.99
    assert float(point["master_busy"]) == pytest.approx(0.2, rel=0.01)


def test_planning_epochs_is_not_charged_to_every_report(folder):
    make_ideal(folder, 0, 0.001)
    edit_runs(folder, lambda row: {"method": "tabu", "master_seconds": 0.05})
    manifest = folder / "study.json"
    manifest.write_text(manifest.read_text().replace('"classic"', '"tabu"'))
    hundred, million = predict(folder, "100,1000000")[1]
    assert float(hundred["efficiency"]) > 0.98 and float(hundred["master_busy"]) < 0.05
    assert float(million["efficiency"]) < 0.01  # more ranks than an epoch has iterations


def test_a_slow_checkpoint_follows_young_and_daly(folder):
    make_ideal(folder, 0, 5)
    point = predict(folder, 2048, "--mtbf", "30d", "--repair", "10m", "--ranks-per-node", 2)[1][0]
    mtbf = 30 * 86400 / 1024
    efficiency = 60 / ((mtbf + 600) * math.expm1(65 / mtbf))
    assert float(point["interval_seconds"]) == 60
    assert float(point["efficiency"]) == pytest.approx(efficiency, rel=0.005)
    assert float(point["best_interval_seconds"]) == pytest.approx(math.sqrt(10 * mtbf), rel=0.1)
    assert float(point["best_throughput"]) > 1.02 * float(point["throughput"])
    solved = run_json("model", folder / point["model"])["results"]
    assert float(solved["throughput"]) == pytest.approx(float(point["throughput"]), rel=1e-7)


def simulate_survival(nodes, mtbf, repair, length):
    """The efficiency of many launches, which work for 60 s and then save for 5 s."""
    draw = random.Random(1).expovariate
    kept = elapsed = 0
    for _ in range(40000):
        master, *others = (draw(1 / mtbf) for _ in range(nodes))
        saved = min(master, length) // 65 * 65
        for life in (master, *others):
            rounds, rest = divmod(min(life, saved), 65)
            kept += 60 * rounds + min(rest, 60)
        elapsed += length if master > length else master + repair
    return kept / (nodes * elapsed)


@pytest.mark.parametrize(("nodes", "length"), [(16, 650), (16, 6500), (2, 6500), (16, 650000)])
def test_a_surviving_launch_agrees_with_a_simulation(folder, nodes, length):
    make_ideal(folder, 0, 5)
    cluster = ("--mtbf", 5000, "--repair", 600, "--ranks-per-node", 32)
    point = predict(folder, 32 * nodes, *cluster, "--survive", length)[1][0]
    simulated = simulate_survival(nodes, 5000, 600, length)
    assert float(point["efficiency"]) == pytest.approx(simulated, rel=0.01)


def test_a_surviving_launch_saves_only_for_the_loss_of_rank_0(folder):
    make_ideal(folder, 0, 5)
    plain = predict(folder, 10000, "--mtbf", "30d")[1][0]
    done, (point,) = predict(folder, 10000, "--mtbf", "30d", "--survive", "1d")
    for text in (done.stdout, (folder / "report.html").read_text()):
        assert "a launch lasts 24 hours" in text
    assert plain["survive_seconds"] == "" and float(point["survive_seconds"]) == 86400
    young = math.sqrt(2 * 5 * 30 * 86400)
    assert float(point["best_interval_seconds"]) == pytest.approx(young, rel=0.15)
    both = run_json("model", folder / "cluster.san", "--sweep", "survive=0,86400")["sweep"]
    solved = [float(each["results"]["throughput"]) for each in both]
    assert solved == pytest.approx([float(plain["throughput"]), float(point["throughput"])])


def test_a_job_on_one_node_has_nothing_to_survive(folder):
    cluster = ("1,64", "--mtbf", "1h", "--ranks-per-node", 64)
    plain, surviving = (predict(folder, *cluster, *more)[1] for more in ((), ("--survive", "1h")))
    assert [point["throughput"] for point in plain] == [point["throughput"] for point in surviving]


def slow_down(folder, ranks, efficiency):
    make_ideal(folder, 0, 0.001)
    seconds = {
        "search_seconds": f"{1 / efficiency:.6f}",
        "range_seconds": f"{0.05 / efficiency:.6f}",
    }
    edit_runs(folder, lambda row: seconds if int(row["ranks"]) >= ranks else {})


@pytest.mark.parametrize("sizes", ["64", "2,64"])
def test_a_prediction_that_the_runs_contradict_is_withheld(folder, sizes):
    slow_down(folder, 2, 0.43)
    done, points = predict(folder, sizes, "--mtbf", "30d", "--quiet")
    reason = "on 2 ranks the search's efficiency was measured at 43%, but the model gives 100%"
    assert reason in done.stdout and reason in points[-1]["withheld"]
    for name in ("report.html", "cluster.san"):
        assert reason in (folder / name).read_text()
    assert ["64", "withheld"] in [line.split() for line in done.stdout.splitlines()]
    figures = ("throughput", "efficiency", "best_throughput", "undisturbed_throughput")
    assert [points[-1][figure] for figure in figures] == [""] * 4


def test_a_miss_on_more_ranks_withholds_only_what_lies_beyond(folder):
    slow_down(folder, 16, 0.5)
    points = predict(folder, "6,16,64")[1]
    assert [bool(point["withheld"]) for point in points] == [False, False, True]
    assert float(points[0]["efficiency"]) > 0.99
    assert float(points[1]["measured_throughput"]) == pytest.approx(16 * 20000 * 0.5)


def test_a_small_miss_is_borne(folder):
    slow_down(folder, 2, 0.9)
    done, points = predict(folder, 64)
    assert "contradicts" not in done.stdout and float(points[0]["efficiency"]) > 0.9


def test_an_edited_model_is_kept(folder):
    predict(folder, 64)
    assert predict(folder, 32)[1][0]["model"] == "cluster.san"
    edited = (folder / "cluster.san").read_text().replace("ranks = 32;", "ranks = 33;")
    (folder / "cluster.san").write_text(edited)
    done, points = predict(folder, 32)
    assert (folder / "cluster.san").read_text() == edited and "has been edited" in done.stderr
    assert points[0]["model"] == "cluster-2.san"


def test_a_new_study_can_predict_at_once(tmp_path):
    grid = ("--backend", "serial", "--iterations", 2000, "--repeats", 2, "--warm-up", "1e-3")
    done = run("study", SMALL, *grid, "--out", tmp_path, "--predict", "1,4", env=NO_GNUPLOT)
    assert done.returncode == 0 and "runs of one rank" in done.stderr
    one, four = (float(point["throughput"]) for point in read_csv(tmp_path / "cluster.csv"))
    assert four == pytest.approx(4 * one, rel=0.1)


def test_the_example_is_down_for_its_repairs():
    done = run("model", ROOT / "models/cluster.san", "--sweep", "ranks=1,64,1024")
    assert done.stderr == ""
    for point in csv.DictReader(done.stdout.splitlines()):
        down = 600 / (600 + 30 * 86400 / int(point["ranks"]))
        assert float(point["job_down"]) == pytest.approx(down, rel=1e-4)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (("--predict", "0"), "--predict"),
        (("--predict", "1e9"), "up to 10000000 ranks"),
        (("--predict", "64", "--mtbf", "30x"), "such as 90s"),
        (("--predict", "64", "--mtbf", "0"), "such as 90s"),
        (("--predict", "64", "--repair", "1m"), "--repair needs --mtbf"),
        (("--predict", "64", "--survive", "1d"), "--survive needs --mtbf"),
        (("--predict", "64", "--mtbf", "1d", "--survive", "0"), "--survive needs a time"),
        (("--predict", "64", "--repeats", "3"), "runs nothing"),
        (("--mtbf", "1d"), "--mtbf needs --predict"),
    ],
)
def test_bad_requests_are_refused(folder, options, phrase):
    assert_refused(run("study", *options, folder), phrase)
