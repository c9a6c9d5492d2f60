# What cheap, partly wrong labels add to a few true ones. It needs the extra `rivals`.
study: hints
protocol: >-
  5 or 20 training texts of each class are labeled, and there are no validation labels. Every model
  is fitted without the test texts, on n-grams. auto-unseen has the labels alone, hint-vote the
  sources alone, and auto-hints and Snorkel both.
datasets: [trec-rules, youtube, sms, banking77-simulated, banking77-shuffled, youtube-shuffled]
features: [ngrams]
seeds: [0, 1, 2, 3, 4]
methods: []
classifiers: [hint-vote, auto-unseen, snorkel, auto-hints]
tables: [rules, columns]
figures: []

catalog:
  tables:
    rules:
      function: &by_set jointgraph.report.summary:scores_by_set
      title: With rules
      caption: Test accuracy in percent, or for SMS the F1 of spam, averaged over the seeds.
      settings: { datasets: [trec-rules, youtube, sms], by_f1: [sms] }
    columns:
      function: *by_set
      title: With a simulated column
      caption: Test accuracy in percent, averaged over the seeds.
      settings: { datasets: [banking77-simulated, banking77-shuffled, youtube-shuffled], by_f1: [] }
