# A study that has a `loop` runs these rules in place of those that learn, score and report.


rule label_loop:
    """Label a data set round by round, with its true classes playing the person who labels."""
    input:
        features=paths.features,
        labels=paths.labels,
    output:
        paths.loop,
    log:
        paths.log(paths.loop),
    benchmark:
        paths.benchmark(paths.loop)
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        mem_mb=by_input(1500, per_mb=5),
        runtime=by_input(30, per_mb=0.1),
    params:
        spec=specs.label_loop,
    shell:
        "run_script label_loop --log {log:q} --spec {params.spec:q}"
        " --features {input.features:q} --labels {input.labels:q} --records {output:q}"


rule loop_report:
    """Gather the loops' records, and write their tables, figures and provenance."""
    input:
        records=list(dict.fromkeys(paths.of_all_runs(paths.loop))),
        data=paths.all_files(),
    output:
        merged=f"{paths.root}/loop.csv",
        provenance=f"{paths.root}/provenance.json",
        tables=expand(
            f"{paths.table}{{ending}}",
            name=["first-rows", "labels-saved", "accuracy"],
            ending=[".csv", ".md", ".tex"],
        ),
        figures=expand(
            f"{paths.figure}{{ending}}", name=["error", "accuracy"], ending=[".png", ".pdf"]
        ),
    log:
        paths.log(f"{paths.root}/loop"),
    benchmark:
        paths.benchmark(f"{paths.root}/loop")
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        mem_mb=by_input(600, per_mb=0),
        runtime=by_input(2, per_mb=0),
    params:
        spec=specs.loop_report,
    shell:
        "run_script loop_report --log {log:q} --spec {params.spec:q}"
        " --records {input.records:q} --data {input.data:q} --merged {output.merged:q}"
        " --provenance {output.provenance:q} --tables {output.tables:q}"
        " --figures {output.figures:q}"


rule publish:
    """Replace the study's folder in results/published/ with this run's artifacts."""
    input:
        rules.loop_report.output,
    log:
        paths.log(f"{paths.root}/publish"),
    localrule: True
    conda:
        "../../envs/jointgraph.yaml"
    params:
        target=paths.published,
    shell:
        "run_script publish --log {log:q} --files {input:q} --target {params.target:q}"
