from jointgraph.methods.joint_plus import joint_plus as joint_plus
