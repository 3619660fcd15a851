import os
import shutil

import pytest
from program import (
    DATA,
    LARGE,
    MOCHILA,
    MPIEXEC,
    SMALL,
    answer,
    assert_refused,
    classic,
    execute,
    needs_mpi,
    parse,
    run,
    run_json,
)

pytestmark = needs_mpi
needs_open_mpi = pytest.mark.skipif("mpich" in str(MPIEXEC), reason="uses settings of Open MPI")


@pytest.mark.parametrize(("ranks", "schedule"), [(1, "dynamic"), (2, "static"), (3, "dynamic")])
def test_ranks_do_not_change_the_answer(ranks, schedule):
    common = (LARGE, "--iterations", 100003, "--seed", 9)
    result = classic(*common, "--schedule", schedule, "--threads", 2, ranks=ranks)
    assert answer(result) == answer(classic(*common, "--backend", "serial"))
    shares = [rank["iterations"] for rank in result["ranks"]]
    assert (len(shares), sum(shares), result["iterations"]) == (ranks, 100003, 100003)
    assert min(shares) > 0
    if schedule == "static":
        assert shares == [50002, 50001]


def test_a_tie_goes_to_the_lowest_iteration_of_any_rank():
    result = classic(DATA / "corners/all-items-fit.txt", ranks=3)
    assert result["best_iteration"] == 0


def test_fewer_iterations_than_ranks():
    result = classic(LARGE, "--iterations", 2, ranks=4)
    assert [rank["iterations"] for rank in result["ranks"]] == [1, 1, 0, 0]
    assert answer(result) == answer(classic(LARGE, "--iterations", 2))


@pytest.mark.parametrize("schedule", ["dynamic", "static"])
def test_a_target_gives_the_same_iteration(schedule):
    common = (LARGE, "--target", 110625, "--seed", 3)
    result = classic(*common, "--schedule", schedule, ranks=3)
    assert (answer(result), result["stop"]) == (answer(classic(*common)), "target")


def test_a_time_limit_stops_every_rank():
    result = classic(LARGE, "--time-limit", 1, ranks=2)
    assert result["stop"] == "time"
    assert result["iterations"] == sum(rank["iterations"] for rank in result["ranks"])


def test_only_the_master_needs_the_file(tmp_path):
    (tmp_path / "empty").mkdir()
    shutil.copy(SMALL, tmp_path / "here")
    program = [MOCHILA, "solve", "here", "--json"]
    first, others = (
        ["-np", "1", "-wdir", str(d), *program] for d in (tmp_path, tmp_path / "empty")
    )
    result = parse(execute([MPIEXEC, *first, ":", *others]).stdout)
    assert (result["value"], len(result["ranks"])) == (9147, 2)


def test_standard_input_reaches_the_master():
    assert classic("-", stdin=SMALL.read_bytes(), ranks=2)["value"] == 9147


@pytest.mark.parametrize(
    "arguments",
    [
        (DATA / "corners/broken-nan.txt",),
        (SMALL, "--rcl", "x"),
        (SMALL, "--method", "classic", "--target", "1e9"),
        (SMALL, "--method", "classic", "--backend", "cuda"),
    ],
)
def test_a_fault_gives_one_message_and_status_2_on_every_rank(arguments):
    tell_status = ("sh", "-c", '"$@"; echo "status $?"', "sh")
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    done = run("solve", *arguments, ranks=3, launcher=tell_status, env=hidden)
    assert done.stdout.splitlines() == ["status 2"] * 3
    assert done.stderr.count("mochila: error:") == 1


@pytest.mark.parametrize(
    "arguments", [("--help",), ("--version",), ("generate", "pisinger", "--class=1", "--items=3")]
)
def test_serial_commands_print_once(arguments):
    done = run(*arguments, ranks=2)
    assert (done.returncode, done.stdout) == (0, run(*arguments).stdout)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
@needs_open_mpi
def test_unbound_ranks_take_separate_cores():
    ranks = run_json("info", ranks=2, launcher=("--bind-to", "none"))["ranks"]
    assert ranks[0]["cpus"] != ranks[1]["cpus"]
    assert sum(rank["threads"] for rank in ranks) == run_json("info")["ranks"][0]["threads"]


@needs_open_mpi
def test_binding_to_one_core_is_pointed_out():
    if run_json("info")["ranks"][0]["cores"] < 2:
        pytest.skip("needs two cores")
    done = run("solve", SMALL, "--method", "classic", ranks=1, launcher=("--bind-to", "core"))
    assert "single core" in done.stderr and "--bind-to none" in done.stderr


@needs_open_mpi
def test_mpi_is_not_started_without_a_launcher():
    breaks_mpi_init = {"OMPI_MCA_pml": "absent"}
    assert run("solve", SMALL, ranks=1, env=breaks_mpi_init).returncode != 0
    batch_script = {"SLURM_PROCID": "0", "SLURM_NTASKS": "4"}
    assert classic(SMALL, env={**breaks_mpi_init, **batch_script})["value"] == 9147


def test_tasks_that_would_each_run_alone_are_refused():
    srun = {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}
    assert_refused(run("solve", SMALL, env=srun), "--mpi=pmi")
    other = run("solve", SMALL, env={**srun, "SLURM_PROCID": "1"})
    assert (other.returncode, other.stderr) == (2, "")
