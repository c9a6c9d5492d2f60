"""The level at which a study's tests count as significant."""

LEVEL = 0.05
