from jointgraph.methods.bridge import bridge as bridge
