#!/bin/bash
# CPU nodes: one rank on each, with a thread on each of its cores.
#   sbatch slurm/cpu.sbatch FILE [OPTION]...
# Options given to sbatch itself, such as --nodes, override those below.
#SBATCH --job-name=mochila
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=00:10:00
# A minute before the time limit every rank is warned, and the best result so far is saved.
#SBATCH --signal=USR1@60

# SLURM 22.05's usual barrier lets go too soon on a few nodes, and ranks then crash in MPI_Init.
export SLURM_PMIX_FENCE=ring

# Without --kill-on-bad-exit, srun waits for ever on a rank that has died.
srun --mpi=pmix --kill-on-bad-exit --cpu-bind=none \
    "${MOCHILA:-mochila}" solve "$@" --backend threads --output "mochila-$SLURM_JOB_ID.json"
