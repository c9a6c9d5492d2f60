from jointgraph.methods.joint import joint as joint
