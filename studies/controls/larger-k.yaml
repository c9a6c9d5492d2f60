# In the paper study, joint mostly chooses its largest k. What would a larger one give?
study: control-larger-k
protocol: >-
  The paper's method with dimensions k beyond the paper's grid, which ends at 64. It runs on a
  development seed, and the table shows validation errors alone. Texts are mean word vectors.
datasets: [comp, rel, sports, trec]
unlabeled: [0.9, 0.75, 0.6, 0.4]
seeds: [100]
methods: [k-32, k-64, k-128, k-300]
classifiers: [ls]
tables: [errors]
figures: []

catalog:
  methods:
    k-32: &joint
      function: jointgraph.methods.joint:joint
      settings: &settings { k: 32, margin: 0.1, steps: 30, rounds: 1, alpha: 0.01 }
      grid: { beta: [1e-3, 0.1, 1] }
    k-64: { <<: *joint, settings: { <<: *settings, k: 64 } }
    k-128: { <<: *joint, settings: { <<: *settings, k: 128 } }
    k-300: { <<: *joint, settings: { <<: *settings, k: 300 } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: A larger k
      caption: >-
        Validation error of round 1 under Label Spreading, with β and the trade-off chosen on the
        same labels, averaged over the four ratios.
      settings: { rows: [method], across: dataset, measure: val_error }
