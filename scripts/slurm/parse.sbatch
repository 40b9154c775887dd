#!/bin/sh
# Parses a corpus as a Slurm job array, one shard for each task:
#
#   sbatch --array=0-15 parse.sbatch corpus/ -o parsed/
#
# The arguments go to "crossbranch parse". The same command again resumes the
# shards that did not finish. To submit only some, say how many there are:
#
#   SHARDS=16 sbatch --array=3,7-9 parse.sbatch corpus/ -o parsed/
#
# CROSSBRANCH names the binary if it is not on the PATH.
#
#SBATCH --job-name=crossbranch
#SBATCH --cpus-per-task=4
#SBATCH --mem=2G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=crossbranch-%A_%a.log
set -eu

: "${SLURM_ARRAY_TASK_ID:?submit this as an array: sbatch --array=0-15 parse.sbatch ...}"
if [ -z "${SHARDS:-}" ] && [ "$SLURM_ARRAY_TASK_MAX" -ne $((SLURM_ARRAY_TASK_COUNT - 1)) ]; then
	echo "the array does not run from 0 to N-1: set SHARDS to the number of shards" >&2
	exit 2
fi

# With exec, the SIGTERM of a time limit or a preemption reaches crossbranch,
# which commits what it has done.
exec "${CROSSBRANCH:-crossbranch}" parse "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
