"""Run experts on partly labeled rows, and weigh them by their held-out predictions.

This is the one place where a model is judged. The estimator, the method `auto` and the command
all call `fitting.fit_committee`.
"""
