"""Graphs over fixed points. Arrays in, arrays out."""
