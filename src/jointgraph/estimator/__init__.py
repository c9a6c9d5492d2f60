"""The scikit-learn estimator: joint learning, with remedies for ordinary data."""
