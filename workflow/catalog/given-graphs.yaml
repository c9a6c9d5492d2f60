# The methods that use a data set's graph, the perturbations, and the exhibits of both.
catalog:
  methods:
    auto-given: &auto_given # JointGraphClassifier() with its defaults, fitted with the graph
      function: jointgraph.methods.auto:auto_given
      <<: &own { screen: own, classifiers: [own] }
    no-network: { <<: *auto_given, settings: { without: network on the labels } }
    refined: &refined
      function: jointgraph.methods.given.refined:refined
      <<: *own
    unrefined: { <<: *refined, settings: { believe: false, add: false } }
    filtered:
      function: jointgraph.methods.given.refined:filtered
      grid: { threshold: [0.01, 0.03, 0.05] }
      <<: *own
    no-graph: { <<: *refined, settings: { given: false } }
    unseen-linked: &unseen
      function: jointgraph.study.unseen:predict_nodes
      <<: *own
    unseen-unlinked: { <<: *unseen, settings: { links: false } }

  perturbations:
    add-edges: { function: "jointgraph.data.perturbations:add_edges" }
    drop-edges: { function: "jointgraph.data.perturbations:drop_edges" }
    shuffle-nodes: { function: "jointgraph.data.perturbations:shuffle_nodes" }
    feature-noise: { function: "jointgraph.data.perturbations:feature_noise" }
    label-noise: { function: "jointgraph.data.perturbations:label_noise" }
    metattack: { function: "jointgraph.data.perturbations:stored_attack" }

  # A study with perturbations shows the first table and figure here, unless it lists others.
  tables:
    by-level:
      function: jointgraph.report.robustness:by_level
      title: Scores under perturbation
      caption: >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold.
      needs: { perturbations: true }
    added-edges:
      function: jointgraph.report.robustness:added_edges
      title: Finding the added edges
      caption: >-
        The area under the ROC curve with which a low edge score marks the edges that a
        perturbation added, mean ± standard deviation over the seeds. Chance is 0.5. No model is
        told which edges were added.
      needs: { perturbations: true }
    published-attacks:
      function: &published jointgraph.report.published_graphs:beside_published
      title: Under attack, beside the published results
      caption: >-
        Test accuracy in percent on Pro-GNN's splits and attacked graphs, averaged over the seeds,
        with the best of each row in bold. The attacks were made against a GCN, and not against our
        methods. A mean is over the data sets that have a published figure.
      settings: { splits: [prognn], attack: metattack, quoted: [GCN, GCN-Jaccard, Pro-GNN] }
      needs: { perturbations: true, splits: [prognn] }
    published-graphs:
      function: *published
      title: Given graphs, beside the published results
      caption: >-
        Test accuracy in percent on the official splits, averaged over the seeds, with the best of
        each row in bold. The best published figure is that of any method that may use the edges,
        so its mean is no one method's. A mean is over the data sets that have such a figure.
      settings: { splits: &official [planetoid, tunedgnn, geom-gcn, platonov] }
      needs: { splits: *official }
    published-rivals:
      function: jointgraph.report.published_graphs:rivals_beside_their_own
      title: Each rival beside its published figure
      caption: >-
        Test accuracy in percent, or ROC AUC on minesweeper and tolokers. The published means are
        over all splits of a data set, and ours over the seeds that were run.
      settings:
        published_as:
          given+pyg-gcn: &gcn [GCN, GCN (tuned)]
          given+gcn: *gcn
          given+sage: [GraphSAGE, SAGE, GraphSAGE (tuned)]
          given+gat: [GAT, GAT (tuned)]
          given+gcn-tuned: [GCN (tuned)]
          given+sage-tuned: [GraphSAGE (tuned)]
          given+gat-tuned: [GAT (tuned)]
          given+appnp: [APPNP]
          jaccard+gcn: [GCN-Jaccard]
          grcn+own: [GRCN]
          none+mlp: [MLP]
      needs: { splits: [planetoid, tunedgnn, geom-gcn, platonov, prognn] }

  figures:
    level-curves:
      function: jointgraph.report.robustness:curves
      title: Scores against the level of perturbation
      caption: Mean and standard deviation over the seeds, on the test points.
      needs: { perturbations: true }
