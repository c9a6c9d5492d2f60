# Tables and figures.
catalog:
  tables:
    summary:
      function: jointgraph.report.summary:summary
      title: Summary
      caption: >-
        Test error averaged over the cells (data set × split) and the seeds. The counts are of cells,
        and compare graphs under the same classifier.
      needs: { toy: false }
    results:
      function: jointgraph.report.overview:results_table
      title: Results
      caption: >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold.
    by-split:
      function: jointgraph.report.summary:by_split
      title: Error by split
      caption: Test error averaged over the data sets and the seeds, with each column's lowest in bold.
      needs: { toy: false }
    table1:
      function: jointgraph.report.accuracy:accuracy
      title: Synthetic data
      caption: &accuracy >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold.
      settings: { toy: true }
      needs: { toy: true }
    table2a:
      function: jointgraph.report.accuracy:accuracy
      title: Accuracy under Label Spreading
      caption: *accuracy
      settings: { classifiers: [ls] }
      needs: { toy: false, classifier: ls }
    table2b:
      function: jointgraph.report.accuracy:accuracy
      title: Accuracy under the GCN
      caption: *accuracy
      settings: { classifiers: [gcn] }
      needs: { toy: false, classifier: gcn }
    poster:
      function: jointgraph.report.poster:beside_poster
      title: Beside the authors' poster
      caption: >-
        Test error of Label Spreading: our mean over the seeds, and in brackets the poster's value.
        Our lowest of each row is in bold.
      needs:
        classifier: ls
        datasets: [synthetic, comp, rel, sports, trec]
        splits: [unlabeled-0.9, unlabeled-0.75, unlabeled-0.6, unlabeled-0.4]
    paired:
      function: jointgraph.report.comparisons:paired
      title: Paired differences
      caption: >-
        The method's accuracy minus each rival's on the same test points, in percentage points:
        the mean over the seeds ± the half-width of its 95% interval, in bold if that excludes 0.
        Where the seeds split the same points anew, it covers other splits and not other data.
      needs: { toy: false, several: [models, seeds] }
    across-datasets:
      function: jointgraph.report.comparisons:across_datasets
      title: Tests across data sets
      caption: >-
        The method's mean gain in accuracy, or in a data set's ROC AUC, over each rival, in percentage points, and Wilcoxon's
        two-sided signed-rank test, with Holm's correction for the number of rivals. The cells of
        a data set share their points, so a test over cells overstates the evidence.
      needs: { toy: false, several: [models, datasets] }
    metrics:
      function: jointgraph.report.summary:means
      title: Balanced accuracy and macro-F1
      caption: Scores on the test points, averaged over the splits and the seeds.
      settings: { columns: [test_error, balanced_accuracy, macro_f1] }
      needs: { toy: false }
    graph-quality:
      function: jointgraph.report.summary:means
      title: The selected graphs
      caption: >-
        Means over the splits and the seeds, of the graph selected under each method's first
        classifier. The shares use all known labels, after selection.
      settings:
        columns: [mean_degree, within_class, within_class_weight, components]
        first_classifier: true
      needs: { toy: false, classifier: ls }
    run-times:
      function: jointgraph.report.summary:run_times
      title: Run times
      caption: >-
        Seconds for all of a model's candidates in one run, averaged over the splits and the seeds.
        A classifier that runs on a shortlist, like the GCN, adds its time to Label Spreading's.
      needs: { toy: false }
    choices:
      function: jointgraph.report.summary:choices
      title: Chosen hyperparameters
      caption: >-
        Each value that validation chose, with the number of runs that chose it. A grid of three
        values or more is flagged if one of its ends won in most runs: it may be too narrow.
      needs: { toy: false, several: [points] }

  figures:
    figure1:
      function: jointgraph.report.points:input_points
      title: The synthetic data
      caption: >-
        Our reconstruction of the paper's synthetic data, in true proportions. Hollow points are
        unlabeled.
      snapshots: { run: { dataset: synthetic }, methods: [joint] }
    figure2:
      function: jointgraph.report.points:graphs_by_round
      title: Graphs on the synthetic data
      caption: >-
        The selected kalo graph, and the selected joint run's graph after rounds 1, 2 and the last
        that was run, drawn on the input points from the side, in true proportions. An edge is
        an arc whose height follows its length. Dashed edges join two classes.
      snapshots: { run: { dataset: synthetic }, methods: [kalo, joint] }
    figure3:
      function: jointgraph.report.points:before_and_after
      title: The representation
      caption: >-
        The first three principal components of the input features and of the learned
        representation. Faint points are unlabeled.
      snapshots: { run: $showcase, methods: [joint] }
    figure4:
      function: jointgraph.report.points:subgraph
      title: The graph
      caption: >-
        Spring layout of the learned graph among 50 nodes, sampled by short random walks. Hollow
        nodes are unlabeled, and dashed edges join two classes.
      snapshots: { run: $showcase, methods: [joint] }
    labeled-share:
      function: jointgraph.report.curves:error_by_labeled_share
      title: Error against labeled share
      caption: Test error, mean and standard deviation over the seeds.
      needs: { toy: false, several: [splits] }
    rounds:
      function: jointgraph.report.curves:by_round
      title: Error and objective against round
      caption: >-
        The selected run of each split, on the first seed, until early stopping ended it. A star
        marks the selected round. The objective is shown as its change since round 1, divided by
        its largest magnitude in the run.
      needs: { method: joint, several: [rounds] }
    sensitivity:
      function: jointgraph.report.curves:sensitivity
      title: Sensitivity to the hyperparameters
      caption: >-
        Test error with one hyperparameter fixed, averaged over the splits and the seeds. Above,
        validation chooses the others and any round. Below is their mean, in round 2 if there is
        one. The candidates are graded after selection, and select nothing.
      needs: { toy: false, method: joint, several: [points] }
    ranks:
      function: jointgraph.report.comparisons:ranks
      title: Ranks across data sets
      caption: >-
        A dot for the model's rank on each data set, by its mean test score over that set's splits
        and seeds, and a stroke at its mean rank.
        A stroke beyond the grey band differs from the best one by Nemenyi's test at 0.05.
      needs: { toy: false, several: [models, datasets] }
    error-time:
      function: jointgraph.report.overview:error_against_time
      title: Error against CPU time
      caption: >-
        Each model's mean test error, and the geometric mean of the seconds that all its candidates
        took in a run, over the cells (data set × split) in which every model ran. A classifier on a shortlist includes
        its method's time under Label Spreading, if that is shown. Where a data set is measured by ROC
        AUC, the error is what that lacks to 100%.
