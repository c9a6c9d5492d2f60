#!/usr/bin/env bash
# Print running, success or failed for a SLURM job.
job=${1%%;*} # sbatch --parsable may add ";cluster"

# squeue forgets a job some minutes after its end, and sacct needs an accounting database.
answer=$(squeue --noheader --states=all --jobs="$job" --format=%T 2>&1)
if [[ -z $answer || $answer == *"Invalid job id"* ]]; then
    answer=$(sacct --noheader --allocations --parsable2 --jobs="$job" --format=State 2>/dev/null)
fi

case $answer in
COMPLETED*) echo success ;;
"" | FAILED* | CANCELLED* | TIMEOUT* | OUT_OF_MEMORY* | NODE_FAIL* | BOOT_FAIL* | DEADLINE* | PREEMPTED*) echo failed ;;
*) echo running ;; # queued, running, or the controller did not answer this time
esac
