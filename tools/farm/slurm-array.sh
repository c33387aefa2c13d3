#!/bin/sh
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=2
#SBATCH --requeue
#
# Usage: sbatch --array=1-N slurm-array.sh WORKER JOBS
# Task n runs WORKER with line n of JOBS as its arguments, quoted as for xargs.
set -eu

sed -n "${SLURM_ARRAY_TASK_ID}p" "$2" | xargs "$1"
