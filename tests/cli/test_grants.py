"""What SLURM grants counts in every command, also where no cgroup enforces it."""

import pytest
from program import ROOT, SMALL, assert_refused, classic, run, run_json


def test_the_processors_of_a_task_bound_its_threads():
    if run_json("info")["ranks"][0]["threads"] < 2:
        pytest.skip("needs two cores")
    one = {"SLURM_CPUS_PER_TASK": "1"}
    for result in (
        run_json("info", env=one),
        classic(SMALL, env=one),
        run_json("pareto", "--problem", "dtlz2", "--generations", 1, env=one),
    ):
        assert result["ranks"][0]["threads"] == 1
    assert classic(SMALL, "--threads", 2, env=one)["ranks"][0]["threads"] == 2


@pytest.mark.parametrize(
    "grant", [{"SLURM_MEM_PER_NODE": "2"}, {"SLURM_MEM_PER_CPU": "1", "SLURM_CPUS_ON_NODE": "2"}]
)
@pytest.mark.parametrize(
    "arguments",
    [
        ("pareto", "--problem", "dtlz2", "--variables", 5000, "--generations", 1, "--front-only"),
        ("model", ROOT / "models/onoff_n20_k50.san", "--set", "K=0..1500"),
    ],
)
def test_work_that_passes_the_memory_is_refused(arguments, grant):
    assert_refused(run(*arguments, env=grant), "memory")
    assert run(*arguments, "--memory-limit", "1G", env=grant).returncode == 0
