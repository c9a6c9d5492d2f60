# 1, 2, 5 and 20 labels a class. Validation labels would count against that, so there are none.
study: few-labels
protocol: >-
  1, 2, 5 or 20 points a class are labeled, and every other point is tested. There are no validation
  labels: all settings were fixed in advance, on other seeds. Texts are mean word vectors.
datasets: [comp, rel, sports, trec, digits]
unlabeled: []
splits: [per-class-1, per-class-2, per-class-5, per-class-20]
seeds: [0, 1, 2, 3, 4]
methods: [knn, kalo, nca-knn, joint-1alt, joint, joint-plus]
classifiers: [ls, poisson, logreg, self-training]
tables: [by-split, table2a, poisson]
figures: [labeled-share]

# Each rival's setting is within half a point of its best, on validation labels of seeds 100 and 101.
catalog:
  methods:
    knn: { grid: { k: [5] } }
    kalo: { grid: { beta: null, degree: [40] } }
    nca-knn: { grid: { iterations: [10] } }
    joint:
      settings: { rounds: 3 }
      grid: { k: [64], beta: null, degree: [20], alpha: [0.01] }
  classifiers:
    ls: { grid: { trade_off: [0.95] } }
    logreg: { grid: { C: [3] } }
    self-training: { grid: { C: [30], threshold: [0.9] } }
  tables:
    table2a: { title: Label Spreading }
  figures:
    labeled-share: { settings: { log: true } }
