#!/usr/bin/env bash
# Print running, success or failed for a SLURM job.
job=${1%%;*} # sbatch --parsable may add ";cluster"

# The state is the first line that is a word in capitals. Any other line is a warning.
state() { grep -m 1 -E '^[A-Z_]+( by .*)?$' <<<"$1"; }

answer=$(squeue --noheader --states=all --jobs="$job" --format=%T 2>&1)
answered=$?
# squeue forgets a job some minutes after its end, and sacct needs an accounting database.
if [[ -z $(state "$answer") && ($answered == 0 || $answer == *"Invalid job id"*) ]]; then
    answer=$(sacct --noheader --allocations --parsable2 --jobs="$job" --format=State 2>&1)
    answered=$?
    # Nobody knows the job, and nobody will. A database that is down may be back next time.
    if [[ -z $(state "$answer") && ($answered != 1 || $answer == *"storage is disabled"*) ]]; then
        answer=FAILED
    fi
fi

case $(state "$answer") in
COMPLETED) echo success ;;
FAILED | CANCELLED* | TIMEOUT | OUT_OF_MEMORY | NODE_FAIL | BOOT_FAIL | DEADLINE | PREEMPTED) echo failed ;;
*) echo running ;; # queued, running, or no answer this time
esac
