# The default beside a GCN at full strength, on the same splits. It needs the extra `rivals`.
study: graph-tuned
protocol: >-
  Both models see the data set's own graph, and train on the official training labels. The GCN has
  the settings of Luo, Shi and Wu (2024) where they give some, and else the best of ten random points
  on the first split. Validation labels choose its epoch, and weigh the experts of auto-given. The
  largest sets run one split or seed.
datasets:
  [cora, citeseer, pubmed, photo, texas, cornell, wisconsin, actor, chameleon, squirrel,
   minesweeper, tolokers]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] # the seed picks one of the ten splits
methods: [given, auto-given]
classifiers: [gcn-tuned]
tables: [results, across-datasets, published-rivals, run-times]
figures: []

catalog:
  datasets:
    cora: &once { seeds: [0] }
    citeseer: *once
    pubmed: *once
    photo: *once
    minesweeper: *once

    # These are the choices of studies/tuned-search.yaml.
    texas: &chosen
      classifiers:
        gcn-tuned:
          settings: { width: 64, depth: 4, dropout: 0.5, norm: layer, residual: true, linear_first: false, learning_rate: 0.01 }
    cornell: *chosen
    actor: { <<: *chosen, seeds: [0, 1, 2] }
    wisconsin:
      classifiers:
        gcn-tuned:
          settings: { width: 64, depth: 5, dropout: 0.5, norm: batch, residual: true, linear_first: true, learning_rate: 0.01 }
    tolokers:
      <<: *once
      classifiers:
        gcn-tuned:
          settings: { width: 64, depth: 7, dropout: 0.2, norm: none, residual: true, linear_first: false, learning_rate: 0.005, weight_decay: 0 }

  classifiers:
    ls: { grid: { trade_off: [0.9] } } # it only ranks the graphs, and there is one
  tables:
    across-datasets: { settings: { method: auto-given } }
