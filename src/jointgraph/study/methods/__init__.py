"""Released import paths of what lives in `jointgraph.methods`."""
