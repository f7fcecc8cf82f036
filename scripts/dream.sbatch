#!/usr/bin/env bash
# Dreams a list of prompts as a Slurm job array, with one shard for each task. Submit it from the workspace:
#
#     sbatch --array 0-7 dream.sbatch prompts.txt builds --size 48
#
# What follows the two names goes to `lancet dream`. For GPUs, give sbatch `--gpus 1 --mem 16G`. LANCET names the program,
# if it is not on the path. To finish what is missing, submit a whole array again: one task alone would take every prompt.
#SBATCH --job-name dream
#SBATCH --array 0-3
#SBATCH --cpus-per-task 1
#SBATCH --mem 3G
#SBATCH --output dream-%A-%a.log
set -euo pipefail
prompts=${1:?name a file of prompts} folder=${2:?name a folder for the builds}
shift 2

# Counted from the array's own start and in its own steps, so that 0-7, 1-8 and 0-14:2 are the same.
step=${SLURM_ARRAY_TASK_STEP:-1}
shard=$(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / step))/$(((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN) / step + 1))
# With exec, the signal that ends a job reaches Lancet, which saves a checkpoint.
exec "${LANCET:-lancet}" dream --prompts "$prompts" --out "$folder" --shard "$shard" --threads "$SLURM_CPUS_PER_TASK" "$@"
