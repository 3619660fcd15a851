#!/bin/bash
# A run longer than one job. It resumes from its checkpoint after a time limit, preemption or the
# loss of a node, and ends with the result of a run that was never interrupted.
#   sbatch slurm/requeue.sbatch FILE --iterations N [OPTION]...
#SBATCH --job-name=mochila
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# A requeued job keeps its number. The folder must be one that every node can see.
name=mochila-$SLURM_JOB_ID

# SLURM 22.05's usual barrier lets go too soon on a few nodes, and ranks then crash in MPI_Init.
export SLURM_PMIX_FENCE=ring

earlier=$(cksum "$name.json" 2>&1)
srun --mpi=pmix --kill-on-bad-exit --cpu-bind=none \
    "${MOCHILA:-mochila}" solve "$@" --checkpoint "$name.checkpoint" --output "$name.json"
status=$?

# The status is not 0 while there is no solution yet, so go by whether this job wrote a result.
if [ "$(cksum "$name.json" 2>&1)" != "$earlier" ] && grep -q '"stop": "signal"' "$name.json"; then
    scontrol requeue "$SLURM_JOB_ID"
else
    exit $status
fi
