import contextlib
import csv
import os
import pty
import re
import subprocess

from program import LARGE, MATRIX, classic, command, parse, run, solve


def test_the_trace_has_each_improvement(tmp_path):
    result = classic(LARGE, "--iterations", "1e5", "--threads", 1, "--trace", tmp_path / "t.csv")
    with open(tmp_path / "t.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    values, times = [int(row["value"]) for row in rows], [float(row["seconds"]) for row in rows]
    assert values == sorted(set(values)) and times == sorted(times)
    assert (values[-1], int(rows[-1]["iteration"])) == (result["value"], result["best_iteration"])


def test_a_resumed_run_adds_to_its_trace(tmp_path):
    files = ("--trace", tmp_path / "t.csv", "--checkpoint", tmp_path / "c")
    classic(LARGE, "--iterations", 5, *files)
    before = (tmp_path / "t.csv").read_text()
    classic(LARGE, "--iterations", "1e5", *files)
    after = (tmp_path / "t.csv").read_text()
    assert after.startswith(before) and after.count("seconds") == 1 and "110625" in after


def test_a_trace_that_cannot_be_written_still_leaves_the_result():
    done = run("solve", LARGE, "--trace", "/dev/full", "--json")
    assert (done.returncode, parse(done.stdout)["value"]) == (1, 110625)


def test_a_log_gets_plain_lines_unless_quiet():
    arguments = ("solve", LARGE, "--method", "classic", "--time-limit", "1.3")
    log = run(*arguments).stderr
    assert "iterations" in log and "best 110" in log and "\r" not in log
    assert run(*arguments, "--quiet").stderr == ""


def test_a_terminal_gets_a_bar_that_is_cleared():
    ours, theirs = pty.openpty()
    words = command("solve", LARGE, "--method", "classic", "--time-limit", "0.8")
    shown = b""
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how a terminal says that it is closed
            while chunk := os.read(ours, 4096):
                shown += chunk
    assert b"\r[#" in shown and b"s left" in shown and shown.endswith(b"\r\x1b[K")


def test_a_proof_that_is_cut_short_shows_what_is_left():
    options = ("--method", "join", "--time-limit", "2.2")
    done = run("solve", MATRIX, *options)
    assert re.search(r"proof \d+\.\d% \(\d+ \w+ to go\)", done.stderr), done.stderr
    assert re.search(
        r"^proof .*would take about \d+ \w+ on this hardware, or less", done.stdout, re.M
    )


def test_a_result_says_how_far_its_proof_got():
    proof = solve(MATRIX, "--method", "join", "--time-limit", 1)["proof"]
    assert (proof["method"], proof["counted"]) == ("join", True)
    assert 0 <= proof["done"] < 1 < proof["seconds_left"] and proof["nodes"] == 0
    assert classic(LARGE, "--iterations", 1)["proof"] is None
