#!/bin/bash
# A run that goes on when a node dies or freezes, and ends with the same result. It needs Open MPI.
# If the first node is the one, submit it again with the same --checkpoint.
#   sbatch slurm/survive.sbatch FILE [OPTION]...
#SBATCH --job-name=mochila
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
# Otherwise SLURM ends the job as soon as it finds that a node has failed.
#SBATCH --no-kill

# srun ends a step in which a rank has died, so this uses mpirun.
if mpirun --version | grep -q ') 4\.'; then
    recovery=(--enable-recovery)
else
    recovery=(--with-ft ulfm)
fi

# Such an mpirun may hide rank 0's status, and waits for ever on a frozen rank. So rank 0, which
# runs on this node, leaves its status in a file.
status_file=$(mktemp)
trap 'rm -f "$status_file"' EXIT
# shellcheck disable=SC2016 # it is for the ranks' shells
keep_status='[ "$OMPI_COMM_WORLD_RANK" = 0 ] || exec "$@"; trap : USR1 TERM; "$@"; echo $? >"$0"'

mpirun "${recovery[@]}" --bind-to none bash -c "$keep_status" "$status_file" \
    "${MOCHILA:-mochila}" solve "$@" --output "mochila-$SLURM_JOB_ID.json" &
launcher=$!
trap 'kill -USR1 $launcher' USR1

while [[ ! -s $status_file ]] && kill -0 $launcher 2>/dev/null; do
    sleep 0.2
done
# It has a second to print what is left. The end of the job then removes whatever is still there.
timeout 1 tail --sleep-interval=0.1 --pid=$launcher --follow /dev/null
status=$(<"$status_file")
exit "${status:-1}"
