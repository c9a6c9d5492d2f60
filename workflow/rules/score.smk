rule score:
    """Grade a run's candidates, now that its models are selected. No earlier job reads test.npz."""
    input:
        features=paths.features,
        known=paths.known,
        seen=paths.seen,
        test=paths.test,
        selected=paths.selected,
        graphs=paths.all_stored_graphs,
        records=paths.all_records,
    output:
        graded=paths.graded,
        predictions=paths.predictions,
    log:
        paths.log(paths.graded),
    benchmark:
        paths.benchmark(paths.graded)
    group:
        "score"
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_points,
    params:
        spec=specs.score,
    shell:
        "run_script score --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q} --test {input.test:q}"
        " --selected {input.selected:q} --graded {output.graded:q}"
        " --seen {input.seen:q} --predictions {output.predictions:q}"


rule significance:
    """Compare each run's selected models by McNemar's test."""
    input:
        selected=paths.of_all_runs(paths.selected),
        test=paths.of_all_runs(paths.test),
    output:
        report(paths.significance, caption="../report/results.rst", category="Scores"),
    log:
        paths.log(f"{paths.root}/significance"),
    benchmark:
        paths.benchmark(f"{paths.root}/significance")
    group:
        REPORT
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=400),
    params:
        spec=specs.significance,
    shell:
        "run_script significance --log {log:q} --spec {params.spec:q}"
        " --selected {input.selected:q} --test {input.test:q} --table {output:q}"


rule export_run:
    """Write the graph, embedding and Θ of each of a run's selected models."""
    input:
        features=paths.features,
        known=paths.known,
        seen=paths.seen,
        test=paths.test,
        selected=paths.selected,
        graphs=paths.all_stored_graphs,
    output:
        directory(paths.export),
    log:
        paths.log(paths.export),
    benchmark:
        paths.benchmark(paths.export)
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_points,
    params:
        spec=specs.export_run,
    shell:
        "run_script export_run --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q} --test {input.test:q}"
        " --seen {input.seen:q} --seed {wildcards.seed} --selected {input.selected:q}"
        " --folder {output:q}"


rule export:
    """Export every selected model, for SciPy, networkx and Gephi."""
    input:
        paths.of_all_runs(paths.export),
