usage:
  mandatory-flags:
    desc: None. Install the jointgraph package beside Snakemake first.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
