# Rivals from outside the paper, and splits with a fixed number of labels a class.
catalog:
  splits:
    per-class-1: { function: &per_class "jointgraph.data.splits:per_class", settings: { count: 1 } }
    per-class-2: { function: *per_class, settings: { count: 2 } }
    per-class-5: { function: *per_class, settings: { count: 5 } }
    per-class-20: { function: *per_class, settings: { count: 20 } }
    a-tenth:
      function: jointgraph.data.splits:by_ratio
      settings: { unlabeled: 0.9, validation: false }
      validation: false

  methods:
    nca-knn:
      function: jointgraph.methods.nca:nca_knn
      baseline: true
      grid: { k: [64], spread: [10], iterations: [3, 10], neighbors: [20] }

  classifiers:
    poisson:
      function: jointgraph.classifiers.poisson:poisson_learning
    self-training:
      function: jointgraph.classifiers.self_training:self_training
      grid: { C: [0.003, 0.03, 0.1], threshold: [0.75, 0.9] }

  tables:
    poisson:
      function: jointgraph.report.accuracy:accuracy
      title: Poisson learning
      caption: >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold.
      settings: { classifiers: [poisson] }
      needs: { toy: false, classifier: poisson }
