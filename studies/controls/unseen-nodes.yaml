# What does `predict` lose on nodes that the fit never saw? No model has validation labels.
study: control-unseen-nodes
protocol: >-
  Each fifth of the unlabeled nodes is predicted by a fit that never saw it, with its edges to the
  fitted nodes or with none. No model has validation labels.
datasets: [cora, citeseer, chameleon, minesweeper]
seeds: [0]
methods: [auto-given, unseen-linked, unseen-unlinked]
classifiers: [own]
tables: [unseen]
figures: []

catalog:
  datasets:
    cora: &planetoid { splits: [planetoid-train] }
    citeseer: *planetoid
    chameleon: &platonov { splits: [platonov-train] }
    minesweeper: *platonov
  splits:
    platonov-train:
      function: jointgraph.data.official_splits:official
      settings: { name: platonov, validation: false }
      validation: false
  tables:
    unseen:
      function: jointgraph.report.published_graphs:beside_published
      title: Nodes that the fit never saw
      caption: >-
        Test accuracy in percent, on the first official split without its validation labels.
        auto-given is fitted on the whole graph. The others leave out a fifth of the unlabeled nodes
        in turn, and predict them with their links to the fitted nodes, or from features alone.
      settings: { splits: [planetoid-train, platonov-train] }
