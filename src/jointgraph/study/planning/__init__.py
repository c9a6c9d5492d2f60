"""What the Snakefile needs to lay out a study. Nothing here imports NumPy."""
