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
    jaccard:
      function: jointgraph.methods.given.jaccard:jaccard
      label: Jaccard
      baseline: true
      classifiers: [gcn]
      grid: { threshold: [0.01, 0.05] }
    grcn:
      function: jointgraph.methods.given.grcn:grcn
      label: GRCN
      baseline: true
      screen: own
      classifiers: [own]
      settings: { input_scaling: none, weight_decay: 5e-3, measure: $measure, device: $device }
      grid: { k: [5, 20] }

  classifiers:
    poisson:
      function: jointgraph.classifiers.poisson:poisson_learning
    self-training:
      function: jointgraph.classifiers.self_training:self_training
      grid: { C: [0.003, 0.03, 0.1], threshold: [0.75, 0.9] }

    # On the labeled points alone. Without validation labels, the -cv entries choose among the same
    # values by cross-validation.
    forest:
      function: &supervised jointgraph.classifiers.supervised:supervised
      settings: { model: forest }
      grid: &forest { max_features: [sqrt, 0.5], min_samples_leaf: [1, 3] }
    boosting:
      function: *supervised
      settings: { model: boosting }
      grid: &boosting { max_leaf_nodes: [4, 16], min_samples_leaf: [3, 15] }
    svm:
      function: *supervised
      settings: { model: svm }
      grid: &svm { C: [0.3, 1, 10, 100], gamma: [scale, 0.01, 0.3] }
    forest-cv: { function: *supervised, settings: { model: forest, <<: *forest } }
    boosting-cv: { function: *supervised, settings: { model: boosting, <<: *boosting } }
    svm-cv: { function: *supervised, settings: { model: svm, <<: *svm } }
    mlp:
      function: jointgraph.classifiers.networks:mlp
      label: MLP
      settings: &training { measure: $measure, device: $device }
      grid: &scalings { input_scaling: [row-normalised, none] }

    # These need the extra `rivals`. An entry like the first three can name any model of
    # torch_geometric.nn.models.
    pyg-gcn:
      function: &network jointgraph.classifiers.geometric:network
      label: GCN (PyG)
      settings: { <<: *training, model: GCN, options: { cached: true } }
      grid: &network_grid { <<: *scalings, skip: [false, true] }
    sage:
      function: *network
      label: GraphSAGE
      settings: { <<: *training, model: GraphSAGE }
      grid: *network_grid
    gat:
      function: *network
      label: GAT
      settings: { <<: *training, model: GAT, options: { heads: 8 } }
      grid: *network_grid
    # A data set for which their authors give settings has those in place of this search.
    gcn-tuned: &tuned
      function: jointgraph.classifiers.tuned:tuned_network
      label: GCN (tuned)
      settings: { <<: *training, model: GCN }
      trials: 10
      grid:
        width: [64, 256, 512]
        depth: [1, 2, 3, 4, 5, 6, 7, 10]
        dropout: [0.2, 0.3, 0.5, 0.7]
        norm: [none, batch, layer]
        residual: [false, true]
        linear_first: [false, true]
        learning_rate: [0.001, 0.005, 0.01]
    sage-tuned: { <<: *tuned, label: GraphSAGE (tuned), settings: { <<: *training, model: GraphSAGE } }
    gat-tuned: { <<: *tuned, label: GAT (tuned), settings: { <<: *training, model: GAT } }
    appnp:
      function: jointgraph.classifiers.geometric:appnp
      label: APPNP
      settings: *training
      grid: { <<: *scalings, alpha: [0.1, 0.5] }
    correct-and-smooth:
      function: jointgraph.classifiers.geometric:correct_and_smooth
      label: C&S
      settings: *training
      grid: { <<: *scalings, smoothing: [0.3, 0.8] }

  tables:
    poisson:
      function: jointgraph.report.accuracy:accuracy
      title: Poisson learning
      caption: >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold.
      settings: { classifiers: [poisson] }
      needs: { toy: false, classifier: poisson }
