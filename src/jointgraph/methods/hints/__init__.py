"""Learn from sources of cheap, partly wrong labels, and let them vote beside a finished fit."""
