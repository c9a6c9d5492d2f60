"""Studies: what the jobs of the workflow do."""
