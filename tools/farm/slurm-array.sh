#!/bin/sh
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=2
#SBATCH --requeue
#
# Usage: sbatch --array=1-N slurm-array.sh WORKER JOBS [AT_ONCE]
# Each line of JOBS has arguments for WORKER, quoted as for xargs. With AT_ONCE, the N tasks
# share all the lines, and each runs that many at a time on its card. Without, task n runs line n.
set -eu

if [ $# -lt 3 ]; then
    sed -n "${SLURM_ARRAY_TASK_ID}p" "$2" | xargs "$1"
    exit
fi
[ -r "$2" ] || { echo "cannot read $2" >&2 && exit 1; }
if [ $((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1)) -ne "$SLURM_ARRAY_TASK_COUNT" ]; then
    echo "the array must be one range, such as 1-100, or some jobs would never run" >&2
    exit 1
fi
awk -v tasks="$SLURM_ARRAY_TASK_COUNT" -v own=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN)) \
    '(NR - 1) % tasks == own { sub(/[ \t\r]+$/, ""); print }' "$2" | xargs -r -L 1 -P "$3" "$1"
