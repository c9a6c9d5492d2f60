# A table's or a figure's name is a target: `snakemake figure2`.
for exhibit, files in paths.exhibit_files().items():
    if exhibit not in internals.rule_names(workflow):

        rule:
            name:
                exhibit
            input:
                files,
