"""The parts of interfaces.py. Each runs in a folder with the checkouts `ours` and `release`."""
