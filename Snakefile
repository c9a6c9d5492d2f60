include: "workflow/Snakefile"


# An included file cannot set the default target.
rule study:
    """The same as `all`."""
    default_target: True
    input:
        rules.all.input,
