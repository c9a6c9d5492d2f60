rule fetch:
    """Copy a checked public file into the study. It runs on the submit host, which is online."""
    output:
        paths.source,
    log:
        paths.log(paths.source),
    benchmark:
        paths.benchmark(paths.source)
    localrule: True
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=500, per_input_mb=0, minutes=60),
    params:
        spec=specs.fetch,
    shell:
        "run_script fetch --log {log:q} --spec {params.spec:q} --copy {output:q}"


rule load:
    """Read a data set, and store its inputs apart from its labels."""
    input:
        paths.files_of("datasets"),
    output:
        inputs=paths.inputs,
        labels=paths.labels,
        size=paths.size,
    log:
        paths.log(paths.inputs),
    benchmark:
        paths.benchmark(paths.inputs)
    group:
        DATA
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("datasets", by_input(mem_mb=600, minutes=5)),
    params:
        spec=specs.load,
    shell:
        "run_script load --log {log:q} --spec {params.spec:q}"
        " --inputs {output.inputs:q} --labels {output.labels:q} --size {output.size:q}"


rule featurize:
    """Turn texts into vectors."""
    input:
        inputs=paths.inputs,
        files=paths.files_of("features"),
    output:
        paths.features,
    log:
        paths.log(paths.features),
    benchmark:
        paths.benchmark(paths.features)
    group:
        DATA
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("features", by_input(mem_mb=1800, per_input_mb=2, minutes=30)),
    params:
        spec=specs.featurize,
    shell:
        "run_script featurize --log {log:q} --spec {params.spec:q}"
        " --inputs {input.inputs:q} --features {output:q}"


rule split:
    """Write the labels that a learner may see, and the test labels, to different files."""
    input:
        labels=paths.labels,
        files=paths.files_of("splits"),
    output:
        known=paths.known,
        test=paths.test,
    log:
        paths.log(paths.known),
    benchmark:
        paths.benchmark(paths.known)
    group:
        RUN
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("splits", by_input(mem_mb=300)),
    params:
        spec=specs.split,
    shell:
        "run_script split --log {log:q} --spec {params.spec:q}"
        " --seed {wildcards.seed} --labels {input.labels:q}"
        " --known {output.known:q} --test {output.test:q}"
