"""Classifiers: from a graph, features and a few labels to class scores."""
