rule score:
    """Grade a run's selected models, and test their differences. Only this reads test.npz."""
    input:
        selected=paths.selected,
        known=paths.known,
        test=paths.test,
    output:
        graded=paths.graded,
        predictions=paths.predictions,
    log:
        paths.log(paths.graded),
    benchmark:
        paths.benchmark(paths.graded)
    group:
        "run"
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=by_input(300, per_mb=20),
        runtime=by_input(2, per_mb=0.1),
    params:
        spec=specs.score,
    shell:
        "python -m scripts.score --log {log:q} --spec {params.spec:q}"
        " --selected {input.selected:q} --known {input.known:q} --test {input.test:q}"
        " --graded {output.graded:q} --predictions {output.predictions:q}"


rule merge:
    """Join all runs into scores.csv, significance.csv and rounds.csv."""
    input:
        paths.all_graded(),
    output:
        report(
            paths.results,
            caption="../report/results.rst",
            category="Scores",
        ),
    log:
        paths.log(f"{paths.root}/merge"),
    benchmark:
        paths.benchmark(f"{paths.root}/merge")
    group:
        "report"
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=by_input(300, per_mb=20),
        runtime=by_input(2, per_mb=0.1),
    params:
        spec=specs.merge,
    shell:
        "python -m scripts.merge --log {log:q} --spec {params.spec:q}"
        " --graded {input:q} --results {output:q}"


# No benchmark: it would count as an output, and the rule would run only once.
rule verify:
    """Compare this run's test errors with the published ones."""
    input:
        paths.results[0],
    log:
        paths.log(f"{paths.root}/verify"),
    localrule: True
    conda:
        "../../envs/jointgraph.yaml"
    threads: 1
    resources:
        mem_mb=by_input(300, per_mb=20),
        runtime=by_input(2, per_mb=0.1),
    params:
        published=paths.published_scores(),
        tolerance=study.config["tolerance"],
    shell:
        "python -m scripts.verify --log {log:q}"
        " --scores {input:q} --published {params.published:q} --tolerance {params.tolerance}"
