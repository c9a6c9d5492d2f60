# --find, --accept, --balanced and the classes' totals.
study: labeling-answers
protocol: >-
  Each seed samples up to 2,000 rows. The true classes play the person who labels: 50 rows, then 100,
  150 and 300, at random, by priority, or as --find ranks them for the rarest class. Under --accept
  it goes from 50 rows to 200 and 400. Two more runs start from 100 unfair labels, and add 100 by priority.
datasets: [yeast4, yeast5, car-vgood, flare, abalone19, trec, page-blocks, magic, spambase, satimage, digits]
features: [ngrams]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
loop:
  function: jointgraph.study.simulations.answer_trials:answers
  settings: { rows: 2000, labels: [50, 100, 150, 300], accept: 0.95, to_accept: [200, 400] }
tables: [accuracy, coverage, finds, promise, accepted, balanced, totals]
figures: []

catalog:
  datasets:
    yeast4: &skewed
      function: jointgraph.data.keel:keel
      features: [raw]
      files: { wheel: keel }
      settings: &whole { name: yeast4, folder: imbalanced, rows: 6000 }
    yeast5: { <<: *skewed, settings: { <<: *whole, name: yeast5 } }
    car-vgood: { <<: *skewed, settings: { <<: *whole, name: car-vgood } }
    flare: { <<: *skewed, settings: { <<: *whole, name: flare-F } }
    abalone19: { <<: *skewed, settings: { <<: *whole, name: abalone19 } }
    page-blocks: { <<: *skewed, settings: { <<: *whole, name: page-blocks0 } }
    magic: &larger { settings: { rows: 6000 } }
    spambase: *larger
    satimage: *larger

  tables:
    finds:
      function: jointgraph.report.loop:finds
      title: Finding a rare class
      caption: The rows of the rarest class among the first 150 labels, as means over the seeds.
      settings: { labels: 150 }
      needs: &loop { loop: true }
    promise:
      function: &percentages jointgraph.report.loop:percentages
      title: The promise of --accept 0.95
      caption: >-
        In percent of all runs from 100 labels on: those that accept rows, and those whose accepted
        rows are under 95% right.
      settings:
        by: data
        rows: labels >= 100
        columns: { accepts: Accepts rows, false_promise: False promise }
      needs: *loop
    accepted:
      function: *percentages
      title: Following the queue under --accept 0.95
      caption: >-
        After 400 labels, where a cut chosen with the true classes takes half of the rows or more: the
        percentage of runs that accept rows, and the accepted rows in percent of that cut's.
      settings:
        by: data
        rows: strategy == 'accept' and labels == 400 and true_cut >= 0.5
        columns: { accepts: Accepts rows, share_of_true_cut: Share of the true cut }
      needs: *loop
    balanced:
      function: *percentages
      title: Weighing all classes alike
      caption: >-
        Balanced accuracy and plain error in percent, with 300 random labels, on the sets whose
        largest class is over five times their smallest.
      settings:
        by: data
        rows: strategy == 'random' and labels == 300 and skew > 5
        columns:
          plain_recall: Balanced accuracy
          balanced_recall: With --balanced
          error: Error
          balanced_error: Error with --balanced
      needs: *loop
    totals:
      function: *percentages
      title: The classes' totals
      caption: >-
        The gap to the true count, in percent of it, from 100 labels on: of the estimate, and of
        counting the predictions.
      settings:
        by: strategy
        rows: labels >= 100
        columns: { totals_gap: Estimate, counting_gap: Counting }
      needs: *loop
