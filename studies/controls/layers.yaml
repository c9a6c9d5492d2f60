# Does mix-linear need its learned weights on trec, or only another layer than the last?
study: control-layers
protocol: >-
  A control of mix-linear on trec: single layers of MiniLM and their mean, beside the learned
  weights.
datasets: [trec]
features: [minilm]
unlabeled: [0.9]
seeds: [100, 101, 102]
methods: [layer-4, layer-5, layer-6, mean-of-layers, mix-linear]
classifiers: [ls]
tables: [errors]
figures: []

catalog:
  features:
    minilm: { settings: { precision: float32 } } # on any processor, so that `verify` passes
  methods:
    layer-4: &base
      function: jointgraph.study.controls:joint_on_layers
      settings: &settings { chosen: [4], k: 64, degree: 20, alpha: 0, margin: 0.3, steps: 30, rounds: 1 }
    layer-5: { <<: *base, settings: { <<: *settings, chosen: [5] } }
    layer-6: { <<: *base, settings: { <<: *settings, chosen: [6] } }
    mean-of-layers: { <<: *base, settings: { <<: *settings, chosen: [0, 1, 2, 3, 4, 5, 6] } }
    mix-linear:
      settings: { rounds: 1 }
      grid: { margin: [0.3], steps: [30], alpha: [0] }
  classifiers:
    ls: { grid: { trade_off: [0.1, 0.5, 0.8, 0.9, 0.99] } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: One layer or a learned mix
      caption: >-
        Validation error of Label Spreading after one round at 90% unlabeled, averaged over seeds
        100-102. Layer 6 is the last.
      settings: { rows: [method], across: dataset, measure: val_error }
