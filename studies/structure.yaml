# The six sets on which methods that learn a graph are compared. No model sees a given edge.
study: structure
protocol: >-
  Every model must learn its graph from the features. The citations of Cora and Citeseer are
  withheld, so their errors are not comparable with those of models that see them. Those two have
  Planetoid's fixed split. The other four have Franceschi et al.'s counts of training and validation
  labels, drawn anew for each seed.
datasets: [cora, citeseer, wine, cancer, digits, 20news10]
unlabeled: []
seeds: [0, 1, 2, 3, 4]
methods: [knn, joint, auto]
classifiers: [ls, poisson, gcn, logreg, mlp]
tables: [published, table2a, experts, choices]
figures: [error-time]

# Every model is tuned on the validation labels.
catalog:
  datasets:
    cora: { seeds: [0] } # the split is fixed
    citeseer: { seeds: [0] }
    digits: { splits: [train-50-val-100] }
  methods:
    knn:
      grid: { k: [3, 5, 10, 20, 50, 100], metric: [euclidean, cosine] }
    joint:
      classifiers: [ls]
      settings: { rounds: 3 }
      grid: { k: [16, 64], beta: null, degree: [10, 40], alpha: [0.01] }
  classifiers:
    ls: { grid: { trade_off: [0.1, 0.5, 0.8, 0.9, 0.99] } }
    gcn: { grid: { width: [32], weight_decay: [5e-4, 5e-3] } }
