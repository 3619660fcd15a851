#!/bin/bash
# Many instances, one job each. LIST has a line for each: a file, and any options for it alone.
#   sbatch --array=1-$(wc -l <LIST) slurm/array.sbatch LIST [OPTION]...
#SBATCH --job-name=mochila
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --time=00:10:00
# B: warns this script itself, which by then has become mochila.
#SBATCH --signal=B:USR1@60

list=$1
shift
read -ra instance < <(sed -n "${SLURM_ARRAY_TASK_ID:?submit with --array}{s/\r\$//;p}" "$list")

# One process needs no launcher.
exec "${MOCHILA:-mochila}" solve "${instance[@]}" "$@" \
    --output "mochila-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.json"
