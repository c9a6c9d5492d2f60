"""What `jointgraph label` and `jointgraph predict` do: from a table to labels one can trust."""
