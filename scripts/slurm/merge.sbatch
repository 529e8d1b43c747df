#!/usr/bin/env bash
# Merges the shards that `submit` started, and fails if one left no campaign.
# usage: merge.sbatch BUFSMITH FOLDER SHARDS
#SBATCH --job-name=bufsmith-merge
#SBATCH --nodes=1
#SBATCH --ntasks=1
set -euo pipefail

campaigns=()
for ((shard = 0; shard < $3; ++shard)); do
  if [[ -e $2/shards/$shard/campaign.json ]]; then
    campaigns+=("$2/shards/$shard")
  else
    printf 'shard %d left no campaign; see %s\n' "$shard" "$2/logs" >&2
  fi
done
((${#campaigns[@]} > 0))
"$1" merge "${campaigns[@]}" --out "$2/merged"
((${#campaigns[@]} == $3))
