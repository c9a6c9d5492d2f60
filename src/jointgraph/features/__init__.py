"""Texts and columns as numbers."""
