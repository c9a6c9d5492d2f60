"""The scripts that the rules run, as `run_script NAME`. Each has a `main`."""
