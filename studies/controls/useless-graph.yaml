# What does a graph cost that says nothing of the classes?
study: control-useless-graph
protocol: >-
  The nodes trade their edges, so that the graph keeps its shape and says nothing of the classes.
  auto never sees a graph.
datasets: [cora, citeseer, pubmed, chameleon, actor]
seeds: [0, 1, 2]
perturbations: { shuffle-nodes: [1] }
methods: [auto, auto-given]
classifiers: [own]
tables: [by-level]
figures: []

catalog:
  datasets:
    cora: &planetoid { splits: [planetoid-train, per-class-20] }
    citeseer: *planetoid
    pubmed: *planetoid
