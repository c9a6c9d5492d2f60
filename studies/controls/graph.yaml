# Is joint's gain the learned representation, or the learned graph? On development seeds.
study: control-graph
protocol: >-
  A control of the paper's method on development seeds: is its gain from the learned representation,
  or from the learned graph? Texts are mean word vectors.
datasets: [comp, rel, sports]
unlabeled: [0.75]
seeds: [100, 101, 102]
methods: [kalo, kalo-cosine, kalo-on-start, knn-on-round-1, joint-1alt]
classifiers: [ls]
tables: [errors]
figures: []

catalog:
  methods:
    kalo: { grid: { beta: null, degree: [20] } }
    kalo-cosine:
      function: jointgraph.graphs.log_degree:learn_graph
      settings: { degree: 20, metric: cosine }
    joint:
      settings: { rounds: 1 }
      grid: { k: [64], beta: null, degree: [20], alpha: [0] }
    kalo-on-start:
      function: &joint jointgraph.methods.joint:joint
      settings: &no_steps { k: 64, degree: 20, alpha: 0, margin: 0.1, steps: 0, rounds: 1 }
    knn-on-round-1:
      function: *joint
      settings: { <<: *no_steps, steps: 30 }
      screen: knn-ls
      classifiers: [knn-ls]
  classifiers:
    ls: { grid: { trade_off: [0.1, 0.5, 0.8, 0.9, 0.99] } }
    # It builds its own graph on the method's representation. Validation picks the trade-off.
    knn-ls:
      function: jointgraph.classifiers.self_tuning:knn_spreading
      settings: { k: [20], metric: [euclidean] }
      grid: { trade_off: [[0.1], [0.5], [0.8], [0.9], [0.99]] }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: The representation or the graph
      caption: >-
        Validation error of Label Spreading at 75% unlabeled, averaged over seeds 100-102, with 20
        neighbours and k = 64.
      settings: { rows: [method], across: dataset, measure: val_error }
