import signal

from program import LARGE, ROOT, SMALL, assert_refused, classic, command, needs_mpi, run
from test_study import QUICK, column, read_csv, start_and_await_rows, study

pytestmark = needs_mpi


def test_fewer_ranks_run_on_their_own_communicators(tmp_path):
    _, runs = study(tmp_path, LARGE, "--threads", 1, "--weak", *QUICK, ranks=3, env=None)
    assert sorted(column(runs, "ranks")) == [1] * 3 + [2] * 3 + [3] * 3
    for row in runs:
        assert int(row["iterations"]) == 200 * int(row["ranks"]) and row["nodes"] == "1"
        assert int(row["reports"]) >= int(row["ranks"])
    for row in runs[:3]:
        assert int(row["value"]) == classic(LARGE, "--iterations", row["iterations"])["value"]
    assert "MPI" in (tmp_path / "study.json").read_text().split('"mpi": ')[1].split(",")[0]


def test_proofs_follow_one_another_on_the_same_ranks(tmp_path):
    path = ROOT / "tests/data/stored/chu-beasley_5_70"
    grid = ("--method", "join", "--threads", 1, "--repeats", 2)
    _, runs = study(tmp_path, path, *grid, ranks=3, env=None)
    assert len(runs) == 6 and len({(row["value"], row["stop"]) for row in runs}) == 1
    assert runs[0]["stop"] == "proof"


def test_a_failure_in_one_crew_ends_all_ranks(tmp_path):
    done = run("study", SMALL, "--ranks", 2, "--target", "1e9", "--out", tmp_path / "o", ranks=3)
    assert_refused(done, "2 ranks", "can never be reached")


def test_a_batch_systems_warning_ends_the_study_with_a_report(tmp_path):
    limits = ("--ranks", "1,2", "--threads", 1, "--time-limit", "0.02", "--repeats", 10000)
    words = command("study", SMALL, *limits, "--out", tmp_path, ranks=3)
    child = start_and_await_rows(words, tmp_path, env=None)
    child.send_signal(signal.SIGUSR1)
    child.communicate(timeout=60)
    runs = read_csv(tmp_path / "runs.csv")
    assert child.returncode == 0 and {row["stop"] for row in runs} == {"time"}
    assert sum(column(read_csv(tmp_path / "summary.csv"), "runs")) == len(runs)
