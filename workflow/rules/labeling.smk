# A study that has a `loop` runs these rules in place of those that learn and score.


rule label_loop:
    """Label a data set round by round, with its true classes playing the person who labels."""
    input:
        features=paths.features,
        labels=paths.labels,
    output:
        paths.graded,
    log:
        paths.log(paths.graded),
    benchmark:
        paths.benchmark(paths.graded)
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=1500, per_input_mb=5, minutes=30),
    params:
        spec=specs.label_loop,
    shell:
        "run_script label_loop --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --labels {input.labels:q} --graded {output:q}"
