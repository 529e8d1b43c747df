#!/usr/bin/env bash
# One shard of the job array that `submit` starts.
# usage: fuzz.sbatch BUFSMITH FOLDER SHARDS [FUZZ OPTION...]
#SBATCH --job-name=bufsmith-fuzz
#SBATCH --nodes=1
#SBATCH --ntasks=1
set -euo pipefail

# With exec, Slurm's SIGTERM reaches bufsmith, which then ends with a report.
exec "$1" fuzz --out "$2/shards/$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/$3" \
  --jobs "$SLURM_CPUS_PER_TASK" "${@:4}"
