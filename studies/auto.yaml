# The default estimator as a user runs it: with no validation labels, on the paper's texts and digits.
study: auto
protocol: >-
  The default estimator runs as a user runs it, with no validation labels. 5 or 20 points a class
  are labeled, or a tenth of all, and every other point is tested. Texts are mean word vectors.
  logreg-cv tunes itself by cross-validation on the same labels.
datasets: [comp, rel, sports, trec, digits]
unlabeled: []
splits: [per-class-5, per-class-20, a-tenth]
seeds: [0, 1, 2, 3, 4]
methods: [joint-feedback, joint-fixed-graph, auto]
classifiers: [logreg-cv]
tables: [by-split, table2a, by-round, experts]
figures: []

catalog:
  tables:
    table2a: { title: Accuracy by data set, needs: { classifier: logreg-cv }, settings: { classifiers: null } }
