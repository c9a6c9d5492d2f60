# Snakemake reads this on every run, and it outranks --profile: keep cluster settings out of it.
scheduler: greedy # the default solver is slow on thousands of jobs
rerun-incomplete: true
show-failed-logs: true
