# The choice of joint's margin and step budget, on the validation labels of a development seed.
study: default-margin
protocol: >-
  This study chose the margin and the number of steps of the paper's method, on the validation
  labels of a development seed.
datasets: [comp, rel, sports, trec]
unlabeled: [0.9, 0.75, 0.6, 0.4]
seeds: [100]
methods: [joint]
classifiers: [ls]
tables: [errors]
figures: []

catalog:
  methods:
    joint:
      settings: { margin: null, steps: null, rounds: 1 }
      grid: { k: [64], beta: [0.1], alpha: [0], margin: [0.03, 0.1, 0.3, 1], steps: [10, 20, 30, 50] }
  classifiers:
    ls: { grid: { trade_off: [0.1, 0.5, 0.8, 0.9] } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: Margin and steps
      caption: >-
        Validation error of round 1 under Label Spreading, averaged over the paper's 16 cells with
        seed 100. There is a column for each number of steps.
      settings: { rows: [margin], across: steps, measure: val_error, candidates: true }
