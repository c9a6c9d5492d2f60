from jointgraph.methods.end_to_end import end_to_end as end_to_end
