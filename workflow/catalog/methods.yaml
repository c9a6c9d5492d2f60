# The paper's methods and classifiers.
catalog:
  methods:
    radial:
      function: jointgraph.graphs.radial:radial_graph
      baseline: true
      stored: false # dense, and quicker to compute than to read
      grid: { gamma: [4, 8, 16, 24, 32, 64, 128, 256] }
    knn:
      function: jointgraph.graphs.knn:knn_graph
      baseline: true
      grid: { k: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 80, 150] }
    kalo:
      function: jointgraph.graphs.log_degree:learn_graph
      baseline: true
      grid: { beta: [1e-5, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30] }
    given:
      function: jointgraph.methods.given:given_graph
      baseline: true
    joint-1alt:
      view: { of: joint, last_round: 1 }
    joint:
      function: jointgraph.methods.joint:joint
      settings: &budget { margin: 0.1, steps: 30, rounds: 10 }
      grid:
        k: &k [16, 32, 64]
        beta: &beta [1e-5, 1e-3, 0.1, 1]
        alpha: [0.001, 0.01, 1]
    joint-alpha0: # the control: the same rounds of Θ steps, which the graph does not reach
      function: jointgraph.methods.joint:joint
      classifiers: [ls]
      settings: { <<: *budget, alpha: 0 }
      grid: { k: *k, beta: *beta }

  classifiers:
    ls:
      function: jointgraph.classifiers.spreading:label_spreading
      whole_grid: true
      grid: { trade_off: [0.01, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99] }
    gcn:
      function: jointgraph.classifiers.gcn:gcn
      shortlist: $gcn_shortlist
      own_job: true
      settings: { device: $device }
    logreg:
      function: jointgraph.classifiers.logistic:logistic_regression
      grid: { C: [1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 10, 100, 1000] }
    own:
      function: jointgraph.methods.candidate:own_scores
