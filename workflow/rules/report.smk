rule merge:
    """Join all runs into scores.csv, and rounds.csv and candidates.csv or else loop.csv."""
    input:
        graded=paths.of_all_runs(paths.graded),
        # A folder of format 1 lacks these, and so is computed again and not mixed with format 2.
        sizes=expand(paths.size, dataset=study.datasets),
    output:
        report(paths.merged, caption="../report/results.rst", category="Scores"),
    log:
        paths.log(f"{paths.root}/merge"),
    benchmark:
        paths.benchmark(f"{paths.root}/merge")
    group:
        REPORT
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=400),
    params:
        spec=specs.merge,
    shell:
        "run_script merge --log {log:q} --spec {params.spec:q}"
        " --graded {input.graded:q} --tables {output:q}"


rule table:
    """Write a table as CSV, Markdown, LaTeX and HTML."""
    input:
        paths.results,
    output:
        multiext(paths.table, ".csv", ".md", ".tex"),
        report(
            f"{paths.table}.html",
            caption="../report/exhibit.rst",
            category="Tables",
            labels=specs.label("Table"),
        ),
    log:
        paths.log(paths.table),
    benchmark:
        paths.benchmark(paths.table)
    group:
        REPORT
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("tables", by_input(mem_mb=500)),
    params:
        spec=specs.table,
        caption=specs.caption("tables"),
    shell:
        "run_script table --log {log:q} --spec {params.spec:q}"
        " --results {input:q} --files {output:q}"


rule figure:
    """Draw a figure as PDF and PNG."""
    input:
        results=paths.results,
        snapshots=paths.snapshots,
        labels=paths.pictured_labels,
    output:
        f"{paths.figure}.pdf",
        report(
            f"{paths.figure}.png",
            caption="../report/exhibit.rst",
            category="Figures",
            labels=specs.label("Figure"),
        ),
    log:
        paths.log(paths.figure),
    benchmark:
        paths.benchmark(paths.figure)
    group:
        REPORT
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **asking("figures", by_input(mem_mb=600, per_input_mb=5)),
    params:
        spec=specs.figure,
        caption=specs.caption("figures"),
    shell:
        "run_script figure --log {log:q} --spec {params.spec:q}"
        " --results {input.results:q} --snapshots {input.snapshots:q}"
        " --labels {input.labels:q} --files {output:q}"


rule provenance:
    """Record the config, package versions, commit and data checksums."""
    input:
        graded=paths.of_all_runs(paths.graded),
        data=paths.all_files(),
    output:
        f"{paths.root}/provenance.json",
    log:
        paths.log(f"{paths.root}/provenance"),
    benchmark:
        paths.benchmark(f"{paths.root}/provenance")
    group:
        REPORT
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=300, per_input_mb=0),
    params:
        spec=specs.provenance,
    shell:
        "run_script provenance --log {log:q} --spec {params.spec:q}"
        " --data {input.data:q} --graded {input.graded:q} --provenance {output:q}"


rule page:
    """Write the study's results as one page, and its tables as one LaTeX document."""
    input:
        scores=paths.scores,
        provenance=rules.provenance.output,
        tables=paths.of_exhibits("tables", ".html", ".tex", ".md", ".csv"),
        figures=paths.of_exhibits("figures", ".png", ".pdf"),
    output:
        page=paths.page,
        latex=f"{paths.root}/report/tables.tex",
    log:
        paths.log(f"{paths.root}/page"),
    benchmark:
        paths.benchmark(f"{paths.root}/page")
    group:
        REPORT
    conda:
        "../../envs/jointgraph.yaml"
    resources:
        **by_input(mem_mb=500),
    params:
        spec=specs.page,
    shell:
        "run_script page --log {log:q} --spec {params.spec:q}"
        " --scores {input.scores:q} --provenance {input.provenance:q}"
        " --page {output.page:q} --latex {output.latex:q}"


# No benchmark: it would count as an output, and the rule would run only once.
rule publish:
    """Replace the study's folder in results/published/ with this run's artifacts."""
    input:
        paths.results,
        rules.merge.output,
        rules.page.input,
        rules.page.output,
    log:
        paths.log(f"{paths.root}/publish"),
    localrule: True
    conda:
        "../../envs/jointgraph.yaml"
    params:
        target=paths.published,
    shell:
        "run_script publish --log {log:q} --files {input:q} --target {params.target:q}"


# No benchmark: it would count as an output, and the rule would run only once.
rule verify:
    """Compare this run's test errors with the published ones."""
    input:
        paths.scores,
    log:
        paths.log(f"{paths.root}/verify"),
    localrule: True
    conda:
        "../../envs/jointgraph.yaml"
    params:
        published=paths.published_scores(),
        tolerance=study.config["tolerance"],
    shell:
        "run_script verify --log {log:q}"
        " --scores {input:q} --published {params.published:q} --tolerance {params.tolerance}"
