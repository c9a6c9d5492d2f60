# The paper's 16 cells on a transformer's layers, with rivals from outside the paper.
study: modern
protocol: >-
  The paper's data sets and ratios, with the layers of the transformer MiniLM as features. The
  unlabeled points are split evenly into validation and test points.
datasets: [comp, rel, sports, trec]
features: [minilm]
unlabeled: [0.9, 0.75, 0.6, 0.4]
seeds: [0, 1, 2, 3, 4]
methods: [knn, kalo, nca-knn, joint, mix, mix-linear]
classifiers: [ls, poisson, logreg, self-training]
tables: [summary, poster-best, table2a, poisson, choices]
figures: [layer-weights, labeled-share]

catalog:
  features:
    minilm: { settings: { precision: float32 } } # on any processor, so that `verify` passes
  methods:
    knn:
      grid: { k: [2, 3, 5, 10, 20, 40, 80] }
    kalo:
      grid: { beta: null, degree: [5, 10, 20, 40, 80] }
    joint:
      settings: { margin: null, steps: null, rounds: 2 }
      grid: { k: [64], margin: [0.1, 0.3], steps: [10, 30], beta: null, degree: [20], alpha: [1] }
  classifiers:
    ls: { grid: { trade_off: [0.1, 0.5, 0.8, 0.9, 0.95, 0.99] } }
    poisson: { shortlist: 2 }
