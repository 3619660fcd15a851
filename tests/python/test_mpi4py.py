"""comm=, under mpiexec."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

pytestmark = pytest.mark.skipif(
    not (os.environ.get("MPIEXEC") and find_spec("mochila._mpi")), reason="built without MPI"
)

ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",
}

PROGRAM = """
import json
import mochila, numpy as np, pytest
from mpi4py import MPI

comm = MPI.COMM_WORLD
numbers = np.random.default_rng(1).integers(1, 1000, (4, 200))
model = numbers[0], numbers[1:], 30000
search = {"method": "anneal", "iterations": 300}
alone = mochila.solve(*model, **search)
together = mochila.solve(*(model if comm.rank == 0 else (None, None)), **search, comm=comm)
assert list(together.items) == list(alone.items)
assert len(json.loads(together.to_json())["ranks"]) == 3

half = comm.Split(comm.rank % 2)
swept = mochila.solve([3, 4], [1, 2], 1, sweep=(1, 3, 1), comm=half)
assert [point.value for point in swept.sweep] == [3, 4, 7]

with pytest.raises(mochila.InputError, match="values has NaN"):
    mochila.solve([np.nan], [1], 1, comm=comm)
with pytest.raises(mochila.InputError, match="seed"):
    mochila.solve([1], [1], 1, seed=comm.rank - 1, comm=comm)
with pytest.raises(mochila.InputError, match="absent.lp"):
    mochila.solve_file("absent.lp" if comm.rank == 0 else None, comm=comm)
with pytest.raises(ZeroDivisionError if comm.rank == 0 else mochila.RunError):
    mochila.solve(*model, **search, progress=lambda now: 1 / 0, comm=comm)

front = mochila.pareto(lambda x: np.c_[x, 1 - x], bounds=([0], [1]), generations=5, comm=comm)
assert len(front) > 100
assert len(mochila.pareto(numbers[:2, :12], numbers[2, :12], 3000, method="exact", comm=comm)) > 0
if comm.allreduce(1) == 3 and comm.rank == 0:
    print("all done")
"""

WITH_A_FROZEN_RANK = """
import os, signal, time
import mochila, numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
victim = comm.bcast(os.getpid(), root=2)
numbers = np.random.default_rng(1).integers(1, 1000, (4, 200))
model = numbers[0], numbers[1:], 30000
search = {"method": "anneal", "iterations": 300}
freeze = lambda now: os.kill(victim, signal.SIGSTOP) if now.iterations else None
result = mochila.solve(*model, **search, progress=freeze, comm=comm)
print(result.lost_ranks, result.value == mochila.solve(*model, **search).value, flush=True)
if comm.rank == 0:
    comm.recv(source=1)
    time.sleep(0.5)  # for the launcher to pass the prints on
    comm.Abort(0)
comm.send(None, 0)
"""


def launch(program):
    words = [os.environ["MPIEXEC"], "-np", "3", sys.executable, "-m", "mpi4py", "-c", program]
    return subprocess.run(
        words, capture_output=True, text=True, timeout=120, env=os.environ | ENVIRONMENT
    )


def test_the_ranks_that_are_left_get_the_result():
    done = launch(WITH_A_FROZEN_RANK)
    assert (done.returncode, done.stdout.count("[2]"), done.stdout.count("True")) == (0, 2, 2), (
        done.stderr
    )


def test_every_rank_gets_the_result_or_the_error():
    done = launch(PROGRAM)
    assert (done.returncode, done.stdout) == (0, "all done\n"), done.stderr
