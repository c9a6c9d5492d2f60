"""Labeling on data whose classes are known. Each function is the `loop` of a study."""
