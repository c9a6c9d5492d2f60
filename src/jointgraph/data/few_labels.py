from jointgraph.data.splits import per_class as per_class
