from jointgraph.report.poster import against_best as against_best
