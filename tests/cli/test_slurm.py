"""The scripts of slurm/ on a real three-node SLURM, which each test starts for itself."""

import os
import shutil
import subprocess

import pytest
from program import LARGE, MOCHILA, MPIEXEC, ROOT, SANITIZED, SMALL, answer, classic, parse
from test_study import read_csv

pytestmark = [
    pytest.mark.skipif(os.geteuid() != 0, reason="starting a cluster needs root"),
    pytest.mark.skipif(not shutil.which("slurmctld"), reason="SLURM is not installed"),
    pytest.mark.skipif(not MPIEXEC or "mpich" in MPIEXEC, reason="needs Open MPI"),
    pytest.mark.skipif(SANITIZED, reason="runs in the optimised build"),
]

HOSTS = ["node1", "node2", "node3"]

HELPERS = """
set -e
await() { for _ in $(seq 900); do eval "$1" && return; sleep 0.1; done; exit 9; }
state() { squeue --noheader --jobs "$job" --format %T || echo UNKNOWN; }
"""


def on_cluster(folder, script):
    variables = {"MOCHILA": MOCHILA, "S": str(ROOT / "slurm"), "F": str(LARGE)}
    words = [ROOT / "tests/support/with-slurm", "-n", "3", "bash", "-c", HELPERS + script]
    environment = {**os.environ, **variables, "OMPI_MCA_pml": "ob1"}
    done = subprocess.run(
        words, cwd=folder, env=environment, capture_output=True, text=True, timeout=200
    )
    if done.returncode == 125 and "namespaces" in done.stderr:
        pytest.skip("this machine allows no namespaces")
    logs = "".join(path.read_text() for path in folder.glob("slurm-*.out"))
    assert done.returncode == 0, done.stderr + logs
    return done.stdout + done.stderr + logs


def saved(folder, name="mochila-1.json"):
    return parse((folder / name).read_text())


def test_cpu_nodes_with_a_file_that_only_the_first_can_see(tmp_path):
    private = "/dev/shm/instance"
    on_cluster(
        tmp_path,
        f"""$WITH_SLURM_RSH node1 cp $F {private}
        $WITH_SLURM_RSH node2 test ! -e {private}
        sbatch --wait $S/cpu.sbatch {private} --method classic --iterations 1e6""",
    )
    result = saved(tmp_path)
    assert answer(result) == answer(classic(LARGE, "--iterations", "1e6"))
    assert [rank["host"] for rank in result["ranks"]] == HOSTS
    assert {rank["threads"] for rank in result["ranks"]} == {min(len(os.sched_getaffinity(0)), 4)}


def test_gpu_nodes_give_each_rank_a_card_of_its_own(tmp_path):
    """SLURM's cards are fakes, so a wrapper notes what each rank was shown."""
    wrapper = tmp_path / "wrapper"
    wrapper.write_text(
        f'#!/bin/sh\necho "$(hostname) $CUDA_VISIBLE_DEVICES" > card-$SLURM_PROCID\n'
        f'exec {MOCHILA} "$@"\n'
    )
    wrapper.chmod(0o755)
    on_cluster(tmp_path, "MOCHILA=./wrapper sbatch --wait $S/gpu.sbatch $F --method classic")
    cards = [(tmp_path / f"card-{rank}").read_text().split() for rank in range(6)]
    assert cards == [[f"node{node}", card] for node in (1, 2, 3) for card in "01"]
    assert answer(saved(tmp_path)) == answer(classic(LARGE))


def test_an_array_solves_each_line(tmp_path):
    (tmp_path / "list").write_bytes(f"{SMALL}\r\n{LARGE}\r\n{SMALL} --capacity 0".encode())
    on_cluster(tmp_path, "sbatch --wait --array=1-3 $S/array.sbatch list")
    values = [saved(tmp_path, f"mochila-1-{task}.json")["value"] for task in (1, 2, 3)]
    assert values == [9147, 110625, 0]


def test_scancel_leaves_a_result_and_a_checkpoint(tmp_path):
    on_cluster(
        tmp_path,
        """job=$(sbatch --parsable $S/requeue.sbatch $F --method classic --iterations 1e15)
        await 'test -e mochila-1.checkpoint'
        scancel $job
        await 'test -z "$(state)"'""",
    )
    result = saved(tmp_path)
    resumed = classic(
        LARGE, "--checkpoint", tmp_path / "mochila-1.checkpoint", "--time-limit", "1e-9"
    )
    assert result["stop"] == "signal" and result["iterations"] > 0
    assert (answer(resumed), resumed["iterations"]) == (answer(result), result["iterations"])


def test_the_warning_before_a_time_limit_requeues_and_the_job_resumes(tmp_path):
    """The second job is given a limit that it can reach, by way of a file of options."""
    wrapper = tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\nexec {MOCHILA} "$@" $(cat limit)\n')
    wrapper.chmod(0o755)
    output = on_cluster(
        tmp_path,
        r"""echo --iterations 1e15 > limit
        job=$(MOCHILA=./wrapper sbatch --parsable $S/requeue.sbatch $F --method classic)
        await 'test -e mochila-1.checkpoint'
        scancel --signal=USR1 $job
        await 'test "$(state)" = PENDING'
        cp mochila-1.json first.json
        so_far=$(grep -o '"iterations": [0-9]*' first.json | head -1 | tr -cd 0-9)
        echo --iterations $((so_far + 3000000)) > limit
        sleep 2 # SLURM dates credentials in seconds, and has just revoked this job's
        scontrol update jobid=$job StartTime=now
        await 'test -z "$(state)"'""",
    )
    first, result = saved(tmp_path, "first.json"), saved(tmp_path)
    assert (first["stop"], result["stop"]) == ("signal", "iterations"), output
    assert sum(rank["iterations"] for rank in result["ranks"]) == 3000000
    assert answer(result) == answer(classic(LARGE, "--target", 110625))


@pytest.mark.parametrize("blow", ["KILL", "STOP"])
def test_a_run_outlives_a_node_and_ends_its_job(blow, tmp_path):
    """A wrapper notes the processes of the last node: its ranks, and mpirun's daemon."""
    wrapper = tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\necho $$ $PPID >> $(hostname)\nexec {MOCHILA} "$@"\n')
    wrapper.chmod(0o755)
    search = "--method classic --iterations 3e7 --backend serial"
    output = on_cluster(
        tmp_path,
        f"""job=$(MOCHILA=./wrapper sbatch --parsable --ntasks-per-node=2 $S/survive.sbatch $F \\
            {search} --checkpoint saved --checkpoint-interval 0.05)
        await 'test -e saved'
        kill -{blow} $(tr ' ' '\\n' < node3 | sort -u)
        await 'test "$(state)" != RUNNING'
        scontrol show job $job | grep ExitCode=0:0""",
    )
    result = saved(tmp_path)
    assert answer(result) == answer(classic(LARGE, "--target", 110625))
    assert (result["iterations"], result["lost_ranks"]) == (30000000, [4, 5])
    assert "lost rank 4 and 1 more on node3" in output


def test_a_study_fills_nodes_in_turn_and_a_second_job_extends_it(tmp_path):
    on_cluster(
        tmp_path,
        """study="$S/study.sbatch $F --iterations 1e4 --threads 1 --ranks 1,2,3,6"
        for more in "--repeats 1" "--repeats 2 --out mochila-1"; do
            job=$(sbatch --parsable --ntasks-per-node=2 $study $more)
            await 'test -z "$(state)"'
        done""",
    )
    runs = read_csv(tmp_path / "mochila-1/runs.csv")
    launches = saved(tmp_path, "mochila-1/study.json")["launches"]
    assert [[node["host"] for node in launch["nodes"]] for launch in launches] == [HOSTS] * 2
    per_node = min(launches[0]["nodes"][0]["cores"], 2)
    expected = [(ranks, min(-(-ranks // per_node), 3)) for ranks in (1, 1, 2, 2, 3, 3, 6, 6)]
    assert sorted((int(row["ranks"]), int(row["nodes"])) for row in runs) == expected
    assert {int(row["value"]) for row in runs[:4]} == {classic(LARGE, "--iterations", 1e4)["value"]}
    assert (tmp_path / "mochila-1/report.html").exists()


def test_a_launch_with_the_wrong_plugin_names_the_fix(tmp_path):
    output = on_cluster(
        tmp_path,
        """for plugin in none pmi2; do
            srun -N3 --mpi=$plugin $MOCHILA solve $F || echo "status $?"
        done
        srun -N1 --mpi=none $MOCHILA solve $F""",
    )
    assert output.count("status 2") == output.count("--mpi=pmix") == 2
    assert output.count("110625 (optimal)") == 1


def test_tasks_with_files_of_their_own_need_no_mpi(tmp_path):
    shutil.copy(SMALL, tmp_path / "file0")
    shutil.copy(LARGE, tmp_path / "file1")
    output = on_cluster(
        tmp_path,
        """solve='$MOCHILA solve file$SLURM_PROCID --output r$SLURM_PROCID.json'
        SLURM_PMIX_FENCE=ring srun -N2 --mpi=pmix bash -c "$solve" || echo "status $?"
        test ! -e r0.json
        srun -N2 --mpi=none bash -c "$MOCHILA --version && $solve --no-mpi"
        """,
    )
    assert output.count("status 2") == output.count("add --no-mpi") == 1
    assert [saved(tmp_path, f"r{task}.json")["value"] for task in (0, 1)] == [9147, 110625]


def test_a_task_takes_the_processors_that_it_was_granted(tmp_path):
    """Nothing on this cluster enforces them, and each node claims four."""
    output = on_cluster(
        tmp_path,
        """srun -n1 --cpus-per-task=1 --mpi=none $MOCHILA info --json
        srun -n1 --cpus-per-task=4 --mpi=none $MOCHILA info --json""",
    )
    threads = [parse(line)["ranks"][0]["threads"] for line in output.splitlines()[:2]]
    assert threads == [1, min(len(os.sched_getaffinity(0)), 4)]
