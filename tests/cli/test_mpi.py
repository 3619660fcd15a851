import os
import shutil

import pytest
from program import (
    DATA,
    LARGE,
    MOCHILA,
    MPI_ENVIRONMENT,
    MPIEXEC,
    ROOT,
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


def in_shells(script, folder, ranks=2):
    """Runs a script on each rank, where $M is mochila and $R the rank."""
    script = f"R=${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}; {script}"
    words = [MPIEXEC, "-np", str(ranks), "sh", "-c", script]
    return execute(words, env={"M": MOCHILA}, cwd=folder)


@pytest.fixture
def files(tmp_path):
    """Instances 0 and 1 are worth 5 and 7, and have the same size."""
    for rank, value in enumerate((5, 7)):
        (tmp_path / f"folder{rank}").mkdir()
        for name in (f"file{rank}", f"folder{rank}/file"):
            (tmp_path / name).write_text(f"1 1\n{value} 1\n")
        shutil.copy(SMALL, tmp_path / f"copy{rank}")
    return tmp_path


def test_serial_commands_work_in_the_shell_of_any_one_rank(files):
    script = """set -e
        if [ $R = 1 ]; then
            $M --version; $M --help; $M solve --help
            $M generate pisinger --class 1 --items 3 --output made
            $M convert made made.json
            $M solve made --no-mpi --output result.json
            $M verify made.json result.json --format json
            $M frobnicate || $M convert || $M solve --frobnicate --no-mpi || echo "status $?"
        fi
        $M info --json > info$R"""
    done = in_shells(script, files)
    assert done.returncode == 0 and done.stderr.count("mochila: error:") == 3, done.stderr
    assert done.stdout.count("Usage:") == 2 and "valid:" in done.stdout
    assert done.stdout.startswith("mochila 0.") and "status 2" in done.stdout
    assert len(parse((files / "info0").read_text())["ranks"]) == 2


@pytest.mark.parametrize(
    ("script", "phrase"),
    [
        ("$M solve file$R", "file0 on rank 0, and file1 on another"),
        ("$M solve missing$R", "missing1"),
        ("cd folder$R; $M solve file", "other contents in file"),
        ("$M solve - < file$R", "other contents in -"),
        ("cat file$R | $M solve -", "other contents in -"),
        ("$M solve file0 --output r$R.json", "--output: r0.json on rank 0, and r1.json"),
        ("$M solve file0 --seed $R", "--seed"),
        ("$M solve file0 --capacity $R", "--capacity"),
        ("[ $R = 0 ] || set -- --checkpoint c; $M solve file0 $*", "not given on rank 0"),
        ("[ $R = 0 ] && set solve || set pareto; $M $1 file0", "solve and pareto"),
        ("$M pareto --problem dtlz$((R + 1))", "--problem"),
        ("$M study file0 --out study$R", "--out"),
        ("$M study file0 copy$R file$R --out study", "file1"),
        ("$M model file0 --set a=1 --set b=$R --set c=1", "--set: b=0 on rank 0, and b=1"),
    ],
)
def test_ranks_that_were_given_different_work_are_refused(script, phrase, files):
    before = set(files.rglob("*"))
    assert_refused(in_shells(script, files), phrase, "--no-mpi", "rank 1")
    assert set(files.rglob("*")) == before


def test_with_no_mpi_each_rank_does_its_own_work(files):
    done = in_shells("$M solve file$R --output r$R.json --no-mpi && $M info --no-mpi", files)
    results = [parse((files / f"r{rank}.json").read_text()) for rank in (0, 1)]
    assert [(result["value"], len(result["ranks"])) for result in results] == [(5, 1), (7, 1)]
    assert done.returncode == 0


def test_ranks_may_differ_in_hardware_and_in_their_copies_of_the_file(files):
    script = "$M solve copy$R --method classic --json --backend threads --threads $((R + 1))"
    result = parse(in_shells(script, files).stdout)
    assert (result["value"], [rank["threads"] for rank in result["ranks"]]) == (9147, [1, 2])


@pytest.mark.parametrize("source", ["cat copy$R", "{ [ $R = 1 ] || cat copy0; }"])
def test_other_ranks_may_have_the_same_pipe_or_an_empty_one(source, files):
    assert parse(in_shells(f"{source} | $M solve - --json", files).stdout)["value"] == 9147


def test_an_option_that_a_rank_leaves_out_follows_the_master(files):
    script = "[ $R = 0 ] && set -- --generations 3 --output r.json; $M pareto --problem dtlz2 $*"
    assert in_shells(script, files).returncode == 0
    ranks = parse((files / "r.json").read_text())["ranks"]
    assert [rank["generations"] for rank in ranks] == [3, 3]


def test_a_model_is_solved_once():
    done = run("model", ROOT / "models/queues.san", "--json", ranks=2)
    assert parse(done.stdout)["results"] == run_json("model", ROOT / "models/queues.san")["results"]


@pytest.mark.skipif(not shutil.which("mpiexec.mpich"), reason="MPICH is not installed")
def test_hydra_with_a_port_never_leaves_ranks_alone():
    words = ["mpiexec.mpich", "-pmi-port", "-np", "2", "sh", "-c", '"$@"; true', "sh"]
    done = execute([*words, MOCHILA, "info", "--json"], env=MPI_ENVIRONMENT)
    if "mpich" in MPIEXEC:
        assert len(parse(done.stdout)["ranks"]) == 2
    else:
        assert_refused(done, "Open MPI's mpirun", "--no-mpi", status=0)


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
    assert_refused(run("solve", SMALL, env=srun), "--mpi=pmi", "--no-mpi")
    assert classic(SMALL, "--no-mpi", env={**srun, "SLURM_PROCID": "1"})["value"] == 9147
    other = run("solve", SMALL, env={**srun, "SLURM_PROCID": "1"})
    assert (other.returncode, other.stderr) == (2, "")
