# Tables and figures.
catalog:
  tables:
    summary:
      function: jointgraph.report.summary:summary
      title: Summary
      caption: >-
        Test error averaged over the cells (data set × split) and the seeds. The counts are of cells
        where the model's mean error is below that of every baseline graph with the same classifier,
        and of cells marked † in the accuracy tables.
      needs: { toy: false }
    by-split:
      function: jointgraph.report.summary:by_split
      title: Error by split
      caption: Test error averaged over the data sets and the seeds, with each column's lowest in bold.
      needs: { toy: false }
    table1:
      function: jointgraph.report.accuracy:accuracy
      title: "Table 1: synthetic data"
      caption: &accuracy >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold. †: better than the best baseline graph, which is picked on validation, by
        McNemar's exact test at 0.05 on more than half of the seeds.
      settings: { toy: true }
      needs: { toy: true }
    table2a:
      function: jointgraph.report.accuracy:accuracy
      title: "Table 2a: Label Spreading"
      caption: *accuracy
      settings: { classifiers: [ls] }
      needs: { toy: false, classifier: ls }
    table2b:
      function: jointgraph.report.accuracy:accuracy
      title: "Table 2b: GCN"
      caption: *accuracy
      settings: { classifiers: [gcn] }
      needs: { toy: false, classifier: gcn }
    poster:
      function: jointgraph.report.poster:beside_poster
      title: Beside the authors' poster
      caption: >-
        Test error of Label Spreading: our mean over the seeds, and in brackets the poster's value.
        Our lowest of each row is in bold.
      needs: { classifier: ls }
    choices:
      function: jointgraph.report.summary:choices
      title: Chosen hyperparameters
      caption: Each value that validation chose, with the number of runs that chose it.
      needs: { toy: false }

  figures:
    figure1:
      function: jointgraph.report.points:input_points
      title: "Figure 1: the synthetic data"
      caption: Our reconstruction of the paper's synthetic data. Hollow points are unlabeled.
      snapshots: { run: { dataset: synthetic }, methods: [joint] }
    figure2:
      function: jointgraph.report.points:graphs_by_round
      title: "Figure 2: graphs on the synthetic data"
      caption: >-
        The selected kalo graph, and the selected joint run's graph after rounds 1, 2 and the last
        that was run, drawn on the input points. Dashed edges join two classes.
      snapshots: { run: { dataset: synthetic }, methods: [kalo, joint] }
    figure3:
      function: jointgraph.report.points:before_and_after
      title: "Figure 3: the representation"
      caption: >-
        The first three principal components of the input features and of the learned
        representation. Faint points are unlabeled.
      snapshots: { run: $showcase, methods: [joint] }
    figure4:
      function: jointgraph.report.points:subgraph
      title: "Figure 4: the graph"
      caption: >-
        Spring layout of the learned graph among 50 nodes, sampled by short random walks. Hollow
        nodes are unlabeled, and dashed edges join two classes.
      snapshots: { run: $showcase, methods: [joint] }
    labeled-share:
      function: jointgraph.report.curves:error_by_labeled_share
      title: Error against labeled share
      caption: Test error, mean and standard deviation over the seeds.
      needs: { toy: false }
    rounds:
      function: jointgraph.report.curves:by_round
      title: Error and objective against round
      caption: >-
        The selected run of each split, on the first seed, until early stopping ended it. A star
        marks the selected round. The objective is shown as its change since round 1, divided by
        its magnitude there.
      needs: { method: joint }
