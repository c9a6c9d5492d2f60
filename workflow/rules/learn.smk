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
    resources:
        **asking("methods", by_points),
    params:
        spec=specs.build_graph,
    shell:
        "run_script build_graph --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --graphs {output:q}"


# For the methods that learn from labels, such as those that learn Θ and W in turn.
rule alternate:
    """Run Label Spreading on each round of a method, until it stops gaining on validation."""
    input:
        features=paths.features,
        known=paths.seen,
    output:
        paths.alternated,
    log:
        paths.log(paths.alternated),
    benchmark:
        paths.benchmark(paths.alternated)
    group:
        RUN
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("methods", by_points),
    params:
        spec=specs.screen,
    shell:
        "run_script screen --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q}"
        " --seed {wildcards.seed} --records {output:q}"


# No rule here derives from another, since a workflow that imports them may exclude that one.
rule propagate:
    """Run Label Spreading on a batch of graphs that use no labels."""
    input:
        features=paths.features,
        known=paths.seen,
        graphs=paths.stored_graphs,
    output:
        paths.screened,
    log:
        paths.log(paths.screened),
    benchmark:
        paths.benchmark(paths.screened)
    group:
        RUN
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("methods", by_points),
    params:
        spec=specs.screen,
    shell:
        "run_script screen --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q}"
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
        RUN
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=300),
    params:
        spec=specs.shortlist,
    shell:
        "run_script shortlist --log {log:q} --spec {params.spec:q} --shortlist {output:q}"


# In no group, so that it can be given a partition and a GPU of its own.
rule gcn:
    """Train the graph convolutional network, or a classifier with resources of its own."""
    input:
        features=paths.features,
        known=paths.seen,
        graphs=paths.stored_graphs,
        shortlist=paths.shortlist_if_any,
    output:
        paths.gcn,
    log:
        paths.log(paths.gcn),
    benchmark:
        paths.benchmark(paths.gcn)
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("classifiers", by_points),
    params:
        spec=specs.classify,
    shell:
        "run_script classify --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q}"
        " --seed {wildcards.seed} --shortlist {input.shortlist:q} --records {output:q}"


rule classify:
    """Train another classifier on a method's shortlist or, if it needs no graph, on the features."""
    input:
        features=paths.features,
        known=paths.seen,
        graphs=paths.stored_graphs,
        shortlist=paths.shortlist_if_any,
    output:
        paths.classified,
    log:
        paths.log(paths.classified),
    benchmark:
        paths.benchmark(paths.classified)
    group:
        RUN
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_points,
    params:
        spec=specs.classify,
    shell:
        "run_script classify --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q}"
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
        "score"
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=300),
    params:
        spec=specs.select,
    shell:
        "run_script select --log {log:q} --spec {params.spec:q} --selected {output:q}"


rule snapshot:
    """Keep the graphs and embeddings of a selected model, for the figures."""
    input:
        features=paths.features,
        known=paths.seen,
        graphs=paths.stored_graphs,
        selected=paths.selected,
    output:
        paths.snapshot,
    log:
        paths.log(paths.snapshot),
    benchmark:
        paths.benchmark(paths.snapshot)
    group:
        "score"
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_points,
    params:
        spec=specs.snapshot,
    shell:
        "run_script snapshot --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --known {input.known:q}"
        " --seed {wildcards.seed} --selected {input.selected:q} --snapshot {output:q}"
