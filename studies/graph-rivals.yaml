# The default beside networks of two layers, on the same splits. It needs the extra `rivals`.
# The sets on which depth pays are left to graph-tuned.yaml.
study: graph-rivals
protocol: >-
  Every model sees the data set's own graph, apart from the MLP, and trains on the official training
  labels. The rivals choose their epoch and a point of a small grid on the validation labels.
  auto-given has no setting to choose, and weighs its experts on those labels. Actor runs
  three of its ten splits. prognn-cora and prognn-citeseer also run under Metattack, which was
  made against a GCN and not against our method.
datasets: [cora, citeseer, pubmed, texas, cornell, wisconsin, actor, prognn-cora, prognn-citeseer]
seeds: [0, 1, 2] # where a set has ten splits, the seed picks one
methods: [given, jaccard, grcn, auto-given]
classifiers: [pyg-gcn, sage, gat, appnp, correct-and-smooth, mlp]
tables: [results, across-datasets, published-rivals, by-level, run-times, choices]
figures: [error-time, ranks]

catalog:
  datasets:
    # On citations, edges join like nodes, and the networks keep their papers' shape.
    citeseer: &citations
      methods:
        grcn: { settings: { width: 64, dimensions: 128, input_dropout: 0.8, patience: 100 } }
      classifiers:
        pyg-gcn: &plain { settings: { skip: false } }
        sage: *plain
        gat: *plain
        appnp: { settings: { alpha: 0.1 } }
    # On Cora and Pubmed, GRCN has the settings that its published figures come from.
    cora:
      <<: *citations
      methods:
        grcn:
          settings: { k: 100, fast: false, similarity: cosine, learning_rate: 5e-3, input_dropout: 0, patience: 300 }
          grid: { dimensions: [null] } # diagonal weights; among the settings, null would drop the key
    prognn-cora: &attacked
      <<: *citations
      seeds: [0, 1]
      perturbations: { metattack: [0.25] }
      without: [sage, appnp, correct-and-smooth] # Pro-GNN's paper has no figure for them
    prognn-citeseer: *attacked
    pubmed:
      seeds: [0, 1]
      methods:
        grcn:
          settings:
            { k: 1, dimensions: 10, similarity: inner product, revision_rate: 0, learning_rate: 5e-3, input_dropout: 0, patience: 300 }
      classifiers:
        pyg-gcn: &published { settings: { skip: false, input_scaling: row-normalised } }
        sage: *published
        gat: *published
        appnp: { settings: { alpha: 0.1, input_scaling: row-normalised } }
        correct-and-smooth: { settings: { input_scaling: row-normalised } }

    # Where edges join unlike nodes, each network also keeps a node's own features.
    texas: &all_splits
      seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
      classifiers: { pyg-gcn: &skipping { settings: { skip: true } }, sage: *skipping, gat: *skipping }
    cornell: *all_splits
    wisconsin: *all_splits

    actor:
      methods: { grcn: { settings: { k: 5 } } }
      classifiers:
        pyg-gcn: *skipping
        sage: *skipping
        gat: { settings: { skip: true, input_scaling: none } }
        appnp: &unscaled { settings: { input_scaling: none } }
        correct-and-smooth: *unscaled

  classifiers:
    gcn: { settings: { input_scaling: row-normalised, width: 64 } }
    ls: { grid: { trade_off: [0.9] } } # it only ranks the graphs, of which the networks take all
  tables:
    across-datasets: { settings: { method: auto-given } }
