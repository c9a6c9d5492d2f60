rule build_graph:
    """Build a batch of graphs that use no labels, once for all splits and seeds."""
    input:
        features=paths.features,
    output:
        paths.graphs,
    log:
        paths.log(paths.graphs),
    benchmark:
        paths.benchmark(paths.graphs)
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=graph_jobs.mem_mb,
        runtime=graph_jobs.runtime,
    params:
        spec=specs.build_graph,
    shell:
        "python -m scripts.build_graph --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --graphs {output:q}"


rule propagate:
    """Run a batch of a method's grid, with Label Spreading on every round's graph."""
    input:
        features=paths.features,
        known=paths.known,
        graphs=paths.stored_graphs,
    output:
        paths.screened,
    log:
        paths.log(paths.screened),
    benchmark:
        paths.benchmark(paths.screened)
    group:
        "run"
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=graph_jobs.mem_mb,
        runtime=graph_jobs.runtime,
    params:
        spec=specs.propagate,
    shell:
        "python -m scripts.propagate --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q} --graphs {input.graphs:q}"
        " --seed {wildcards.seed} --records {output:q}"


rule shortlist:
    """Name a method's best candidates on validation, for a costlier classifier."""
    input:
        paths.screened_batches,
    output:
        paths.shortlist,
    log:
        paths.log(paths.shortlist),
    benchmark:
        paths.benchmark(paths.shortlist)
    group:
        "run"
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=by_input(300, per_mb=20),
        runtime=by_input(2, per_mb=0.1),
    params:
        spec=specs.shortlist,
    shell:
        "python -m scripts.shortlist --log {log:q} --spec {params.spec:q}"
        " --records {input:q} --shortlist {output:q}"


rule classify:
    """Train a classifier on a method's shortlist or, if it needs no graph, on the features."""
    input:
        features=paths.features,
        known=paths.known,
        graphs=paths.stored_graphs,
        shortlist=paths.shortlist_if_any,
    output:
        paths.classified,
    log:
        paths.log(paths.classified),
    benchmark:
        paths.benchmark(paths.classified)
    group:
        "run"
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=graph_jobs.mem_mb,
        runtime=graph_jobs.runtime,
    params:
        spec=specs.classify,
    shell:
        "python -m scripts.classify --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q} --graphs {input.graphs:q}"
        " --seed {wildcards.seed} --shortlist {input.shortlist:q} --records {output:q}"


rule select:
    """Pick each method's and classifier's model on validation."""
    input:
        paths.all_records,
    output:
        paths.selected,
    log:
        paths.log(paths.selected),
    benchmark:
        paths.benchmark(paths.selected)
    group:
        "run"
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=by_input(300, per_mb=20),
        runtime=by_input(2, per_mb=0.1),
    params:
        spec=specs.select,
    shell:
        "python -m scripts.select --log {log:q} --spec {params.spec:q}" " --selected {output:q}"


rule snapshot:
    """Keep the graphs and embeddings of a selected model, for the figures."""
    input:
        features=paths.features,
        known=paths.known,
        graphs=paths.stored_graphs,
        selected=paths.selected,
    output:
        paths.snapshot,
    log:
        paths.log(paths.snapshot),
    benchmark:
        paths.benchmark(paths.snapshot)
    group:
        "run"
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=graph_jobs.mem_mb,
        runtime=graph_jobs.runtime,
    params:
        spec=specs.snapshot,
    shell:
        "python -m scripts.snapshot --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q} --graphs {input.graphs:q}"
        " --seed {wildcards.seed} --selected {input.selected:q} --snapshot {output:q}"
