# Do the synthetic data's later rounds gain from the graph, or only from their steps of Θ?
study: control-rounds
protocol: >-
  A control on the synthetic data: do later rounds gain from the graph, or only from their further
  steps of Θ?
datasets: [synthetic]
seeds: [100, 101, 102]
methods: [1x30-steps, 10x30-steps, 10x30-steps-alpha0, 1x300-steps]
classifiers: [ls]
tables: [errors]
figures: []

catalog:
  methods:
    1x30-steps: &base
      function: jointgraph.methods.joint:joint
      patience: 10 # no early stopping
      settings: &settings { k: 2, beta: 1e-3, margin: 0.1, triplets: random, alpha: 0, steps: 30, rounds: 1 }
    10x30-steps: { <<: *base, settings: { <<: *settings, rounds: 10, alpha: 0.001 } }
    10x30-steps-alpha0: { <<: *base, settings: { <<: *settings, rounds: 10 } }
    1x300-steps: { <<: *base, settings: { <<: *settings, steps: 300 } }
  classifiers:
    ls: { grid: { trade_off: [0.1, 0.5, 0.8, 0.9, 0.99] } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: Rounds or steps
      caption: >-
        Validation error of Label Spreading in the best round, averaged over seeds 100-102, with
        k = 2. A name gives the rounds and the steps of each. α is 0.001 unless the name says 0.
      settings: { rows: [method], across: dataset, measure: val_error }
