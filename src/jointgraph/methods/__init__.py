"""One module a method. The workflow and the estimator both call these functions."""
