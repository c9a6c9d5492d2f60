from jointgraph.methods.given import given_graph as given_graph
