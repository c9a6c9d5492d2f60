# --find, --accept, --balanced and the classes' totals.
study: labeling-answers
protocol: >-
  Each seed samples up to 2,000 rows. The true classes play the person who labels: 50 rows, then 100,
  150 and 300, at random, by priority, or as --find ranks them for the rarest class. The larger sets
  also get one run in which half of 4,000 rows have random labels.
datasets: [yeast4, yeast5, car-vgood, flare, abalone19, trec, page-blocks, magic, spambase, satimage, digits]
features: [ngrams]
seeds: [0, 1, 2, 3, 4]
loop:
  function: jointgraph.study.simulations.answer_trials:answers
  settings: { rows: 2000, labels: [50, 100, 150, 300], half_of: 4000, accept: 0.95 }
tables: [finds, promise, accepted, balanced, totals]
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
        In percent: the runs that accept any rows, and those among them whose accepted rows are
        at least 95% right.
      settings:
        by: strategy
        rows: round > 0
        columns: { accepts: Runs that accept rows, promise_holds: The promise holds }
      needs: *loop
    accepted:
      function: *percentages
      title: How much --accept 0.95 accepts
      caption: >-
        With half of 4,000 rows labeled: the accepted rows, in percent of those that a cut chosen with
        the true classes would accept.
      settings:
        by: data
        rows: strategy == 'half'
        columns: { share_of_true_cut: Share of the true cut, promise_holds: The promise holds }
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
        The percentage of 95% intervals that hold the true count. The other figures are in percent of
        that count: the interval's width, the estimate's gap to it, and the gap of counting predictions.
      settings:
        by: strategy
        rows: round > 0
        columns: { totals_hold: Holds, totals_width: Width, totals_gap: Gap, counting_gap: Gap of counting }
      needs: *loop
