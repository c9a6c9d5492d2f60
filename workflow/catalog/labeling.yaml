# The tables and figures of the labeling loop.
catalog:
  tables:
    first-rows:
      function: jointgraph.report.loop:first_rows
      title: The first rows
      caption: Error on the unlabeled rows in percent, with twice as many labels as classes.
      needs: &loop { loop: true }
    labels-saved:
      function: jointgraph.report.loop:labels_saved
      title: Labels saved
      caption: >-
        Error on the unlabeled rows after the last round, and the share of random's labels with
        which priority first reaches random's last error: on those rows, and on new rows. Where
        it never does, the share counts as 100. All are in percent.
      needs: *loop
    accuracy:
      function: jointgraph.report.loop:intervals
      title: The stated figures
      caption: >-
        Every round from 100 labels on, in percent: the runs that state an accuracy, the 95%
        intervals that hold the truth, their mean width and the estimate's mean gap. The totals'
        width is in percent of the class's true count. The last row pools all runs.
      needs: *loop
    coverage:
      function: jointgraph.report.loop:coverage
      title: The accuracy's interval
      caption: The percentage of 95% intervals that hold the truth, from 100 labels on. The last row pools the runs.
      needs: *loop

  figures:
    error:
      function: jointgraph.report.loop:error_curves
      title: Error against labels spent
      caption: The error on the rows that are still unlabeled, mean and standard deviation over the seeds.
      needs: *loop
    accuracy:
      function: jointgraph.report.loop:accuracy_curves
      title: Reported and true accuracy
      caption: >-
        Means over the seeds, when labeling by priority. The bars are the true accuracy's standard
        deviation, and the band is the reported 95% interval.
      needs: *loop
