executor: slurm
jobs: 100 # submissions in the queue at once
cores: 2 # of one submission, whose grouped jobs share them
local-cores: 1 # downloads run on the submit host
retries: 2 # each with twice the memory and time
latency-wait: 60 # seconds for a shared file system to show a job's output
slurm-status-command: squeue # needs no accounting database; sacct is gentler where there is one
slurm-no-account: true # remove this if you name an account below

# default-resources:
#   slurm_partition: short
#   slurm_account: my-project
