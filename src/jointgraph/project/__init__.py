"""A labeling project: its record, its rows' keys, and what a file that comes back changes."""
