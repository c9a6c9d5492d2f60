# The choice of the rivals' settings for the studies few-labels and joint-plus, which have no
# validation labels. Here half of the unlabeled points are for validation, on development seeds.
study: default-few-labels
protocol: >-
  This study chose the rivals' settings for the studies that have no validation labels. It runs on
  development seeds, with half of the unlabeled points for validation.
datasets: [comp, rel, sports, trec, digits]
unlabeled: []
splits: [2-a-class, 5-a-class, 20-a-class]
seeds: [100, 101]
methods: [knn, kalo, nca-knn]
classifiers: [ls, ls-0.8, ls-0.99, poisson, logreg, self-training]
tables: [errors]
figures: []

catalog:
  splits:
    2-a-class: &split
      function: jointgraph.data.splits:per_class
      settings: { count: 2, validation: true }
    5-a-class: { <<: *split, settings: { count: 5, validation: true } }
    20-a-class: { <<: *split, settings: { count: 20, validation: true } }
  methods:
    knn: { grid: { k: [3, 5, 10, 20] } }
    kalo: { grid: { beta: null, degree: [10, 20, 40, 80] } }
    nca-knn: { grid: { iterations: [3, 10, 30] } }
  # A graph keeps only its best point of a classifier's grid, so each trade-off is a classifier.
  classifiers:
    ls: { grid: { trade_off: [0.95] } }
    ls-0.8: &ls
      function: jointgraph.classifiers.spreading:label_spreading
      whole_grid: true
      grid: { trade_off: [0.8] }
    ls-0.99: { <<: *ls, grid: { trade_off: [0.99] } }
    logreg: { grid: { C: &C [0.03, 0.3, 3, 30, 300, 3000] } }
    self-training: { grid: { C: *C, threshold: [0.9] } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: The rivals' settings
      caption: Validation error of every setting, averaged over the data sets and the seeds.
      settings: { rows: [method, classifier, params], across: split, measure: val_error, candidates: true }
