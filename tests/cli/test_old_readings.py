"""What mochila 0.1 stored from files that are now read otherwise. It made all the samples."""

import shutil

import pytest
from program import DATA, assert_refused, parse, run, solve

STORED = DATA / "stored/read-otherwise"
SEARCH = ("--method", "classic", "--iterations", 20, "--threads", 1)
# The options of the run that was stored, and those that now give its reading.
CASES = {
    "copies.csv": ("--capacity 20", "--quantity-column none"),
    "noise.txt": ("", "--decimals exact"),
    "both.csv": ("--capacity 0.9", "--quantity-column none --decimals exact"),
    "rules.csv": (
        "--capacity 10",
        "--mandatory-column none --requires-column none --excludes-column none",
    ),
    "stock.csv": ("--capacity 20", "--quantity-column none"),
    "mark.tsv": ("--capacity 10", "--decimal-mark point"),
    "windows.csv": ("--capacity 9", "--encoding windows-1252"),
    "no-header.csv": ("--capacity 4000 --value-column 5200 --weight-column 2100", "--header yes"),
    "damaged.csv": ("--capacity 7 --value-column 2 --weight-column 3", "--lines 2-"),
}


def stored_result(name):
    return (STORED / name).with_suffix(".json")


@pytest.mark.parametrize("name", CASES)
def test_verify_names_the_old_reading(name):
    cure = CASES[name][1]
    done = run("verify", STORED / name, stored_result(name))
    assert done.returncode != 0 and cure in done.stderr.splitlines()[-1]
    assert "valid" in run("verify", STORED / name, stored_result(name), *cure.split()).stdout


@pytest.mark.parametrize("name", CASES)
def test_a_checkpoint_names_the_old_reading(name, tmp_path):
    given, cure = CASES[name]
    checkpoint = shutil.copy((STORED / name).with_suffix(".checkpoint"), tmp_path)
    words = (STORED / name, *given.split(), *SEARCH, "--checkpoint", checkpoint)
    assert_refused(run("solve", *words), cure)
    resumed, stored = solve(*words, *cure.split()), parse(stored_result(name).read_text())
    assert (resumed["items"], resumed["instance"]["hash"]) == (
        stored["items"],
        stored["instance"]["hash"],
    )


def test_a_start_that_no_longer_fits_names_the_old_reading():
    words = (STORED / "copies.csv", "--capacity", 20, "--start", stored_result("copies.csv"))
    assert_refused(run("solve", *words), "its quantity is 0", "--quantity-column none")
    assert solve(*words, "--quantity-column", "none")["value"] == 53
    assert solve(STORED / "noise.txt", "--start", stored_result("noise.txt"))["value"] == 9


def test_a_study_names_the_old_reading(tmp_path):
    given, cure = CASES["both.csv"]
    folder = shutil.copytree(STORED / "study", tmp_path / "study")
    words = ("study", STORED / "both.csv", *given.split(), *SEARCH, "--repeats", 3, "--out", folder)
    assert_refused(run(*words), cure)
    assert run(*words, *cure.split()).returncode == 0
    before, after = ((path / "runs.csv").read_text() for path in (STORED / "study", folder))
    assert after.startswith(before) and after.count("\n") == before.count("\n") + 1


def test_a_new_result_gets_no_such_advice(tmp_path):
    solve(STORED / "noise.txt", "--decimals", "exact", "--output", tmp_path / "r.json")
    assert run("verify", STORED / "noise.txt", tmp_path / "r.json").returncode == 0
    solve(STORED / "noise.txt", "--output", tmp_path / "r.json")
    done = run("verify", STORED / "noise.txt", tmp_path / "r.json", "--capacity", 5)
    assert "another instance" in done.stderr and "mochila 0.1" not in done.stderr


def test_a_study_cut_off_within_a_character_opens(tmp_path):
    given, cure = CASES["both.csv"]
    folder = shutil.copytree(STORED / "study", tmp_path / "study")
    with open(folder / "runs.csv", "ab") as runs:
        runs.write("pe\u00e7".encode()[:-1])
    words = ("study", STORED / "both.csv", *given.split(), *SEARCH, "--repeats", 3, "--out", folder)
    assert run(*words, *cure.split()).returncode == 0
    assert (folder / "runs.csv").read_text().count("both.csv") == 3
