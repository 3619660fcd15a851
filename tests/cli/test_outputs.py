"""What every command checks of the files that it writes, and what it leaves beside them."""

import gzip
import os
import time

import pytest
from program import DATA, ROOT, SMALL, assert_refused, parse, run

MODEL = ROOT / "models/queues.san"
SOLVE = ("solve", SMALL, "--output")
PARETO = ("pareto", DATA / "pareto/eight.mobkp", "--output")
GENERATE = ("generate", "pisinger", "--class", 1, "--items", 3, "--output")
CONVERT = ("convert", SMALL, "--to", "csv", "--output")
TRACE = ("solve", SMALL, "--trace")


@pytest.mark.parametrize("name", ["a.pdf", "a.XLSX", "a.parquet", "a.xml.gz", "a.json.bz2"])
@pytest.mark.parametrize(
    "words", [SOLVE, PARETO, GENERATE, CONVERT, TRACE, ("model", MODEL, "--json", "--output")]
)
def test_a_format_that_is_never_written_is_refused(words, name, tmp_path):
    assert_refused(run(*words, tmp_path / name), name)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("words", "name", "cure"),
    [
        (SOLVE, "a.lp", ".json, .csv or .html"),
        (PARETO, "a.svg", ".json or .csv"),
        (GENERATE, "a.json", "mochila convert"),
        (TRACE, "a.json", "plain .csv"),
        (TRACE, "a.csv.gz", "plain .csv"),
        (("model", MODEL, "--output"), "a.json", "--json"),
        (("model", MODEL, "--output"), "a.csv", "--sweep"),
    ],
)
def test_a_format_that_this_output_would_not_hold_is_refused(words, name, cure, tmp_path):
    assert_refused(run(*words, tmp_path / name), name, cure)


@pytest.mark.parametrize("name", ["result", "result.out", "html", "run.3"])
def test_a_name_that_promises_no_format_gets_json(name, tmp_path):
    assert run(*SOLVE, tmp_path / name).returncode == 0
    assert parse((tmp_path / name).read_text())["value"] == 9147


def test_a_model_is_compressed_on_request(tmp_path):
    done = run("model", MODEL, "--json", "--output", tmp_path / "a.json.gz")
    assert gzip.decompress((tmp_path / "a.json.gz").read_bytes()).decode() == done.stdout != ""


def test_two_spellings_of_a_new_file_are_one_file(tmp_path):
    assert_refused(run(*SOLVE, "a", "--checkpoint", "./a", cwd=tmp_path), "same file")


def test_only_abandoned_temporary_files_are_removed(tmp_path):
    """Release 0.1 named them like this. A new one may belong to a run on another host."""
    old, new, other = ".mochila-12-34.tmp", ".mochila-12-35.tmp", ".mochila-notes.tmp"
    for name, days in ((old, 2), (new, 0), (other, 2)):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time.time() - days * 86400,) * 2)
    assert run(*SOLVE, tmp_path / "a.json").returncode == 0
    assert set(os.listdir(tmp_path)) == {new, other, "a.json"}
