"""Running the program under test, as a user would."""

import csv
import json
import os
import subprocess
import zlib
from decimal import Decimal
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MOCHILA = os.path.abspath(os.environ.get("MOCHILA", ROOT / "build/release/mochila"))
MPIEXEC = os.environ.get("MPIEXEC")
SANITIZED = bool(os.environ.get("MOCHILA_SANITIZE"))
DATA = ROOT / "tests/data"
PUBLIC = ROOT.parent / "shared/data"
SMALL = ROOT / "instances/knapPI_1_100_1000_1"
LARGE = ROOT / "instances/knapPI_1_2000_1000_1"
MATRIX = ROOT / "instances/chu-beasley_10_500"

MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",  # skips a slow search for networks
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "ASAN_OPTIONS": "detect_leaks=0",  # MPI libraries keep memory to the end
}

needs_mpi = pytest.mark.skipif(not MPIEXEC, reason="built without MPI")


def command(*arguments, ranks=None, launcher=()):
    prefix = [MPIEXEC, "-np", ranks] if ranks else []
    return [str(word) for word in (*prefix, *launcher, MOCHILA, *arguments)]


def environment(words, extra=None):
    return {**os.environ, **(MPI_ENVIRONMENT if words[0] == MPIEXEC else {}), **(extra or {})}


def execute(words, env=None, stdin=b"", **options):
    done = subprocess.run(
        words, input=stdin, capture_output=True, timeout=120, env=environment(words, env), **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def run(*arguments, ranks=None, launcher=(), **options):
    return execute(command(*arguments, ranks=ranks, launcher=launcher), **options)


def parse(text):
    return json.loads(text, parse_float=Decimal)


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return parse(done.stdout)


def solve(*arguments, **options):
    return run_json("solve", *arguments, **options)


def classic(*arguments, **options):
    return solve(*arguments, "--method", "classic", **options)


def answer(result):
    return result["value"], result["items"], result["best_iteration"]


def assert_refused(done, *phrases, status=2):
    """One message that has all the phrases, and no result."""
    errors = [line for line in done.stderr.splitlines() if line.startswith("mochila: error:")]
    assert (done.returncode, done.stdout, len(errors)) == (status, "", 1), done.stderr
    for phrase in phrases:
        assert str(phrase) in errors[0]


def generate(path, kind, items, size=1000, number=1):
    recipe = ("--class", kind, "--items", items, "--range", size, "--number", number)
    assert run("generate", "pisinger", *recipe, "--output", path).returncode == 0
    return path


def hard_instance(folder):
    """One whose proof takes minutes."""
    path = folder / "hard"
    recipe = ("--items", 2000, "--capacity", "1e12", "--groups", 18, "--noise", 1000)
    assert run("generate", "jooken", *recipe, "--output", path).returncode == 0
    return path


def with_word(content, index, word):
    body = content[: 16 + 8 * index] + word.to_bytes(8, "little") + content[24 + 8 * index : -8]
    return body + zlib.crc32(body).to_bytes(8, "little")


def read_table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def has_gpu():
    return run_json("info")["ranks"][0]["device"] is not None


def model_of(text, *options):
    """What mochila reads, as a JSON instance, and its warnings."""
    done = run("convert", "-", "--to", "json", *options, stdin=text.encode())
    assert done.returncode == 0, done.stderr
    return parse(done.stdout), done.stderr
