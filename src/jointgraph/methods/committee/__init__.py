"""Run experts on partly labeled rows, and weigh them by their held-out predictions.

This is the one place where a model is judged. `fitting.py` has the stages, a module for each.
A constant that is called tuned was chosen with the table in `methods/experts.py`, on its draws.
"""
