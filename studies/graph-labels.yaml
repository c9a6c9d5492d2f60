# 1, 2, 5 and 20 labels a class on the citation graphs. It needs the extra `rivals`.
study: graph-labels
protocol: >-
  1, 2, 5 or 20 nodes a class are labeled, and every other node is tested. There are no validation
  labels, so nothing is tuned. The networks have their papers' settings for these graphs, at a width
  of 64, and keep their last epoch.
datasets: [cora, citeseer, pubmed]
seeds: [0, 1, 2, 3, 4]
methods: [given, auto-given]
classifiers: [ls, poisson, pyg-gcn, appnp]
tables: [results, run-times]
figures: [labeled-share]

catalog:
  datasets:
    cora: &sweep { splits: [per-class-1, per-class-2, per-class-5, per-class-20] }
    citeseer: *sweep
    pubmed: *sweep
  classifiers:
    ls: { grid: { trade_off: [0.99] } }
    pyg-gcn: { settings: { epochs: 200 }, grid: { input_scaling: [row-normalised], skip: [false] } }
    appnp: { settings: { epochs: 200 }, grid: { input_scaling: [row-normalised], alpha: [0.1] } }
  figures:
    labeled-share: { settings: { log: true } }
