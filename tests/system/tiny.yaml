# A study of seconds that still takes every rule.
study: tiny
datasets: [synthetic]
seeds: [100]
methods: [knn, joint]
classifiers: [ls, gcn]
gcn_shortlist: 1
tables: [table1]
figures: [figure1]
catalog:
  methods:
    knn:
      grid: { k: [3, 5] }
      classifiers: [ls]
    joint:
      grid: { beta: [1e-3, 0.1], alpha: [0.01] }
  datasets:
    synthetic:
      methods: { joint: { grid: { k: [2] } } }
