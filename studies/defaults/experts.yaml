# What each expert of `auto` is worth: the error without it. The labels are our own draws on
# development seeds, never a published split. There is no validation set, because `auto` would weigh
# its experts on it.
study: default-experts
datasets: [g241c, g241d, digit1, usps, coil, bci, digits, sports]
unlabeled: []
splits: &splits [10-labels, 100-labels]
seeds: [110, 111]
methods:
  [auto, no-feedback, no-self-training, no-joint-graph, no-input-graph, no-main-graph,
   no-main-linear, no-all-linear, no-smoothed-linear]
classifiers: [own]
tables: [errors]
figures: []

catalog:
  datasets: { g241c: &own { splits: *splits }, g241d: *own, digit1: *own, usps: *own, coil: *own, bci: *own }
  splits:
    10-labels: &split { function: "jointgraph.data.splits:by_count", settings: { train: 10 } }
    100-labels: { <<: *split, settings: { train: 100 } }
  methods:
    no-feedback: &auto
      function: jointgraph.methods.auto:auto
      screen: own
      classifiers: [own]
      settings: { without: joint graph with feedback }
    no-self-training: { <<: *auto, settings: { without: joint graph with self-training } }
    no-joint-graph: { <<: *auto, settings: { without: joint graph } }
    no-input-graph: { <<: *auto, settings: { without: graph of the input } }
    no-main-graph: { <<: *auto, settings: { without: graph of the main directions } }
    no-main-linear: { <<: *auto, settings: { without: linear model of the main directions } }
    no-all-linear: { <<: *auto, settings: { without: linear model of all directions } }
    no-smoothed-linear: { <<: *auto, settings: { without: linear model of smoothed rows } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: Without each expert
      caption: >-
        Error on the unlabeled points, averaged over six of the book's sets, digits and sports, with
        two draws of the labels.
      settings: { rows: [method], across: split, measure: test_error }
