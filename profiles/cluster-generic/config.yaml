# The three commands are for SLURM. docs/clusters.md says what to change for PBS or SGE.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p .snakemake/cluster-logs &&
  sbatch --parsable --job-name=jointgraph-{name} --output=.snakemake/cluster-logs/%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
cluster-generic-status-cmd: status.sh
cluster-generic-cancel-cmd: scancel

jobs: 100 # submissions in the queue at once
cores: 2 # of one submission, whose grouped jobs share them
local-cores: 1 # downloads run on the submit host
retries: 2 # each with twice the memory and time
latency-wait: 60 # seconds for a shared file system to show a job's output
