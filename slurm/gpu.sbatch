#!/bin/bash
# GPU nodes: one rank for each GPU. Its spare cores search too.
#   sbatch slurm/gpu.sbatch FILE [OPTION]...
#SBATCH --job-name=mochila
#SBATCH --nodes=3
# As many as a node has GPUs.
#SBATCH --ntasks-per-node=2
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=2
#SBATCH --time=00:10:00
#SBATCH --signal=USR1@60

# SLURM 22.05's usual barrier lets go too soon on a few nodes, and ranks then crash in MPI_Init.
export SLURM_PMIX_FENCE=ring

# Some versions of srun do not inherit --cpus-per-task.
launch=(srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK")

# The log shows which card each rank has.
"${launch[@]}" "${MOCHILA:-mochila}" info
"${launch[@]}" "${MOCHILA:-mochila}" solve "$@" --output "mochila-$SLURM_JOB_ID.json"
