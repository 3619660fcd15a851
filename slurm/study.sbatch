#!/bin/bash
# A scaling study in one allocation: on 1, 2, 4... nodes and on all, with a thread on each core.
#   sbatch slurm/study.sbatch FILE... --iterations N [OPTION]...
# To scale over ranks instead, give sbatch --ntasks-per-node. If the time runs out, submit the same
# line again with --out and the first job's folder, and the study resumes.
#SBATCH --job-name=mochila
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=01:00:00
# A minute before the time limit the study stops, and reports on the runs that it has.
#SBATCH --signal=USR1@60

# SLURM 22.05's usual barrier lets go too soon on a few nodes, and ranks then crash in MPI_Init.
export SLURM_PMIX_FENCE=ring

# With no binding, the ranks that sleep can lend their cores to those that run.
srun --mpi=pmix --kill-on-bad-exit --cpu-bind=none \
    "${MOCHILA:-mochila}" study --out "mochila-$SLURM_JOB_ID" "$@"
