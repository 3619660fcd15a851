"""A driver older than the toolkit, played by a library that only tells its version."""

import os
import re
import subprocess

import pytest
from program import LARGE, SMALL, assert_refused, run, run_json

pytestmark = pytest.mark.skipif(not run_json("info")["cuda"], reason="built without CUDA")

DRIVER = """
int cuDriverGetVersion(int *version) { *version = 10020; return 0; }
int cuInit(unsigned flags) { return 0; }
"""
VERSIONS = r"driver supports CUDA 10\.2, but mochila was built with CUDA 1\d\.\d"


@pytest.fixture(scope="module")
def old_driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    words = [os.environ.get("CC", "cc"), "-shared", "-fPIC", "-xc", "-", "-o", "libcuda.so.1"]
    subprocess.run(words, input=DRIVER.encode(), cwd=folder, check=True)
    return {"LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":")}


@pytest.mark.parametrize(
    "arguments",
    [
        ("info", "--json"),
        ("solve", LARGE, "--method", "classic", "--time-limit", 2),
        ("solve", LARGE, "--method", "classic", "--time-limit", 4),
        ("pareto", "--problem", "dtlz2", "--population", 5000, "--time-limit", 2),
        ("study", SMALL, "--backend", "auto", "--repeats", 2, "--out", "study"),
    ],
)
def test_one_warning_gives_both_versions(arguments, old_driver, tmp_path):
    """The shorter solve looks for a card during its search, and the longer one before."""
    done = run(*arguments, env=old_driver, cwd=tmp_path)
    assert done.returncode == 0
    assert len(re.findall(f"mochila: warning: .*{VERSIONS}", done.stderr)) == 1, done.stderr


def test_insisting_on_the_gpu_fails_with_both_versions(old_driver):
    done = run("solve", SMALL, "--method", "classic", "--backend", "cuda", env=old_driver)
    assert_refused(done, "--backend cuda")
    assert re.search(VERSIONS, done.stderr)


def test_asking_for_threads_brings_no_warning(old_driver):
    assert run("info", "--backend", "threads", env=old_driver).stderr == ""
