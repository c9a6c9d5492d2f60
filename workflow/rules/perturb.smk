# In no group, which would make one submission of all the runs that share a split.
rule perturb:
    """Spoil a run's graph, features or known labels."""
    input:
        features=paths.features,
        known=paths.known,
        files=paths.files_of("perturbations"),
    output:
        paths.perturbed,
    log:
        paths.log(paths.perturbed),
    benchmark:
        paths.benchmark(paths.perturbed)
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("perturbations", by_input(mem_mb=500, per_input_mb=6)),
    params:
        spec=specs.perturb,
    shell:
        "run_script perturb --log {log:q} --spec {params.spec:q} --seed {wildcards.seed}"
        " --features {input.features:q} --known {input.known:q} --perturbed {output:q}"
