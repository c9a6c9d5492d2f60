"""The scikit-learn estimator: its arguments, checks and storage. `methods/` does the learning."""
